"""What lesson 02 calls."""
