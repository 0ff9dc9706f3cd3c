"""What lesson 12 calls."""
