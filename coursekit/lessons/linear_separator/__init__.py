"""What lesson 01 calls."""
