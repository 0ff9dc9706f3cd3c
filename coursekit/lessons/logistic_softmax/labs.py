"""The labs of lesson 04."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.special import expit, log_expit

from coursekit import datasets
from coursekit._types import Array
from coursekit.labs.controls import ladder, menu
from coursekit.labs.lab import CannotDraw, Lab, yours_or_ours
from coursekit.labs.state import END, State
from coursekit.lessons.logistic_softmax.figures import CHANCE, PENGUINS, sigmoid_line
from coursekit.models.descent import History, descend
from coursekit.models.logistic import LogisticRegression
from coursekit.plots.marks import boundary, level_curves, on_grid, probability_shade
from coursekit.plots.scene import Arrows, Dots, Handle, Line, Mark, Panel, Points, Scene
from coursekit.plots.style import number, vector
from coursekit.student_code import call_for_array

__all__ = ["descent", "pulls"]

Gradient = Callable[[Array, Array, Array], Array]

PLANE = Panel((-6, 6), (-3.5, 3.5), "x₁", "x₂", equal=True)
SURFACE = Panel((-6, 3), (-2, 7), "bias b", "weight w", "The loss from above", equal=True)
EPOCHS = 8


def _losses(X: Array, y: Array, thetas: Array) -> Array:
    return -log_expit((2 * y - 1) * (thetas @ X.T)).sum(axis=-1)


def _draw_pulls(state: State) -> Scene:
    theta = LogisticRegression().fit(state.X, state.classes).theta_
    if np.linalg.norm(theta[1:]) < 1e-9:
        raise CannotDraw("The pulls cancel at w = 0, so there is no boundary. Move a point.")
    phi = expit(state.design @ theta)
    residuals, normal = phi - state.classes, theta[1:] / np.linalg.norm(theta[1:])
    felt = np.abs(residuals) > 0.05
    # Each arrow has room for its head outside the marker, or a short one would seem reversed.
    ends = state.X + np.outer(1.8 * residuals + 0.4 * np.sign(residuals), normal)
    marks: list[Mark] = [
        probability_shade(on_grid(PLANE, lambda xy: expit(theta[0] + xy @ theta[1:]))),
        boundary(PLANE, theta, label="φ = ½"),
        Arrows(state.X[felt], ends[felt], "purple", 1.5, label="pull on the boundary"),
        state.points(),
    ]
    row = state.selected
    if row is not None:
        marks.append(Dots(state.X[row], ring=True, label="chosen"))
    return Scene(
        [PLANE.showing(*marks)],
        alt="Two overlapping classes, shaded by probability. Arrows show each point's pull on the "
        "boundary: long on the wrong side, short near it, and nearly none far on the right side.",
        readouts={
            "θ": vector(theta),
            "loss": number(_losses(state.design, state.classes, theta)),
            "φ of the chosen point": "–" if row is None else number(phi[row]),
            "its residual": "–" if row is None else number(residuals[row]),
        },
    )


def pulls() -> Lab:
    """Logistic regression, refitted as you drag, with the pull of every point."""
    classes = np.repeat([0, 1], 12)
    X = np.random.default_rng(0).uniform([-2.8, -2.8], [2.8, 2.8], size=(24, 2))
    X[:, 0] += 3.4 * classes - 1.7
    return Lab("Every point pulls", _draw_pulls, State(X, classes, ("y = 0", "y = 1"), selected=0))


def _our_gradient(theta: Array, X: Array, y: Array) -> Array:
    return X.T @ (expit(X @ theta) - y)


def descent(gradient: Gradient | None = None) -> Lab:
    """Batch, mini-batch and stochastic descent. `gradient` may be your own function."""
    chosen, note = yours_or_ours(gradient, _our_gradient)
    penguins = datasets.load("penguins")
    keep = penguins.y != "Gentoo"
    lengths = penguins.X[keep, 0]
    X = np.column_stack([np.ones(len(lengths)), (lengths - lengths.mean()) / lengths.std()])[::5]
    y = (penguins.y[keep] == "Chinstrap")[::5].astype(int)
    best = LogisticRegression().fit(X[:, 1:], y).theta_
    levels = _losses(X, y, best) + 0.25 * 2.0 ** np.arange(10)
    contours = level_curves(
        SURFACE, on_grid(SURFACE, lambda t: _losses(X, y, t)), levels, color="faint"
    )

    @lru_cache(maxsize=1)  # stepping replays one run
    def run(start: tuple[float, float], alpha: float, batch_size: int | None) -> History:
        history = descend(
            lambda theta, rows: call_for_array(chosen, theta, X[rows], y[rows], shape=(2,)),
            np.array(start),
            len(y),
            learning_rate=alpha,
            max_epochs=EPOCHS,
            batch_size=batch_size,
            rng=np.random.default_rng(0),
        ).history
        assert history is not None
        return history

    def draw(state: State) -> Scene:
        history = run(state.handles["start"], state["alpha"], state["batch"])
        now = min(state.step, len(history.rows))
        path, data = history.thetas[: now + 1], np.column_stack([X[:, 1], y])
        coming = history.rows[now] if now < len(history.rows) else np.arange(0)
        fit: list[Mark] = [
            Points(data, y, PENGUINS, size=0.8),
            Dots(data[coming], "purple", size=0.8, ring=True, label="next batch"),
            sigmoid_line(CHANCE, path[-1]),
        ]
        trail: list[Mark] = [
            Line(path, "purple", width=1.2),
            Dots(path[-1]),
            Handle(path[0], "start"),
        ]
        lowest = Dots(best, "green", ring=True, label="lowest loss")
        return Scene(
            [CHANCE.showing(*fit, title="The model"), SURFACE.showing(contours, lowest, *trail)],
            alt=f"Left: a sigmoid over the penguins' labels. Right: {now} steps of descent over "
            f"the level curves of the loss, ending at {vector(path[-1])}.",
            readouts={
                "steps": str(now),
                "epochs": number(sum(map(len, history.rows[:now])) / len(y), 1),
                "loss": number(_losses(X, y, path[-1])),
                "lowest possible": number(_losses(X, y, best)),
            },
            last_step=len(history.rows),
        )

    controls = {
        "batch": menu("a step uses", {"4 birds": 4, "all 44 birds": None, "1 bird": 1}),
        "alpha": ladder("learning rate α", [0.01, 0.03, 0.1, 0.3, 1, 3], 0.3),
    }
    start = State(handles={"start": (2.0, -1.0)}, step=END)
    return Lab("Three kinds of descent", draw, start, controls, stepped=True, note=note)
