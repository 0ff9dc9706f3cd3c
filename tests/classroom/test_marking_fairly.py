"""Right work earns its points however the notebook is kept, and nearly right work earns some."""

import json
import threading
from contextlib import closing, suppress

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from submissions import cell, filled, with_cell

from coursekit.lessons import homework_folder
from coursekit.student import calls
from coursekit.student.errors import StudentError
from coursekit.tools.marking import deno
from coursekit.tools.marking.assign import assign
from coursekit.tools.marking.handout import handout_of
from coursekit.tools.marking.judge import mark
from coursekit.tools.marking.program import drawn_on, parsed, python_of
from coursekit.tools.marking.sandbox import Sandbox
from coursekit.tools.marking.session import Session
from coursekit.tools.marking.sheet import read_sheet
from coursekit.tools.marking.work import read_work

DEF = "def smallest_margin(theta, X, y):\n    "
RIGHT = DEF + "return np.min(y * (X @ theta))"
VALUE = "one_margin = -(theta @ x)"
SCHEME = """draw=draw,
    kinds={"two features": lambda theta, X, y: len(theta) == 2},
    weights={"ordinary": 1, "two features": 3},
    forbidden=["numpy.linalg", "statistics"],"""


def template(*edits):
    source = nbformat.read(homework_folder() / "template.ipynb", 4)
    for old, new in edits:
        (own,) = (c for c in source.cells if old in c.source)
        own.source = own.source.replace(old, new)
    return source


class Marker:
    def __init__(self, place, source):
        nbformat.write(source, place / "template.ipynb")
        self.folder = place / "quiz"
        self.sheet = assign(place / "template.ipynb", self.folder)
        self.handout = handout_of(self.sheet)

    def filled(self, **answers):
        return filled(self.folder, "s1", **answers)

    def __call__(self, notebook, seconds=20, **seal):
        path = self.folder / "work.ipynb"
        path.write_text(json.dumps(notebook), encoding="utf-8")
        work, sandbox = read_work(path, self.sheet), Sandbox(seconds, unsafe=not seal, **seal)
        return mark(self.sheet, self.handout, self.folder / "handout", work, "s1", sandbox)[0]


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    """The template, with a special case and one of large numbers."""
    special = "(np.array([0, 0]), np.array([[1, 2]]), np.array([1])),"
    large = "(np.array([0, 1]), np.array([[1, 900]]), np.array([-1])),"
    edit = ("        ],\n        draw", f"{special}{large}],\n        draw")
    return Marker(tmp_path_factory.mktemp("quiz"), template(edit))


def points(marked):
    return [verdict.points for verdict in marked.verdicts.values()]


def test_a_failing_statement_costs_only_itself(quiz):
    strays = "print(K.shape)\nimport not_installed\nand now my answer:\n!pip install nothing\n"
    function = f"%%time\n{strays}from math import cos\n{RIGHT} * cos(0)\nexit()"
    marked = quiz(quiz.filled(smallest_margin=function, one_margin=f"{strays}%time {VALUE}"))
    assert (points(marked), marked.flags) == ([4, 2, 0], {})


@pytest.mark.slow
def test_a_loop_costs_only_its_statement_or_its_kind_of_case(quiz):
    function = DEF + "while X.max() > 99:\n        pass\n    return np.min(y * (X @ theta))"
    marked = quiz(quiz.filled(smallest_margin=function, one_margin=f"while 1: pass\n{VALUE}"), 2)
    assert points(marked) == [3.2, 2, 0]
    assert marked.verdicts["smallest_margin"].cause == "endless-loop"


@pytest.mark.parametrize("after", ["smallest_margin", "large_margins"])
def test_an_answer_is_judged_as_it_stood_after_its_own_cell(quiz, after):
    function = f"scale, signs = 1, np.ones(1)\n{RIGHT} * scale * signs[0] * helper()"
    notebook = quiz.filled(smallest_margin=function)
    with_cell(notebook, after, "scale = 2\nsigns *= -1\nsmallest_margin = 3\nhelper = lambda: 1")
    with_cell(notebook, "one_margin", "one_margin = 'done'")
    assert points(quiz(notebook))[:2] == [4, 2]


def test_a_later_cell_may_fill_a_blank_or_mend_a_function(quiz):
    notebook = quiz.filled(smallest_margin=DEF + "return 0", one_margin="one_margin = ...")
    notebook.cells.append(new_code_cell(f"{RIGHT}\n{VALUE}"))
    assert points(quiz(notebook))[:2] == [4, 2]


def test_cells_that_were_turned_into_markdown_are_read_as_code(quiz):
    notebook = quiz.filled(one_margin=f"```python\n{VALUE}\n```")
    for name in ("student_id", "smallest_margin", "one_margin"):
        cell(notebook, name).cell_type = "markdown"
    assert points(quiz(notebook))[:2] == [4, 2]


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_answers_are_found_without_their_tags(quiz, keeps_ids):
    notebook = quiz.filled(large_margins="No, it is not.")
    for own in notebook.cells:
        id_ = own.pop("id")
        own.metadata = {"id": id_} if keeps_ids else {}
    if keeps_ids:  # as Colab saves it; the order is no help then
        notebook.metadata, notebook.cells = {}, notebook.cells[::-1]
    marked = quiz(notebook)
    assert points(marked) == [4, 2, None]
    assert marked.verdicts["large_margins"].answer == "No, it is not."


@pytest.mark.parametrize(
    ("source", "later", "said"),
    [
        ("one_margin = ...  # it is -31", "", "finds no answer"),
        ("one_margin = 1", VALUE, "another answer"),
        ("from not_installed import dot\none_margin = -dot(theta, x)", "", "needs a library"),
        ("%run mine.py\none_margin = margin(theta, x)", "", "needs a library"),
        ("one_margin = margin()", "def margin(): return -(theta @ x)", "does not find"),
        ("one_margin = 1", "![my working](photo.jpg)", "text with your answer"),
    ],
)
def test_what_the_check_cannot_settle_goes_to_a_person(quiz, source, later, said):
    notebook = quiz.filled(one_margin=source)
    verdicts = quiz(with_cell(notebook, "one_margin", later, code="!" not in later)).verdicts
    assert verdicts["one_margin"].points is None and said in verdicts["one_margin"].reason
    assert verdicts["smallest_margin"].points == 4


def test_an_absent_library_holds_back_only_the_answer_that_needs_it(quiz):
    function = DEF + "import not_installed\n    return not_installed.least(y * (X @ theta))"
    notebook = quiz.filled(smallest_margin=function, one_margin="import seaborne\none_margin = 1")
    assert points(quiz(notebook)) == [None, 0, 0]


@pytest.mark.parametrize(
    "function",
    [
        f"import not_installed, math\n{RIGHT} * math.cos(0)",
        DEF + "return min(np.Inf, *(y * (X @ theta)))",
    ],
)
def test_a_function_that_may_have_run_for_the_student_goes_to_a_person(quiz, function):
    assert points(quiz(quiz.filled(smallest_margin=function))) == [None, 2, 0]


def test_prose_in_a_cell_of_comments_reaches_a_person(quiz):
    notebook = with_cell(quiz.filled(), "one_margin", "# 3. No: scaling changes no prediction.")
    assert points(quiz(notebook)) == [4, 2, None]


def test_prose_in_a_comment_beside_another_answer_reaches_a_person(quiz):
    notebook = quiz.filled(one_margin=f"{VALUE}\n# 3. No: scaling changes no prediction.")
    assert points(quiz(notebook)) == [4, 2, None]


def test_a_decimal_is_a_number(quiz):
    answer = f"{VALUE}\nfrom decimal import Decimal\none_margin = Decimal(float(one_margin))"
    assert points(quiz(quiz.filled(one_margin=answer))) == [4, 2, 0]


def test_a_complex_number_with_no_imaginary_part_is_a_number(quiz):
    notebook = quiz.filled(smallest_margin=f"{RIGHT} + 0j", one_margin=f"{VALUE} + 0j")
    assert points(quiz(notebook)) == [4, 2, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("in_function", "in_value"),
    [
        (
            "2 ** (np.sum(y != 0) + 32) / 2.0 ** (len(y) + 32)",
            "(np.prod(np.arange(1, 15)) / 87178291200)",
        ),
        ("(np.full(3, 50000) ** 2).mean() / 25e8", "(np.int_(50000) * 50000 / 25e8)"),
        (
            "(np.full(2, 50000) @ np.full(2, 50000)) / 5e9",
            "(np.full(3, 1_000_000_000).sum() / 3e9)",
        ),
    ],
)
def test_a_silent_overflow_of_32_bits_goes_to_a_person(quiz, in_function, in_value):
    notebook = quiz.filled(
        smallest_margin=f"{RIGHT} * {in_function}", one_margin=f"{VALUE} * {in_value}"
    )
    assert points(quiz(notebook)) == [4, 2, 0]
    assert points(quiz(notebook, deno=deno.command())) == [None, None, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "answers",
    [
        {"smallest_margin": DEF + "return np.min(X @ theta)", "one_margin": "one_margin = 1 / 3"},
        {"smallest_margin": None, "one_margin": "one_margin = theta @ x"},
    ],
)
def test_what_no_overflow_explains_is_final_under_deno(quiz, answers):
    notebook = quiz.filled(**answers)
    marks = points(quiz(notebook, deno=deno.command()))
    assert marks == points(quiz(notebook)) and None not in marks


@pytest.mark.slow
def test_waiting_for_the_processor_costs_no_points(quiz):
    """To the clock, a sleep is as a busy machine."""
    wait = "time.sleep(2 * (X.max() > 99))\n    return"
    notebook = quiz.filled(
        smallest_margin=f"import time\n{RIGHT.replace('return', wait)}",
        one_margin=f"{VALUE} + (time.sleep(2) or 0)",
    )
    marked = quiz(notebook, 1)
    assert (points(marked), marked.flags) == ([4, 2, 0], {})


def test_the_checkers_own_clock_never_cuts_an_exchange_with_a_submission(tmp_path):
    cell = "import time\ndef f(x):\n    time.sleep(x)\n    return x"
    with closing(Session([cell], [], tmp_path, Sandbox(unsafe=True))) as session:
        function = session.answer("f", 0)
        before = set(threading.enumerate())
        with suppress(StudentError):
            calls.call(function, 1.5, seconds=0.003)
        assert set(threading.enumerate()) <= before and function(0) == 0


@pytest.mark.slow
def test_a_limit_in_real_time_makes_no_mark_final(quiz):
    marked = quiz(quiz.filled(smallest_margin=f"import time\n{RIGHT} + (time.sleep(99) or 0)"), 1)
    assert (points(marked), list(marked.flags)) == ([0, 2, 0], ["too slow"])


@pytest.mark.slow
def test_a_slow_machine_makes_no_lower_mark_final(tmp_path, monkeypatch):
    own = Marker(tmp_path, template(("draw=draw,", 'draw=draw, credit={"sign": 0.5},')))
    notebook = own.filled(smallest_margin=DEF + "return np.min(-y * (X @ theta))")
    for seconds, earned in [(60, 2), (0, None)]:
        for module in ("exercises.diagnosis.search", "tools.marking.judge"):
            monkeypatch.setattr(f"coursekit.{module}.SEARCH_TIME", seconds)
        assert points(own(notebook))[0] == earned


def test_right_numbers_in_a_column_earn_most_of_the_points(quiz):
    notebook = quiz.filled(
        smallest_margin=RIGHT + ".reshape(-1, 1)", one_margin=VALUE + " * np.ones((1, 1))"
    )
    assert points(quiz(notebook)) == [3, 1.5, 0]


@pytest.mark.parametrize(
    ("body", "earned", "kinds"),
    [
        ("return np.min(y * np.log(np.exp(X @ theta)))", 3.2, "large numbers."),
        ("return np.min(y * (X @ theta)) / theta.any()", 3.2, "special cases."),
        ("return np.min(y * (X @ theta)) + (len(X) == 8)", 2.8, "ordinary inputs."),
        ("return 0", 0, "ordinary inputs; large numbers."),
        ("X *= y[:, None]\n    return np.min(X @ theta)", 3, None),
    ],
)
def test_code_earns_points_by_kinds_of_case(quiz, body, earned, kinds):
    verdict = quiz(quiz.filled(smallest_margin=DEF + body)).verdicts["smallest_margin"]
    assert verdict.points == earned
    assert (f"it fails: {kinds}" if kinds else "changed its input") in verdict.reason


@pytest.mark.slow
def test_a_sheet_sets_kinds_weights_credit_and_forbidden_modules(tmp_path):
    credit = ("solution=one_margin,", 'solution=one_margin, credit={"score-for-margin": 0.25},')
    own = Marker(tmp_path, template(("draw=draw,", SCHEME), credit))
    function = DEF + "return np.min(y * (X[:, :2] @ theta[:2])) * np.linalg.norm([1])"
    marked = own(own.filled(smallest_margin=function, one_margin="one_margin = theta @ x"))
    assert points(marked) == [3, 0.5, 0]
    assert "It is right on: two features." in marked.verdicts["smallest_margin"].reason
    assert marked.flags == {"forbidden call": "`smallest_margin` uses `numpy.linalg.norm`."}


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ('weights={"ordnary": 1}', "no case of the kind 'ordnary'"),
        ('weights={"ordinary": 0}', "above 0"),
        ('kinds={"huge": lambda theta, X, y: len(X) > 99}', "no case of the kind 'huge'"),
        ('credit={"label-ignored": 2}', "from 0 to 1"),
        ('credit={"label": 0.5}', "label-ignored"),
        ('forbidden="scipy"', "as a list"),
    ],
)
def test_a_slip_in_a_scheme_is_refused(tmp_path, setting, said):
    nbformat.write(template(("draw=draw,", f"draw=draw, {setting},")), tmp_path / "mine.ipynb")
    with pytest.raises(ValueError, match=said):
        handout_of(read_sheet(tmp_path / "mine.ipynb"))


def test_the_courses_own_code_is_flagged_only_where_an_answer_rests_on_it(quiz):
    setup = "from coursekit.algorithms import linear\n"
    borrowed = quiz(quiz.filled(smallest_margin=f"{setup}{RIGHT} * linear.with_ones(X)[0, 0]"))
    assert points(borrowed)[0] == 4
    assert "coursekit.algorithms.linear.with_ones" in borrowed.flags["forbidden call"]
    compared = f"{setup}{RIGHT}\nX = linear.with_ones(np.eye(2))\nsmallest_margin(X[0], X, 1)"
    assert quiz(quiz.filled(smallest_margin=compared)).flags == {}


@pytest.mark.parametrize(
    ("source", "used"),
    [
        ("import a.b\ndef f(): return a.b.c()", {"a.b.c"}),
        ("from a import b as c\ndef g(): return c()\nf = lambda: g()", {"a.b"}),
        ("from a import b as f", {"a.b"}),
        ("def f():\n    import a.b as c\n    return c.d", {"a.b.d"}),
        ("from a import *\nf = b", {"a.*"}),
        ("f = __import__('a.b').c", {"a.b"}),
        ("import a\nf = []\nf.append(a.b)", {"a.b"}),
        ("import a\nf = a.b()\nf = 3", set()),
        ("import a\nx = a.b()\ndef f(x): return x", set()),
    ],
)
def test_what_an_answer_draws_on(source, used):
    assert drawn_on("f", [(source, True)], 0) == used


@pytest.mark.parametrize(
    "text", ["(", "'''", "\0", "if x:", "  x = 1\n y", "x = 0，5", "%%\n", "(" * 999, "?\n" * 99]
)
def test_any_text_becomes_python(text):
    assert parsed(python_of(text)).body
