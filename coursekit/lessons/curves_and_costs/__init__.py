"""What lesson 10 calls."""
