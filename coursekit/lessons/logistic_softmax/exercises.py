"""The exercises of lesson 04."""

from typing import Any

import numpy as np

from coursekit.algorithms.linear import with_ones
from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.logistic_softmax.build_it import BUILD_IT
from coursekit.lessons.logistic_softmax.questions import QUESTIONS
from coursekit.lessons.logistic_softmax.solutions import logistic_gradient, safe_softmax
from coursekit.support.arrays import Array


def _draw_examples(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    m, n = rng.integers(6, 10), rng.integers(1, 5)
    X = with_ones(rng.normal(size=(m, n)).round(1))
    return rng.normal(size=n + 1).round(1), X, rng.integers(2, size=m)


def _draw_scores(rng: np.random.Generator) -> tuple[Array]:
    m, k = rng.choice(np.arange(2, 7), 2, replace=False)
    spread, level = rng.choice([1, 2000], (m, 1)), rng.choice([-3000, 0, 3000], (m, 1))
    return ((level + spread * rng.normal(size=(m, k))).round(1),)


def _judge_breaking_score(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "breaking_score")
    z = float(numbers_of(answer, (), verdict.text("wrong-form")))
    if z <= 0:
        return verdict("sign", z=z)
    if z >= 50:
        return verdict("too-large", z=z)
    if (gap := 1 - 1 / (1 + np.exp(-z))) > 0:
        return verdict("too-small", z=z, gap=gap, loss=-np.log(gap))
    return None


_UNWORDED = [
    QUESTIONS["chance_of_chinstrap"].by_hand(0.006, b=-2, w=1.5, x=2),
    QUESTIONS["bayes_by_counting"].by_hand(0.006, prior=10, hits=70, alarms=20),
    Code(
        name="logistic_gradient",
        solution=logistic_gradient,
        cases=[
            (np.array([0.0, 0]), np.array([[1.0, 2]]), np.array([1])),
            (np.array([-1.0, 0.5]), np.array([[1.0, 2], [1, -1], [1, 4]]), np.array([1, 0, 0])),
            (np.array([0.2, -1, 0.5]), np.array([[1.0, 2, 0], [1, -1, 3]]), np.array([0, 1])),
        ],
        draw=_draw_examples,
    ),
    QUESTIONS["softmax_residuals"].by_hand(0.006, powers=[1, 1, 2], true=1),
    Code(
        name="safe_softmax",
        solution=safe_softmax,
        cases=[
            (np.array([[0.0, 1]]),),
            (np.array([[0.0, 1, 2], [3, 1, 1]]),),
            (np.array([[1000.0, 999]]),),
            (np.array([[0.0, 1000, 999, -3000]]),),
            (np.array([[1000.0, 0, -1000], [-1000, -1001, -1002]]),),
        ],
        draw=_draw_scores,
    ),
    Challenge(name="breaking_score", solution=40, judge=_judge_breaking_score),
    *BUILD_IT,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
