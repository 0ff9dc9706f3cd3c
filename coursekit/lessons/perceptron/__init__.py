"""What lesson 03 calls."""
