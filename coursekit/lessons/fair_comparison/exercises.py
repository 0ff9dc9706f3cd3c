"""The exercises of lesson 08, in the notebook's order."""

from typing import Any

import numpy as np

from coursekit.exercises import ByHand, Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.fair_comparison import own_method
from coursekit.lessons.fair_comparison.questions import QUESTIONS
from coursekit.support.arrays import Array


def matching_threshold(scores: Array, y: Array) -> float:
    """Return the threshold for q = p, halfway between two of the scores. y is -1 or +1."""
    ordered, negatives = np.sort(scores), np.sum(y == -1)
    return (ordered[negatives - 1] + ordered[negatives]) / 2


def _draw_scores(rng: np.random.Generator) -> tuple[Array, Array]:
    y = rng.permutation(np.repeat([-1, 1], rng.integers(1, 12, 2)))
    return rng.choice(np.arange(-40, 41) / 8, len(y), replace=False), y


def _judge_misleading_mean(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "misleading_mean")
    leads = numbers_of(answer, (5,), verdict.text("wrong-form"))
    if np.abs(leads).max() > 1:
        return verdict("out-of-range")
    if np.sum(leads < 0) < 4:
        return verdict("too-few-losses", count=np.sum(leads < 0))
    return verdict("mean-too-low", mean=leads.mean()) if leads.mean() < 0.02 - 1e-12 else None


_UNWORDED = [
    Code(
        name="matching_threshold",
        solution=matching_threshold,
        cases=[
            (np.array([-3.0, -2, -1]), np.array([-1, -1, 1])),
            (np.array([0.5, -2, 4, -1, 1]), np.array([1, -1, -1, -1, -1])),
            (np.array([2.0, -1, 7, 0, -5, 3]), np.array([1, 1, -1, 1, -1, 1])),
        ],
        draw=_draw_scores,
    ),
    Challenge(
        name="misleading_mean",
        solution=[-0.01, -0.01, -0.01, -0.01, 0.2],
        judge=_judge_misleading_mean,
    ),
    QUESTIONS["three_ranks"].by_hand(
        0.006, scores=[[0.9, 0.92, 0.91], [0.7, 0.72, 0.72], [0.4, 0.2, 0.1]]
    ),
    *own_method.STEPS,
    ByHand(name="table_size", solution=1911),
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
