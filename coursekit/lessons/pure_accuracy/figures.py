"""The figures of lesson 06."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import hypergeom

from coursekit import metrics
from coursekit.language import phrase, say, sentences, translated
from coursekit.lessons.pure_accuracy.shared import SQUARE, luck, matrix_panel, surface_marks
from coursekit.plots.marks import joined
from coursekit.plots.motifs import graph
from coursekit.plots.picture import Picture, new_figure
from coursekit.plots.render import legend_below, show
from coursekit.plots.scene import Dots, Line, Mark, Panel, Text
from coursekit.plots.style import COLORS, styled
from coursekit.support.arrays import Array

# The lesson's code keeps these names in every language, and the figures translate them.
TEST_NAMES = phrase("lazy"), phrase("careful"), phrase("eager"), phrase("perfect")


def confusions(y: Array, predictions: Mapping[str, Array]) -> Picture:
    """The confusion matrix of each named classifier."""
    panels, found = [], []
    for name, said in zip(map(translated, predictions), predictions.values(), strict=True):
        tp, fn, fp, tn = (np.mean((y == a) & (said == b)) for a in (1, -1) for b in (1, -1))
        title, recall = say("{name}: A = {A:.2f}", name=name, A=tp + tn), tp / (tp + fn)
        panels.append(matrix_panel([tp, fn, fp, tn], title))
        found.append(say("{name} finds {share:.0%} of the positives.", name=name, share=recall))
    return show(*panels, alt=sentences("Confusion matrices of equal accuracy.", *found))


@styled
def shuffles(y: Array, said: Array, accuracies: Array) -> Picture:
    """The accuracy of shuffled predictions, beside the hypergeometric law and the real accuracy."""
    m, positives, alarms = len(y), np.sum(y > 0), np.sum(said > 0)
    hits = np.arange(min(positives, alarms) + 1)
    possible = (m - positives - alarms + 2 * hits) / m
    figure, [axes] = new_figure()
    values, counts = np.unique(np.round(accuracies, 9), return_counts=True)
    axes.bar(values, counts / counts.sum(), 1.6 / m, color=COLORS["faint"], label="shuffles")
    law = hypergeom.pmf(hits, m, positives, alarms)
    axes.plot(possible, law, "o", color=COLORS["ink"], label="hypergeometric")
    RA, A = metrics.random_accuracy(y, said), metrics.accuracy(y, said)
    axes.axvline(RA, color=COLORS["purple"], ls="--", label=say("RA = {RA:.2f}", RA=RA), zorder=1)
    axes.axvline(A, color=COLORS["green"], label=say("A = {A:.2f}", A=A), zorder=1)
    axes.set(xlabel="accuracy", ylabel="share of the shuffles")
    legend_below(figure)
    return Picture(
        figure,
        say(
            "Shuffled predictions score about {RA:.2f}, and their histogram matches the "
            "hypergeometric law. The classifier's own accuracy, {A:.2f}, lies far to the right.",
            RA=RA,
            A=A,
        ),
    )


@styled
def baselines(y: Array, predictions: Mapping[str, Array]) -> Picture:
    """Each classifier's accuracy as a bar, beside the baseline from which PA counts."""
    figure = Figure(figsize=(10, 2.8), layout="constrained")
    axes, summary = figure.subplots(), []
    for row, (name, said) in enumerate(predictions.items()):
        RA, A = metrics.random_accuracy(y, said), metrics.accuracy(y, said)
        axes.barh(row, RA, 0.6, color=COLORS["faint"], label="up to the baseline, RA")
        axes.barh(row, A - RA, 0.6, RA, color=COLORS["green"], label="won: RA to A")
        outline: dict[str, Any] = {"fill": False, "edgecolor": COLORS["ink"], "linewidth": 1.5}
        axes.barh(row, 1 - RA, 0.6, RA, label="room to win: RA to 1", **outline)
        summary.append(say("PA = {PA:.2f}", PA=metrics.pure_accuracy(y, said)))
        axes.text(1.015, row, summary[-1], va="center")
        axes.text(0.01, row, name, va="center")
    axes.set(xlim=(0, 1.14), xticks=np.linspace(0, 1, 11), yticks=[], xlabel="accuracy")
    axes.invert_yaxis()
    legend_below(figure)
    return Picture(
        figure,
        say(
            "Each accuracy as a bar, marked at its baseline, the random accuracy. Pure accuracy "
            "is the filled share of the room above the baseline: {values}.",
            values=", ".join(summary),
        ),
    )


def saddle() -> Picture:
    """RA over (p, q), and along the two diagonals."""
    p = np.linspace(0, 1, 101)
    curves = surface_marks()
    diagonals = [
        Line([(0, 0), (1, 1)], "orange", label="q = p"),
        Line([(0, 1), (1, 0)], "blue", "dashed", label="q = 1 − p"),
    ]
    cuts = Panel((0, 1), (0, 1), "true share p", "RA", "Along the diagonals", equal=True)
    return show(
        SQUARE.showing(*diagonals, *curves, Dots((0.5, 0.5))),
        cuts.showing(
            graph(p, luck(p, p), "orange"),
            graph(p, luck(p, 1 - p), "blue", "dashed"),
            Dots((0.5, 0.5)),
        ),
        alt="Random accuracy is a saddle over p and q. At (½, ½) it is ½: the lowest point along "
        "q = p, and the highest along q = 1 − p.",
    )


def trends(by_ratio: pd.DataFrame, by_noise: pd.DataFrame) -> Picture:
    """Mean RA at each level of the two experiments: a line for each set, and their mean."""
    panels, rises = [], []
    for results, levels, title, xlabel in [
        (by_ratio, (1, 1.5, 2, 3), phrase("Imbalance"), "imbalance ratio, times its natural value"),
        (by_noise, (0, 0.1, 0.2, 0.4), "One-sided noise", "share of the positives mislabelled"),
    ]:
        means = results.groupby(["set", "level"])["RA"].mean().to_numpy().reshape(-1, len(levels))
        x, overall = np.array(levels), means.mean(axis=0)
        each = joined([np.column_stack([x, row]) for row in means])
        panel = Panel((x[0], x[-1]), (0.45, 1), xlabel, "RA on the test part", title).showing(
            Line(each, "grey", width=1, label="one data set"),
            graph(x, overall, "purple", width=3.5, label="mean of the sets"),
        )
        panels.append(panel)
        rises.append(say("Its mean goes from {a:.2f} to {b:.2f}.", a=overall[0], b=overall[-1]))
    left, right = "Left: random accuracy against imbalance.", "Right: against one-sided noise."
    return show(*panels, alt=sentences(left, rises[0], right, rises[1]))


@styled
def experiment(results: pd.DataFrame, xlabel: str) -> Picture:
    """Box plots of the column RA against the column level, one panel for each set."""
    # Fixed margins, as a layout engine takes as long over ten panels as drawing them does.
    margins = {"left": 0.075, "right": 1, "bottom": 0.12, "top": 0.95, "hspace": 0.36}
    figure = Figure(figsize=(11, 4.9))
    panels, rises = figure.subplots(2, 5, sharey=True, gridspec_kw=margins).ravel(), []
    for axes, (name, rows) in zip(panels, results.groupby("set", sort=False), strict=False):
        by_level = rows.groupby("level")["RA"]
        means = by_level.mean()
        look = {"color": COLORS["grey"]}
        axes.boxplot(
            [values for _, values in by_level],
            tick_labels=[f"{level:.2g}" for level in means.index],
            widths=0.6,
            medianprops=look,
            boxprops=look,
            flierprops={"markersize": 2},
        )
        axes.plot(np.arange(len(means)) + 1, means, "D-", color=COLORS["purple"], ms=3.5, lw=1.2)
        axes.set_title(name, y=1)
        axes.grid(axis="y", color=COLORS["faint"], lw=0.5)
        first, last = means.iloc[[0, -1]]
        rises.append(say("On {set} it goes from {a:.2f} to {b:.2f}.", set=name, a=first, b=last))
    figure.supxlabel(xlabel, fontsize=12)
    figure.supylabel("RA on the test set (◆ mean)", fontsize=12)
    opening = say("Random accuracy against this quantity: {quantity}.", quantity=xlabel)
    return Picture(figure, sentences(opening, *rises))


def thresholds(y: Array, eta: Array) -> Picture:
    """A and PA against the threshold on η, with the best of each marked."""
    cuts, best = np.linspace(0.01, 0.99, 99), []
    marks: list[Mark] = []
    panel = Panel((0, 1), (0, 1.08), "threshold on η", "")
    # One sort of each class counts the errors at every threshold.
    fn, tn = (np.searchsorted(np.sort(eta[y == c]), cuts, side="right") / len(y) for c in (1, -1))
    p, q = float(np.mean(y > 0)), 1 - fn - tn
    accuracy, chance = p - fn + tn, luck(p, q)
    for name, color, values in [
        ("A", "blue", accuracy),
        ("PA", "green", (accuracy - chance) / (1 - chance)),
    ]:
        curve = np.column_stack([cuts, values])
        top = curve[curve[:, 1].argmax()]
        best.append(say("{metric} peaks at {cut:.2f}", metric=name, cut=top[0]))
        marks += [
            Line(curve, color),
            Dots(top, color),
            Text((top[0], top[1] + 0.06), best[-1], color),
        ]
    alt = "Accuracy and pure accuracy against the threshold on η. {peaks}."
    return show(panel.showing(*marks), alt=say(alt, peaks="; ".join(best)))
