"""The exercises and the quiz of lesson 01."""

from typing import Any

import numpy as np

from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.linear_separator import build_it
from coursekit.lessons.linear_separator.questions import QUESTIONS
from coursekit.support.arrays import Array


def predict(theta: Array, X: Array) -> Array:
    """Return the label, -1 or +1, of each row of X. The rows have their leading 1."""
    return np.where(X @ theta > 0, 1, -1)


def distance(theta: Array, x: Array) -> Any:
    """Return the distance from x, which has its leading 1, to the boundary."""
    return abs(theta @ x) / np.linalg.norm(theta[1:])


def _judge_loud_line(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "loud_line")
    theta = numbers_of(answer, (3,), verdict.text("wrong-form"))
    x = np.array([1, 3, 2])
    if not theta[1:].any():
        return verdict("no-boundary")
    score, away = theta @ x, distance(theta, x)
    if score == 0:
        return verdict("wrong-side/on-the-line")
    if score < 0:
        return verdict("wrong-side", score=score)
    if score < 100:
        return verdict("not-scaled" if away < 0.01 else "too-far/low-score", score=score, away=away)
    return None if away < 0.01 else verdict("too-far", away=away)


def _judge_xor_weights(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "xor_weights")
    theta = numbers_of(answer, (4,), verdict.text("wrong-form"))
    if theta[3] == 0:
        return verdict("no-new-feature")
    corners = np.array([[1, 0, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 1]])
    wrong = (corners @ theta > 0) != [False, True, True, False]
    if not wrong.any():
        return None
    if wrong.all():
        return verdict("sign")
    _, x1, x2, _ = corner = corners[wrong.argmax()]
    cause = "corner-too-high" if x1 == x2 else "corner-too-low"
    return verdict(cause, f"other/at-{x1}-{x2}", x1=x1, x2=x2, score=corner @ theta)


def _theta_and_rows(rng: np.random.Generator) -> tuple[Array, Array]:
    X = rng.normal(size=(rng.integers(6, 10), rng.integers(2, 6))).round(1)
    X[:, 0] = 1
    return rng.standard_normal(len(X.T)), X


def _theta_and_point(rng: np.random.Generator) -> tuple[Array, Array]:
    theta, X = _theta_and_rows(rng)
    return theta, X[0]


_UNWORDED = [
    QUESTIONS["three_labels"].by_hand(theta=[2, 1, -3], X=[[-1, -1], [1, 2], [1, 1]]),
    Code(
        name="predict",
        solution=predict,
        cases=[
            (np.array([-4.0, 1, 2]), np.array([[1.0, 3, 2], [1, 1, 1]])),
            (np.array([-4.0, 1, 2]), np.array([[1.0, 2, 1], [1, 0, 0], [1, 5, 0], [1, 0, 3]])),
            (np.array([0.5, -1, 0, 2]), np.array([[1.0, 0, 7, 0], [1, 3, 1, 1], [1, 1, 0, 0.3]])),
        ],
        draw=_theta_and_rows,
    ),
    Code(
        name="distance",
        solution=distance,
        cases=[
            (np.array([-5.0, 3, 4]), np.array([1.0, 1, 3])),
            (np.array([-5.0, 3, 4]), np.array([1.0, 0, 0])),
            (np.array([2.0, 1, -2, 2]), np.array([1.0, 0.5, 3, -1])),
        ],
        draw=_theta_and_point,
    ),
    Challenge(name="loud_line", solution=[-299_900, 100_000, 0], judge=_judge_loud_line),
    Challenge(name="xor_weights", solution=[-0.5, 1, 1, -2], judge=_judge_xor_weights),
    *build_it.STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
