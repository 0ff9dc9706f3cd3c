"""Kinds of mistake that are recognised in every exercise, with no list of wrong answers."""
