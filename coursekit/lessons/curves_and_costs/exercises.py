"""The exercises of lesson 10."""

from typing import Any

import numpy as np

from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.curves_and_costs.build_it import SCORED, STEPS, draw_scores
from coursekit.lessons.curves_and_costs.questions import QUESTIONS
from coursekit.support.arrays import Array


def pair_auc(y: Array, scores: Array) -> float:
    """Return the share of (positive, negative) pairs in the right order. A tie counts ½."""
    gaps = scores[y == 1][:, None] - scores[y == -1]
    return np.mean((gaps > 0) + (gaps == 0) / 2)


def brier_score(y: Array, phi: Array) -> float:
    """Return the Brier score of the probabilities phi, for labels y of -1 and +1."""
    outcome = y == 1
    return np.mean((phi - outcome) ** 2)


def _draw_probabilities(rng: np.random.Generator) -> tuple[Array, Array]:
    phi = rng.random(rng.integers(3, 25)).round(2)
    return np.where(rng.random(len(phi)) < phi, 1, -1), phi


def _judge_flood(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "flooded_test")
    p, tpr, fpr = numbers = numbers_of(answer, (3,), verdict.text("wrong-form"))
    if (numbers < 0).any():
        return verdict("out-of-range")
    if (numbers > 1).any():
        return verdict("percentage")
    if p in (0, 1):
        return verdict("one-class")
    if tpr <= 0.05 and max(p, fpr) >= 0.95:
        return verdict("wrong-order")
    if tpr < 0.95:
        return verdict("poor-test", tpr=tpr)
    if fpr > 0.05:
        return verdict("poor-test/FPR", fpr=fpr)
    if fpr == 0:
        return verdict("no-false-alarms")
    real, false = p * tpr, (1 - p) * fpr
    if 9 * real < false:
        return None
    return verdict("not-rare-enough", real=real, false=false, precision=real / (real + false))


_UNWORDED = [
    QUESTIONS["alarm_measures"].by_hand(0.006, m=250, ill=30, alarms=70, TP=24),
    Code(name="pair_auc", solution=pair_auc, cases=SCORED, draw=draw_scores),
    Challenge(name="flooded_test", solution=[0.001, 0.99, 0.01], judge=_judge_flood),
    QUESTIONS["cheapest_cut"].by_hand(0.003, p=0.02, false=30, miss=170),
    Code(
        name="brier_score",
        solution=brier_score,
        cases=[
            (np.array([1, -1, -1]), np.array([0.8, 0.4, 0.1])),
            (np.array([1, -1]), np.array([0.0, 1.0])),
        ],
        draw=_draw_probabilities,
    ),
    *STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
