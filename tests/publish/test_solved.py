"""The solved edition: every check in it says that the answer is correct."""

import nbformat
import pytest
from publish.notebooks import code, contents, save

from coursekit.exercises.catalogue import lesson_modules
from coursekit.lessons import APPENDICES, lesson_name, lesson_paths
from coursekit.support.files import write_whole
from coursekit.tools.cli import main


@pytest.mark.parametrize("lesson", lesson_paths(), ids=lambda path: path.stem)
@pytest.mark.slow
def test_every_check_says_correct(lesson, tmp_path):
    assert main(["solved", lesson.stem, "--out", str(tmp_path)]) == 0
    solved = nbformat.read(tmp_path / lesson.name, 4)
    nbformat.validate(solved)
    checks = [cell for cell in solved.cells if "\nexercises.check(" in cell.source]
    verdicts = [cell.outputs[-1].data["text/plain"].split()[0] for cell in checks]
    assert verdicts == ["Correct."] * len(lesson_modules()[lesson_name(lesson)].EXERCISES)
    assert not any(cell.source.startswith("**Speaker notes") for cell in solved.cells)
    outputs = [output for cell in solved.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_it_refuses_to_write_over_the_lesson_itself(tmp_path, capsys):
    lesson = save(tmp_path / "mine.ipynb", code("1 + 1"))
    before = lesson.read_bytes()
    assert main(["solved", str(lesson), "--out", str(tmp_path)]) == 1
    assert "Nothing was written" in capsys.readouterr().err and lesson.read_bytes() == before


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [("x = ...", "largest_alpha", "must end with"), ("exercises.check(f)", "f", "no exercise")],
)
def test_a_faulty_stub_is_named(source, name, message, tmp_path, capsys):
    lesson = save(tmp_path / "mine.ipynb", code(source, tags=[f"exercise:{name}"]))
    assert main(["solved", str(lesson), "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err


def test_it_has_the_files_that_it_needs_and_none_of_the_speakers(tmp_path):
    for name in ("shown.py", "answers.py", "private/key.txt", "glossary.md"):
        write_whole(tmp_path / name, "# mine")
    lesson = save(
        tmp_path / "01_a.ipynb",
        code("import answers", tags=["slide-only"]),
        code("import shown"),
        code("key = 'private/key.txt'", tags=["input:key"]),
    )
    assert main(["solved", str(lesson), "--out", str(tmp_path / "out")]) == 0
    files = contents(tmp_path / "out")
    assert files.keys() - {".coursekit-solved.json", *APPENDICES} == {lesson.name, "shown.py"}
    assert files["glossary.md"] == b"# mine"


def test_a_kernel_that_dies_is_named(tmp_path, capsys):
    lesson = save(tmp_path / "mine.ipynb", code("import os\nos._exit(1)"))
    assert main(["solved", str(lesson), "--out", str(tmp_path / "out")]) == 1
    assert "mine.ipynb stopped" in capsys.readouterr().err
