"""The perceptron: on each mistake, yθᵀx ≤ 0, take the step θ ← θ + αyx."""

from dataclasses import replace
from typing import Any

import numpy as np

from coursekit._types import Array
from coursekit.algorithms.descent import Descent, History, descend

_WINDOW = 128  # examples scored at once in the search for the next mistake
_AUTO_EPOCHS = 2000


class TwoClasses:
    """The rule for labels y = ±1. Both the test and the update need only the product yx."""

    def __init__(self, yx: Array) -> None:
        self.yx, self.is_positive = np.ascontiguousarray(yx), yx[:, 0] > 0

    def mistakes(self, theta: Array, rows: Array | slice) -> Array:
        return self.yx[rows].dot(theta) <= 0.0

    def correction(self, theta: Array, row: int) -> Array:
        return self.yx[row]

    def gradient(self, theta: Array, rows: Array) -> Array:
        return -(self.mistakes(theta, rows) @ self.yx[rows])

    def errors(self, theta: Array) -> int:
        """Wrong predictions. A negative example that scores 0 is a mistake, but not an error."""
        margins = self.yx.dot(theta)
        on_the_line = 0 if margins.all() else np.count_nonzero(self.is_positive[margins == 0])
        return int(np.count_nonzero(margins < 0.0) + on_the_line)

    def reordered(self, order: Array) -> "TwoClasses":
        return TwoClasses(self.yx.take(order, axis=0))


class ManyClasses:
    """The rule for k classes: the true class must beat its best rival, or it takes x from it."""

    def __init__(self, X: Array, is_true: Array) -> None:
        self.X, self.is_true, self.index = np.ascontiguousarray(X), is_true, is_true.argmax(axis=1)

    def mistakes(self, theta: Array, rows: Array | slice) -> Array:
        scores = self.X[rows].dot(theta)
        return (scores[self.is_true[rows]] <= scores.T).sum(axis=0) > 1

    def correction(self, theta: Array, row: int) -> Array:
        x, true = self.X[row], self.index[row]
        scores = x.dot(theta)
        scores[true] = -np.inf
        change = np.zeros(theta.shape)
        change[:, true], change[:, scores.argmax()] = x, -x
        return change

    def gradient(self, theta: Array, rows: Array) -> Array:
        wrong = rows[self.mistakes(theta, rows)]
        X, is_true = self.X[wrong], self.is_true[wrong]
        rivals = np.where(is_true, -np.inf, X @ theta).argmax(axis=1)
        return X.T @ (np.eye(theta.shape[1])[rivals] - is_true)

    def errors(self, theta: Array) -> int:
        return int(np.count_nonzero(self.X.dot(theta).argmax(axis=1) != self.index))

    def reordered(self, order: Array) -> "ManyClasses":
        return ManyClasses(self.X[order], self.is_true[order])


class Trail:
    """Follows the updates from θ = 0, and keeps what the history, pocket or average needs."""

    def __init__(self, X: Array, y: Array, weights: str = "last", keep_history: bool = False):
        self.rule = TwoClasses(y[:, None] * X) if y.ndim == 1 else ManyClasses(X, y > 0)
        self.m, self.weights, self.keep_history = len(X), weights, keep_history
        self.theta = self.pocket = np.zeros(X.shape[1:] + y.shape[1:])
        self.total, self.counted = np.zeros(self.theta.shape), 0
        self.updates, self.fewest_errors = 0, np.inf
        self.budget = max(4000, 20 * len(X))  # updates, after which the data is taken as hopeless
        self.thetas = [self.theta]
        self.rows: list[Array] = []

    def update(self, theta: Array, rows: Array, seen: int) -> None:
        if self.weights == "average":
            self.total += (seen - 1 - self.counted) * self.theta
            self.counted = seen - 1
        elif self.weights == "pocket":
            errors = self.rule.errors(theta)
            if errors <= self.fewest_errors:
                self.pocket, self.fewest_errors = theta, errors
        if self.keep_history:
            self.thetas.append(theta)
            self.rows.append(rows)
        self.theta = theta
        self.updates += 1

    def is_clean(self, theta: Array) -> bool:
        return not self.rule.mistakes(theta, slice(None)).any()

    def result(self, run: Descent) -> Descent:
        theta = self.pocket if self.weights == "pocket" else self.theta
        if self.weights == "average":
            seen = run.epochs * self.m
            theta = (self.total + (seen - self.counted) * self.theta) / seen
        history = History(np.array(self.thetas), self.rows) if self.keep_history else None
        return replace(run, theta=theta, history=history, updates=self.updates)


def fit_perceptron(
    X: Array,
    y: Array,
    *,
    learning_rate: float = 1.0,
    max_epochs: int | None = None,
    rng: np.random.Generator | np.random.RandomState | None = None,
    weights: str = "last",
    keep_history: bool = False,
) -> Descent:
    """Go from mistake to mistake until none is left. y is ±1, or one-hot for k classes.

    `weights` is "last", "pocket" or "average", and `rng` shuffles each epoch. Without
    `max_epochs`, no epoch begins after max(4,000, 20m) updates.
    """
    trail = Trail(X, y, weights, keep_history)
    theta, m, epoch, converged = trail.theta, len(X), 0, False
    budget = np.inf if max_epochs else trail.budget
    with np.errstate(over="ignore", invalid="ignore"):
        while not converged and epoch < (max_epochs or _AUTO_EPOCHS) and trail.updates < budget:
            order = np.arange(m) if rng is None else rng.permutation(m)
            rule, at = trail.rule.reordered(order), 0
            while at < m:
                mistakes = rule.mistakes(theta, slice(at, at + _WINDOW))
                first = int(mistakes.argmax())
                if not mistakes[first]:
                    at += _WINDOW
                    continue
                theta = theta + learning_rate * rule.correction(theta, at + first)  # θ + αyx
                at += first + 1
                trail.update(theta, order[at - 1 : at], epoch * m + at)
            epoch, converged = epoch + 1, trail.is_clean(theta)
    return trail.result(Descent(theta, epoch, converged, diverged=not np.isfinite(theta).all()))


def descend_perceptron(
    X: Array, y: Array, *, weights: str, keep_history: bool, **steps: Any
) -> Descent:
    """The same rule as descent on −Σ yθᵀx over the mistakes, which allows batches and penalties.

    `steps` are the options of `descend`. Every step counts as an update, and a `max_epochs` of
    None allows five times as many as `fit_perceptron` does.
    """
    trail, m = Trail(X, y, weights, keep_history), len(X)

    def on_step(theta: Array, rows: Array, seen: int) -> None:
        if (theta != trail.theta).any():
            trail.update(theta, rows, seen)

    steps_an_epoch = -(-m // (steps["batch_size"] or m))
    steps["max_epochs"] = steps["max_epochs"] or min(
        _AUTO_EPOCHS, 5 * trail.budget // steps_an_epoch
    )
    steps |= {"done": trail.is_clean, "on_step": on_step, "keep_history": False}
    return trail.result(descend(trail.rule.gradient, trail.theta, m, **steps))
