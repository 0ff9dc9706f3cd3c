"""A stale passage is shown in English. Tests excuse its words, and no others."""

import re
from functools import cache

import nbformat

from coursekit.lessons import lesson_name
from coursekit.tools.translation.catalogues import findings
from coursekit.tools.translation.sources import parts


@cache
def stale_passages(language, name):
    part = next(part for part in parts() if part.name == name)
    return {found.source.text for found in findings(part, language) if not found.fault}


@cache
def _stale_runs(language, name):
    """The runs of plain words, since fields are filled and marks rendered before they show."""
    passages = stale_passages(language, "shared") | stale_passages(language, name)
    return {run for text in passages for run in re.findall("[A-Za-z]+(?: [A-Za-z]+)*", text)}


def without_stale(text, language, name):
    """A text that this part shows, with blanks where a stale passage's words stood."""
    text = " ".join(text.split())
    letters = list(text)
    for run in _stale_runs(language, name):
        if run in text:
            for found in re.finditer(f"(?<![A-Za-z]){run}(?![A-Za-z])", text):
                letters[found.start() : found.end()] = " " * len(run)
    return "".join(letters)


def assert_warns_of_stale_cells_only(warnings, lesson, language):
    stale = set() if language == "en" else stale_passages(language, lesson_name(lesson))
    cells = nbformat.read(lesson, 4).cells
    for line in warnings.splitlines():
        assert (found := re.search(r"cell\(s\) (.*) have no translation", line)), line
        assert {cells[int(number) - 1].source for number in re.findall(r"\d+", found[1])} <= stale
