"""Lesson 06's Build it, worked numbers and experiments, against independent references."""

import re

import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from coursekit import datasets, metrics
from coursekit.exercises.catalogue import find_exercise
from coursekit.lessons import lessons_folder
from coursekit.lessons.pure_accuracy import build_it, labs


@pytest.mark.parametrize(
    ("alarms", "found", "stated"), [(20, 10, 0.62), (10, 5, 0.44), (20, 9, 0.54), (20, 6, 0.31)]
)
def test_the_worked_values_for_a_hundred_people(alarms, found, stated):
    cells = [found, 10 - found, alarms - found, 90 - alarms + found]
    kappa = cohen_kappa_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=cells)
    assert build_it.pa_from_counts(alarms, found, 10, 100) == pytest.approx(kappa)
    assert round(kappa, 2) == stated


def test_the_worked_example_of_build_it():
    y, scores = np.array([1, 1, -1, -1, -1]), np.array([0.3, 0.7, 0.3, 0.9, 0.1])
    table = build_it.counts_above(y, scores)
    assert table.tolist() == [[0.9, 0, 0], [0.7, 1, 0], [0.3, 2, 1], [0.1, 4, 2]]
    values = [round(cohen_kappa_score(y == 1, scores > cut), 2) for cut in table[:, 0]]
    assert values == [0, -0.36, 0.17, 0.29]
    assert build_it.best_pa_threshold(y, scores) == 0.1


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([-1, 1]), st.integers(-3, 3)), max_size=20))
def test_the_sweep_finds_what_trying_every_threshold_finds(examples):
    y, scores = np.array([(1, 0), (-1, 1), *examples]).T
    best = max(build_it.pa_above(cut, y, scores) for cut in np.arange(-3.5, 4))
    found = cohen_kappa_score(y == 1, scores > build_it.best_pa_threshold(y, scores))
    assert found == pytest.approx(best)


def test_a_threshold_halfway_between_two_scores_is_right_too():
    exercise = find_exercise("best_pa_threshold")
    assert exercise.accepts(lambda y, scores: metrics.best_threshold(y, scores)[0])


def test_the_students_threshold_drives_the_lab():
    scene = labs.own_threshold(lambda y, scores: 0.5).scene
    assert scene.readouts["test PA"] == scene.readouts["test PA at ½"]
    assert "is possible" in scene.message


def test_every_setting_of_the_lab_draws_a_curve_that_peaks_at_the_chosen_threshold():
    lab = labs.own_threshold()
    for name in datasets.BENCHMARK:
        for used in (25, 100):
            lab.controls["data"].value, lab.controls["used"].value = name, used
            assert lab.problem is None, (name, used)
            *_, validation, _, dots = lab.scene.panels[0].marks
            assert validation.xy[:, 1].max() == pytest.approx(dots.xy[0][1])


def test_the_stored_experiments_raise_random_accuracy_on_all_ten_sets():
    cells = nbformat.read(lessons_folder() / "06_pure_accuracy.ipynb", as_version=4).cells
    figures = [cell for cell in cells if cell.source.startswith("figures.experiment")]
    assert len(figures) == 2
    for cell in figures:
        changes = re.findall(r"from (\d\.\d+) to (\d\.\d+)", cell.outputs[0].data["text/plain"])
        assert [float(last) > float(first) for first, last in changes] == [True] * 10
