"""The exercises of lesson 11."""

from typing import Any

import numpy as np

from coursekit.exercises import Code
from coursekit.exercises.words import read_quiz, with_words
from coursekit.lessons.faster_descent.build_it import STEPS
from coursekit.lessons.faster_descent.challenge import NARROW_VALLEY
from coursekit.lessons.faster_descent.questions import QUESTIONS
from coursekit.support.arrays import Array


def momentum_step(
    theta: Array, velocity: Array, gradient: Array, alpha: float, beta: float
) -> tuple[Array, Array]:
    """Return the new theta and the new velocity."""
    velocity = beta * velocity + gradient
    return theta - alpha * velocity, velocity


def _draw_momentum(rng: np.random.Generator) -> tuple[Any, ...]:
    theta, velocity, gradient = rng.normal(size=(3, rng.integers(3, 7))).round(1)
    return theta, velocity, gradient, rng.integers(1, 40) / 100, rng.integers(55, 99) / 100


_UNWORDED = [
    QUESTIONS["largest_alpha"].by_hand(1e-3, x=[-3, -1, 1, 3]),
    NARROW_VALLEY,
    Code(
        name="momentum_step",
        solution=momentum_step,
        cases=[
            (np.array([1.0, 2]), np.zeros(2), np.array([4.0, -2]), 0.5, 0.9),
            (np.array([1.0, 2]), np.array([2.0, 6]), np.array([4.0, -2]), 0.1, 0.5),
            (np.array([0.0, 1, -1]), np.array([1.0, 1, 3]), np.array([2.0, 0, -1]), 0.25, 0.0),
        ],
        draw=_draw_momentum,
    ),
    QUESTIONS["newton_by_hand"].by_hand(1e-3, x=[-3, -1, 1, 3], y=[0, 1, 1, 1]),
    *STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
