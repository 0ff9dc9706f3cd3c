"""The figures of lesson 03. X has its leading column of ones, and y is ±1."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.svm import SVC

from coursekit._types import Array
from coursekit.plots import diagrams
from coursekit.plots.marks import (
    boundary,
    level_curves,
    on_grid,
    outlined_regions,
    panel_around,
    regions,
)
from coursekit.plots.picture import Picture, new_figure
from coursekit.plots.render import draw_panel, legend_below, show
from coursekit.plots.scene import Arrows, Dots, Line, Mark, Panel, Points, Text
from coursekit.plots.style import CLASS_COLORS, COLORS, number, styled, vector

SIGNS = ("label −1", "label +1")
PENGUINS = ("Adelie (−1)", "Gentoo (+1)")
BOWL = Panel((-3.2, 1.8), (-1.4, 2.8), "bias b", "weight w", equal=True)


def _bills(features: Array) -> Panel:
    labels = ("bill length (standardised)", "bill depth (standardised)")
    return panel_around(features, *labels, equal=True)


def _mistakes(X: Array, y: Array, theta: Array) -> Array:
    return y * (X @ theta) <= 0


def line_and_mistakes(X: Array, y: Array, theta: Array) -> Picture:
    """The penguins, one line, and a ring round each of its mistakes."""
    panel, wrong = _bills(X[:, 1:]), _mistakes(X, y, theta)
    marks: list[Mark] = [
        *regions(panel, theta),
        Points(X[:, 1:], y, PENGUINS, size=0.7),
        Dots(X[wrong, 1:], size=0.65, ring=True, label="mistake"),
        boundary(panel, theta),
    ]
    return show(
        panel.showing(*marks, title=f"θ = {vector(theta, 1)}: {wrong.sum()} mistakes"),
        alt=f"Adelie and Gentoo penguins by bill length and depth. A line puts {wrong.sum()} of "
        f"the {len(y)} birds, which are ringed, on the wrong side.",
    )


@styled
def neuron() -> Picture:
    """The neuron diagram beside the plane that it cuts."""
    figure, (left, right) = new_figure(2, width_ratios=[1.5, 1])
    diagrams.blank(left, 6.6)
    inputs = diagrams.layer(left, 0, ["1", "$x_1$", "$x_2$"])
    [total], [step] = diagrams.layer(left, 2.4, ["Σ"]), diagrams.layer(left, 4.3, ["> 0?"])
    for start, weight in zip(inputs, ["$b$", "$w_1$", "$w_2$"], strict=True):
        diagrams.connect(left, start, total, weight)
    diagrams.connect(left, total, step, r"$\theta^\top x$")
    diagrams.connect(left, step, (5.8, 0))
    left.text(5.45, 0, "±1", va="center", fontsize=13)
    left.set_title("Weigh, add, compare with 0")

    theta, panel = np.array([-4.0, 1, 2]), Panel((0, 5), (0, 4), "x₁", "x₂", equal=True)
    marks: list[Mark] = [
        *regions(panel, theta),
        boundary(panel, theta),
        Arrows([2, 1], [2.5, 2]),
        Text([2.6, 1.7], "w", align="left"),
        Text([3.2, 3.1], "θᵀx > 0\noutput +1"),
        Text([1.1, 0.5], "θᵀx ≤ 0\noutput −1"),
    ]
    draw_panel(right, panel.showing(*marks, title="The same rule in the plane"))
    return Picture(
        figure,
        "Left: the inputs 1, x₁ and x₂ are multiplied by b, w₁ and w₂, added, and compared with 0. "
        "Right: a line cuts the plane; the output is +1 on the side to which w points.",
    )


@styled
def two_losses(X: Array, y: Array) -> Picture:
    """The number of mistakes and the perceptron criterion, as a line turns about the origin."""
    degrees = np.linspace(-180, 180, 1441)
    normals = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    margins = y[:, None] * (X[:, 1:] @ normals)
    figure, (left, right) = new_figure(2)
    left.step(degrees, (margins <= 0).sum(axis=0), color=COLORS["ink"])
    left.set(title="Number of mistakes")
    left.locator_params(axis="y", integer=True)
    right.plot(degrees, np.maximum(0, -margins).sum(axis=0), color=COLORS["purple"])
    right.set(title="How wrong the mistakes are, added up")
    for axes in (left, right):
        axes.set(xlabel="direction of w (degrees)", xticks=range(-180, 181, 90))
    return Picture(
        figure,
        "As the line turns, the number of mistakes is a staircase of flat steps. The summed size "
        "of the mistakes slopes down, with no jumps, to the angles at which it is zero.",
    )


def one_update(theta: Array, x: Array, label: int, alpha: float) -> Picture:
    """The boundary and the weight vector before and after one update."""
    moved = theta + alpha * label * x
    panel = Panel((-3, 3.5), (-2.5, 2.5), "x₁", "x₂", equal=True)
    origin, example = np.zeros(2), Points(x[1:], [label], SIGNS, size=1.3)

    def view(when: str, now: Array, *arrows: Arrows) -> Panel:
        title = f"{when}: θ = {vector(now, 1)}, score {number(now @ x, 1)}"
        return panel.showing(
            *regions(panel, now), boundary(panel, now), *arrows, example, title=title
        )

    return show(
        view("Before", theta, Arrows(origin, theta[1:], "grey", label="old w")),
        view(
            "After",
            moved,
            Arrows(origin, theta[1:], "grey"),
            Arrows(theta[1:], moved[1:], "purple", label="step αyx"),
            Arrows(origin, moved[1:], label="new w"),
        ),
        alt=f"One update adds a multiple of the example to w, so w and the boundary turn. The "
        f"example's score goes from {number(theta @ x, 1)} to {number(moved @ x, 1)}.",
    )


@styled
def updates_and_bound(ratios: Sequence[float], updates: Sequence[int]) -> Picture:
    """Measured numbers of updates against the bound (R/γ)²."""
    figure, [axes] = new_figure()
    span = np.array([min(ratios), max(ratios)])
    axes.loglog(span, span**2, color=COLORS["ink"], label="the bound (R/γ)²")
    axes.loglog(ratios, updates, "o", color=COLORS["purple"], markersize=4, label="one data set")
    axes.set(xlabel="R/γ (a narrower gap is further right)", ylabel="updates")
    legend_below(figure)
    above = int((np.array(updates) > np.square(ratios)).sum())
    return Picture(
        figure,
        f"Updates against R/γ on logarithmic axes, for {len(updates)} random data sets. "
        f"{above or 'None'} of them lie above the line (R/γ)².",
    )


def grazing(X: Array, y: Array, theta: Array) -> Picture:
    """The perceptron's separator beside the one that keeps furthest from the data."""
    widest = SVC(kernel="linear", C=1e4).fit(X[:, 1:], y)
    panel, views, gaps = _bills(X[:, 1:]), [], []
    lines = {"Perceptron": theta, "Maximum margin": np.r_[widest.intercept_, widest.coef_[0]]}
    for name, line in lines.items():
        distances = y * (X @ line) / np.linalg.norm(line[1:])
        gaps.append(number(distances.min()))
        nearest = Dots(X[distances < distances.min() + 1e-3, 1:], ring=True, label="nearest birds")
        marks: list[Mark] = [
            Points(X[:, 1:], y, PENGUINS, size=0.7),
            boundary(panel, line),
            nearest,
        ]
        views.append(panel.showing(*marks, title=f"{name}: nearest at {gaps[-1]}"))
    return show(
        *views,
        alt=f"Two lines that both separate the penguins. The perceptron's passes {gaps[0]} from "
        f"the nearest bird; the maximum-margin line keeps {gaps[1]} away.",
    )


@styled
def never_settles(mistakes: Array) -> Picture:
    """The training mistakes after each update, and the fewest so far."""
    figure, [axes] = new_figure()
    updates = np.arange(1, len(mistakes))
    axes.plot(updates, mistakes[1:], color=COLORS["grey"], lw=1, label="current θ")
    best = np.minimum.accumulate(mistakes[1:])
    axes.plot(updates, best, color=COLORS["purple"], lw=3, label="best θ so far (the pocket)")
    axes.set(xlabel="update", ylabel="mistakes on the training set", ylim=(0, None))
    legend_below(figure)
    return Picture(
        figure,
        f"The number of mistakes jumps up and down for all {len(updates)} updates, while the "
        f"best so far falls to {best[-1]} and stays there.",
    )


def squared_loss(X: Array, y: Array, thetas: Array) -> Array:
    """½ Σ (θᵀx − y)² for each row θ of `thetas`."""
    return 0.5 * ((thetas @ X.T - y) ** 2).sum(axis=1)


def bowl_marks(X: Array, y: Array) -> list[Mark]:
    """The level curves of the squared loss in the (b, w) plane, and its lowest point."""
    lowest = np.linalg.lstsq(X, y)[0]
    heights = on_grid(BOWL, lambda thetas: squared_loss(X, y, thetas), size=80)
    levels = squared_loss(X, y, lowest[None]) + 0.2 * np.arange(1, 16, 2) ** 2
    return [
        level_curves(BOWL, heights, levels, color="faint", width=1.2, label="equal loss"),
        Dots(lowest, "green", ring=True, label="lowest loss"),
    ]


def paths_on_bowl(X: Array, y: Array, paths: Mapping[str, Array]) -> Picture:
    """One panel for each named path of (b, w) over the squared loss."""
    background, panels, endings = bowl_marks(X, y), [], []
    for name, path in paths.items():
        marks: list[Mark] = [Line(path, "purple", width=1.2), Dots(path, "purple", size=0.5)]
        panels.append(BOWL.showing(*background, *marks, Dots(path[0], label="start"), title=name))
        endings.append(f"{name} ends at loss {squared_loss(X, y, path[-1:])[0]:.3g}")
    return show(*panels, alt=f"Paths over the level curves of a bowl: {'; '.join(endings)}.")


@styled
def network(W: Array, x: Array) -> Picture:
    """One neuron for each class, beside the regions in which each wins."""
    scores = x @ W
    figure, (left, right) = new_figure(2, width_ratios=[1.5, 1])
    diagrams.blank(left, 6.6)
    inputs = diagrams.layer(left, 0, ["1", *(number(value, 1) for value in x[1:])])
    outputs = diagrams.layer(left, 3, [number(score, 1) for score in scores], CLASS_COLORS)
    for c, end in enumerate(outputs):
        for start in inputs:
            diagrams.connect(left, start, end, color=CLASS_COLORS[c])
        verdict = ": wins" if c == scores.argmax() else ""
        left.text(3.6, end[1], f"class {c + 1}{verdict}", va="center", fontsize=13)
    left.set_title("One score for each class")

    panel = Panel((-4, 4), (-4, 4), "x₁", "x₂", equal=True)
    areas = regions(panel, W)
    marks: list[Mark] = [*areas, Dots(x[1:]), Text((x[1] + 0.3, x[2]), "x", align="left")]
    for c, area in enumerate(areas):
        corners = np.asarray(area.xy)
        if len(corners):
            marks.append(Line(np.vstack([corners, corners[:1]]), "grey", width=1))
            marks.append(Text(corners.mean(axis=0) - [0, 0.5], f"class {c + 1}"))
    draw_panel(right, panel.showing(*marks, title="Where each class wins"))
    return Picture(
        figure,
        f"Left: three inputs feed three neurons, whose scores are {vector(scores, 1)}. Right: the "
        f"plane in three straight-edged regions, with x in that of class {scores.argmax() + 1}.",
    )


def species_regions(features: Array, species: Array, W: Array) -> Picture:
    """All three species over the regions of a k-class linear model."""
    names, classes = np.unique(species, return_inverse=True)
    panel = _bills(features)
    return show(
        panel.showing(
            *outlined_regions(panel, W), Points(features, classes, names.tolist(), size=0.7)
        ),
        alt="Three penguin species by bill length and depth, over three straight-edged regions. "
        "A few birds near the borders lie in the wrong region.",
    )
