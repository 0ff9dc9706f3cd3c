"""The labs of lesson 03."""

from collections.abc import Callable

import numpy as np

from coursekit._text import say
from coursekit._types import Array
from coursekit.algorithms.descent import History, descend
from coursekit.algorithms.perceptron import mistakes
from coursekit.labs.controls import menu, slider
from coursekit.labs.lab import Lab
from coursekit.labs.state import State
from coursekit.labs.yours import Compared, yours_or_ours
from coursekit.lessons.perceptron.shared import BOWL, bowl_marks, squared_loss
from coursekit.plots.marks import where_all_positive
from coursekit.plots.motifs import (
    SIGNS,
    data_space,
    in_view,
    missing_boundary,
    sides,
    trail,
    weight_space,
)
from coursekit.plots.scene import Area, Arrows, Dots, Handle, Line, Mark, Panel, Scene
from coursekit.plots.style import number, vector

__all__ = ["bowl", "updates"]

Step = Callable[[Array, Array, int, float], Array]

PLANE = data_space((-4, 4), (-4, 4), "Data space")
MAX_PASSES = 40
BOWL_STEPS = 40
METHODS = {"plain": "gradient descent", "momentum": "momentum", "adam": "Adam"}


def _our_step(theta: Array, x: Array, y: int, alpha: float) -> Array:
    return theta + alpha * y * x if y * (theta @ x) <= 0 else theta


def _train(step: Step, X: Array, y: Array) -> History:
    """The updates that `step` makes with α = 1, going through the examples in order."""

    def gradient(theta: Array, rows: Array) -> Array:
        return theta - step(theta, X[rows[0]], int(y[rows[0]]), 1.0)

    run = descend(
        gradient,
        np.zeros(3),
        len(X),
        learning_rate=1,
        max_epochs=MAX_PASSES,
        batch_size=1,
        done=lambda theta: not mistakes(theta, X, y).any(),
    )
    assert run.history is not None
    moves = np.flatnonzero(np.diff(run.history.thetas, axis=0).any(axis=1))
    return History(run.history.thetas[np.r_[0, moves + 1]], [run.history.rows[t] for t in moves])


def _draw_updates(state: State, step: Step) -> Scene:
    # No more digits than the readouts show, so that every step can be checked by hand.
    X, y, compared = state.design.round(2), state.signs, Compared(step, _our_step)
    history = _train(compared, X, y)
    last = len(history.rows)
    now = min(state.step, last)
    theta = history.thetas[now]
    wrong = int(mistakes(theta, X, y).sum())

    reach = max(4.0, 1.25 * np.abs(history.thetas[:, 1:]).max())
    space = weight_space(reach)
    # With b held still, each example asks w to lie on one side of a line.
    safe = where_all_positive(space, y[:, None] * X * [theta[0], 1, 1])
    data: list[Mark] = [*sides(PLANE, theta), state.points()]
    weights: list[Mark] = [
        Area(safe, "green", 0.3, label="no mistakes, at this b"),
        Line(history.thetas[: now + 1, 1:], "grey", width=1.2),
    ]
    if now < last:
        [row] = history.rows[now]
        data.append(Dots(X[row, 1:], "purple", ring=True, label="next mistake"))
        weights.append(Arrows(theta[1:], history.thetas[now + 1, 1:], "purple", label="next step"))
        message = say(
            "The ringed point x = {x} has label {label} and score {score}. The next update adds "
            "{step} to θ.",
            x=vector(X[row]),
            label="+1" if y[row] > 0 else "−1",
            score=number(X[row] @ theta),
            step=vector(history.thetas[now + 1] - theta),
        )
    elif wrong:
        sentence = "Stopped at the cap of {count} passes. Can any line separate these points?"
        message = say(sentence, count=MAX_PASSES)
    else:
        message = say("No mistake is left, so training stops: {count} updates in all.", count=last)
    return Scene(
        [PLANE.showing(*data), space.showing(*weights, Dots(theta[1:], label="w"))],
        alt=say(
            "Left: two classes of points and the boundary at update {update}, which gets {count} "
            "of them wrong. Right: the path that the weights have taken.",
            update=now,
            count=wrong,
        ),
        readouts={
            "update": say("{part} of {whole}", part=now, whole=last),
            "θ": vector(theta),
            "mistakes": str(wrong),
        },
        message=compared.disagreement
        or " ".join([message, missing_boundary(PLANE, theta)]).strip(),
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
        elif method == "adam":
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
        walk = [*trail(path), Dots(path[-1]), Handle(start, "start", "start")]
        descent = np.column_stack([np.arange(now + 1), np.log10(losses)])
        notices = [] if in_view(BOWL, path[-1]) else ["θ = (b, w) has left the picture."]
        if state["method"] == "plain" and state["alpha"] > limit:
            notices.append(say("α is above 2/L = {limit:.3f}: the overshoot grows.", limit=limit))
        elif not in_view(curve, descent[-1]):
            notices.append("The loss is above the top of its graph.")
        return Scene(
            [
                BOWL.showing(*background, *walk),
                curve.showing(Line(descent, "purple"), Dots(descent[-1])),
            ],
            alt=say(
                "Left: {steps} steps of {method} over the level curves of a bowl. Right: the loss "
                "at each step, from {first} to {last}.",
                steps=now,
                method=METHODS[state["method"]],
                first=number(losses[0]),
                last=number(losses[-1]),
            ),
            readouts={
                "step": str(now),
                "(b, w)": vector(path[-1], 4),
                "loss": number(losses[-1], 3),
            },
            message=" ".join(notices),
            last_step=BOWL_STEPS,
        )

    controls = {
        "alpha": slider("learning rate α", 0.01, 0.3, 0.1, 0.01),
        "method": menu("method", {text: key for key, text in METHODS.items()}),
    }
    start = State(handles={"start": (1.2, 1.0)}, step=BOWL_STEPS)
    return Lab("Descent on a bowl", draw, start, controls, stepped=True)
