"""An answer typed in an instructor's notebook reaches no edition but `solved`."""

import copy
import re

import nbformat
import pytest
from nbformat.v4 import new_notebook, new_output
from publish.notebooks import code, save, text

from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.publish.answers import remove_answers
from coursekit.tools.publish.cells import tagged

STUB = 'def area(r, unit=1):\n    """The area."""\n    ...\n\n\nexercises.check(area)'
VALUE = 'size = ...\n\nexercises.check("size", size)'


def printed(words="SECRET"):
    return new_output("stream", text=words)


def box(status):
    return new_output("display_data", data={"text/html": f'<div class="ck-{status}">SECRET</div>'})


def blanked(*cells):
    notebook = new_notebook(cells=list(cells))
    return notebook.cells, remove_answers(notebook, "a.ipynb")


@pytest.mark.parametrize(
    "change", ["kept.sort(key=area)", "kept[0].x = area(1)", "_ = kept.fit(area(1))"]
)
def test_what_an_answer_has_changed_is_not_shown(change):
    cells, _ = blanked(
        code("import matplotlib.pyplot as plt"),
        code(STUB.replace("...", "return SECRET"), tags=["exercise:area"]),
        code(f"{change}\nplt.plot(area(1))"),
        code("print(kept)", printed()),
        code("plt.show()", printed("harmless")),
    )
    assert [cell.outputs for cell in cells[3:]] == [[], [printed("harmless")]]


def type_answers(notebook):
    """Answer every exercise, and let every lab that takes an answer show it."""
    names = []
    for cell in notebook.cells:
        if name := tagged(cell, "exercise"):
            names.append(name)
            cell.source = "# SECRET\n" + re.sub(r"(?m)\.\.\.(?= *(#|$))", "SECRET", cell.source)
            cell.outputs = [printed(), box("correct")]
        elif cell.cell_type == "code" and any(f"({name})" in cell.source for name in names):
            cell.outputs = [printed()]
    notebook.metadata.widgets = {"state": "SECRET"}


@pytest.mark.parametrize("lesson", lesson_paths(), ids=lambda path: path.stem)
def test_an_answered_lesson_becomes_the_courses_own_again(lesson):
    original = nbformat.read(lesson, 4)
    notebook = copy.deepcopy(original)
    assert remove_answers(notebook, lesson.name) == [] and notebook == original
    type_answers(notebook)
    assert remove_answers(notebook, lesson.name) and notebook == original


@pytest.mark.parametrize("tags", [[], ["exercise:area"]])
@pytest.mark.parametrize(
    "typed",
    [
        STUB.replace("...", "return SECRET"),
        STUB.replace("...", "...\n    return SECRET"),
        STUB.replace("...", "return SECRET[..., 0]\n    ..."),
        STUB.replace("...", "return (SECRET *"),
        "def helper():\n    return SECRET\n" + STUB.replace("...", "return helper()"),
    ],
)
def test_an_instructors_own_function_keeps_its_signature_and_docstring(typed, tags):
    cells, report = blanked(code(typed, box("correct"), tags=tags))
    assert (cells[0].source, cells[0].outputs) == (STUB, [])
    assert "a.ipynb, cell 1" in report[0] and "area" in report[0]


@pytest.mark.parametrize(
    "typed",
    [
        VALUE.replace("...", "42"),
        "half = 21\n" + VALUE.replace("...", "2 * half"),
        VALUE.replace("...", "...\nsize = 42"),
        'exercises.check("size", 42)',
    ],
)
def test_a_value_goes_with_its_working(typed):
    assert blanked(code(typed))[0][0].source == VALUE


def test_a_tag_is_text_and_no_pattern():
    assert "42" not in blanked(code("x = 42", tags=["exercise:part (a"]))[0][0].source


def test_a_declaration_and_a_scaffold_stay_and_a_split_cell_is_found():
    declared = 'import math\n\nexercises.add(ByHand(name="size", solution=1))\n\n'
    assert blanked(code(declared + VALUE.replace("...", "1")))[0][0].source == declared + VALUE
    scaffold = STUB.replace("...", "square = ...  # first\n    return 3 * square")
    cells, report = blanked(code(scaffold))
    assert cells[0].source == scaffold and report == []
    cells, _ = blanked(code("size = 42"), code('exercises.check("size", size)', box("correct")))
    assert cells[0].source == "size = ..." and cells[1].outputs == []


def test_outputs_go_as_far_as_an_answer_reaches():
    cells, report = blanked(
        code(VALUE.replace("...", "42")),
        code("twice = 2 * size\nfound.append(size)"),
        code("print(twice)", printed()),
        code("%time found", printed()),
        code('exercises.solution("size")', box("solution")),
        code("twice = 'size'"),
        code("print(twice)", printed("size")),
    )
    assert "SECRET" not in str(cells) and cells[-1].outputs and len(report) == 4


def test_an_answer_that_was_typed_run_and_undone_leaves_no_output():
    stub, lab = code(STUB, box("correct")), code("labs.draw(area)", printed())
    assert "SECRET" not in str(blanked(stub, lab)[0])
    stub, lab = code(STUB), code("labs.draw(area)", printed())
    stub.execution_count = 9  # run again once blank, after the lab
    assert "SECRET" not in str(blanked(stub, lab)[0])


def test_a_sheet_that_the_instructor_tried_is_blank_again():
    written = text("SECRET")
    written.metadata.tags = ["answer:proof"]
    cells, _ = blanked(code('student_id = "S01"  # yours', tags=["input:student_id"]), written)
    assert [c.source for c in cells] == ['student_id = ""  # yours', "*Write your answer here.*"]


@pytest.mark.parametrize("command", ["slides", "site", "solved"])
def test_the_source_of_a_sheet_is_never_published(command, tmp_path, capsys):
    sheet = save(tmp_path / "a.ipynb", text("# A", "slide"), code("x = 1", tags=["points:2"]))
    assert main([command, str(sheet), "--out", str(tmp_path / "out")]) == 1
    assert "homework sheet" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_hint_in_a_stub_stays_and_an_answer_in_a_comment_goes():
    lesson = nbformat.read(lesson_paths()[0], 4)
    stock = next(cell for cell in lesson.cells if tagged(cell, "exercise") == "length")
    hinted = "# Use np.sqrt, and no loop.\n" + stock.source
    typed = hinted.replace("...", "# for x in v:\n    # return 2 * x\n    ...  # 5.0", 1)
    assert blanked(code(typed, tags=["exercise:length"]))[0][0].source == hinted
    begun = code(stock.source.replace("...", "s = v @ v\n    return ..."), box("wrong"))
    assert blanked(begun)[0][0].source == stock.source
