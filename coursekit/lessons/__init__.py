"""The lessons: where their notebooks are, and a folder for each with all that it calls."""

from coursekit.support.notebook_names import (
    homework_folder,
    lesson_name,
    lesson_number,
    lesson_paths,
    lessons_folder,
)

__all__ = ["homework_folder", "lesson_name", "lesson_number", "lesson_paths", "lessons_folder"]

# The pages beside the lessons, which are handed out, published and translated with them.
APPENDICES = ("formulas.md", "glossary.md")
PRACTICE = "practice.ipynb"
