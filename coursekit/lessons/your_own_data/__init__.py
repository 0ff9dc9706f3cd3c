"""What lesson 09 calls."""
