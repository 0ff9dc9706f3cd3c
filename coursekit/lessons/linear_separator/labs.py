"""The labs of lesson 01."""

from collections.abc import Callable

import numpy as np

from coursekit import datasets
from coursekit._types import Array
from coursekit.labs.controls import ladder, switch
from coursekit.labs.lab import CannotDraw, Lab, yours_or_ours
from coursekit.labs.state import State
from coursekit.lessons.linear_separator.figures import BILLS, CORNERS, PENGUINS, SIGNS, foot_of
from coursekit.plots.marks import boundary, regions
from coursekit.plots.scene import Arrows, Dots, Handle, Line, Mark, Panel, Scene
from coursekit.plots.style import number, vector
from coursekit.student_code import call_for_array

__all__ = ["by_hand", "four_corners"]

Distance = Callable[[Array, Array], float]


def _our_distance(theta: Array, x: Array) -> float:
    return float(np.linalg.norm(x[1:] - foot_of(theta, x[1:])))


def _draw(state: State, panel: Panel, distance: Distance) -> Scene:
    first, second = pins = np.array(list(state.handles.values()), dtype=float)
    if np.allclose(first, second):
        raise CannotDraw("The two pins are in one place, which fixes no line. Pull them apart.")
    along = (second - first) / np.linalg.norm(second - first)
    w = np.array([along[1], -along[0]]) * state.values.get("scale", 1) * (1 - 2 * state["swap"])
    theta, middle = np.array([-w @ first, *w]), pins.mean(axis=0)
    wrong = (state.design @ theta > 0) != state.classes
    marks: list[Mark] = [
        *regions(panel, theta),
        boundary(panel, theta),
        state.points(0.8 if len(wrong) > 20 else 1.4),
        Dots(state.X[wrong], size=0.8 if len(wrong) > 20 else 1.4, ring=True, label="error"),
        Arrows(middle, middle + w * min(1, np.ptp(panel.ylim) / 6), label="normal w"),
    ]
    readouts = {"θ": vector(theta), "errors": f"{wrong.sum()} of {len(wrong)}"}
    readouts |= {"score": "click a point", "distance": "click a point"}
    if state.selected is not None:
        x = state.design[state.selected]
        marks.append(Line([x[1:], foot_of(theta, x[1:])], "green", width=3, label="distance"))
        readouts["score"] = number(theta @ x)
        readouts["distance"] = number(float(call_for_array(distance, theta, x, shape=())))
    return Scene(
        [panel.showing(*marks, *(Handle(xy, name) for name, xy in state.handles.items()))],
        alt=f"A line through two pins, with its normal. It makes {wrong.sum()} errors on "
        f"{len(wrong)} points of two classes.",
        readouts=readouts,
        message="" if wrong.any() else "Your line separates the classes.",
    )


def by_hand(distance: Distance | None = None) -> Lab:
    """Place a line among the penguins. `distance` may be your own function."""
    chosen, note = yours_or_ours(distance, _our_distance)
    penguins = datasets.load("penguins")
    rows = np.flatnonzero(penguins.y != "Chinstrap")[::3]
    X, pins = penguins.X[rows, :2], {"pin A": (44, 12), "pin B": (41, 23)}
    start = State(X, penguins.y[rows] == "Gentoo", PENGUINS, pins, int(X[:, 0].argmax()))
    controls = {"scale": ladder("scale θ by", [0.5, 1, 2, 3, 5], 2), "swap": switch("negate θ")}
    return Lab("A line by hand", lambda s: _draw(s, BILLS, chosen), start, controls, note=note)


def four_corners() -> Lab:
    """Try to separate XOR, or any other labelling of a square's corners."""
    panel = Panel((-1, 2), (-0.5, 1.5), "x₁", "x₂", equal=True)
    pins = {"pin A": (0.9, -0.3), "pin B": (-0.5, 0.9)}
    start = State(CORNERS, np.array([0, 1, 1, 0]), SIGNS, pins, selected=3)
    controls = {"swap": switch("negate θ")}
    return Lab("Four corners", lambda s: _draw(s, panel, _our_distance), start, controls)
