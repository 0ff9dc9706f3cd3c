"""The translations that a page needs. A browser has no Babel, so they are written into the page."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

from coursekit.language import ENGLISH, PACKAGE, SHARED_LOCALE, catalogue, lesson_locale
from coursekit.tools.publish.live.contents import is_in_a_page

_LESSON = re.compile(r"coursekit\.lessons\.(\w+)")


def script_words(language: str) -> dict[str, str]:
    """What the page's scripts say."""
    return _used_in(SHARED_LOCALE / f"{language}.po", _is_script)


def slide_words(language: str) -> dict[str, str]:
    """What the live slides' buttons and notes window say."""
    return _used_in(SHARED_LOCALE / f"{language}.po", lambda file: "/labextensions/" in file)


def python_words(
    code: Iterable[str], language: str, asked_about: Iterable[str] = ()
) -> dict[str, dict[str, str]]:
    """What the modules that this code may import say, by catalogue. No prose of a notebook.

    Of the lessons that are only `asked_about`, it takes the questions.
    """
    if language == ENGLISH:
        return {}
    lessons, waiting = set(), set(_LESSON.findall("\n".join(code)))
    while waiting:
        lessons.add(lesson := waiting.pop())
        for module in lesson_locale(lesson).parent.glob("*.py"):
            waiting |= set(_LESSON.findall(module.read_text(encoding="utf-8"))) - lessons
    wanted = dict.fromkeys(map(lesson_locale, asked_about), _is_question)
    wanted |= dict.fromkeys([SHARED_LOCALE, *map(lesson_locale, sorted(lessons))], _is_module)
    paths = {folder / f"{language}.po": is_wanted for folder, is_wanted in wanted.items()}
    return {path.relative_to(PACKAGE).as_posix(): _used_in(path, paths[path]) for path in paths}


def _is_question(file: str) -> bool:
    return Path(file).stem == "questions"


def _is_script(file: str) -> bool:
    return file.startswith("tools/publish/live/js/")


def _is_module(file: str) -> bool:
    return is_in_a_page(file) and not file.endswith(".ipynb")


@cache
def _used_in(path: Path, is_wanted: Callable[[str], bool]) -> dict[str, str]:
    if not (usable := catalogue(path)):
        return {}
    with path.open("rb") as file:
        wanted = {m.id for m in read_po(file) if any(is_wanted(name) for name, _ in m.locations)}
    return {text: translation for text, translation in usable.items() if text in wanted}
