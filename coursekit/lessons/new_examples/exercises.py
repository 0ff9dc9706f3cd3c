"""The exercises of lesson 02b."""

from typing import Any

import numpy as np

from coursekit.algorithms.linear import with_ones
from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.new_examples.questions import QUESTIONS
from coursekit.support.arrays import Array


def score_with_error(scores: Array, y: Array) -> tuple[float, float]:
    """Return the accuracy of these scores, and its standard error."""
    A = np.mean((scores > 0) == (y > 0))
    return A, np.sqrt(A * (1 - A) / len(y))


def curve_point(X: Array, y: Array, X_val: Array, y_val: Array, m: int) -> tuple[float, ...]:
    """Train on m rows. Return training accuracy, validation accuracy and its standard error."""
    theta = np.linalg.lstsq(X[:m], y[:m])[0]
    seen, _ = score_with_error(X[:m] @ theta, y[:m])
    new, error = score_with_error(X_val @ theta, y_val)
    return seen, new, error


def curve_table(X: Array, y: Array, X_val: Array, y_val: Array, sizes: list[int]) -> Array:
    """Return an array with one row for each size, and the three columns of curve_point."""
    return np.array([curve_point(X, y, X_val, y_val, m) for m in sizes])


def curve_over_orders(
    X: Array, y: Array, X_val: Array, y_val: Array, sizes: list[int], orders: Array
) -> tuple[Array, Array]:
    """Return the mean and the standard deviation of the validation accuracy, for each size."""
    runs = []
    for order in orders:
        table = curve_table(X[order], y[order], X_val, y_val, sizes)
        runs.append(table[:, 1])
    return np.mean(runs, axis=0), np.std(runs, axis=0)


def _judge_sample(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "misleading_sample")
    x = numbers_of(answer, (None,), verdict.text("wrong-form"))
    y = np.where(x > 0, 1, -1)
    if np.abs(x).max() > 10:
        return verdict("out-of-range")
    if len(set(y)) == 1:
        return verdict("one-class")
    slope = np.mean((x - x.mean()) * y)  # times the variance of x, which may be tiny
    boundary = x.mean() - y.mean() * x.var() / slope if slope else 0.0
    if np.any((x > boundary) != (y > 0)):
        return verdict("training-mistake", boundary=boundary)
    if abs(boundary) < 4 - 1e-9:
        return verdict("generalises", boundary=boundary, accuracy=1 - abs(boundary) / 20)
    return None


def _draw_scores(rng: np.random.Generator) -> tuple[Any, ...]:
    y = rng.choice([-1, 1], rng.integers(5, 15))
    return y + rng.integers(-6, 7, len(y)) / 4, y


def _draw_sets(rng: np.random.Generator) -> tuple[Array, ...]:
    m, n = rng.integers(20, 26), rng.integers(1, 4)
    X = with_ones(rng.normal(size=(m + rng.integers(11, 19), n)).round(3))
    y = np.where(X[:, 1] + rng.normal(size=len(X)) > 0, 1, -1)
    return X[:m], y[:m], X[m:], y[m:]


def _draw_table(rng: np.random.Generator) -> tuple[Any, ...]:
    sizes = rng.choice(np.arange(6, 20), rng.choice([2, 4]), replace=False)
    return *_draw_sets(rng), sorted(sizes.tolist())


def _draw_orders(rng: np.random.Generator) -> tuple[Any, ...]:
    X, *rest = _draw_table(rng)
    return X, *rest, np.array([rng.permutation(len(X)) for _ in range(3)])


_SETS = (
    with_ones(np.array([[-1.0], [4], [2], [-3], [0.5], [-0.5]])),
    np.array([-1, 1, -1, -1, 1, 1]),
    with_ones(np.array([[-2.0], [1], [1.25], [3]])),
    np.array([-1, 1, 1, 1]),
)
_UNWORDED = [
    Challenge(name="misleading_sample", solution=[-1, 10], judge=_judge_sample),
    QUESTIONS["error_of_ninety"].by_hand(2e-4, right=360, m=400),
    Code(
        name="score_with_error",
        solution=score_with_error,
        cases=[
            (np.array([2.0, -1, 0.5, -3]), np.array([1, -1, -1, -1])),
            (np.array([0.0, 1, -2, 3, -1]), np.array([-1, 1, 1, 1, -1])),
            (np.array([0.5, -0.5]), np.array([1, -1])),
        ],
        draw=_draw_scores,
    ),
    Code(
        name="curve_point",
        solution=curve_point,
        cases=[(*_SETS, 2), (*_SETS, 5)],
        draw=lambda rng: (*_draw_sets(rng), int(rng.integers(6, 20))),
    ),
    Code(name="curve_table", solution=curve_table, cases=[(*_SETS, [2, 5])], draw=_draw_table),
    Code(
        name="curve_over_orders",
        solution=curve_over_orders,
        cases=[(*_SETS, [2, 5], np.array([[0, 1, 2, 3, 4, 5], [3, 4, 5, 0, 2, 1]]))],
        draw=_draw_orders,
    ),
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
