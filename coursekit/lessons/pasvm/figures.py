"""The figures of lesson 07. X holds the features with no leading 1, and y is ±1."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from coursekit._text import say
from coursekit._types import Array
from coursekit.datasets.samples import overlapping as overlapping
from coursekit.plots.marks import boundary
from coursekit.plots.motifs import SIGNS, data_space, graph, sides
from coursekit.plots.picture import Picture, new_figure
from coursekit.plots.render import legend_below, show
from coursekit.plots.sample_figures import boundaries as boundaries
from coursekit.plots.sample_figures import with_titles
from coursekit.plots.scene import Arrows, Dots, Line, Mark, Panel, Points
from coursekit.plots.style import COLORS, styled


def street(X: Array, y: Array, thetas: Mapping[str, Array]) -> Picture:
    """For each named linear SVM: the boundary, the lines of score ±1, and the slack."""
    panel, views = data_space((-3, 3), (-2.5, 2.5)), []
    for name, theta in thetas.items():
        w = theta[1:]
        slack = 1 - y * (theta[0] + X @ w)
        short = slack > 0.01
        edge = {"color": "grey", "dash": "dashed", "width": 1.2, "label": "score ±1"}
        marks: list[Mark] = [
            *sides(panel, theta),
            *(boundary(panel, theta + np.array([side, 0, 0]), **edge) for side in (-1, 1)),
            Arrows(X[short], (X + np.outer(slack * y, w / (w @ w)))[short], "purple", 1.5, "slack"),
            Points(X, y, SIGNS),
            Dots(X[slack > -0.01], ring=True, label="support vector"),
        ]
        title = say("{name}: width {width:.2f}", name=name, width=2 / np.linalg.norm(w))
        views.append(panel.showing(*marks, title=title))
    return with_titles(
        *views, alt="A boundary in an empty street, with the points on or inside the street ringed."
    )


def stand_ins() -> Picture:
    """The two steps in the pure error, and what replaces each."""
    f = np.linspace(-3, 3, 121)
    error = Panel((-3, 3), (-0.1, 3), "margin y f(x)", "", "Counting an error, in L")
    rate = Panel((-3, 3), (-0.05, 1.1), "score f(x)", "", "Counting a positive, in q")
    return show(
        error.showing(
            Line([(-3, 1), (0, 1), (0, 0), (3, 0)], "faint", width=6, label="exact count"),
            graph(f, np.maximum(0, 1 - f), "orange", label="hinge"),
        ),
        rate.showing(
            Line([(-3, 0), (0, 0), (0, 1), (3, 1)], "faint", width=6),
            graph(f, expit(4 * f), "purple", label="sigmoid, s = 4"),
            graph(f, expit(f), "purple", "dotted", label="sigmoid, s = 1"),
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
        say(
            "In {steps} steps the gap falls steadily by many powers of ten, while the soft rate "
            "settles on p = {p:.2f}.",
            steps=len(gaps),
            p=p,
        ),
    )
