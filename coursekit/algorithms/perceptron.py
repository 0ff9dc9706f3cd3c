"""The perceptron: on each mistake, yθᵀx ≤ 0, take the step θ ← θ + αyx.

y is ±1. With k classes it is one-hot, and θ has a column for each class.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from coursekit.algorithms.descent import Descent, History, descend
from coursekit.algorithms.linear import by_row, is_sparse
from coursekit.support.arrays import Array, Matrix

# Where x has entries, the entries, the label and α. A dense x has its entries everywhere.
Example: TypeAlias = tuple[Any, Array, Any, Any]

_AUTO_EPOCHS = 2000
_WINDOW = 100  # examples scored at once in the search for the next mistake


def two_class_steps(theta: Array, examples: list[Example], order: Iterable[int]) -> Iterator[int]:
    """Correct θ in place, and yield each example that was a mistake."""
    for i in order:
        at, x, y, alpha = examples[i]
        if y * x.dot(theta[at]) <= 0:
            theta[at] += alpha * y * x
            yield i


def k_class_steps(theta: Array, examples: list[Example], order: Iterable[int]) -> Iterator[int]:
    """The true class y must beat its best rival. If not, it gains αx and the rival loses it."""
    for i in order:
        at, x, y, alpha = examples[i]
        scores = x.dot(theta[at])
        own, scores[y] = scores[y], -np.inf
        if own <= scores[rival := scores.argmax()]:
            theta[at, y] += alpha * x
            theta[at, rival] -= alpha * x
            yield i


def mistakes(theta: Array, X: Matrix, y: Array) -> Array:
    """Which rows are mistakes. Of k classes, the true one must beat all the others."""
    scores = X @ theta
    return y * scores <= 0 if y.ndim == 1 else (scores[y > 0] <= scores.T).sum(axis=0) > 1


def fit_perceptron(
    X: Matrix,
    y: Array,
    counts: Array | None = None,
    *,
    learning_rate: float = 1.0,
    max_epochs: int | None = None,
    rng: np.random.Generator | np.random.RandomState | None = None,
    weights: str = "last",
    keep_history: bool = False,
) -> Descent:
    """Pass over the examples, from θ = 0, until none is a mistake.

    `weights` is "last", "pocket" or "average", and `rng` shuffles each epoch. Without
    `max_epochs`, no epoch begins after max(4,000, 20m) updates.
    """
    trail, m = _Trail(X, y, counts, weights, keep_history), len(y)
    X, theta, steps = trail.X, trail.theta.copy(), two_class_steps if y.ndim == 1 else k_class_steps
    examples = examples_of(X, y, learning_rate * trail.counts)
    epoch, wrong, budget = 0, m, np.inf if max_epochs else _budget(m)
    with np.errstate(over="ignore", invalid="ignore"):
        while wrong and epoch < (max_epochs or _AUTO_EPOCHS) and trail.updates < budget:
            order = np.arange(m) if rng is None else rng.permutation(m)
            seen, before = np.empty(m), trail.updates
            seen[order] = epoch * m + np.arange(1, m + 1)
            can_skip = wrong < m / 20 and y.ndim == 1 if is_sparse(X) else wrong < m / 5
            visits = _next_mistakes(theta, X, y, order) if can_skip else order.tolist()
            for i in steps(theta, examples, visits):
                trail.update(theta, i, seen.item(i), examples[i][0])
            epoch += 1
            wrong = int(mistakes(theta, X, y).sum()) if trail.updates > before else 0
    return trail.result(Descent(theta, epoch, not wrong, diverged=not np.isfinite(theta).all()))


def descend_perceptron(
    X: Matrix, y: Array, counts: Array | None, *, weights: str, keep_history: bool, **options: Any
) -> Descent:
    """The same rule as descent on −Σ yθᵀx over the mistakes, which allows batches and penalties.

    `options` are those of `descend`, but `max_epochs` may be None.
    """
    trail, m = _Trail(X, y, counts, weights, keep_history), len(y)
    X = trail.X

    def gradient(theta: Array, rows: Array) -> Array:
        batch, labels = X if len(rows) == m else X[rows], y[rows]
        pull = by_row(trail.counts[rows] * mistakes(theta, batch, labels), y)
        if y.ndim == 1:
            return batch.T @ (pull * -labels)
        rivals = np.where(labels, -np.inf, batch @ theta).argmax(axis=1)
        return batch.T @ (pull * (np.eye(y.shape[1])[rivals] - labels))

    def on_step(theta: Array, rows: Array, seen: int) -> None:
        if (theta != trail.theta).any():
            trail.update(theta, rows, seen)

    epochs = options["max_epochs"] or descent_epochs(m, options["batch_size"] or m)
    options |= {"max_epochs": epochs, "keep_history": False}
    options |= {"done": lambda theta: not mistakes(theta, X, y).any(), "on_step": on_step}
    return trail.result(descend(gradient, trail.theta, m, **options))


def descent_epochs(m: int, batch_size: int) -> int:
    """The cap when every step counts as an update: five times as many are allowed."""
    return min(_AUTO_EPOCHS, 5 * _budget(m) // -(-m // batch_size))


def _budget(m: int) -> int:
    """The updates after which m examples are taken as hopeless."""
    return max(4000, 20 * m)


def examples_of(X: Matrix, y: Array, alphas: Array) -> list[Example]:
    labels = (y.astype(float) if y.ndim == 1 else y.argmax(axis=1)).tolist()
    if is_sparse(X):
        rows, columns = (
            [slice(*ends) for ends in pairwise(X.indptr.tolist())],
            X.indices.astype(np.intp),
        )
        places, entries = [columns[row] for row in rows], [X.data[row] for row in rows]
    else:
        places, entries = [slice(None)] * len(X), X
    return list(zip(places, entries, labels, alphas.tolist(), strict=True))


def _next_mistakes(theta: Array, X: Matrix, y: Array, order: Array) -> Iterator[int]:
    """The order, less the examples that θ gets right by their turn. Quick if that is most."""
    X, y, i = X[order] if is_sparse(X) else X.take(order, axis=0), y[order], 0
    while i < len(order):
        if is_sparse(X):  # a slice of X would cost more than its scores
            ends = X.indptr[i : i + _WINDOW // 3 + 1]
            terms = X.data[ends[0] : ends[-1]] * theta.take(X.indices[ends[0] : ends[-1]])
            wrong = y[i : i + len(ends) - 1] * np.add.reduceat(terms, ends[:-1] - ends[0]) <= 0
        else:
            wrong = mistakes(theta, X[i : i + _WINDOW], y[i : i + _WINDOW])
        if wrong[first := int(wrong.argmax())]:
            yield order[i + first]
        i += first + 1 if wrong[first] else len(wrong)


class _Trail:
    """Follows the updates from θ = 0, and keeps what the history, pocket or average needs."""

    def __init__(
        self, X: Matrix, y: Array, counts: Array | None, weights: str, keep_history: bool
    ) -> None:
        self.X = X if is_sparse(X) else np.ascontiguousarray(X, dtype=float)
        self.classes = y > 0 if y.ndim == 1 else y.argmax(axis=1)
        self.counts = np.ones(len(y)) if counts is None else counts
        self.weights, self.keep_history = weights, keep_history
        self.theta, self.pocket, self.missed = np.zeros((3, X.shape[1], *y.shape[1:]))
        self.updates, self.fewest_errors = 0, np.inf
        self.steps = [(self.theta.copy(), np.arange(0))]

    def update(self, theta: Array, rows: Any, seen: float, at: Any = slice(None)) -> None:
        """`rows` have changed θ[at], and `seen` examples have been seen, with them."""
        if self.weights == "average":  # the mean of θ lacks each change for the time before it
            self.missed[at] += (seen - 1) * (theta[at] - self.theta[at])
        elif self.weights == "pocket":
            scores = self.X @ theta
            predicted = scores > 0 if scores.ndim == 1 else scores.argmax(axis=1)
            if (errors := self.counts.dot(predicted != self.classes)) <= self.fewest_errors:
                self.pocket, self.fewest_errors = theta.copy(), errors
        if self.keep_history:
            self.steps.append((theta.copy(), np.atleast_1d(rows)))
        self.theta[at] = theta[at]
        self.updates += 1

    def result(self, run: Descent) -> Descent:
        average = self.theta - self.missed / (run.epochs * len(self.classes))
        theta = {"last": self.theta, "pocket": self.pocket, "average": average}[self.weights]
        thetas, rows = zip(*self.steps, strict=True)
        history = History(np.array(thetas), list(rows[1:])) if self.keep_history else None
        return replace(run, theta=theta, history=history, updates=self.updates)
