"""The exercises of lesson 03."""

from typing import Any

import numpy as np

from coursekit.exercises import Code
from coursekit.exercises.words import read_quiz, with_words
from coursekit.lessons.perceptron.build_it import STEPS
from coursekit.lessons.perceptron.challenge import NEVER_STOPS
from coursekit.lessons.perceptron.questions import QUESTIONS
from coursekit.support.arrays import Array


def perceptron_step(theta: Array, x: Array, y: int, alpha: float) -> Array:
    """Return theta after seeing the example (x, y), with y in {-1, +1}."""
    if y * (theta @ x) <= 0:
        return theta + alpha * y * x
    return theta


def multiclass_step(W: Array, x: Array, label: int, alpha: float) -> Array:
    """Return W after seeing x, whose true class is column number `label` (from 0)."""
    predicted = np.argmax(x @ W)
    W = W.copy()
    if predicted != label:
        W[:, label] += alpha * x
        W[:, predicted] -= alpha * x
    return W


def _draw_step(rng: np.random.Generator) -> tuple[Any, ...]:
    """Quarters add up exactly, so rounding cannot decide whether a score is 0."""
    theta, x = rng.integers(-9, 10, (2, rng.integers(2, 7))) / 4
    return theta, np.r_[1, x[1:]], int(rng.choice([-1, 1])), rng.integers(1, 30) / 10


def _draw_classes(rng: np.random.Generator) -> tuple[Any, ...]:
    """No two scores tie, so every rule for ties passes."""
    rows, k = rng.choice(np.arange(2, 7), 2, replace=False)
    while True:
        W, x = rng.normal(size=(rows, k)).round(1), np.r_[1, rng.normal(size=rows - 1).round(1)]
        if np.diff(np.sort(x @ W)).min() > 1e-6:
            return W, x, int(rng.integers(k)), rng.integers(1, 30) / 10


_UNWORDED = [
    QUESTIONS["theta_after_three"].by_hand(X=[[2, 1], [-1, 2], [1, 1]], y=[1, -1, 1]),
    Code(
        name="perceptron_step",
        solution=perceptron_step,
        cases=[
            (np.array([0.0, 0, 0]), np.array([1.0, 2, 1]), 1, 1.0),
            (np.array([1.0, 2, 1]), np.array([1.0, 1, 1]), 1, 1.0),
            (np.array([1.0, 2, 1]), np.array([1.0, -1, 2]), -1, 1.0),
            (np.array([0.0, 0, 0]), np.array([1.0, 2, 1]), -1, 1.0),
            (np.array([-4.0, 1, 2]), np.array([1.0, 1, 1]), -1, 0.5),
            (np.array([-4.0, 1, 2]), np.array([1.0, 1, 1]), 1, 0.5),
            (np.array([0.2, 0.1, -0.3, 0.1]), np.array([1.0, -2, -1, 0.5]), 1, 0.1),
            (np.array([0.2, 0.1, -0.3, 0.1]), np.array([1.0, -2, -1, 0.5]), -1, 0.1),
        ],
        draw=_draw_step,
    ),
    NEVER_STOPS,
    Code(
        name="multiclass_step",
        solution=multiclass_step,
        cases=[
            (np.array([[0.0, 1, 0], [0, 0, 2]]), np.array([1.0, 1]), 0, 1.0),
            (np.array([[0.0, 1, 0], [0, 0, 2]]), np.array([1.0, 1]), 2, 1.0),
            (np.array([[1.0, 0, -6], [-2, 2, 4], [0, 3, -5]]), np.array([1, 1.1, -2]), 1, 0.5),
            (np.array([[1.0, 0, 2, -1], [-2, 2, 1, 0]]), np.array([1.0, -3]), 3, 0.1),
        ],
        draw=_draw_classes,
    ),
    *STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
