"""The exercises of lesson 06b."""

from typing import Any

import numpy as np

from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.svm_and_kernels.build_it import BUILD_IT
from coursekit.lessons.svm_and_kernels.questions import QUESTIONS
from coursekit.support.arrays import Array


def kernel_score(x: Array, X: Array, beta: Array, b: float, gamma: float) -> float:
    """Return f(x) for the RBF kernel. Row j of X has the coefficient beta[j]."""
    squared_distances = np.sum((X - x) ** 2, axis=1)
    return beta @ np.exp(-gamma * squared_distances) + b


def _draw_kernel_model(rng: np.random.Generator) -> tuple[Any, ...]:
    m, n = rng.choice([2, 3, 4, 5], 2, replace=False)
    x, X, beta = (rng.normal(size=size).round(1) for size in (n, (m, n), m))
    return x, X, beta, round(rng.normal(), 1), round(rng.uniform(0.1, 0.6), 2)


def _judge_sheet(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "lifted_line")
    b, w1, w2 = numbers_of(answer, (3,), verdict.text("wrong-form"))
    x, y = np.array([0, 1, 3, 4]), np.array([1, -1, -1, 1])
    with np.errstate(all="ignore"):
        scores = b + w1 * x + w2 * x**2
    wrong = (scores > 0) != (y > 0)
    if not wrong.any():
        return None
    if wrong.all():
        return verdict("sign")
    cause = "new-feature-unused" if w2 == 0 else "old-feature-unused" if w1 == 0 else "wrong-side"
    return verdict(cause, x=x[wrong][0], score=scores[wrong][0])


_UNWORDED = [
    QUESTIONS["svm_objective"].by_hand(w=2, b=-1, C=2, x=[-1, 0.5, 1], y=[-1, 1, -1]),
    Challenge(name="lifted_line", solution=[2, -4, 1], judge=_judge_sheet),
    QUESTIONS["kernel_by_hand"].by_hand(x=[2, 1], z=[1, 3]),
    Code(
        name="kernel_score",
        solution=kernel_score,
        cases=[
            (np.array([0.0, 0]), np.array([[0.0, 2]]), np.array([1.0]), 0.0, 0.5),
            (
                np.array([1.0, 0]),
                np.array([[0.0, 1], [2, 2], [1, 0]]),
                np.array([1, -2, 0.5]),
                -1,
                0.3,
            ),
        ],
        draw=_draw_kernel_model,
    ),
    *BUILD_IT,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
