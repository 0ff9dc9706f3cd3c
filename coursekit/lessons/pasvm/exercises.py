"""The exercises of lesson 07."""

from typing import Any

import numpy as np

from coursekit.algorithms.logistic import sigmoid
from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.pasvm.build_it import BUILD_IT
from coursekit.lessons.pasvm.questions import QUESTIONS
from coursekit.support.arrays import Array


def meets_constraint(scores: Array, p: float, s: float) -> bool:
    """Return whether the scores meet PASVM's constraint, for any p in (0, 1)."""
    soft_rate = np.mean(1 / (1 + np.exp(-s * scores)))
    return (1 - 2 * p) * soft_rate >= (1 - 2 * p) * p


def _draw_scores(rng: np.random.Generator) -> tuple[Array, float, float]:
    """With p close to the soft rate, so that a wrong rate often gives a wrong verdict."""
    scores = rng.normal(rng.choice([-0.7, 0.7]), 1, rng.integers(3, 8)).round(1)
    s = float(rng.choice([0.5, 2, 4]))
    p = sigmoid(s * scores).mean() + rng.choice([-0.02, 0.02])
    return scores, round(float(np.clip(p, 0.03, 0.97)), 2), s


def _judge_loophole(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "loophole")
    scores = numbers_of(answer, (5,), verdict.text("wrong-form"))
    if (highest := scores.max()) > 0:
        if (scores < 0).any() or highest > 0.5:
            return verdict("predicts-a-positive", score=highest)
        return verdict("predicts-a-positive/probabilities", score=highest)
    rate, most = sigmoid(4 * scores).mean(), sigmoid(4 * highest)
    if rate >= 0.2:
        return None
    if most >= 0.2:
        return verdict("too-few-near-zero", rate=rate)
    if sigmoid(scores).mean() >= 0.2:
        return verdict("slope-left-out", rate=rate, most=most)
    return verdict("too-far-from-zero", rate=rate)


_UNWORDED = [
    QUESTIONS["promised_ratios"].by_hand(0.005, p=0.2, r=0.32, L=0.13, q=0.25),
    Code(
        name="meets_constraint",
        solution=meets_constraint,
        cases=[
            (np.array([1.0, -1, -1, -1]), 0.2, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.2, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.2, 1.0),
            (np.array([1.0, 1, 1, 1]), 0.8, 4.0),
            (np.array([1.0, -1, 1, 1]), 0.8, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.5, 4.0),
            (np.array([1.0, 1, 1, 1]), 0.5, 4.0),
            (np.array([2.0, -5, -5, -5]), 0.3, 1.0),
            (np.array([1.0, 1, 1, -1]), 0.2, 4.0),
            (np.array([1.0, 1]), 0.2, 4.0),
            (np.array([0.0, 0]), 0.5, 4.0),
        ],
        draw=_draw_scores,
    ),
    QUESTIONS["perfect_soft_rate"].by_hand(0.0015, p=0.1, s=1),
    Challenge(name="loophole", solution=[-0.1, -0.1, -0.1, -0.1, -0.1], judge=_judge_loophole),
    *BUILD_IT,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
