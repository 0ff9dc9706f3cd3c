"""Build it: the ROC curve and its area, with ties."""

from collections.abc import Callable
from functools import partial

import numpy as np

from coursekit._types import Array
from coursekit.exercises.kinds import Code, Mistake


def counts_by_score(y: Array, scores: Array) -> Array:
    """Return a row [positives, negatives] for each different score, the highest first."""
    rows, previous = [], None
    for i in np.argsort(-scores):
        if scores[i] != previous:
            rows.append([0, 0])
        rows[-1][0 if y[i] == 1 else 1] += 1
        previous = scores[i]
    return np.array(rows)


def roc_points(y: Array, scores: Array) -> Array:
    """Return the rows [FPR, TPR] of the ROC curve, from [0, 0] to [1, 1]."""
    counts = counts_by_score(y, scores)
    totals = np.cumsum(counts, axis=0)
    tpr = totals[:, 0] / np.sum(y == 1)
    fpr = totals[:, 1] / np.sum(y == -1)
    return np.vstack([[0, 0], np.column_stack([fpr, tpr])])


def roc_area(y: Array, scores: Array) -> float:
    """Return the area under the ROC curve."""
    fpr, tpr = roc_points(y, scores).T
    widths = np.diff(fpr)
    heights = (tpr[:-1] + tpr[1:]) / 2
    return np.sum(widths * heights)


def draw_scores(rng: np.random.Generator) -> tuple[Array, Array]:
    """Labels of both classes, with scores of either sign that may be tied, or only close."""
    y = rng.permutation(np.repeat([1, -1], [rng.integers(2, 9), rng.integers(3, 20)]))
    scores = rng.normal(y / 2).round(rng.choice([0, 1, 4]))
    return y, scores * rng.choice([0.001, 1, 1, 10]) + 0.0


SCORED = [
    (np.array([-1, 1, -1, -1, 1]), np.array([0.2, 0.9, 0.6, 0.1, 0.4])),
    (np.array([1, -1, 1, -1, -1]), np.array([0.5, 0.5, 0.8, 0.1, 0.5])),
    (np.array([1, -1, -1]), np.array([0.0, 0.0, 0.0])),
    (np.array([1, -1, -1, 1, 1]), np.array([-1.0, 2.0, -1.0, -3.0, 2.0])),
]


# The orders in which the usual ways to sort leave tied examples.
_ORDERS: list[Callable[[Array, Array], Array]] = [
    lambda y, scores: np.argsort(-scores),
    lambda y, scores: np.argsort(scores)[::-1],
    lambda y, scores: np.argsort(-scores, kind="stable"),
    lambda y, scores: np.lexsort((-y, -scores)),
]


def _one_row_each(order: Callable[[Array, Array], Array], y: Array, scores: Array) -> Array:
    return np.column_stack([y == 1, y == -1])[order(y, scores)].astype(int)


def _staircase(order: Callable[[Array, Array], Array], y: Array, scores: Array) -> Array:
    counts = _one_row_each(order, y, scores)
    return np.vstack([[0, 0], np.cumsum(counts, axis=0)[:, ::-1] / counts.sum(axis=0)[::-1]])


_SPLIT_TIES = "You take tied examples one by one. No threshold can part them: they share one row."

STEPS = [
    Code(
        name="counts_by_score",
        solution=counts_by_score,
        explanation="After one sort, tied examples are neighbours, so one pass counts them all.",
        cases=SCORED,
        draw=draw_scores,
        hints=[
            "`np.argsort(-scores)` gives the positions of the examples, from the highest score.",
            "Remember the previous score. When it changes, append `[0, 0]`. Then add 1 to one "
            "entry of the last row.",
        ],
        mistakes=[
            Mistake(
                {"-scores": "scores"},
                "Your rows start at the lowest score. Start at the highest.",
                "reversed-order",
            ),
            Mistake(
                {"0 if y[i] == 1 else 1": "1 if y[i] == 1 else 0"},
                "Your columns are swapped. The positives come first.",
                "swapped-columns",
            ),
            *(Mistake(partial(_one_row_each, order), _SPLIT_TIES, "ties") for order in _ORDERS),
            Mistake(
                {"np.array(rows)": "np.repeat(rows, np.sum(rows, axis=1), axis=0)"},
                "A score that is repeated gets several rows. Give each different score one.",
                "ties",
            ),
            Mistake(
                {"np.array(rows)": "np.column_stack([np.unique(scores)[::-1], rows])"},
                "Leave the score itself out. A row holds only the two counts.",
                "extra-item",
            ),
            Mistake(
                lambda y, s: [[sum(y[s == t] == 1), sum(y[s == t] == -1)] for t in set(s)],
                "A set has no order. Sort the different scores, from the highest.",
                "unsorted",
            ),
            Mistake(
                {"np.array(rows)": "np.cumsum(rows, axis=0)"},
                "Your rows are running totals. Each should count the examples of its own score.",
                "running-total",
            ),
            Mistake(
                {"np.array(rows)": "np.array(rows[:-1])"},
                "The row of the lowest score is missing. Is the last group stored after the loop?",
                "last-group",
            ),
            Mistake(
                {"np.argsort(-scores)": "range(len(y))"},
                "You go through the examples in the order given. Sort them by score first.",
                "unsorted",
            ),
            Mistake(
                {"y[i]": "y[np.sum(rows)]"},
                "You sort the scores, but not the labels with them. Use one `np.argsort` for both.",
                "labels-not-sorted",
            ),
            Mistake(
                {"np.array(rows)": "np.array(rows) / len(y)"},
                "Those are shares. This step returns numbers of examples.",
                "shares-for-counts",
            ),
            Mistake(
                {"np.array(rows)": "np.array(rows) * [1, 0]"},
                "You count no negatives. Their label is −1, and not 0.",
                "assumed-labels",
            ),
        ],
    ),
    Code(
        name="roc_points",
        solution=roc_points,
        explanation="A tie between the classes moves both rates at once, and gives a sloping step.",
        cases=SCORED,
        draw=draw_scores,
        hints=[
            "`np.cumsum(counts, axis=0)` gives the running totals of both columns.",
            "Divide each column by its own total. Put FPR first, and add the row `[0, 0]` on top.",
        ],
        mistakes=[
            Mistake(
                {"[fpr, tpr]": "[tpr, fpr]"},
                "Your columns are swapped. FPR, the rate of the negatives, comes first.",
                "swapped-columns",
            ),
            Mistake(
                lambda y, s: roc_points(y, s)[1:],
                "The first point is missing. With no alarm at all, the curve is at [0, 0].",
                "missing-start",
            ),
            Mistake(
                lambda y, s: roc_points(y, s)[:-1],
                "The last point is missing. With an alarm for everybody, the curve is at [1, 1].",
                "missing-end",
            ),
            Mistake(
                lambda y, s: np.vstack([roc_points(y, s), [1, 1]]),
                "The point [1, 1] is there twice. The lowest score already gives it.",
                "extra-item",
            ),
            Mistake(
                {"np.sum(y == 1)": "len(y)", "np.sum(y == -1)": "len(y)"},
                "You divide by all the examples. Divide each count by the size of its own class.",
                "wrong-denominator",
            ),
            Mistake(
                {"np.sum(y == 1)": "np.sum(y < 0)", "np.sum(y == -1)": "np.sum(y > 0)"},
                "Each count is divided by the size of the other class.",
                "wrong-denominator",
            ),
            Mistake(
                {" / np.sum(y == 1)": "", " / np.sum(y == -1)": ""},
                "Those are counts. Divide each by the size of its class.",
                "counts-for-shares",
            ),
            Mistake(
                {"np.cumsum(counts, axis=0)": "counts"},
                "Each row counts one score only. A threshold also lets in all the higher scores.",
                "not-added-up",
            ),
            *(Mistake(partial(_staircase, order), _SPLIT_TIES, "ties") for order in _ORDERS),
        ],
    ),
    Code(
        name="roc_area",
        solution=roc_area,
        explanation="A sloping step cuts its tied pairs in half, so this equals `pair_auc`. But "
        "it needs one sort, and not a look at every pair.",
        cases=SCORED,
        draw=draw_scores,
        hints=[
            "Between two neighbouring points lies a strip. Its width is the change in FPR.",
            "The strip's height is the mean of the two TPRs. Add up width × height.",
        ],
        mistakes=[
            Mistake(
                {"(tpr[:-1] + tpr[1:]) / 2": "tpr[1:]"},
                "You use the height at the right of each strip, so a tie counts as a win. Take "
                "the mean of both heights.",
                "ties",
            ),
            Mistake(
                {"(tpr[:-1] + tpr[1:]) / 2": "tpr[:-1]"},
                "You use the height at the left of each strip, so a tie counts as a loss. Take "
                "the mean of both heights.",
                "ties",
            ),
            Mistake(
                {"fpr, tpr =": "tpr, fpr ="},
                "That is the area above the curve. The widths come from FPR, the first column.",
                "swapped-columns",
            ),
            Mistake(
                {"tpr[:-1] + tpr[1:]": "tpr[1:] - tpr[:-1]"},
                "You add only the triangles at the tops of the strips. Add the two heights; do "
                "not subtract them.",
                "sign",
            ),
            Mistake(
                {"np.sum(widths * heights)": "np.mean(tpr)"},
                "That is the mean height of the points. The strips have different widths.",
                "equal-widths",
            ),
            Mistake(
                {"np.diff(fpr)": "fpr[1:]"},
                "A strip's width is the change in FPR, and not FPR itself.",
                "position-for-width",
            ),
        ],
    ),
]
