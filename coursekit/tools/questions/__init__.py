"""The bank of questions for a lecturer: paper versions, their key, and a bank for Moodle."""
