"""The exercises of lesson 05."""

from typing import Any

import numpy as np

from coursekit.algorithms.linear import with_ones
from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.regularization.build_it import BUILD_IT
from coursekit.lessons.regularization.questions import QUESTIONS
from coursekit.lessons.regularization.solutions import penalised_gradient, soft_threshold
from coursekit.support.arrays import Array


def _draw_examples(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    m, n = rng.integers(6, 10), rng.integers(1, 5)
    X, lam = with_ones(rng.normal(size=(m, n)).round(1)), round(rng.uniform(0.1, 4), 1)
    return rng.normal(size=n + 1).round(1), X, rng.integers(2, size=m), lam


def _draw_weights(rng: np.random.Generator) -> tuple[Array, float]:
    return rng.normal(scale=2, size=rng.integers(2, 9)).round(1), round(rng.uniform(0.1, 2), 1)


def _judge_unit(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "fatal_unit")
    c = float(numbers_of(answer, (), verdict.text("wrong-form")))
    if c <= 0:
        return verdict("not-positive")
    # At θ = 0 every residual is ±½, so the data pull on w with ½Σ|x| = 3c.
    if c > 1:
        return verdict("wrong-direction", pull=3 * c)
    if 3 * c > 1:
        return verdict("too-large", pull=3 * c)
    return None


_UNWORDED = [
    QUESTIONS["decayed_theta"].by_hand(theta=[2, 2, -1], g=[1, 1, 2], lam=0.5, alpha=0.1),
    Code(
        name="penalised_gradient",
        solution=penalised_gradient,
        cases=[
            (np.array([0.0, 1]), np.array([[1.0, 0]]), np.array([1]), 1.0),
            (np.array([2.0, -3]), np.array([[1.0, 1], [1, -1], [1, 2]]), np.array([1, 0, 0]), 0.5),
            (np.array([-1.0, 2, 0.5]), np.array([[1.0, 2, 0], [1, -1, 3]]), np.array([0, 1]), 3.0),
        ],
        draw=_draw_examples,
    ),
    Code(
        name="soft_threshold",
        solution=soft_threshold,
        cases=[
            (np.array([3.0, 0.5]), 1.0),
            (np.array([-3.0, -0.5, 0, 0.2, 1, 2]), 1.0),
            (np.array([-0.3, 0.05, 0.4]), 0.1),
        ],
        draw=_draw_weights,
    ),
    Challenge(name="fatal_unit", solution=0.1, judge=_judge_unit),
    QUESTIONS["library_settings"].by_hand(lam=5, m=200),
    *BUILD_IT,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
