import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from coursekit import exercises
from coursekit.exercises.catalogue import find_exercise
from coursekit.student import calls


def verdict(function):
    return exercises.check("perceptron_step", function)


def test_a_function_is_found_by_its_name_and_may_be_written_any_way():
    def perceptron_step(weights, example, label, rate):
        """Lists and loops, other names."""
        ...
        score = sum(w * x for w, x in zip(weights, example, strict=True))
        rate = 0 if score * label > 0 else rate
        return [w + rate * label * x for w, x in zip(weights, example, strict=True)]

    assert exercises.check(perceptron_step).status == "correct"


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series])
def test_a_value_may_come_in_any_container(container):
    assert exercises.check("theta_after_three", container([0.0, 3, -1])).status == "correct"


def test_a_half_filled_value_is_not_attempted():
    assert exercises.check("theta_after_three", [0, ..., ...]).status == "not attempted"


def test_a_changed_input_is_named_and_spoils_no_later_check():
    def in_place(theta, x, y, alpha):
        if y * (theta @ x) <= 0:
            theta += alpha * y * x
        return theta

    assert "changed its input `theta`" in verdict(in_place).message
    assert find_exercise("perceptron_step").cases[0][0].tolist() == [0, 0, 0]


def test_a_missing_return_is_an_attempt():
    def forgetful(theta, x, y, alpha):
        if y * (theta @ x) <= 0:
            return theta + alpha * y * x

    assert "end in a `return`" in verdict(forgetful).message


def test_an_unknown_fault_shows_the_first_failing_input():
    message = verdict(lambda theta, x, y, alpha: theta + 7).message
    assert "`theta = [0, 0, 0]`" in message and "`[7, 7, 7]`; expected `[1, 2, 1]`" in message


def test_an_exception_quotes_its_line():
    def broken(theta, x, y, alpha):
        return theta[9]

    assert "IndexError at the line `return theta[9]`" in verdict(broken).message


def test_an_endless_loop_is_stopped(monkeypatch):
    def endless(theta, x, y, alpha):
        while True:
            theta = theta + 0

    monkeypatch.setattr(calls, "TIME_LIMIT", 0.05)
    assert "Does every loop end?" in verdict(endless).message


def test_a_students_text_stays_text():
    page = exercises.check("largest_alpha", "<script>$x$")._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_hints_come_one_at_a_time(monkeypatch):
    monkeypatch.setattr(exercises, "_hints_shown", {})
    hints = find_exercise("largest_alpha").hints
    for count in (1, 2, 3, 3):
        message = exercises.hint("largest_alpha").message
        assert [hint in message for hint in hints] == [i < count for i in range(3)]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["largest_alfa", 1], 'mean "largest_alpha"'), ([0.1], "Name the"), (["never_stops"], "too")],
)
def test_a_wrong_call_says_how_to_call(arguments, advice):
    with pytest.raises(ValueError, match=advice):
        exercises.check(*arguments)


def test_the_mathematics_loads_neither_matplotlib_nor_widgets():
    code = (
        "import sys, coursekit; [getattr(coursekit, name) for name in coursekit.__all__]; "
        "print([name for name in ('matplotlib', 'ipywidgets') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_check_loads_only_the_lesson_in_use():
    code = (
        "import sys, coursekit.lessons.pasvm; from coursekit import exercises; "
        "exercises.check('loophole', 1); "
        "print(*{name.split('.')[2] for name in sys.modules if '.lessons.' in name})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["pasvm"]


@pytest.mark.parametrize("body", ["...", "pass", '"""Doc."""', '"""Doc."""\n    ...\n    # To do.'])
def test_an_untouched_function_is_not_attempted(body):
    namespace = {}
    exec(f"def length(v):\n    {body}", namespace)
    assert exercises.check(namespace["length"]).status == "not attempted"


@pytest.mark.parametrize("function", [lambda v: v, lambda v: 5, lambda v: True])
def test_the_shortest_attempt_is_an_attempt(function):
    assert exercises.check("length", function).status == "wrong"


def test_a_later_cell_uses_the_students_function_once_it_is_right(capsys):
    def length(v):
        return scale * np.linalg.norm(v)

    scale = 2
    assert exercises.use(length)(np.array([3.0, 4])) == 5
    scale = 1
    assert exercises.use(length) is length
    assert capsys.readouterr().out.splitlines() == [
        "Using the course's length until yours is right.",
        "Using your length.",
    ]


@pytest.mark.parametrize(
    ("faulty", "advice"),
    [
        ([], "one ByHand, Code, Challenge, Quiz or Drawn"),
        (exercises.Quiz([]), "a name"),
        (exercises.ByHand(name="two words", solution=1), "cannot name a variable"),
        (exercises.ByHand(name="x", solution=1, hints="Add."), "as a list"),
        (exercises.Code(name="f", solution=lambda x: x, cases=[1, 2]), "tuple of arguments"),
        (exercises.Challenge(name="x", solution=1, judge=lambda x: "No."), "its own check"),
        (exercises.Challenge(name="x", solution=1, judge=lambda x: True), "returns None"),
    ],
)
def test_an_exercise_that_cannot_work_is_refused(faulty, advice):
    with pytest.raises(ValueError, match=advice):
        exercises.add(faulty)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda theta, X: 1 if X @ theta > 0 else -1, "np.where"),
        (lambda theta, X: theta @ X, "`X` has shape (2, 3)"),
        (lambda theta, X: X ^ 2, "`**`"),
    ],
)
def test_numpys_obscure_errors_are_put_in_plain_words(answer, advice):
    assert advice in exercises.check("predict", answer).message
