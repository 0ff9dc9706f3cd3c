"""The figures of lesson 07. X holds the features with no leading 1, and y is ±1."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from coursekit import metrics
from coursekit._types import Array
from coursekit.plots.marks import boundary, curved_regions, level_curves, on_grid, regions
from coursekit.plots.picture import Picture, new_figure
from coursekit.plots.render import legend_below, show
from coursekit.plots.scene import Arrows, Dots, Line, Mark, Panel, Points
from coursekit.plots.style import COLORS, number, styled

NAMES = ("common (−1)", "rare (+1)")
PLANE = Panel((-3.5, 4), (-3, 3.5), "x₁", "x₂", equal=True)


def overlapping(common: int = 50, rare: int = 10, seed: int = 0) -> tuple[Array, Array]:
    """A large Gaussian cloud, and a small one on its flank."""
    y = np.repeat([-1, 1], [common, rare])
    return np.random.default_rng(seed).normal(size=(len(y), 2)) + np.outer(y > 0, [1.2, 0.8]), y


def decision_marks(score: Callable[[Array], Array], size: int = 60) -> list[Mark]:
    """The two regions of a score function, and the boundary between them."""
    grid = on_grid(PLANE, score, size)
    return [*curved_regions(PLANE, grid), level_curves(PLANE, grid, 0)]


def boundaries(X: Array, y: Array, models: Mapping[str, Any]) -> Picture:
    """A panel for each named, fitted model, with its scores on these points."""
    panels = []
    for name, model in models.items():
        said = model.predict(X)
        A, PA = metrics.accuracy(y, said), metrics.pure_accuracy(y, said)
        title = f"{name}\nq {np.mean(said > 0):.2f}   A {A:.2f}   PA {number(PA)}"
        marks = [*decision_marks(model.decision_function, 120), Points(X, y, NAMES, size=0.85)]
        panels.append(PLANE.showing(*marks, title=title))
    titles = "; ".join(panel.title.replace("\n", ": ") for panel in panels)
    return show(*panels, alt=f"A rare class on the flank of a common one. {titles}.")


def street(X: Array, y: Array, thetas: Mapping[str, Array]) -> Picture:
    """For each named linear SVM: the boundary, the lines of score ±1, and the slack."""
    panel, views = Panel((-3, 3), (-2.5, 2.5), "x₁", "x₂", equal=True), []
    for name, theta in thetas.items():
        w = theta[1:]
        slack = 1 - y * (theta[0] + X @ w)
        short = slack > 0.01
        edge = {"color": "grey", "dash": "dashed", "width": 1.2, "label": "score ±1"}
        marks: list[Mark] = [
            *regions(panel, theta),
            boundary(panel, theta),
            *(boundary(panel, theta + np.array([side, 0, 0]), **edge) for side in (-1, 1)),
            Arrows(X[short], (X + np.outer(slack * y, w / (w @ w)))[short], "purple", 1.5, "slack"),
            Points(X, y, ("label −1", "label +1")),
            Dots(X[slack > -0.01], ring=True, label="support vector"),
        ]
        views.append(panel.showing(*marks, title=f"{name}: width {2 / np.linalg.norm(w):.2f}"))
    return show(
        *views,
        alt="A boundary in an empty street, with the points on or inside the street ringed. "
        f"{'; '.join(view.title for view in views)}.",
    )


def stand_ins() -> Picture:
    """The two steps in the pure error, and what replaces each."""
    f = np.linspace(-3, 3, 121)
    error = Panel((-3, 3), (-0.1, 3), "margin y f(x)", "", "Counting an error, in L")
    rate = Panel((-3, 3), (-0.05, 1.1), "score f(x)", "", "Counting a positive, in q")
    return show(
        error.showing(
            Line([(-3, 1), (0, 1), (0, 0), (3, 0)], "faint", width=6, label="exact count"),
            Line(np.column_stack([f, np.maximum(0, 1 - f)]), "orange", label="hinge"),
        ),
        rate.showing(
            Line([(-3, 0), (0, 0), (0, 1), (3, 1)], "faint", width=6),
            Line(np.column_stack([f, expit(4 * f)]), "purple", label="sigmoid, s = 4"),
            Line(np.column_stack([f, expit(f)]), "purple", "dotted", label="sigmoid, s = 1"),
        ),
        alt="Left: the hinge lies above the step that counts errors. Right: a sigmoid of slope 4 "
        "follows the step that counts positives closely, and one of slope 1 only loosely.",
    )


@styled
def convergence(gaps: Sequence[float], rates: Sequence[float], p: float) -> Picture:
    """The gap and the soft rate at each step of the interior-point method."""
    figure, (left, right) = new_figure(2)
    left.semilogy(gaps, "o-", color=COLORS["ink"], ms=3)
    left.set(xlabel="Newton step", title="The gap: Σ multiplier × room")
    right.plot(rates, "o-", color=COLORS["purple"], ms=3, label="soft rate q̂")
    right.axhline(p, color=COLORS["grey"], ls=":", label="p")
    right.set(xlabel="Newton step", title="The constraint", ylim=(0, None))
    legend_below(figure)
    return Picture(
        figure,
        f"In {len(gaps)} steps the gap falls steadily by many powers of ten, while the soft rate "
        f"settles on p = {p:.2f}.",
    )
