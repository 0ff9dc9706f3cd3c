"""The exercises of lesson 09, in the notebook's order."""

from typing import Any

import numpy as np

from coursekit import metrics
from coursekit.exercises import ByHand, Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.your_own_data.questions import QUESTIONS
from coursekit.support.arrays import Array


def fill_gaps(train: Array, test: Array) -> Array:
    """Return a copy of `test` in which each NaN is its column's median in `train`."""
    return np.where(np.isnan(test), np.nanmedian(train, axis=0), test)


def _draw_tables(rng: np.random.Generator) -> tuple[Array, Array]:
    n = rng.integers(2, 5)
    train, test = (rng.integers(0, 60, (n + extra, n)).astype(float) for extra in (5, 2))
    for table in (train, test):
        table[1:][rng.random(table[1:].shape) < 0.3] = np.nan  # no column is all gaps
    return train, test


def _judge_thin_evidence(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "thin_evidence")
    counts = numbers_of(answer, (4,), verdict.text("wrong-form"))
    if counts.min() < 0:
        return verdict("negative-count")
    if (counts % 1).any():
        if np.isclose(counts.sum(), 1):
            return verdict("shares-for-counts")
        return verdict("not-whole")
    if not 200 <= counts.sum() <= 100_000:
        return verdict("wrong-total", total=counts.sum())
    truth, said = (np.repeat(row, counts.astype(int)) for row in ([1, 1, 0, 0], [1, 0, 1, 0]))
    if truth.min() == truth.max():
        return verdict("one-class")
    if (score := metrics.pure_accuracy(truth, said)) < 0.5:
        return _why_so_low(score, *counts)
    low, high = metrics.bootstrap_interval(truth, said)
    if low == 1:
        return verdict("no-mistakes")
    if low > 0:
        found = min(counts[0], counts[3])
        return verdict("too-much-evidence", low=low, high=high, found=found)
    return None


def _why_so_low(score: float, tp: float, fn: float, fp: float, tn: float) -> Diagnosis:
    verdict, total = Verdicts(__file__, "thin_evidence"), tp + fn + fp + tn
    if max(fn, fp) > 0.8 * total:
        return verdict("wrong-order", score=score)
    if (found := min(tp, tn)) == 0:
        return verdict("low-score/none-found", score=score)
    accuracy = (tp + tn) / total
    return verdict("low-score", score=score, accuracy=accuracy, found=found, errors=fn + fp)


_UNWORDED = [
    ByHand(name="leaking_columns", solution={2, 4}),
    QUESTIONS["found_and_trusted"].by_hand(0.006, TP=30, FN=10, FP=20, TN=140),
    Code(
        name="fill_gaps",
        solution=fill_gaps,
        cases=[
            (np.array([[1.0], [2], [9]]), np.array([[np.nan], [5], [7]])),
            (
                np.array([[1.0, 10], [np.nan, 30], [2, 80], [6, np.nan]]),
                np.array([[np.nan, 0], [4, np.nan], [8, 1]]),
            ),
        ],
        draw=_draw_tables,
    ),
    Challenge(name="thin_evidence", solution=[2, 1, 1, 996], judge=_judge_thin_evidence),
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
