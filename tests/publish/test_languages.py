"""`--lang` on the commands that need no browser, and notebooks that are translated already."""

import nbformat
import pytest
from publish.notebooks import code, save, text
from stale import assert_warns_of_stale_cells_only

from coursekit.language import languages, speaking
from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.publish.answers import remove_answers
from coursekit.tools.publish.cells import (
    CORRECT,
    html_of,
    remove_speaker_notes,
    tagged,
    visible_cells,
)
from coursekit.tools.publish.timing import lesson_minutes
from coursekit.tools.translation.notebook import in_language


def translation(lesson, language):
    return in_language(nbformat.read(lesson, 4), lesson.name, language)


def test_a_solved_lesson_and_its_glossary_are_translated(tmp_path, capsys):
    assert main(["solved", "0", "--lang", "zh", "--out", str(tmp_path)]) == 0
    assert_warns_of_stale_cells_only(capsys.readouterr().err, lesson_paths()[0], "zh")
    cells = nbformat.read(tmp_path / "00_start_here.ipynb", 4).cells
    verdicts = [html_of(cell.outputs[-1]) for cell in cells if tagged(cell, "exercise")]
    assert verdicts and all(CORRECT in verdict and "正确" in verdict for verdict in verdicts)
    assert "讲者备注" not in str(cells)
    assert (tmp_path / "glossary.md").read_text(encoding="utf-8").startswith("# 术语表")


def test_figures_have_translated_captions_and_spare_the_english_folder(tmp_path, capsys):
    assert main(["figures", "--lang", "fr"]) == 1
    assert "Add --out DIR" in capsys.readouterr().err
    source = "from coursekit.lessons.start_here import labs\n" + next(
        cell.source for cell in nbformat.read(lesson_paths()[0], 4).cells if "labs." in cell.source
    )
    lesson = save(tmp_path / "mine.ipynb", code(source, tags=["figure:lab"]))
    assert main(["figures", str(lesson), "--lang", "fr", "--out", str(tmp_path / "out")]) == 0
    assert " the " not in (tmp_path / "out" / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("language", "message"),
    [("de", "Choose from en, fr, zh"), ("all", "Only a site"), ("zh", "with --lang fr")],
)
def test_an_impossible_language_is_explained(language, message, tmp_path, capsys):
    nbformat.write(translation(lesson_paths()[0], "fr"), lesson := tmp_path / "french.ipynb")
    assert main(["solved", str(lesson), "--lang", language, "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_passage_without_a_translation_is_named(tmp_path, capsys):
    lesson = save(tmp_path / "mine.ipynb", text("$x$", "slide"), text("These are my own words."))
    assert main(["slides", str(lesson), "--lang", "fr", "--out", str(tmp_path / "out")]) == 0
    assert "cell(s) 2 have no translation into fr" in capsys.readouterr().err


@pytest.mark.parametrize("language", languages()[1:])
def test_a_translation_is_read_as_its_english_is(language):
    for lesson in lesson_paths():
        notebook, blank = translation(lesson, language), translation(lesson, language)
        assert remove_answers(notebook, lesson.name) == []
        exercise = next(cell for cell in notebook.cells if tagged(cell, "exercise"))
        exercise.source = exercise.source.replace("...", "print(42)")
        assert remove_answers(notebook, lesson.name) and notebook == blank

        minutes = lesson_minutes(nbformat.read(lesson, 4).cells[1].source)
        with speaking(language):
            assert minutes and lesson_minutes(notebook.cells[1].source) == minutes, lesson.name

        for cell in notebook.cells:
            cell.metadata.pop("slideshow")
        remove_speaker_notes(notebook)
        assert len(notebook.cells) == len(visible_cells(blank))
