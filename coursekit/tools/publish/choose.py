"""Turn the LESSON words of a command line into notebooks."""

import os
from collections.abc import Sequence
from pathlib import Path

from coursekit.language import known_language, languages
from coursekit.lessons import APPENDICES, PRACTICE, lesson_number, lesson_paths, lessons_folder


def choose_lessons(words: Sequence[str]) -> list[Path]:
    """Each word is a number, a name, a notebook or a folder of lessons. None means the course."""
    paths = [path for word in words for path in _find(word)] if words else lesson_paths()
    chosen: dict[str, Path] = {}
    for path in paths:
        # Some file systems ignore case.
        other = chosen.setdefault(path.stem.casefold(), path)
        if not other.samefile(path):
            raise ValueError(
                f"{other} and {path} have the same name, so one would replace the other. "
                "Rename one, or publish them to different folders."
            )
    return list(chosen.values())


def with_practice(lessons: Sequence[Path]) -> list[Path]:
    """The notebooks, and then the one for practice that lies beside the lessons, if one does."""
    beside = (path.with_name(PRACTICE) for path in lessons if lesson_number(path))
    found = [path for path in [*lessons, *beside] if path.name == PRACTICE and path.is_file()]
    return [path for path in lessons if path.name != PRACTICE] + found[:1]


def appendices(lessons: Sequence[Path]) -> list[Path]:
    """The formula sheet and the glossary that lie beside the lessons, or else the course's."""
    folders = [*(path.parent for path in lessons if lesson_number(path)), lessons_folder()]
    return [next(f / name for f in folders if (f / name).is_file()) for name in APPENDICES]


def choose_languages(word: str | None, lessons: Sequence[Path]) -> list[str]:
    """The codes in `--lang`, with English first. Without it, the first notebook's own language."""
    from coursekit.tools.notebook_files import read_notebook
    from coursekit.tools.publish.cells import language_of

    if word == "all":
        return languages()
    codes = [language_of(read_notebook(lessons[0]))] if word is None else word.split(",")
    return sorted({known_language(code.strip()) for code in codes}, key=languages().index)


def describe_sources(words: Sequence[str], lessons: Sequence[Path]) -> list[str]:
    """Say which files are read: a number means the course's lesson, and not an edited copy."""
    lines = []
    for folder in dict.fromkeys(lesson.parent for lesson in lessons):
        names = [lesson.name for lesson in lessons if lesson.parent == folder]
        source = folder / names[0] if len(names) == 1 else folder
        if not folder.samefile(lessons_folder()):
            lines.append(f"Reading {source.resolve()}")
            continue
        lines.append(f"Reading the course's own version: {source}")
        teaching = Path(os.environ.get("COURSEKIT_HOME", ""), "my-teaching")
        for copy in (teaching, Path()):
            if (copy / names[0]).is_file() and not copy.samefile(folder):
                yours = copy / names[0] if len(names) == 1 else copy
                lines.append(f"To use your copy instead, name it: {yours.resolve()}")
    for folder in (Path(word).expanduser() for word in words):
        if folder.is_dir() and lesson_paths(folder):
            lines += [
                f"Left out {path.name}, which is not a numbered lesson. To include it, name it."
                for path in sorted(folder.glob("*.ipynb"))
                if path.name != PRACTICE and not any(map(path.samefile, lessons))
            ]
    return lines


def _find(word: str) -> list[Path]:
    path = Path(word).expanduser()
    if path.suffix == ".ipynb" and path.is_file():
        return [path]
    # A homework's handout is a folder with no numbered lesson.
    if path.is_dir() and (inside := lesson_paths(path) or sorted(path.glob("*.ipynb"))):
        return inside
    for lesson in lesson_paths():
        number, name = lesson.stem.split("_", 1)
        if word.zfill(2) == number or word in (name, lesson.stem, lesson.name):
            return [lesson]
    known = ", ".join(lesson.stem for lesson in lesson_paths())
    raise ValueError(
        f'There is no lesson "{word}". Give the path of a notebook or of a folder of lessons, '
        f"or the number or name of one of these: {known}."
    )


def working_folder(lesson: Path) -> Path | None:
    """Where to run a notebook: an edited copy may read files beside it; the course's need none."""
    return None if lesson.parent.samefile(lessons_folder()) else lesson.parent
