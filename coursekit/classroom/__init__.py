"""Editions, working copies and marking. Internal: use the `coursekit` command."""
