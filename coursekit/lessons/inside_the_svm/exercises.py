"""The exercises of lesson 12."""

from typing import Any

import numpy as np

from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.inside_the_svm.build_it import BUILD_IT, draw_program
from coursekit.lessons.inside_the_svm.questions import QUESTIONS
from coursekit.support.arrays import Array


def dual_value(a: Array, K: Array, y: Array) -> float:
    """Return D(a). K[i, j] is the dot product of the examples i and j; y is -1 or +1."""
    beta = a * y
    return np.sum(a) - beta @ K @ beta / 2


def _draw_multipliers(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    K, y, C = draw_program(rng)
    return rng.uniform(0, C, len(y)), K, y


def _judge_false_floor(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "false_floor")
    a = numbers_of(answer, (2,), verdict.text("wrong-form"))
    if a.min() < 0 or a.max() > 10:
        return verdict("outside-walls")
    w = 3 * a[1] - a[0]
    value = a.sum() - w**2 / 2
    if value > 0.5 + 1e-9:
        return None
    if np.isclose(a[0], a[1]):
        return verdict("still-balanced", value=value)
    if a.sum() <= 0.5:
        return verdict("too-small", value=value)
    return verdict("wrong-way" if a[1] > a[0] else "w-too-long", value=value, w=w)


_UNWORDED = [
    QUESTIONS["three_multipliers"].by_hand(x=[[2, 0], [1, -1], [1, 1]], y=[1, -1, 1], w=[0.5, 1.5]),
    QUESTIONS["bias_from_multipliers"].by_hand(
        x=[2, 3, 4, 7, 12], y=[1, -1, -1, 1, 1], a=[2, 1.125, 2, 1.125, 0], C=2
    ),
    Code(
        name="dual_value",
        solution=dual_value,
        cases=[
            (np.array([2.0, 2]), np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])),
            (np.zeros(2), np.eye(2), np.array([1, -1])),
        ],
        draw=_draw_multipliers,
    ),
    QUESTIONS["centre_by_hand"].by_hand(0.02, wall=3, t=56),
    Challenge(name="false_floor", solution=[3, 1], judge=_judge_false_floor),
    *BUILD_IT,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
