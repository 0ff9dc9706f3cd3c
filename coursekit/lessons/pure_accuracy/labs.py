"""The labs of lesson 06."""

import numpy as np
from scipy.stats import norm

from coursekit._types import Array
from coursekit.labs.controls import ladder, slider
from coursekit.labs.lab import Lab
from coursekit.labs.state import State
from coursekit.lessons.pure_accuracy.figures import SQUARE, luck, matrix_panel, surface_marks
from coursekit.plots.scene import Area, Dots, Handle, Line, Panel, Scene
from coursekit.plots.style import number

__all__ = ["luck_map", "threshold"]

SCORES = np.linspace(-3, 5, 161)
POSITIVE_MEAN = 2


def _shares(cut: Array | float, rare: float, noise: float) -> Array:
    """TP, FN, FP and TN for two unit Gaussians, after `noise` of the positives are relabelled."""
    p, found = rare * (1 - noise), norm.sf(cut, POSITIVE_MEAN)
    fp = (1 - rare) * norm.sf(cut) + rare * noise * found
    return np.array([p * found, p * (1 - found), fp, 1 - p - fp])


def _scores(shares: Array) -> dict[str, Array]:
    tp, fn, fp, tn = shares
    RA = luck(tp + fn, tp + fp)
    return {"p": tp + fn, "q": tp + fp, "A": tp + tn, "RA": RA, "PA": (tp + tn - RA) / (1 - RA)}


def _draw_threshold(state: State) -> Scene:
    cut, rare, noise = state["cut"], 1 / (1 + state["ratio"]), state["noise"]
    shares = _shares(cut, rare, noise)
    now, curves = _scores(shares), _scores(_shares(SCORES, rare, noise))
    ill = rare * norm.pdf(SCORES, POSITIVE_MEAN)
    densities = {"blue": (1 - rare) * norm.pdf(SCORES) + noise * ill, "orange": (1 - noise) * ill}
    negative, positive = (np.column_stack([SCORES, density]) for density in densities.values())
    marker = Line([(cut, -1), (cut, 2)], width=1.2)
    classes = Panel(
        (-3, 5), (0, 0.42), "score", "density", "Predict +1 on the right", yticks={}
    ).showing(
        Line(negative, "blue", "dashed", label="label −1"),
        Area(np.vstack([(-3, 0), positive, (5, 0)]), "orange", 0.6, label="label +1"),
        marker,
    )
    measures = Panel((-3, 5), (0, 1.02), "threshold", "", "At every threshold").showing(
        Line(np.column_stack([SCORES, curves["A"]]), "ink", label="A"),
        Line(np.column_stack([SCORES, curves["RA"]]), "purple", "dotted", label="RA"),
        Line(np.column_stack([SCORES, curves["PA"]]), "green", width=3.5, label="PA"),
        Dots([(cut, now[name]) for name in ("A", "RA", "PA")]),
    )
    tp, fn, fp, tn = shares
    readouts = {name: number(float(value), 3) for name, value in now.items()}
    return Scene(
        [classes, matrix_panel(tp, fn, fp, tn, "Confusion matrix", 3), measures],
        alt="Two overlapping classes with a threshold, its confusion matrix, and curves of A, RA "
        f"and PA. Here A is {readouts['A']} and PA is {readouts['PA']}.",
        readouts=readouts,
    )


def threshold() -> Lab:
    """Two Gaussian classes under any threshold, imbalance and one-sided noise."""
    controls = {
        "cut": slider("threshold", -3, 5, 1, 0.1),
        "ratio": ladder("imbalance ratio", [1, 2, 4, 9, 19, 49, 99], 4),
        "noise": slider("one-sided noise", 0, 0.6, 0, 0.05),
    }
    return Lab("A threshold and its scores", _draw_threshold, controls=controls)


def luck_map() -> Lab:
    """Random accuracy, and the best that any classifier can do, at each p and q."""
    background, qs = surface_marks(), np.linspace(0, 1, 201)

    def ceiling(p: float, q: Array | float) -> Array:
        return 1 - np.abs(q - p) / (1 - luck(p, q))

    def draw(state: State) -> Scene:
        p, q = np.clip(state.handles["(p, q)"], [0.01, 0], [0.99, 1])
        best = float(ceiling(p, q))
        cut = Panel((0, 1), (0, 1.02), "predicted share q", "", f"At p = {p:.2f}").showing(
            Line(np.column_stack([qs, luck(p, qs)]), "purple", "dotted", label="RA"),
            Line(np.column_stack([qs, ceiling(p, qs)]), "green", label="highest possible PA"),
            Dots([(q, float(luck(p, q))), (q, best)]),
        )
        readouts = {"p": p, "q": q, "RA": luck(p, q), "highest possible PA": best}
        return Scene(
            [SQUARE.showing(*background, Handle((p, q), "(p, q)")), cut],
            alt="Left: level curves of random accuracy over p and q. Right: at the chosen p, RA is "
            "a straight line in q, and the highest possible PA peaks at q = p.",
            readouts={name: number(value) for name, value in readouts.items()},
        )

    return Lab("The map of luck", draw, State(handles={"(p, q)": (0.2, 0.08)}))
