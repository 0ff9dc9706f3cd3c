"""A student who switches keeps their work, and one class hands in three languages."""

import re
import shutil

import nbformat
import pytest
from stale import without_stale
from submissions import cell, filled, read_csv, write_csv, write_folder

from coursekit.language import language, say, speaking
from coursekit.lessons import lessons_folder
from coursekit.tools.cli import main
from coursekit.tools.marking.sheet import read_sheet, translated_sheet
from coursekit.tools.publish.cells import is_update_note
from coursekit.tools.translation.notebook import in_language, translator

LESSON = "03_perceptron.ipynb"


def lab(folder, *options):
    assert main(["lab", str(folder), "--no-start", *options]) == 0
    assert language() == "en"
    return nbformat.read(folder / LESSON, 4)


def sources(notebook):
    return {each.id: each.source for each in notebook.cells}


def test_switching_keeps_every_answer_and_translates_the_rest(tmp_path):
    own = tmp_path / "own"
    mine = lab(own)
    english = sources(mine)
    step = cell(mine, "perceptron_step")
    step.source = step.source.replace("...", "return theta  # my first try")
    imports = next(each for each in mine.cells if each.cell_type == "code")
    imports.source += "\nimport math"
    mine.cells.insert(5, note := nbformat.v4.new_markdown_cell("My own note"))
    nbformat.write(mine, own / LESSON)
    work = {step.id: step.source, note.id: note.source}

    for code in ("fr", "zh"):
        fresh = sources(lab(tmp_path / code, "--lang", code))
        assert f'set_language("{code}")' in fresh[imports.id]
        assert fresh[step.id] != english[step.id]
        expected = fresh | work | {imports.id: fresh[imports.id] + "\nimport math"}
        switched = lab(own, "--lang", code)
        assert sources(switched) == expected
        assert sources(lab(own)) == sources(lab(own, "--update")) == expected  # it is remembered
        assert translator("glossary.md", code)("# Glossary") in (own / "glossary.md").read_text(
            "utf-8"
        )
        assert not any(c.get("outputs") for c in switched.cells if c.id not in work)
    assert sources(lab(own, "--lang", "en")) == english | work | {imports.id: imports.source}


def test_a_passage_that_the_reader_rewrote_is_kept_beside_its_translation(tmp_path):
    mine = lab(tmp_path)
    mine.cells[0].source += " Yes, I think so."
    nbformat.write(mine, tmp_path / LESSON)
    first, french, second, own = lab(tmp_path, "--lang", "fr").cells[:4]
    assert is_update_note(first) and is_update_note(second)
    assert own.source == mine.cells[0].source and "Le perceptron" in french.source


def test_switching_to_and_fro_adds_no_cells(tmp_path):
    (edition := tmp_path / "edition").mkdir()
    shutil.copy(lessons_folder() / LESSON, edition)
    mine = lab(own := tmp_path / "own", "--from", str(edition))
    mine.cells[0].source += " Yes, I think so."
    del mine.cells[2]
    nbformat.write(mine, own / LESSON)
    for code in ("fr", "en", "fr", "zh", "en"):
        now = lab(own, "--lang", code)
        assert len(now.cells) == len(mine.cells) + (0 if code == "en" else 3)
        assert code != "en" or sources(now) == sources(mine)


@pytest.fixture(scope="module")
def marking(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking") / "sheet"
    assert main(["assign", "1", "--out", str(folder)]) == 0
    return folder


def test_a_followed_handout_is_translated_whole(marking, tmp_path):
    options = ["--no-start", "--from", str(marking / "handout"), "--lang", "zh"]
    assert main(["lab", str(tmp_path), *options]) == 0
    sheet = nbformat.read(tmp_path / "homework_1.ipynb", 4)
    prose = [each.source for each in sheet.cells if each.cell_type == "markdown"]
    assert not any(
        "Run this cell" in each.source or "**Points" in each.source for each in sheet.cells
    )
    prose = [without_stale(text, "zh", "homework_1") for text in prose]
    assert not any(" the " in text or "Points" in text or "answer" in text for text in prose)


def prose_of(form):
    """The first cell holds a digest of the submission."""
    cells = nbformat.read(form, 4).cells[1:]
    prose = (each for each in cells if each.cell_type == "markdown")
    return [each.source for each in prose if "nbgrader" not in each.metadata]


def test_one_class_hands_in_three_languages(marking, tmp_path):
    files = {}
    for code in ("en", "fr", "zh"):
        answered = filled(marking, code)
        wrong = cell(answered, "count_safe").source.replace("theta[1:]", "theta")
        cell(answered, "count_safe").source = f"{wrong}\n{code} = 1"  # or they are identical
        cell(answered, "nearest_point").source = "nearest_point = [1，2，3]"
        files[f"{code}.ipynb"] = in_language(answered, "", code)
    files["zh.ipynb"].metadata = {}  # as some editors save it
    roster = write_csv(tmp_path / "class.csv", [["id"], ["en"], ["fr"], ["zh"]])
    inbox = write_folder(tmp_path / "inbox", files)
    assert main(["grade", str(marking), str(inbox), "--roster", str(roster), "--jobs", "1"]) == 0

    rows = [{**row, "id": ""} for row in read_csv(marking / "grades.csv")]
    assert rows[0] == rows[1] == rows[2]
    assert (rows[0]["status"], rows[0]["part count_safe"]) == ("marked", "2.5")
    assert rows[0]["part weighted_theta"] == "8"
    for code in ("fr", "zh"):
        (form,) = (marking / "autograded" / code).rglob("*.ipynb")
        (english,) = (marking / "autograded" / "en").rglob("*.ipynb")
        assert prose_of(form) == prose_of(english) and "The leading" in "".join(prose_of(form))
        page = (marking / "feedback" / f"{code}.html").read_text(encoding="utf-8")
        with speaking(code):
            assert say("What you wrote") in page
        assert f'lang="{code}"' in page and "<code>，</code>" in page
        assert not any(words in page for words in ("Your", "The leading", "There is"))
        assert (
            translated_sheet(read_sheet(marking / "private/homework_1.ipynb"), code).title in page
        )


@pytest.mark.slow
def test_the_lecturer_reads_a_cause_in_english_if_no_student_did(tmp_path):
    marking = tmp_path / "sheet"
    assert main(["assign", "1", "--out", str(marking)]) == 0
    answered = filled(marking, "zh")
    wrong = cell(answered, "count_safe").source.replace("theta[1:]", "theta")
    cell(answered, "count_safe").source = wrong
    cell(answered, "nearest_point").source = "nearest_point = [1，2，3]"
    inbox = write_folder(tmp_path / "inbox", {"zh.ipynb": in_language(answered, "", "zh")})
    roster = write_csv(tmp_path / "class.csv", [["id"], ["zh"]])
    assert main(["grade", str(marking), str(inbox), "--roster", str(roster), "--jobs", "1"]) == 0
    report = (marking / "report.html").read_text(encoding="utf-8")
    assert "<code>cell-error</code>" in report and "</code>: The leading" in report
    assert not re.search("[\u4e00-\u9fff]", report)
