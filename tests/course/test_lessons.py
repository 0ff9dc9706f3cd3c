"""What holds for every stored notebook. nbval checks that the stored outputs are true."""

import re

import nbformat
import numpy as np
import pytest

from coursekit import exercises
from coursekit.exercises.catalogue import find_prediction, lesson_modules
from coursekit.exercises.words import read_predictions
from coursekit.language import PACKAGE
from coursekit.lessons import lesson_name, lesson_paths, lessons_folder
from coursekit.tools.publish.cells import held_cells

PATHS = lesson_paths()


@pytest.fixture(params=PATHS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def cells(path):
    return nbformat.read(path, as_version=4).cells


def slide_type(cell):
    return cell.metadata.slideshow.slide_type


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def prose(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_it_is_a_small_valid_notebook_run_once_from_the_top(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "widgets" not in notebook.metadata
    assert path.stat().st_size < 1_500_000


def test_no_output_is_an_error_or_a_warning(cells):
    for output in outputs(cells):
        assert output.output_type != "error" and output.get("name") != "stderr"


def test_no_printed_number_or_formula_has_a_comma_that_french_would_take_for_a_point(cells):
    assert re.findall(r"\w:\d*,(?:\.\df)?\}|\d\{,\}\d", "\n".join(c.source for c in cells)) == []


def test_no_cell_is_hidden_from_nbval(cells):
    for cell in cells:
        assert "nbval" not in f"{cell.metadata} {cell.source * (cell.cell_type == 'code')}".lower()


def test_it_states_objectives_prerequisites_and_time(cells):
    for heading in ("**Objectives.**", "**Prerequisites:**", "**Time:**"):
        assert heading in prose(cells[:4])


def test_it_links_to_its_neighbours_and_to_no_missing_file(path, cells):
    links = set(re.findall(r"\]\(((?!https?:)[^)#\s]+\.\w+)[)#]", prose(cells)))
    position = PATHS.index(path)
    neighbours = {other.name for other in PATHS[max(position - 1, 0) : position + 2]} - {path.name}
    assert neighbours <= links
    assert [link for link in links if not (lessons_folder() / link).exists()] == []


def test_every_slide_has_timed_speaker_notes(cells):
    kinds = " ".join(slide_type(cell) for cell in cells)
    assert kinds.startswith("slide")
    assert all("notes" in slide for slide in kinds.split("slide")[1:])
    for cell in cells:
        if slide_type(cell) == "notes":
            assert re.match(r"\*\*Speaker notes \(\d+ min\)\.\*\*", cell.source)


def test_the_notes_add_up_to_the_stated_time(cells):
    minutes = re.findall(r"Speaker notes \((\d+) min", prose(cells))
    assert f"**Time:** about {sum(map(int, minutes))} minutes" in prose(cells)


def test_every_picture_has_alt_text_and_every_lab_a_picture(cells):
    pictures = [output for output in outputs(cells) if "image/png" in output.get("data", {})]
    labs = [
        o for o in outputs(cells) if o.get("data", {}).get("text/plain", "").startswith("Lab: ")
    ]
    assert labs and all(lab in pictures for lab in labs)
    for picture in pictures:
        assert len(picture.metadata["image/png"]["alt"].split()) >= 10


def test_it_holds_each_of_its_exercises_as_a_stub_in_order(path, cells):
    stubs = {
        tag.removeprefix("exercise:"): cell
        for cell in cells
        for tag in cell.metadata.get("tags", [])
        if tag.startswith("exercise:")
    }
    assert list(stubs) == [
        exercise.name for exercise in lesson_modules()[lesson_name(path)].EXERCISES
    ]
    for cell in stubs.values():
        *stub, check = cell.source.splitlines()
        namespace = {"np": np, "exercises": exercises}
        exec("\n".join(stub), namespace)
        assert eval(check, namespace).status == "not attempted"


def test_it_has_its_quiz(path, cells):
    assert f'exercises.quiz("{lesson_name(path)}")' in [cell.source for cell in cells]


def test_it_asks_each_of_its_predictions_and_holds_back_only_the_result(path, cells):
    questions = read_predictions(PACKAGE / "lessons" / lesson_name(path))
    held = held_cells(cells)
    asked = [cells[number].source for number in held]
    assert asked == [f'exercises.prediction("{name}")' for name in questions]
    assert all(find_prediction(name) == question for name, question in questions.items())
    for cell in (cells[number] for numbers in held.values() for number in numbers):
        assert slide_type(cell) in ("-", "fragment", "skip")
        assert not {"slide-only"} & set(cell.metadata.get("tags", []))
        assert cell.cell_type == "code" or not re.search("(?m)^#+ ", cell.source)
