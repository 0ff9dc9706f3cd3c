"""The labs of lesson 05."""

import numpy as np
from sklearn.svm import SVC

from coursekit._types import Array
from coursekit.labs.controls import ladder, menu
from coursekit.labs.lab import Lab
from coursekit.labs.state import State
from coursekit.lessons.regularization.figures import LOSSES, MARGINS, shaded
from coursekit.models.least_squares import LeastSquaresClassifier
from coursekit.models.logistic import LogisticRegression
from coursekit.models.perceptron import Perceptron
from coursekit.plots.marks import boundary, level_curves, on_grid, regions
from coursekit.plots.scene import Area, Dots, Line, Mark, Panel, Points, Scene
from coursekit.plots.style import number, vector

__all__ = ["four_losses", "penalty"]

PLANE = Panel((-4, 4), (-4, 4), "x₁", "x₂", "Data space", equal=True)
NEGATIVE = [[-3, 1], [-2, -2], [-1.5, 2.5], [-1, -0.5], [-2.5, -0.7], [0, -2], [-0.5, -3]]
POSITIVE = [[3, -1], [2, 2], [1.5, -1], [0.8, 0.5], [2.5, 0.7], [0, 2.2], [1, 3]]
START = State(np.array(NEGATIVE + POSITIVE), np.repeat([0, 1], 7), ("negative", "positive"))


def _ball(kind: str, w: Array) -> Array:
    """The weights whose penalty is no larger than that of w."""
    order, angles = int(kind[1]), np.linspace(0, 2 * np.pi, 81)
    rim = np.column_stack([np.cos(angles), np.sin(angles)])
    return rim * np.linalg.norm(w, order) / np.linalg.norm(rim, order, axis=1, keepdims=True)


def _draw_penalty(state: State) -> Scene:
    kind = state["penalty"]
    theta = LogisticRegression(penalty=kind, lam=state["lam"]).fit(state.X, state.classes).theta_
    w = theta[1:]

    def loss(weights: Array) -> Array:
        return LOSSES["logistic"](state.signs * (theta[0] + weights @ state.X.T)).sum(axis=-1)

    reach = max(1.5, 1.3 * np.abs(w).sum())
    space = Panel((-reach, reach), (-reach, reach), "w₁", "w₂", "Weight space", equal=True)
    heights = on_grid(space, loss)
    weights: list[Mark] = [
        level_curves(space, heights, loss(w) * 2.0 ** np.arange(-3, 5), color="faint", width=1),
        Line(
            [(-reach, 0), (reach, 0), (np.nan, np.nan), (0, -reach), (0, reach)], "grey", width=0.8
        ),
        Area(_ball(kind, w), "green", 0.3, label="smaller penalty"),
        level_curves(space, heights, loss(w), color="purple", label="same loss"),
        Dots(w, label="w"),
    ]
    return Scene(
        [PLANE.showing(*shaded(PLANE, theta), state.points()), space.showing(*weights)],
        alt="Left: two classes shaded by probability. Right: the weights lie where a curve of "
        f"equal loss touches the {'diamond' if kind == 'l1' else 'disc'} of smaller penalty.",
        readouts={"b": number(theta[0]), "w": vector(w, 3), "loss": number(loss(w))},
        message="" if w.any() else "Both weights are 0, so every point gets the same probability.",
    )


def penalty() -> Lab:
    """Logistic regression under an L2 or an L1 penalty of any strength."""
    controls = {
        "penalty": menu("penalty", {"L2": "l2", "L1": "l1"}),
        "lam": ladder("strength λ", [0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5, 7, 10, 15, 30, 100], 1),
    }
    return Lab("The price of a weight", _draw_penalty, START, controls)


def _fit(loss: str, X: Array, y: Array, lam: float = 0.1) -> Array:
    if loss == "hinge":
        svm = SVC(kernel="linear", C=1 / (2 * lam)).fit(X, y)
        return np.r_[svm.intercept_, svm.coef_[0]]
    if loss == "perceptron":  # its penalised minimum is θ = 0
        return Perceptron(weights="pocket", max_epochs=50).fit(X, y).theta_
    model = LeastSquaresClassifier if loss == "squared" else LogisticRegression
    return model(penalty="l2", lam=lam).fit(X, y).theta_


def _draw_losses(state: State) -> Scene:
    name = state["loss"]
    theta, loss = _fit(name, state.X, state.signs), LOSSES[name]
    margins = state.signs * (state.design @ theta)
    span = np.linspace(min(-2, margins.min() - 0.5), max(3, margins.max() + 0.5), 150)
    top = max(2.5, loss(margins).max() + 0.5)
    curve = Panel((span[0], span[-1]), (-0.05 * top, top), MARGINS.xlabel, MARGINS.ylabel)
    paying = Points(np.column_stack([margins, loss(margins)]), state.classes)
    return Scene(
        [
            PLANE.showing(*regions(PLANE, theta), boundary(PLANE, theta), state.points()),
            curve.showing(
                Line(np.column_stack([span, loss(span)]), "purple"), paying, title="Who pays"
            ),
        ],
        alt=f"Left: the boundary fitted with the {name} loss. Right: every point on the graph of "
        "that loss, at its own margin.",
        readouts={
            "θ": vector(theta),
            "mistakes": str(np.sum(margins <= 0)),
            "total loss": number(loss(margins).sum()),
        },
    )


def four_losses() -> Lab:
    """One set of points under each of four losses."""
    controls = {"loss": menu("loss", ["logistic", "hinge", "perceptron", "squared"])}
    return Lab("Four losses", _draw_losses, START, controls)
