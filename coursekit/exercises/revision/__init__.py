"""Practice on the bank of questions: what to ask next, how it is shown, and what is remembered."""
