"""What lesson 08 calls."""
