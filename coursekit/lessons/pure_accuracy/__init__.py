"""What lesson 06 calls."""
