"""What lesson 03 says of its labs and exercises."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from coursekit.exercises.catalogue import find_exercise
from coursekit.labs.state import END
from coursekit.lessons.perceptron import labs
from coursekit.lessons.perceptron.exercises import perceptron_step
from coursekit.plots.style import vector


def at_end(lab):
    lab.handle({"type": "seek", "step": END})
    return lab.scene


@pytest.mark.parametrize("step", [None, perceptron_step])
def test_the_lab_ends_where_scikit_learn_does(step):
    lab = labs.updates(step)
    peer = Perceptron(shuffle=False, tol=None, max_iter=50).fit(lab.state.X, lab.state.signs)
    assert at_end(lab).readouts["θ"] == vector(np.append(peer.intercept_, peer.coef_))


def test_the_mistakes_do_not_fall_at_every_update():
    lab, counts = labs.updates(), []
    for step in range(lab.scene.last_step + 1):
        lab.handle({"type": "seek", "step": step})
        counts.append(int(lab.scene.readouts["mistakes"]))
    assert counts[-1] == 0 and max(np.diff(counts)) > 0


def test_a_relabelled_point_stops_it_from_settling():
    lab = labs.updates()
    lab.handle({"type": "relabel", "target": 0})
    assert "Stopped at the cap" in at_end(lab).message


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda t, x, y, a: t + a * y * x * (y * (t @ x) < 0), "disagrees"),
        (lambda t, x, y, a: t[1:], "shape (2,)"),
        (lambda t, x, y, a: print, "ordinary numbers"),
        (lambda t, x, y, a: t / 0, "NaN"),
        (lambda t, x, y, a: t[5], "IndexError"),
    ],
)
def test_a_students_fault_shows_in_the_lab(step, message):
    assert message in labs.updates(step).scene.message


@pytest.mark.parametrize(("alpha", "diverges"), [(0.11, False), (0.12, True)])
def test_the_bowl_diverges_past_two_over_L(alpha, diverges):
    lab = labs.bowl()
    lab.controls["alpha"].value = alpha
    log_losses = lab.scene.panels[1].marks[0].xy[:, 1]
    assert (log_losses[-1] > log_losses[-2]) == diverges == bool(lab.scene.message)


def test_the_answers_by_hand():
    peer = Perceptron(shuffle=False).partial_fit([[2, 1], [-1, 2], [1, 1]], [1, -1, 1], [-1, 1])
    assert find_exercise("theta_after_three").solution == [*peer.intercept_, *peer.coef_[0]]
    X = np.column_stack([np.ones(4), [-3, -1, 1, 3]])
    assert find_exercise("largest_alpha").solution == pytest.approx(2 / np.linalg.norm(X, 2) ** 2)
