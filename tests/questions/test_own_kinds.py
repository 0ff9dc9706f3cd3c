"""Kinds of question as an instructor may write them."""

import math

import pytest

from coursekit import exercises
from coursekit.exercises import Drawn, Mistake, catalogue
from coursekit.exercises.drawn import Rng
from coursekit.exercises.revision.syllabus import Lesson
from coursekit.exercises.revision.widget import PracticeWidget
from coursekit.tools.questions.papers import Item


def kind(solution, numbers, **options):
    words = {"title": "Mine", "text": "Find it.", "asks": ["x"], "explanation": "So.", **options}
    return Drawn(
        solution=solution, draw=numbers if callable(numbers) else lambda _: numbers, **words
    )


def given(values, name=""):
    return values


def test_a_solution_may_have_a_helper():
    def twice(a):
        def same(x):
            return x

        return 2 * same(a)

    assert kind(twice, {"a": 4}).ask(Rng(0)).answer.tolist() == [8]


@pytest.mark.parametrize("root", ["math.sqrt(b - a)", "(b - a) ** 0.5"])
def test_a_mistake_that_takes_the_root_of_a_negative_number_is_drawn_again(root):
    def length(a, b):
        return math.sqrt(a + b)

    mistakes = [Mistake({"math.sqrt(a + b)": root}, "Add them.")]
    drawn = kind(length, lambda rng: {"a": 9, "b": int(rng.choice([1, 13]))}, mistakes=mistakes)
    assert {drawn.ask(Rng(seed)).values["b"] for seed in range(9)} == {13}


def test_a_drawn_text_stays_text():
    asked = kind(given, {"values": 1, "name": "{1, 2}"}, text="Take {name}.").ask(Rng(0))
    assert "Take {1, 2}." in asked.html()


@pytest.mark.parametrize(
    ("value", "decimals", "shown"), [(0.625, 2, "0.63"), (3628800, 0, "3628800"), (2.5, 0, "2.50")]
)
def test_the_key_and_the_worked_solution_give_one_answer_which_is_right(value, decimals, shown):
    asked = kind(given, {"values": value}, decimals=decimals).ask(Rng(0))
    assert asked.answer_text() == f"x = {shown}" and Item("", asked, {}).accepted()[0][1] == shown
    assert asked.check([shown]).status == "correct"
    assert asked.check([str(value + 1)]).status == "wrong"


def test_a_box_at_the_end_of_its_range_is_not_blamed():
    asked = kind(given, {"values": [0.3, 5.5]}, asks=["a", "b"]).ask(Rng(0))
    assert asked.check(["0.31", "77"]).message == "Look again at “b”."


def test_practice_goes_on_after_a_draw_that_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_added_questions", {})
    divisors = iter([1, 1, 0, 1])
    exercises.add(kind(given, lambda _: {"values": 2 / next(divisors)}, lesson="mine"))
    sitting = exercises.practice().sitting([Lesson("01_mine.ipynb", ["mine"], "Mine")])
    widget, notices = PracticeWidget(sitting, tmp_path), []
    for action in ("solve", "next", "next"):
        widget._handle_custom_msg({"do": action}, [])
        notices.append("ZeroDivisionError" in widget.frame["notice"])
    assert notices == [False, True, False] and "Question 2" in widget.frame["question"]
