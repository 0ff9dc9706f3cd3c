import gc
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure
from matplotlib.path import Path

from coursekit.labs.lab import Lab
from coursekit.lessons.perceptron import labs as perceptron
from coursekit.plots.marks import boundary, curved_regions, on_grid, regions, split_paths
from coursekit.plots.render import show
from coursekit.plots.scene import Panel, Scene, Text

PANEL = Panel((-3, 2), (-1, 4))
PROBES = np.random.default_rng(0).uniform((-3, -1), (2, 4), (200, 2))
weights = st.integers(-5, 5).map(float)


def inside(area):
    """Which probes the area covers; a ring inside a ring is a hole."""
    rings = [Path(ring).contains_points(PROBES) for ring in split_paths(area.xy)]
    return np.sum([np.zeros(len(PROBES)), *rings], axis=0) % 2 == 1


@given(arrays(float, (3, 3), elements=weights))
def test_each_region_is_where_its_class_wins(W):
    winners = (W[0] + PROBES @ W[1:]).argmax(axis=1)
    for label, area in enumerate(regions(PANEL, W)):
        assert (inside(area) == (winners == label)).all()


@given(arrays(float, 3, elements=weights))
def test_the_boundary_scores_zero_and_zero_is_negative(theta):
    assert theta[0] + boundary(PANEL, theta).xy @ theta[1:] == pytest.approx(0, abs=1e-9)
    assert (inside(regions(PANEL, theta)[1]) == (theta[0] + PROBES @ theta[1:] > 0)).all()


def test_a_curved_region_may_have_a_hole():
    def score(xy):
        return np.linalg.norm(xy - [0, 1.5], axis=1) - 1

    clear = abs(score(PROBES)) > 0.02
    _, positive = curved_regions(PANEL, on_grid(PANEL, score))
    assert (inside(positive) == (score(PROBES) > 0))[clear].all()


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_picture_is_saved_the_same_every_time(tmp_path, suffix):
    for name in "ab":
        panel = PANEL.showing(Text((0, 0), r"$\not{tex$"), *regions(PANEL, [0, 1, 1]))
        show(panel, alt="A cut plane.").save(tmp_path / f"{name}.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_moves_and_reruns_leave_no_widget_figure_or_callback_behind():
    def census():
        gc.collect()
        return len(_instances), sum(isinstance(thing, Figure | Lab) for thing in gc.get_objects())

    perceptron.bowl()._repr_mimebundle_()
    before = census()
    lab = perceptron.bowl()
    lab._repr_mimebundle_()
    for x in np.linspace(-1, 1, 100):
        lab.handle({"type": "move", "target": "start", "xy": [x, 1]})
    assert census() == before
    assert len(lab.canvas._msg_callbacks.callbacks) == 1


def test_a_warning_and_a_crash_both_become_the_labs_message():
    def warns(state):
        warnings.warn("Lower the learning rate.", stacklevel=1)
        return Scene([PANEL], "Empty axes.")

    assert Lab("warns", warns).scene.message == "Lower the learning rate."
    assert "division by zero" in Lab("crashes", lambda state: 1 / 0).canvas.frame["message"]


def test_a_gesture_on_a_removed_row_is_harmless():
    lab = perceptron.updates()
    last = len(lab.state.X) - 1
    lab.handle({"type": "remove", "target": last}, {"type": "relabel", "target": last})
    assert (lab.state.classes == lab.start.classes[:-1]).all()
