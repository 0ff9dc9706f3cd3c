"""An instructor cuts, renumbers and adds lessons. Their folder, the edition and students follow."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from classroom.copies import cell, exercise, retype, said, write
from publish.notebooks import contents, text
from stale import stale_passages

from coursekit.lessons import lesson_name, lesson_number, lesson_paths
from coursekit.tools.publish.cells import visible_cells

SOURCE, TEACHING, OUT, MINE = map(Path, ("source", "my-teaching", "edition", "my-course"))
A, B, C = "01_a.ipynb", "02_b.ipynb", "03_c.ipynb"


def names(folder):
    return sorted(name for name in contents(folder) if not name.startswith((".", "before-update")))


def lesson(name, *cells):
    return write(SOURCE / name, *cells, text("Ask.", "notes", id=f"notes-{lesson_name(name)}"))


@pytest.fixture
def small(coursekit):
    lesson(A, cell("a"))
    lesson(B, cell("b"), cell("b2"), cell("b3"), exercise("size"))
    lesson(C, cell("c"))
    (SOURCE / "glossary.md").write_bytes(b"words")
    coursekit("teach", "--from", SOURCE)


def test_a_letter_after_the_number_goes_between_two_lessons(tmp_path):
    ordered = ["02_a_b.ipynb", "02b_new_examples.ipynb", "03_c.ipynb"]
    for name in (*ordered, "practice.ipynb", "2_d.ipynb", "2027_marks.ipynb"):
        (tmp_path / name).touch()
    assert [path.name for path in lesson_paths(tmp_path)] == ordered
    assert list(map(lesson_name, ordered)) == ["a_b", "new_examples", "c"]


@pytest.mark.parametrize("command", ["teach", "lab"])
@pytest.mark.parametrize("own", ["07_b.ipynb", "00b_my own title.ipynb"])
def test_what_a_teacher_cuts_or_renames_stays_so_and_is_corrected(coursekit, small, command, own):
    (TEACHING / A).unlink()
    (TEACHING / "glossary.md").unlink()
    (TEACHING / B).rename(TEACHING / own)
    notebook = nbformat.read(TEACHING / own, 4)
    del notebook.cells[1]
    nbformat.write(notebook, TEACHING / own)
    assert "newer version" not in coursekit(command, TEACHING)
    lesson(A, cell("a", "corrected"))
    lesson(B, cell("b", "corrected"), cell("b2", "corrected too"), cell("b3"), exercise("size"))
    lesson("04_new.ipynb", cell("new"))
    assert f"newer version of:\n    {own}\n" in coursekit(command, TEACHING)
    for _ in range(2):
        printed = coursekit(command, TEACHING, "--update")
        assert f"you deleted them:\n    {A}\n    glossary.md\n" in printed
        assert names(TEACHING) == sorted([own, C, "04_new.ipynb"])
        assert said(TEACHING / own) == ["corrected", "b3", exercise("size").source, "Ask."]


def test_a_cut_lesson_stays_out_when_the_course_renumbers_it_and_can_be_put_back(coursekit, small):
    (TEACHING / A).unlink()
    (SOURCE / A).rename(SOURCE / "01b_a.ipynb")
    for _ in range(2):
        coursekit("teach", "--update")
        assert names(TEACHING) == [B, C, "glossary.md"]
    coursekit("teach", "spare", "--from", SOURCE)
    shutil.copy("spare/01b_a.ipynb", TEACHING)
    lesson("01b_a.ipynb", cell("a", "corrected"))
    coursekit("teach", "--update")
    assert said(TEACHING / "01b_a.ipynb") == ["corrected", "Ask."]


def test_a_teacher_who_empties_the_folder_starts_afresh(coursekit, small):
    for name in names(TEACHING):
        (TEACHING / name).unlink()
    coursekit("teach")
    assert names(TEACHING) == names(SOURCE)


def test_a_students_lesson_takes_its_new_name_with_their_work(coursekit, small):
    coursekit("handout", TEACHING, "--out", OUT)
    coursekit("lab", "--from", OUT)
    retype(MINE / B, "...", "42")
    (TEACHING / A).unlink()
    (TEACHING / B).rename(TEACHING / "01_sizes.ipynb")
    retype(TEACHING / "01_sizes.ipynb", "b3", "corrected")
    coursekit("handout", TEACHING, "--out", OUT)
    assert f"newer version of:\n    {B}\n" in coursekit("lab")
    assert names(MINE) == names(SOURCE)
    assert f"{B} -> 01_sizes.ipynb" in coursekit("lab", "--update")
    assert names(MINE) == ["01_sizes.ipynb", C, "glossary.md"]
    assert said(MINE / "01_sizes.ipynb") == ["b", "b2", "corrected", exercise("size", "42").source]


def test_a_students_renamed_lesson_is_copied_afresh(coursekit, small):
    coursekit("lab", "--from", SOURCE)
    (MINE / B).rename(MINE / "spoilt.ipynb")
    coursekit("lab", "--update")
    assert names(MINE) == [*names(SOURCE), "spoilt.ipynb"]


def links(source):
    return [unquote(link) for link in re.findall(r"\]\(([^)#:]*\.(?:ipynb|md))", source)]


@pytest.mark.slow
def test_an_unchanged_syllabus_is_handed_out_word_for_word(coursekit):
    coursekit("teach")
    assert "Warning" not in coursekit("handout", TEACHING, "--out", OUT)
    for path in lesson_paths():
        assert said(OUT / path.name) == [c.source for c in visible_cells(nbformat.read(path, 4))]
    shutil.copy(lesson_paths(TEACHING)[1], TEACHING / "20_again.ipynb")
    assert "20_again.ipynb and 01_" in coursekit("handout", TEACHING, "--out", OUT)


@pytest.mark.slow
def test_the_navigation_and_the_map_follow_the_folder_in_every_language(coursekit):
    coursekit("teach")
    (TEACHING / "02_least_squares.ipynb").unlink()
    (TEACHING / "12_inside_the_svm.ipynb").unlink()
    (TEACHING / "03_perceptron.ipynb").rename(TEACHING / "02_from mistakes.ipynb")
    (TEACHING / "11_faster_descent.ipynb").rename(TEACHING / "04b_faster_descent.ipynb")
    own = "# Our birds\nSee lesson 12, [this](gone.ipynb), lesson 02 and $0.03$."
    write(TEACHING / "05b_birds.ipynb", text(own))
    printed = coursekit("handout", TEACHING, "--out", OUT)
    warnings = {each.split()[0]: each for each in printed.split("Warning: ")[1:]}
    assert "(lesson 02" in warnings["02_least_squares.ipynb"]
    assert "is now 02_from mistakes.ipynb" in warnings["03_perceptron.ipynb"]
    own_ones = [name for name in warnings if "05b_birds" in warnings[name]]
    assert own_ones == ["12_inside_the_svm.ipynb", "gone.ipynb"]

    coursekit("lab", "--from", OUT, "--lang", "fr")
    order = [path.name for path in lesson_paths(TEACHING)]
    for folder in (OUT, MINE):
        assert [path.name for path in lesson_paths(folder)] == order
        for before, name, after in zip([None, *order], order, [*order[1:], None], strict=False):
            prose = "\n".join(said(folder / name))
            assert set(links(prose)) <= set(names(folder))
            assert prose.startswith(f"# {lesson_number(name)} · ") or name == "05b_birds.ipynb"
            for arrow, wanted in ((r"\[←[^\]]*\]\(.*?\)", before), (r"→\]\(.*?\)", after)):
                assert set(links("".join(re.findall(arrow, prose)))) == {wanted} - {None}
        start = "\n".join(said(folder / order[0]))
        listed = links("".join(re.findall(r"(?m)^- \[\d\d.*", start)))
        assert listed == order[1:] and "| 04b, 10 |" in start
    french = "\n".join(said(MINE / "02_from mistakes.ipynb"))
    assert "Le perceptron" in french
    stale = "\n".join(stale_passages("fr", "perceptron"))
    assert "[← 01 Le séparateur" in french or "[← " in stale
    assert all(words not in french or words in stale for words in ("Course map", "Prerequisites"))
