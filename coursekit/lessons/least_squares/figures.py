"""The figures of lesson 02, and the made-up data on which least squares fails."""

from collections.abc import Mapping

import numpy as np

from coursekit._types import Array
from coursekit.plots.marks import boundary, joined, outlined_regions, panel_around
from coursekit.plots.picture import Picture
from coursekit.plots.render import show
from coursekit.plots.scene import Area, Dots, Line, Mark, Panel, Points, Text
from coursekit.plots.style import CLASS_COLORS, number

SIGNS = ("label −1", "label +1")
ROW_NAMES = ("class 0", "class 1", "class 2")
FAR_PLANE = Panel((-4, 11), (-5, 4), "x₁", "x₂", equal=True)
ROW_PLANE = Panel((-4, 4), (-4, 4), "x₁", "x₂", equal=True)


def two_clouds() -> tuple[Array, Array]:
    """Two long clouds of 25, side by side: features without the leading 1, and labels ±1."""
    y = np.repeat([-1, 1], 25)
    along, across = np.random.default_rng(0).normal(scale=[1.0, 0.25], size=(len(y), 2)).T
    across += 0.6 * y
    return np.column_stack([along + across, along - across]), y


def far_cluster(centre: tuple[float, float] = (9, -3)) -> Array:
    """Eight more points, in a ring about `centre`."""
    angles = np.arange(8) * np.pi / 4
    return np.array(centre) + 0.7 * np.column_stack([np.cos(angles), np.sin(angles)])


def three_in_a_row() -> tuple[Array, Array]:
    """Three clouds of 30 along a diagonal: features without the leading 1, and classes 0 to 2."""
    classes = np.repeat([0, 1, 2], 30)
    noise = np.random.default_rng(0).normal(scale=0.5, size=(len(classes), 2))
    return 2.0 * (classes[:, None] - 1) + noise, classes


def labels_as_targets(X: Array, y: Array, theta: Array) -> Picture:
    """Labels against one feature, the fitted score, and the residuals between them."""
    x, cut = X[:, 1], -theta[0] / theta[1]
    panel = Panel((x.min() - 0.5, x.max() + 0.5), (-1.7, 1.7), "feature x₁", "label and score")
    ends = np.array(panel.xlim)
    gaps = joined([[(at, y[i]), (at, X[i] @ theta)] for i, at in enumerate(x)])
    marks: list[Mark] = [
        Line([(end, 0) for end in ends], "faint", width=1),
        Line(gaps, "purple", width=3, label="residual"),
        Line(np.column_stack([ends, theta[0] + theta[1] * ends]), label="score"),
        Line([(cut, -2), (cut, 2)], "grey", "dashed", label="boundary"),
        Points(np.column_stack([x, y]), y, SIGNS, size=1.3),
    ]
    return show(
        panel.showing(*marks),
        alt="Labels at heights −1 and +1, and a rising line fitted through them. The boundary is "
        f"where the line crosses 0, at x₁ = {number(cut, 1)}.",
    )


def loss_of_margin() -> Picture:
    """The squared loss of one example against its margin."""
    margins = np.linspace(-2, 5.3, 147)
    marks: list[Mark] = [
        Area([(-3, -1), (0, -1), (0, 9), (-3, 9)], "grey"),
        Text((-1, 7.3), "wrong side"),
        Text((1.2, 7.3), "correct side"),
        Line(np.column_stack([margins, (margins - 1) ** 2 / 2]), "purple"),
        Dots([(-1, 2), (1, 0), (5, 8)]),
        Text((-1.1, 1.4), "a mistake", align="right"),
        Text((1, 0.7), "ideal"),
        Text((4.8, 8), "“too right”", align="right"),
    ]
    return show(
        Panel((-2.6, 5.5), (-0.4, 9), "margin yθᵀx", "loss of one example").showing(*marks),
        alt="The squared loss is a parabola with its lowest point at margin 1. A correct example "
        "with margin 5 costs four times as much as a mistake with margin −1.",
    )


def two_boundaries(features: Array, y: Array, lines: Mapping[str, Array]) -> list[Mark]:
    """A solid and a dashed boundary, with a ring round each error of the first."""
    (first, theta), (second, other) = lines.items()
    wrong = (theta[0] + features @ theta[1:] > 0) != (y > 0)
    return [
        boundary(FAR_PLANE, theta, label=first),
        boundary(FAR_PLANE, other, color="green", dash="dashed", label=second),
        Dots(features[wrong], size=0.75, ring=True, label=f"error of {first}"),
    ]


def far_points(*fits: tuple[Array, Array, Mapping[str, Array]]) -> Picture:
    """A panel for each (features, labels, two named boundaries)."""
    panels = []
    for features, y, lines in fits:
        errors = [np.sum((t[0] + features @ t[1:] > 0) != (y > 0)) for t in lines.values()]
        title = "Errors: " + ", ".join(f"{name} {n}" for name, n in zip(lines, errors, strict=True))
        marks = [Points(features, y, SIGNS, size=0.8), *two_boundaries(features, y, lines)]
        panels.append(FAR_PLANE.showing(*marks, title=title))
    return show(
        *panels,
        alt="The same two clouds without and with a far cluster on the correct side. The least-"
        f"squares line tips over. Before: {panels[0].title}. After: {panels[-1].title}.",
    )


def species(features: Array, classes: Array, names: Array, W: Array) -> Picture:
    """Three penguin species over the regions of a k-class model."""
    panel = panel_around(features, "bill length (mm)", "bill depth (mm)")
    return show(
        panel.showing(
            *outlined_regions(panel, W), Points(features, classes, names.tolist(), size=0.7)
        ),
        alt="Three penguin species by bill length and depth. Three straight-edged regions meet at "
        "a point, and each holds most of one species.",
    )


def scores_along_row(W: Array) -> Panel:
    """The score of each class on a walk up the diagonal."""
    walk = np.array([-3.5, 3.5])
    scores = np.column_stack([np.ones(2), walk, walk]) @ W
    reach = (scores.min() - np.ptp(scores) / 10, scores.max() + np.ptp(scores) / 10)
    panel = Panel((-3.5, 6.4), reach, "x₁ = x₂", "score", "Scores along the diagonal")
    marks: list[Mark] = []
    for c, name in enumerate(ROW_NAMES):
        marks.append(Line(np.column_stack([walk, scores[:, c]]), CLASS_COLORS[c]))
        marks.append(Text((3.6, scores[1, c]), name, CLASS_COLORS[c], align="left"))
    return panel.showing(*marks)


def masking(features: Array, classes: Array, W: Array) -> Picture:
    """Three classes in a row: the regions, and the scores behind them."""
    found = np.sum((W[0] + features @ W[1:]).argmax(axis=1)[classes == 1] == 1)
    title = f"{found} of the {np.sum(classes == 1)} middle points are found"
    marks = [*outlined_regions(ROW_PLANE, W), Points(features, classes, ROW_NAMES, size=0.7)]
    return show(
        ROW_PLANE.showing(*marks, title=title),
        scores_along_row(W),
        alt=f"Left: three clouds in a row; {title}. Right: the outer classes' scores cross at the "
        "centre, and the middle class's score is nearly flat at one third.",
    )
