"""What lesson 11 calls."""
