"""Lesson 01: the search against brute force, and the claims of its captions."""

import numpy as np
import pytest

from coursekit import datasets, exercises
from coursekit.lessons.linear_separator import build_it, labs


@pytest.mark.parametrize("seed", range(5))
def test_no_line_on_a_fine_grid_of_offsets_beats_the_search(seed):
    rng = np.random.default_rng(seed)
    features, y = rng.normal(size=(12, 2)), rng.choice([-1, 1], 12)
    angles, offsets = np.arange(8) * np.pi / 4, np.linspace(-5, 5, 4001)
    positions = features @ [np.cos(angles), np.sin(angles)]
    on_the_grid = ((positions[..., None] > offsets) != (y > 0)[:, None, None]).sum(axis=0).min()
    assert build_it.count_errors(build_it.best_line(features, y, 8), features, y) == on_the_grid


def test_a_line_found_in_another_way_passes():
    def best_line(features, y, angle_count):
        lines = [
            7 * np.array([-cut, *w])
            for angle in np.linspace(0, 2 * np.pi, angle_count, endpoint=False)[::-1]
            for w in [np.array([np.cos(angle), np.sin(angle)])]
            for cut in [-99, *(features @ w + 1e-9)]
        ]
        return min(lines, key=lambda t: np.sum((t[0] + features @ t[1:] > 0) != (y > 0)))

    assert exercises.check(best_line).status == "correct"


def test_the_lab_says_when_a_students_search_is_worse():
    lab = labs.search(lambda features, y, angle_count: [-19, 0, 1])
    assert "disagrees with the course's" in lab.scene.message


def test_adelie_bills_are_short_and_deep_and_the_plane_has_them_above_it():
    penguins = datasets.load("penguins")
    adelie, gentoo = (penguins.X[penguins.y == name, :3] for name in ("Adelie", "Gentoo"))
    assert (np.sign(adelie.mean(axis=0) - gentoo.mean(axis=0))[:2] == [-1, 1]).all()

    def height_above_plane(birds):
        return birds[:, 1] - (-8 + 0.5 * birds[:, 0] + 0.14 * birds[:, 2]) / 2.5

    assert height_above_plane(adelie).min() > 0 > height_above_plane(gentoo).max()
