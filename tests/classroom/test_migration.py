"""Working copies that a release made still run, and update to today's lessons.

The zips hold what the releases wrote, less the outputs. From 0.1.0: a student's copy with an answer
in lesson 01, and lesson 03 of a teacher's copy. From 0.2.0: that student's copy after an edit to
the imports of lesson 03, and an update.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from classroom.copies import cell, retype, said, write
from nbformat.v4 import new_code_cell
from publish.notebooks import contents
from released.make_fixtures import ANSWER

from coursekit.lessons import lesson_paths, lessons_folder
from coursekit.tools.publish.cells import remove_speaker_notes, tagged, visible_cells
from coursekit.tools.workspace.moved_names import with_current_names

MINE, RELEASED = Path("my-course"), Path(__file__).parents[1] / "released"


@pytest.fixture(autouse=True)
def copies(coursekit):
    shutil.unpack_archive(RELEASED / "0.1.0/working-copy.zip", MINE)
    shutil.unpack_archive(RELEASED / "0.1.0/teaching-copy.zip", "my-teaching")


def put_beside(name):
    """As that release's --update did."""
    given = json.loads((MINE / ".coursekit.json").read_bytes())["files"][name]["copied"]
    path = MINE / name
    return shutil.copy(path, path.with_stem(f"{path.stem}.new-{given[:6]}"))


def todays(name):
    notebook = nbformat.read(lessons_folder() / name, 4)
    remove_speaker_notes(notebook)
    return said(notebook)


def test_untouched_files_are_replaced(coursekit):
    put_beside("02_least_squares.ipynb")
    put_beside("rise.css")
    coursekit("lab", "--update")
    assert [p.name for p in lesson_paths(MINE)] == [p.name for p in lesson_paths()]
    for lesson in lesson_paths()[2:]:
        assert said(MINE / lesson.name) == todays(lesson.name)
    both = (MINE, lessons_folder())
    others = [{p.name: p.read_bytes() for p in folder.glob("[a-z]*.[cm]*")} for folder in both]
    assert others[0] == others[1]  # a style sheet that the course has withdrawn is gone
    assert json.loads((MINE / ".coursekit.json").read_bytes())["format"] == 2
    assert not list(MINE.glob("*.*-*")) and "newer version" not in coursekit("lab")


def test_every_answer_ends_in_its_exercise_wherever_that_is_now(coursekit):
    beside = put_beside("00_start_here.ipynb")
    retype(MINE / "00_start_here.ipynb", "first_dot_product = ...", "first_dot_product = 1234")
    retype(beside, "    ...", "    return 'in the second file'")
    retype(beside, "first_dot_product = ...", "first_dot_product = 5678")
    answers = {}
    for path in sorted(MINE.glob("0[1-9]_*")):
        notebook = nbformat.read(path, 4)
        for each in notebook.cells:
            if name := tagged(each, "exercise"):
                answers[name] = each.source = each.source.replace("...", f"'my {name}'")
        notebook.cells.insert(9, new_code_cell("'my own cell'"))
        nbformat.write(notebook, path)
    old = {path.name: said(path) for path in sorted(MINE.glob("0[1-9]_*"))}
    coursekit("lab", "--update")

    assert len(answers) == 44 and not beside.exists()
    first = "\n".join(said(MINE / "00_start_here.ipynb"))
    assert all(work in first for work in ("= 1234", "= 5678", "in the second file"))
    for name, cells in old.items():
        work = {source for source in cells if "'my " in source}
        assert work <= set(said(MINE / name))
        assert set(said(MINE / name)) <= {*todays(name), *work, *answers.values(), "!"}
    for lesson in lesson_paths()[1:]:
        cells = nbformat.read(MINE / lesson.name, 4).cells
        for stub in visible_cells(nbformat.read(lesson, 4)):
            if (name := tagged(stub, "exercise")) in answers:
                assert [c.source for c in cells if tagged(c, "exercise") == name] == [answers[name]]
            else:
                assert stub.source in [each.source for each in cells]
    assert "newer version" not in coursekit("lab")


def test_a_teachers_copy_gets_todays_notes_and_keeps_its_own(coursekit):
    path = Path("my-teaching/03_perceptron.ipynb")
    retype(path, "It overwrites the caller's array", "MY OWN WORDS")
    coursekit("teach", "--update")
    course = said(lessons_folder() / path.name)
    assert set(course) - set(said(path)) <= {s for s in course if "the caller's array" in s}
    (own,) = set(said(path)) - {*course, "!"}
    assert "MY OWN WORDS" in own


def run_imports(path):
    """Run the cells that import from the package, and return the names that they define."""
    names = {}
    for each in nbformat.read(path, 4).cells:
        if each.cell_type == "code" and each.source.startswith("import numpy"):
            exec(each.source, names)
    return names


def test_a_start_migrates_once_after_a_backup_and_counts_that_as_no_edit(coursekit):
    before = contents(MINE)
    printed = coursekit("lab")
    assert "kept in:\n    01_linear_separator.ipynb\nThe course" in printed
    assert "differ" not in printed and ANSWER in "".join(said(MINE / "01_linear_separator.ipynb"))
    (backup,) = (MINE / "before-update").iterdir()
    assert contents(backup) == {n: before[n] for n in before if n.endswith((".ipynb", ".json"))}
    after = contents(MINE)
    assert "Adapted" not in coursekit("lab") and contents(MINE) == after
    # An old browser tab saves the lesson back.
    (MINE / "03_perceptron.ipynb").write_bytes(before["03_perceptron.ipynb"])
    assert "Adapted 1 file" in coursekit("lab")
    assert (MINE / "03_perceptron.ipynb").read_bytes() == after["03_perceptron.ipynb"]


@pytest.mark.slow
@pytest.mark.parametrize(("release", "counts"), [("0.1.0", (10, 46)), ("0.2.0", (13, 100))])
def test_the_migrated_lessons_run(coursekit, release, counts):
    shutil.unpack_archive(RELEASED / release / "working-copy.zip", release)
    old = lesson_paths(Path(release))
    coursekit("lab", release)
    script = [sys.executable, RELEASED / "run_notebooks.py", *old]
    run = subprocess.run(script, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.endswith("{} notebooks, {} exercises\n".format(*counts))


def test_a_function_is_followed_to_its_new_lesson_and_todays_lessons_need_no_change():
    old = [
        "from coursekit.lessons.pasvm import figures as f, labs",
        "got = f.street, labs.side_by_side",
    ]
    exec("\n".join(new := with_current_names(old)), names := {})
    assert [function.__module__.split(".")[2] for function in names["got"]] == [
        "svm_and_kernels",
        "pasvm",
    ]
    assert with_current_names(new) == new
    for path in lesson_paths():
        code = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        assert with_current_names(code) == code, path.name


def test_a_copy_of_format_2_loses_the_old_imports_in_the_readers_cells_and_files(coursekit):
    later = Path("later")
    shutil.unpack_archive(RELEASED / "0.2.0/working-copy.zip", later)
    shutil.copy(MINE / "02_least_squares.ipynb", later)  # never updated, so it has no base
    script = "# é\r\nfrom coursekit.{} import overlapping\r\n"
    (later / "extras.py").write_bytes(script.format("plots.pasvm").encode("cp1252"))
    write(later / "tries/a.ipynb", cell("a", "import numpy\nfrom coursekit.labs import pasvm"))
    write(later / "edition/a.ipynb", cell("a", "from coursekit.labs import pasvm"))
    (later / "edition/.coursekit-handout.json").touch()
    printed = coursekit("lab", later)
    assert "Adapted 8 file" in printed and "differ" not in printed
    assert {"math", "plots", "figures"} <= run_imports(later / "03_perceptron.ipynb").keys()
    assert run_imports(later / "02_least_squares.ipynb")["datasets_samples"].two_clouds
    assert run_imports(later / "tries/a.ipynb")["pasvm"].side_by_side
    wanted = script.format("datasets.samples").encode("cp1252")
    assert (later / "extras.py").read_bytes() == wanted
    coursekit("lab", later, "--update")
    assert said(later / "02_least_squares.ipynb") == todays("02_least_squares.ipynb")
    assert ANSWER in "".join(said(later / "01_linear_separator.ipynb"))


def test_an_edition_made_from_a_copy_of_format_1_runs(coursekit):
    coursekit("handout", "my-teaching", "--out", "edition")
    assert run_imports("edition/03_perceptron.ipynb")["labs"].bowl


@pytest.mark.parametrize(
    "old",
    [
        "from coursekit.plots import pasvm as got",
        "from coursekit.plots import marks, pasvm  # two\ngot = marks.boundary and pasvm",
        "if True: from coursekit.plots import (\n  study,  # charts\n  pasvm as got,\n)",
        "import coursekit.plots.pasvm\ngot = coursekit.plots.pasvm",
        "from coursekit.models.descent import descend\nimport coursekit.plots.pasvm as got",
    ],
)
def test_every_spelling_of_an_old_import(old):
    exec((new := with_current_names([old]))[0], names := {})
    assert names["got"].__name__ == "coursekit.lessons.pasvm.figures"
    assert with_current_names(new) == new


def test_a_mistyped_import_does_not_stop_a_start(coursekit):
    write(MINE / "tries.ipynb", cell("a", "from coursekit.lessons.pasvm import (figures as f[)"))
    coursekit("lab")
