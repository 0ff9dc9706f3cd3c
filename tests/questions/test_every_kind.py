"""What holds for every draw of every kind of question in the bank."""

import re
import string
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit.exercises.catalogue import questions
from coursekit.exercises.homework import rng_for
from coursekit.lessons import lesson_name, lesson_paths
from coursekit.tools.notebook_files import read_notebook

PATHS = {lesson_name(path): path for path in lesson_paths()}
KINDS = [kind for lesson in PATHS for kind in questions(lesson)]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: f"{kind.lesson}.{kind.name}")


def typed(numbers, decimals):
    return [f"{-123.4 if number is ... else number:.{decimals or 9}f}" for number in numbers]


def shown_numbers(asked, text):
    for _, field, _, _ in string.Formatter().parse(text):
        value = asked.values[re.match(r"\w+", field)[0]] if field else None
        if isinstance(value, str):
            yield from shown_numbers(asked, asked.kind.words.get(value, ""))
        elif value is not None:
            yield from np.ravel(value)


def test_the_readmes_give_the_size_of_the_bank():
    root = Path(__file__).parents[2]
    for name, words in [
        ("", "kinds of question"),
        (".fr", "types de questions"),
        (".zh", "类题目"),
    ]:
        assert f"{len(KINDS)} {words}" in (root / f"README{name}.md").read_text(encoding="utf-8")


def test_names_and_titles_are_unique():
    assert len({kind.name for kind in KINDS}) == len({kind.title for kind in KINDS}) == len(KINDS)


@every_kind
def test_it_is_complete_and_names_a_section_of_its_lesson(kind):
    kind.validate()
    text = "\n".join(
        c.source for c in read_notebook(PATHS[kind.lesson]).cells if "outputs" not in c
    )
    assert re.findall(r"(?m)^#{2,3} (.*)$", text).count(kind.section) == 1
    assert bool(kind.options) != bool(kind.asks) and len(kind.asks) <= 4
    assert len(kind.options) >= 2 or len(kind.mistakes) >= 3
    assert bool(kind.picture) == bool(kind.alt)
    assert not any("{" in mistake.message for mistake in kind.mistakes)


@every_kind
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32))
def test_a_draw_is_solvable_tidy_and_unambiguous(kind, seed):
    asked = kind.ask(rng_for(seed, kind.name))
    page = asked.html() + asked.solution_html() + "".join(asked.options().values())
    assert not re.search(r"\b(nan|inf|None|True|False)\b|\de[-−+]\d|[+−×] −\d|[{}]", page)
    for number in shown_numbers(asked, kind.text):
        assert number == pytest.approx(round(number, 3), abs=1e-9), "a given number is rounded"
    if kind.options:
        assert len(set(asked.options().values())) == len(kind.options)
        verdicts = {key: asked.check([key]) for key in kind.options}
        assert [key for key, said in verdicts.items() if said.status == "correct"] == [asked.answer]
        assert all(said.message for key, said in verdicts.items() if key != asked.answer)
        return
    sizes = np.abs(asked.answer)
    assert ((sizes < 1e-9) | (sizes > 2 * kind.tolerance)).all(), "0 would pass for the answer"
    assert kind.decimals or np.allclose(asked.answer, asked.answer.round())
    assert asked.check(typed(asked.answer, kind.decimals)).status == "correct"
    for mistake in asked.mistakes:
        said = asked.check(typed(mistake.answer, kind.decimals))
        assert (said.status, said.message) == ("wrong", mistake.message)


@every_kind
def test_the_answer_cannot_be_learnt_by_heart_and_each_mistake_can_be_named(kind):
    rng = rng_for(0, kind.name)
    draws = [kind.ask(rng) for _ in range(60)]
    answers = Counter(a.answer if kind.options else str(a.answer.round(6)) for a in draws)
    assert len({asked.html() for asked in draws}) >= 15
    assert answers.most_common(1)[0][1] <= 60 * (0.7 if kind.options else 0.5)
    named = {mistake.message for asked in draws for mistake in asked.mistakes}
    assert named == {mistake.message for mistake in kind.mistakes}
