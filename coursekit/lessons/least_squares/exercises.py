"""The exercises and the quiz of lesson 02."""

from typing import Any

import numpy as np

from coursekit.algorithms.linear import with_ones
from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.least_squares import build_it
from coursekit.lessons.least_squares.questions import QUESTIONS
from coursekit.support.arrays import Array


def fit_least_squares(features: Array, y: Array) -> Array:
    """Return theta, bias first. `features` has no column of ones yet; y is -1 or +1."""
    X = np.column_stack([np.ones(len(features)), features])
    return np.linalg.lstsq(X, y)[0]


def predict_class(W: Array, X: Array) -> Array:
    """Return the class number, from 0, of each row of X. The rows have their leading 1."""
    return np.argmax(X @ W, axis=1)


def _judge_too_right(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "too_right")
    rows = numbers_of(answer, (None, 2), verdict.text("wrong-form"))
    x, y = rows.T
    if set(y) != {-1, 1}:
        if set(x) == {-1, 1}:
            return verdict("wrong-order")
        return verdict("label-coding")
    if x[y < 0].max() >= x[y > 0].min() and x[y > 0].max() >= x[y < 0].min():
        return verdict("not-separable")
    bias, weight = fit_least_squares(x, y)
    if ((bias + weight * x > 0) != (y > 0)).any():
        return None
    return verdict("not-far-enough", cut=-bias / weight)


def _features_and_labels(rng: np.random.Generator) -> tuple[Array, Array]:
    features = rng.normal(size=(rng.integers(6, 11), rng.integers(1, 4))).round(1)
    return features, rng.permutation(np.resize([-1, 1], len(features)))


def _weights_and_rows(rng: np.random.Generator) -> tuple[Array, Array]:
    X = with_ones(_features_and_labels(rng)[0])
    return rng.normal(size=(X.shape[1], rng.integers(2, 6))), X


_UNWORDED = [
    QUESTIONS["theta_by_hand"].by_hand(0.006, x=[-1, 0, 1], y=[-1, 1, 1]),
    Code(
        name="fit_least_squares",
        solution=fit_least_squares,
        cases=[
            (np.array([[0.0], [1], [2], [3]]), np.array([-1, -1, 1, 1])),
            (np.array([[0.0, 1], [1, 3], [2, 0], [4, 2], [3, 3]]), np.array([-1, -1, 1, 1, 1])),
            (np.array([[0.0, 0], [1, 0], [2, 0], [5, 0]]), np.array([-1, -1, 1, 1])),
        ],
        draw=_features_and_labels,
    ),
    QUESTIONS["three_losses"].by_hand(y=[1, 1, -1], scores=[-1, 0, -5]),
    Challenge(
        name="too_right",
        solution=[[-2, -1], [-1, -1], [0, -1], [1, 1], [2, 1], [20, 1]],
        judge=_judge_too_right,
    ),
    Code(
        name="predict_class",
        solution=predict_class,
        cases=[
            (np.array([[0.0, 1, 0], [-1, 0, 1]]), np.array([[1.0, -3], [1, 2]])),
            (np.array([[-5.0, -1, -2], [1, -1, 0]]), np.array([[1.0, 0], [1, 9], [1, 2], [1, -4]])),
        ],
        draw=_weights_and_rows,
    ),
    *build_it.STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
