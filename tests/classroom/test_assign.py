"""An instructor's own sheet, its handout, and the visible checks in it."""

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from submissions import cell

from coursekit import exercises
from coursekit.exercises import homework
from coursekit.lessons import homework_folder
from coursekit.tools.marking.handout import handout_of
from coursekit.tools.marking.sheet import read_sheet
from coursekit.tools.named_files import EXAM_MARK


@pytest.fixture
def source():
    return nbformat.read(homework_folder() / "template.ipynb", 4)


def test_a_sheets_files_follow_it_and_the_private_ones_stay_private(source, tmp_path, coursekit):
    (tmp_path / "data").mkdir()
    for name in ("data/given.csv", "secret.csv", "unrelated.csv"):
        (tmp_path / name).write_text("1\n", encoding="utf-8")
    (tmp_path / "tools.py").write_text("ONE = 1\n", encoding="utf-8")
    source.cells[3].source += '\nimport tools\ngiven = np.loadtxt("data/given.csv")'
    source.cells.append(new_code_cell('np.loadtxt("secret.csv")', metadata={"tags": ["private"]}))
    cell(source, "one_margin").outputs = [new_output("stream", text="SECRET")]
    cell(source, "large_margins").attachments = {"SECRET.png": {"image/png": "AAAA"}}
    source.metadata.widgets = cell(source, "one_margin").metadata.remark = {"state": "SECRET"}
    (tmp_path / "key.html").write_text(EXAM_MARK, encoding="utf-8")
    source.cells[0].source += "\n\nSee [last week](key.html)."
    nbformat.write(source, tmp_path / "Week 3.ipynb")

    said = coursekit("assign", "Week 3.ipynb", "--out", "out")
    assert "public" not in said and "key.html is a test or its answers" in said

    handout = tmp_path / "out" / "handout"
    files = {path.relative_to(handout).as_posix() for path in handout.rglob("*") if path.is_file()}
    assert files == {"Week_3.ipynb", "tools.py", "data/given.csv"}
    assert "secret" not in (handout / "Week_3.ipynb").read_text(encoding="utf-8").lower()
    assert (tmp_path / "out/private/secret.csv").exists()
    assert "folder of its own" in coursekit("assign", "2", "--out", "out", status=1)


def untag_the_check(source):
    next(c for c in source.cells if "exercises.ByHand" in c.source).metadata.tags = []


def drop_the_hidden_cases(source):
    check = next(c for c in source.cells if "draw=draw" in c.source)
    check.source = check.source.replace("draw=draw,", "")


def rely_on_a_private_name(source):
    source.cells.insert(4, new_code_cell("least = np.min", metadata={"tags": ["private"]}))
    part = cell(source, "smallest_margin")
    part.source = part.source.replace("np.min", "least")


def leave_the_answer_outside_the_marks(source):
    part = cell(source, "one_margin")
    part.source = "# BEGIN SOLUTION\nk = 1\n# END SOLUTION\n" + part.source


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (untag_the_check, "the tag private"),
        (lambda s: s.cells.append(new_markdown_cell("**Rubric.** 2: yes")), "the tag private"),
        (lambda s: s.cells.append(new_markdown_cell("**评分标准。** 2：对")), "the tag private"),
        (lambda s: cell(s, "smallest_margin").metadata.clear(), "seems to hold a solution"),
        (lambda s: cell(s, "large_margins").metadata.tags.remove("points:4"), "needs its points"),
        (lambda s: s.cells.append(new_code_cell("1 / 0")), "raises ZeroDivisionError"),
        (lambda s: s.cells.clear(), "nothing to mark"),
        (drop_the_hidden_cases, "no hidden case"),
        (rely_on_a_private_name, "fails its own check"),
        (leave_the_answer_outside_the_marks, "handout holds the answer"),
    ],
)
def test_a_slip_in_a_sheet_is_named_and_nothing_is_written(source, tmp_path, coursekit, slip, said):
    slip(source)
    nbformat.write(source, tmp_path / "mine.ipynb")
    assert said in coursekit("assign", "mine.ipynb", "--out", "out", status=1)
    assert not (tmp_path / "out").exists()


def test_an_unknown_sheet_or_folder_is_named(coursekit):
    assert "1, 2, 3, 4, exam" in coursekit("assign", "9", "--out", "out", status=1)
    assert "not a marking folder" in coursekit("grade", ".", ".", "--roster", "c.csv", status=1)


def test_the_visible_checks_help_and_give_nothing_away(capsys):
    names = {}
    for part in handout_of(read_sheet(homework_folder() / "template.ipynb")).cells:
        if part.cell_type == "code":
            exec(part.source, names)
    assert "practice numbers" in capsys.readouterr().out
    assert exercises.check(names["smallest_margin"]).status == "not attempted"
    assert not homework.attempted(names["smallest_margin"])

    def check(function):
        return exercises.check("smallest_margin", function)

    assert "returned `5`; expected `2`" in check(lambda t, X, y: np.max(X @ t)).message
    assert check(lambda t, X, y: X @ t).cause == "wrong-form"
    assert check(lambda t, X, y: X[9]).cause == "index-out-of-range"
    assert check(lambda t, X, y: np.min(y * (X @ t))).status == "unmarked"
    right = -(names["theta"] @ names["x"])
    assert exercises.check("one_margin", right) == exercises.check("one_margin", right + 1)
    assert exercises.check("one_margin", [1, 2]).status == "wrong"
    for name in ("smallest_margin", "one_margin"):
        assert (
            repr(exercises.solution(name)) == "Solution. This is homework, so no solution is shown."
        )
        assert "solution" not in exercises.hint(name).message


def test_an_ids_numbers_never_change():
    """Homework that has been handed in is marked against them, perhaps with another NumPy."""
    assert homework.rng_for(" S01 ", "1a").randint(1000, size=3).tolist() == [114, 681, 679]
    assert homework.rng_for(7, "1a").rand() == homework.rng_for("7", "1a").rand()
