"""The labs of lesson 03."""

from collections.abc import Callable

import numpy as np

from coursekit._types import Array
from coursekit.labs.controls import menu, slider
from coursekit.labs.lab import Lab, yours_or_ours
from coursekit.labs.state import State
from coursekit.lessons.perceptron.figures import BOWL, SIGNS, bowl_marks, squared_loss
from coursekit.models.descent import History, descend
from coursekit.plots.marks import boundary, regions, where_all_positive
from coursekit.plots.scene import Area, Arrows, Dots, Handle, Line, Mark, Panel, Scene
from coursekit.plots.style import number, vector
from coursekit.student_code import call_for_array

__all__ = ["bowl", "updates"]

Step = Callable[[Array, Array, int, float], Array]

PLANE = Panel((-4, 4), (-4, 4), "x₁", "x₂", "Data space", equal=True)
MAX_PASSES = 40
BOWL_STEPS = 40


def _our_step(theta: Array, x: Array, y: int, alpha: float) -> Array:
    return theta + alpha * y * x if y * (theta @ x) <= 0 else theta


def _train(step: Step, X: Array, y: Array) -> History:
    """The updates that `step` makes with α = 1, going through the examples in order."""

    def gradient(theta: Array, rows: Array) -> Array:
        return theta - call_for_array(step, theta, X[rows[0]], int(y[rows[0]]), 1.0, shape=(3,))

    run = descend(
        gradient,
        np.zeros(3),
        len(X),
        learning_rate=1,
        max_epochs=MAX_PASSES,
        batch_size=1,
        done=lambda theta: bool((y * (X @ theta) > 0).all()),
    )
    assert run.history is not None
    moves = np.flatnonzero(np.diff(run.history.thetas, axis=0).any(axis=1))
    return History(run.history.thetas[np.r_[0, moves + 1]], [run.history.rows[t] for t in moves])


def _ending(updates: int, mistakes: int) -> str:
    if not mistakes:
        return f"No mistake is left, so training stops: {updates} updates in all."
    if not updates:
        return "θ never left zero, where every score is 0. Does your step count that as a mistake?"
    return f"Stopped at the cap of {MAX_PASSES} passes. Can any line separate these points?"


def _draw_updates(state: State, step: Step) -> Scene:
    X, y = state.design, state.signs
    history = _train(step, X, y)
    last = len(history.rows)
    now = min(state.step, last)
    theta = history.thetas[now]
    mistakes = int((y * (X @ theta) <= 0).sum())

    reach = max(4.0, 1.25 * np.abs(history.thetas[:, 1:]).max())
    space = Panel((-reach, reach), (-reach, reach), "w₁", "w₂", "Weight space", equal=True)
    # With b held still, each example asks w to lie on one side of a line.
    safe = where_all_positive(space, y[:, None] * X * [theta[0], 1, 1])
    data: list[Mark] = [*regions(PLANE, theta), boundary(PLANE, theta), state.points()]
    weights: list[Mark] = [
        Area(safe, "green", 0.3, label="no mistakes, at this b"),
        Line(history.thetas[: now + 1, 1:], "grey", width=1.2),
    ]
    if now < last:
        [row] = history.rows[now]
        data.append(Dots(X[row, 1:], "purple", ring=True, label="next mistake"))
        weights.append(Arrows(theta[1:], history.thetas[now + 1, 1:], "purple", label="next step"))
        message = (
            f"The ringed point has label {'+1' if y[row] > 0 else '−1'} and score "
            f"{number(X[row] @ theta)}. The next update adds "
            f"{vector(history.thetas[now + 1] - theta, 1)} to θ."
        )
    else:
        message = _ending(last, mistakes)
    return Scene(
        [PLANE.showing(*data), space.showing(*weights, Dots(theta[1:], label="w"))],
        alt=f"Left: two classes of points and the boundary at update {now}, which gets {mistakes} "
        "of them wrong. Right: the path that the weights have taken.",
        readouts={"update": f"{now} of {last}", "θ": vector(theta, 1), "mistakes": str(mistakes)},
        message=message,
        last_step=last,
    )


def updates(step: Step | None = None) -> Lab:
    """Replay the perceptron, update by update. `step` may be your own `perceptron_step`."""
    chosen, note = yours_or_ours(step, _our_step)
    negative = [[-3, 1], [-1, 2.5], [1, 1], [-2, -1], [1.5, 3], [0.5, -0.5], [-1.5, -3]]
    positive = [[3, 1], [2.5, -3], [2.5, -0.5], [3.5, -2], [1.5, -2], [3.5, 3], [1, -3.5]]
    X = np.array([point for pair in zip(negative, positive, strict=True) for point in pair])
    start = State(X, np.arange(len(X)) % 2, SIGNS, step=2)
    return Lab(
        "The perceptron's updates",
        lambda state: _draw_updates(state, chosen),
        start,
        stepped=True,
        note=note,
    )


def _optimise(X: Array, y: Array, start: Array, alpha: float, method: str) -> Array:
    path, velocity, mean, square = [start], np.zeros(2), np.zeros(2), np.zeros(2)
    for t in range(1, BOWL_STEPS + 1):
        direction = gradient = X.T @ (X @ path[-1] - y)
        if method == "momentum":
            direction = velocity = 0.7 * velocity + gradient
        elif method == "Adam":
            mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
            direction = mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
        path.append(path[-1] - alpha * direction)
    return np.array(path)


def bowl() -> Lab:
    """Descend the lesson's squared loss from any start, at any learning rate."""
    X, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([-1, -1, 1, 1])
    background, limit = bowl_marks(X, y), 2 / np.linalg.eigvalsh(X.T @ X).max()
    powers: dict[float, str] = {power: f"{10.0**power:g}" for power in range(-1, 4)}
    curve = Panel((0, BOWL_STEPS + 1), (-1, 3), "step", "loss (log scale)", yticks=powers)

    def draw(state: State) -> Scene:
        start, now = np.array(state.handles["start"]), min(state.step, BOWL_STEPS)
        path = _optimise(X, y, start, state["alpha"], state["method"])[: now + 1]
        losses = squared_loss(X, y, path)
        trail: list[Mark] = [
            Line(path, "purple", width=1.2),
            Dots(path, "purple", size=0.5),
            Dots(path[-1]),
        ]
        descent = np.column_stack([np.arange(now + 1), np.log10(losses)])
        diverges = state["method"] == "gradient descent" and state["alpha"] > limit
        return Scene(
            [
                BOWL.showing(*background, *trail, Handle(start, "start")),
                curve.showing(Line(descent, "purple"), Dots(descent[-1])),
            ],
            alt=f"Left: {now} steps of {state['method']} over the level curves of a bowl. Right: "
            f"the loss at each step, from {number(losses[0])} to {number(losses[-1])}.",
            readouts={"step": str(now), "(b, w)": vector(path[-1]), "loss": number(losses[-1], 3)},
            message=f"α is above 2/L = {limit:.3f}: the overshoot grows." if diverges else "",
            last_step=BOWL_STEPS,
        )

    controls = {
        "alpha": slider("learning rate α", 0.01, 0.3, 0.1, 0.01),
        "method": menu("method", ["gradient descent", "momentum", "Adam"]),
    }
    start = State(handles={"start": (1.2, 1.0)}, step=BOWL_STEPS)
    return Lab("Descent on a bowl", draw, start, controls, stepped=True)
