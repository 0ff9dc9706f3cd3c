"""What lesson 00 calls."""
