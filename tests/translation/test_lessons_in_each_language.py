"""Every translated lesson runs, prints the English lesson's numbers, and shows no English."""

import ast
import io
import re
from collections import Counter
from contextlib import redirect_stdout

import nbformat
import pytest
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from stale import without_stale

from coursekit import datasets, exercises, study
from coursekit import language as speech
from coursekit.exercises.catalogue import lesson_modules
from coursekit.labs.lab import Lab
from coursekit.language.fonts import chinese_font
from coursekit.plots.picture import Picture
from coursekit.spam.board import Scoreboard
from coursekit.spam.lab import _MESSAGE as MAIL
from coursekit.tools.translation.notebook import in_language
from coursekit.tools.translation.sources import parts

SHARED, *OTHERS = parts()
LESSONS = [part for part in OTHERS if part.package]
NOT_SHOWN = {"rgba", "xy", "name", "kind", "color", "dash", "align", "look", "tools"}
NAMES = set(re.findall("[a-z]+", " ".join([*datasets.BENCHMARK, *study.METHODS]).lower()))
NAMES |= {"exp", "log", "gamma"}
CODE = re.compile(r"(?s)```.*?```|`.*?`|\$.*?\$|{.*?}|[a-z]+_[a-z_]+")
# Code, and a word of a mail: between quotes, or at the head of a row.
RIGHTLY_ENGLISH = re.compile(r"(?m)`.*?`|<code>.*?</code>|[“«]\s?[a-z]+\s?[”»]|^[a-z]+  ")
MAILS = re.compile(rf"{re.escape(MAIL)}|Click here for free money|Are you free on Friday\?")
ENGLISH_WORDS = re.compile(
    r"\b([Tt]he|of|and|is|are|with|[Yy]our|[Ee]ach|at|for|to|from|[Tt]his)\b"
)


def run(notebook):
    """What each code cell prints, and the value that it ends with. Nothing is drawn."""
    names = {"display": lambda *shown: None}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            body = ast.parse(cell.source).body
            last = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
            ending = ast.fix_missing_locations(ast.Expression(last))
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(ast.Module(body, []), "<cell>", "exec"), names)
                value = eval(compile(ending, "<cell>", "eval"), names)
            yield cell.id, printed.getvalue(), value


def texts_in(value):
    match value:
        case str():
            yield value
        case dict():
            yield from texts_in([v for key, v in value.items() if key not in NOT_SHOWN])
        case list() | tuple():
            yield from (text for item in value for text in texts_in(item))
        case Lab():
            yield from texts_in([value.frame, [tool[1:] for tool in value.frame["tools"]]])
        case Picture():
            yield from (value.alt, *(text.get_text() for text in value.figure.findobj(Text)))
        case Scoreboard():
            yield repr(value)
        case exercises.Quiz() | exercises.Feedback():
            yield re.sub("<code>.*?</code>|<[^>]*>", " ", value._repr_html_())


def latin_words(text):
    return set(re.findall("[a-z]{3,}", CODE.sub(" ", text).lower()))


def drawn_texts(value):
    """The words of a figure, of a scoreboard, or of a lab at each choice of its menus."""
    if isinstance(value, Picture | Scoreboard):
        yield from texts_in(value)
    elif isinstance(value, Lab):
        yield from texts_in(value)
        for control in value.controls.values():
            for choice in control.values[1:3] if control.kind != "slider" else ():
                control.value = choice
                yield from texts_in(value)


def numbers(text):
    return Counter(re.findall(r"[0-9]+(?:\.[0-9]+)?", text))


@pytest.fixture(scope="module")
def glyphs():
    return {
        *get_font(findfont("DejaVu Sans")).get_charmap(),
        *get_font(chinese_font()).get_charmap(),
    }


@pytest.mark.parametrize("language", speech.languages()[1:])
@pytest.mark.parametrize("part", LESSONS, ids=lambda part: part.name)
def test_a_translated_lesson(part, language, glyphs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # As in a student's kernel, where this is the only lesson that has been imported.
    paths = [part.catalogue_path(language), SHARED.catalogue_path(language)]
    monkeypatch.setattr(speech, "_catalogue_paths", lambda: paths)
    english = nbformat.read(part.document, 4)
    stored = {
        cell.id: "".join(output.get("text", "") for output in cell.get("outputs", []))
        for cell in english.cells
    }
    shown, drawn = [], []
    for cell_id, printed, value in run(in_language(english, part.document.name, language)):
        assert numbers(printed) == numbers(stored[cell_id])
        assert getattr(value, "problem", None) is None
        shown += [printed, *texts_in(value)]
        if language == "zh" and part.name != "your_own_data":  # whose example file is English
            drawn += drawn_texts(value)
    assert speech.language() == language
    assert {letter for letter in "".join(shown) if ord(letter) not in glyphs} <= {"\n"}

    for exercise in lesson_modules()[part.name].EXERCISES:
        shown += texts_in([exercises.solution(exercise.name)._repr_html_().partition("<pre>")[0]])
        shown += map(speech.translated, exercise.hints)
        if not isinstance(exercise, exercises.Challenge):
            shown += (speech.translated(mistake.message) for mistake in exercise.mistakes)

    def left(text):
        return without_stale(RIGHTLY_ENGLISH.sub("", MAILS.sub("", text)), language, part.name)

    assert [text for text in shown if ENGLISH_WORDS.search(left(text))] == []
    # In Chinese, a Latin word that no translator wrote is a label that was never offered to one.
    kept = latin_words(" ".join(text for path in paths for text in speech.catalogue(path).values()))
    kept |= set(re.findall(r"def (\w+)", " ".join(cell.source for cell in english.cells)))
    labels = {left(CODE.sub(" ", text)) for text in set(drawn)}
    assert {text for text in labels if latin_words(text) - kept - NAMES} == set()
