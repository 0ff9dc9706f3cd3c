"""What lesson 07 calls."""
