"""What the linear classifiers share: the score θᵀx, and the warnings around a fit."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from coursekit.algorithms.descent import Descent
from coursekit.algorithms.linear import by_row, is_sparse, with_ones
from coursekit.algorithms.newton import Loss
from coursekit.algorithms.step_size import descend_smoothly
from coursekit.language import say
from coursekit.models.base import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    Classifier,
    Rule,
    between,
    compact,
    entries,
    one_of,
    rule,
)
from coursekit.support.arrays import Array, Matrix
from coursekit.support.labels import as_weights

_WEIGHT_OF_EACH_CLASS = rule(
    lambda v: isinstance(v, Mapping) and all(between(-1, w) and w >= 0 for w in v.values()),
    "{name} must be a dict from labels to finite numbers, 0 or more, not {value!r}.",
)


class LinearClassifier(Classifier):
    """Base of the classifiers that predict from θᵀx. A subclass says how θ is found."""

    _rules: ClassVar[dict[str, Rule]] = {
        "penalty": one_of(None, "l1", "l2"),
        "lam": NOT_NEGATIVE,
        "solver": one_of("auto", "descent"),
        "batch_size": one_of(None, otherwise=COUNT),
        "class_weight": one_of(None, "balanced", otherwise=_WEIGHT_OF_EACH_CLASS),
    }
    class_weight: Mapping[Any, float] | str | None = None  # a stored model may lack it

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn θ from the examples X, of shape (m, n), and their m labels y.

        X may be sparse. An example with a `sample_weight` of 3 counts as three examples.
        """
        X, classes, index = self._examples(X, y)
        counts = self._counts(sample_weight, classes, index)
        X = compact(X)
        if (
            max(entries(X).max(initial=0), -entries(X).min(initial=0)) > 1e100
        ):  # or squares overflow
            raise ValueError(
                "X holds values beyond 1e100, too large to compute with. "
                "Rescale or standardise the features."
            )
        kept = np.flatnonzero(counts)
        if not counts.all():  # as if those rows, and any class that has no other, were not there
            present, index = np.unique(index[kept], return_inverse=True)
            X, classes, counts = X[kept], classes[present], counts[kept]
        if (k := len(classes)) < 2:
            raise ValueError(
                "At most one class has any weight. Give a weight above zero to examples of two "
                "classes, in sample_weight and in class_weight."
            )
        targets = 2.0 * index - 1 if k == 2 else np.eye(k).take(index, axis=0)
        run, warning = self._train(with_ones(X), targets, counts)
        if run.history:
            run.history.rows[:] = [kept[rows] for rows in run.history.rows]
        if run.diverged:
            sentence = (
                "Training diverged in epoch {epochs}: each step overshot further than the last. "
                "Lower the learning rate or standardise the features."
            )
            raise ValueError(say(sentence, epochs=run.epochs))
        self.classes_, self.theta_, self.history_ = classes, run.theta, run.history
        self.n_iter_, self.converged_ = run.epochs, run.converged
        if warning:
            warnings.warn(say(warning, epochs=run.epochs), ConvergenceWarning, stacklevel=2)
        return self

    @property
    def coef_(self) -> Array:
        """The weights w as scikit-learn lays them out: (1, n) for two classes, else (k, n)."""
        return np.atleast_2d(self.theta_[1:].T)

    @property
    def intercept_(self) -> Array:
        """The bias b: shape (1,) for two classes, else (k,)."""
        return np.atleast_1d(self.theta_[0])

    def decision_function(self, X: Any) -> Array:
        """The scores θᵀx: shape (m,) for two classes, else (m, k)."""
        check_is_fitted(self, "theta_")
        return self._features(X) @ self.theta_[1:] + self.theta_[0]

    def _counts(self, sample_weight: Any, classes: Array, index: Array) -> Array:
        """How many times each example counts: its own weight times that of its class."""
        counts = as_weights(sample_weight, len(index))
        if self.class_weight == "balanced":
            totals = np.bincount(index, counts)
            return (
                counts * totals.sum() / np.count_nonzero(totals) / (totals + (totals == 0))[index]
            )
        given, labels = self.class_weight or {}, classes.tolist()
        assert isinstance(given, Mapping)
        # A fold may lack a class, so other labels are a mistake only if a class is left unnamed.
        if set(given) - set(labels) and set(labels) - set(given):
            sentence = "class_weight names {given}, but the classes are {labels}. Use those labels."
            raise ValueError(say(sentence, given=list(given), labels=labels))
        return counts * np.array([given.get(label, 1) for label in labels])[index]

    def _train(self, X: Matrix, y: Array, counts: Array) -> tuple[Descent, str | None]:
        """The run, and what to warn of. X has its ones, and y is ±1 or one-hot."""
        raise NotImplementedError

    def _rng(self) -> np.random.RandomState | None:
        return check_random_state(self.random_state) if self.shuffle else None


class SmoothClassifier(LinearClassifier):
    """Base of least squares and logistic regression, which can also be fitted by descent."""

    _rules = LinearClassifier._rules | {
        "learning_rate": one_of("auto", otherwise=POSITIVE),
        "max_epochs": COUNT,
        "tol": one_of(None, otherwise=NOT_NEGATIVE),
    }

    def __init__(
        self,
        penalty: str | None = None,
        lam: float = 1.0,
        *,
        solver: str = "auto",
        learning_rate: float | str = "auto",
        batch_size: int | None = None,
        max_epochs: int = 2000,
        tol: float | None = 1e-6,
        shuffle: bool = True,
        random_state: Any = 0,
        keep_history: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.penalty, self.lam, self.solver = penalty, lam, solver
        self.learning_rate, self.batch_size = learning_rate, batch_size
        self.max_epochs, self.tol, self.keep_history = max_epochs, tol, keep_history
        self.shuffle, self.random_state, self.class_weight = shuffle, random_state, class_weight

    def _minimise(
        self,
        X: Matrix,
        y: Array,
        counts: Array,
        fit: Callable[..., Descent],
        loss: Callable[..., Loss],
        output: Callable[[Array], Array],
        bend: float,
    ) -> tuple[Descent, str | None]:
        """Call `fit`, or descend on `loss`. `output` and `bend` are for `descend_smoothly`."""
        wants_steps = self.learning_rate != "auto" or self.batch_size or self.keep_history
        if self.solver == "auto" and not wants_steps:
            limits = {"tol": self.tol or 0, "max_steps": self.max_epochs}
            run = _on_used_columns(lambda X: fit(X, y, self.penalty, self.lam, counts, **limits), X)
            return run, None if run.converged else (
                "The fit had not converged after {epochs} iterations. Raise max_epochs, or use "
                'penalty="l2" with a larger lam.'
            )

        size = min(self.batch_size or len(y), len(y))
        run = descend_smoothly(
            output,
            bend,
            X,
            y,
            counts,
            learning_rate=None if self.learning_rate == "auto" else float(self.learning_rate),
            batch_size=size,
            penalty=self.penalty,
            lam=self.lam,
            tol=self.tol,
            max_epochs=self.max_epochs,
            rng=self._rng(),
            keep_history=self.keep_history,
        )
        if run.converged or run.diverged:
            return run, None
        before, after = (loss(at, X, y, by_row(counts, y))[0] for at in (0 * run.theta, run.theta))
        if after > before * (1 + 1e-9):
            sentence = (
                "Training is diverging: the loss rose from {before:.3g} to {after:.3g}. "
                "Lower the learning rate or standardise the features."
            )
            return run, say(sentence, before=before, after=after)
        if self.tol is None:
            return run, None
        if size < len(y):
            return run, (
                "Descent had not converged after {epochs} epochs: steps on small batches jitter "
                "about the minimum. Lower the learning rate or standardise the features, raise "
                "batch_size, or pass tol=None to accept the result."
            )
        return run, (
            "Descent had not converged after {epochs} epochs. If the loss is still falling, raise "
            "max_epochs; if it swings, lower the learning rate or standardise the features. Pass "
            "tol=None to accept the result."
        )


def _on_used_columns(solve: Callable[[Matrix], Descent], X: Matrix) -> Descent:
    """An empty column's weight is 0, and hashing words leaves a million of them."""
    if not is_sparse(X) or X.shape[1] < X.nnz / 10:
        return solve(X)
    used = np.flatnonzero(np.bincount(X.indices))
    run = solve(X[:, used])
    theta = np.zeros((X.shape[1], *run.theta.shape[1:]))
    theta[used] = run.theta
    return replace(run, theta=theta)
