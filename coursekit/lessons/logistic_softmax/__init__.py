"""What lesson 04 calls."""
