"""What lesson 05 calls."""
