"""Where the course's notebooks are, and how a lesson's file is named."""

import re
from pathlib import Path

_HEADING = re.compile(r"^# \d\d[a-z]? · ", re.MULTILINE)


def lessons_folder() -> Path:
    """The folder of notebooks: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "notebooks"
    return packaged if packaged.is_dir() else package.parent / "notebooks"


def homework_folder() -> Path:
    """The course's own sheets, which a wheel keeps apart from what students are given."""
    package = Path(__file__).parents[1]
    packaged = package / "tools" / "homework"
    return packaged if packaged.is_dir() else package.parent / "homework"


def lesson_paths(folder: Path | None = None) -> list[Path]:
    """The numbered notebooks of a folder (by default the course's own), in order: 02, 02b, 03."""
    paths = (folder or lessons_folder()).glob("*.ipynb")
    return sorted((path for path in paths if lesson_number(path)), key=lambda path: path.name)


def lesson_number(file: str | Path) -> str:
    """The 02b of 02b_new_examples.ipynb, and nothing for a file that is no lesson."""
    found = re.fullmatch(r"(\d\d[a-z]?)_.*\.ipynb", Path(file).name)
    return found[1] if found else ""


def lesson_name(file: str | Path) -> str:
    """The new_examples of 02b_new_examples.ipynb, and the stem of any other file."""
    return Path(file).stem.removeprefix(f"{lesson_number(file)}_")


def with_number_of(file: str | Path, markdown: str) -> str:
    """The text, with the number of the lesson's file in its title."""
    number = lesson_number(file)
    return _HEADING.sub(f"# {number} · ", markdown) if number else markdown
