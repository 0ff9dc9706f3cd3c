"""Pictures of a comparison. A column's name is always drawn as text, never as mathematics."""

from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from coursekit.plots.picture import Picture
from coursekit.plots.style import COLORS, number, styled
from coursekit.study.comparing.leaks import SUSPICIOUS_PA

WIDTH = 9
COLUMNS_SHOWN = 12
_NAME_WIDTH = 26


@styled
def intervals(table: pd.DataFrame) -> Picture:
    """Accuracy and random accuracy on the left, pure accuracy on the right."""
    figure = Figure(figsize=(WIDTH, 1.4 + 0.38 * len(table)), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    places = np.arange(len(table))
    for axes, metric, color, marker, shift, label in (
        (left, "A", "blue", "o", -0.13, "accuracy A"),
        (left, "RA", "grey", "s", 0.13, "random accuracy RA"),
        (right, "PA", "orange", "D", 0, "pure accuracy PA"),
    ):
        ends = table[f"{metric} low"], table[f"{metric} high"]
        axes.hlines(places + shift, *ends, color=COLORS[color])
        axes.plot(table[metric], places + shift, marker, color=COLORS[color], label=label)
        axes.grid(axis="x", color=COLORS["faint"], linewidth=0.6)
        axes.set(xlim=(min(0, ends[0].min()) - 0.04, 1.04), axisbelow=True)
    right.axvline(0, color=COLORS["ink"], linewidth=1, zorder=1)
    left.set_yticks(places, table.index)
    left.invert_yaxis()
    left.set_xlabel("share of rows predicted correctly")
    right.set_xlabel("0 is chance, 1 is perfect")
    figure.legend(loc="outside upper center", ncols=3)
    scores = ", ".join(f"{name} {number(value)}" for name, value in table["PA"].items())
    return Picture(figure, f"Each method's scores with 95 % intervals. Pure accuracy: {scores}.")


@styled
def single_columns(scores: pd.Series) -> Picture:
    """The pure accuracy that the most telling columns reach alone."""
    shown = scores.iloc[:COLUMNS_SHOWN]
    height = 0.9 + 0.34 * len(shown)
    figure = Figure(figsize=(WIDTH, height))
    # A fixed margin: the browser draws the names, perhaps in a font that matplotlib cannot measure.
    axes = figure.add_axes((0.33, 0.7 / height, 0.65, 1 - 0.8 / height))
    suspect = shown >= SUSPICIOUS_PA
    colors = np.where(suspect, COLORS["orange"], COLORS["blue"])
    bars = axes.barh(range(len(shown)), shown.clip(lower=0), color=colors)
    marks = np.where(suspect, " leak?", "")
    axes.bar_label(bars, list(shown.map(number) + marks), padding=4, fontsize=11)
    axes.set_yticks(range(len(shown)), [_short(name) for name in shown.index], parse_math=False)
    axes.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 6), xlabel="pure accuracy of the column alone")
    axes.invert_yaxis()
    listed = ", ".join(f"{name} {number(value)}" for name, value in shown.items())
    return Picture(figure, f"Pure accuracy of single columns: {listed}.")


def _short(name: str) -> str:
    """One line that fits the margin, a Chinese character counting as two letters."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    widths = np.cumsum([2 if east_asian_width(letter) in "WF" else 1 for letter in text])
    if not text or widths[-1] <= _NAME_WIDTH:
        return text
    return text[: np.searchsorted(widths, _NAME_WIDTH)] + "…"
