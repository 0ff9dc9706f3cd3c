"""Tune one method on training rows and predict test rows. Knows nothing of the ten sets."""

import re
import threading
import time
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from coursekit.metrics import pure_accuracy
from coursekit.models.pasvm import thread_pools
from coursekit.study.groups import group_classes, rows_of
from coursekit.study.preparing import sample
from coursekit.study.shortcuts import Fold, Shortcut
from coursekit.support.arrays import Array, Matrix

Batch: TypeAlias = list[dict[str, Any]]

# The RBF kernel's gamma times the number of features, from the widest kernel to the narrowest.
GAMMA_N = (0.1, 1.0, 10.0)
FOLDS = 3
MAX_TUNING_ROWS = 3_000

# Warning filters and BLAS limits belong to the process, and a Dask worker may have many threads.
ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Method:
    """A classifier, as it is used untuned, and the values to try for its parameters.

    One that takes a precomputed kernel is given RBF kernels, and `gamma_n` joins its grid.
    Any other is given the standardised features. A `shortcut` stands in for the estimator in the
    validation folds of a two-class problem, and needs C to be the grid's only parameter. One that
    `takes_sparse` is given a split's `sparse_rows` instead, where it has them.
    """

    estimator: Any
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    shortcut: Shortcut | None = None
    takes_sparse: bool = False

    @property
    def takes_kernel(self) -> bool:
        if getattr(self.estimator, "kernel", None) == "precomputed":
            return True
        is_tagged = isinstance(self.estimator, BaseEstimator)
        return is_tagged and get_tags(self.estimator).input_tags.pairwise

    @property
    def full_grid(self) -> dict[str, list[Any]]:
        widths = {"gamma_n": GAMMA_N} if self.takes_kernel else {}
        return {name: list(values) for name, values in {**widths, **self.grid}.items()}


def candidates(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every combination of a grid's values, the last parameter changing fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def plain(value: Any) -> Any:
    """A parameter or an estimator as a JSON value that is the same in every process."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    with config_context(print_changed_only=True):
        is_abridged = type(value).__repr__ is BaseEstimator.__repr__
        text = value.__repr__(N_CHAR_MAX=10**6) if is_abridged else repr(value)
    return " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", text).split())


class Split:
    """Training and test rows, with the scaling, folds and kernels that all methods share.

    It never holds the test labels, and the test rows affect nothing but their own predictions.
    `seed` fixes the validation folds, and every `random_state` that an estimator leaves at None.
    With `folds=1`, a third of the training rows, or of a sample of them, is held out once.
    Training rows with the same number in `groups` share a validation fold. `sparse_rows` are the
    training and test rows once more, already scaled, with columns that the dense ones lack.
    """

    def __init__(
        self,
        X_train: Array,
        y_train: Array,
        X_test: Array,
        *,
        seed: int = 0,
        folds: int = FOLDS,
        groups: Array | None = None,
        sparse_rows: Matrix | None = None,
    ) -> None:
        self.sparse_rows = sparse_rows
        self.y = np.asarray(y_train)
        self.seed = seed
        self.train = np.arange(len(self.y))
        self.test = len(self.y) + np.arange(len(X_test))
        scaler = StandardScaler().fit(X_train)
        self._X = np.vstack([scaler.transform(X_train), scaler.transform(X_test)])
        groups = self.train if groups is None else pd.factorize(groups)[0]
        classes = group_classes(self.y, groups)
        if (folds := min(folds, np.bincount(classes).max())) > 1:
            parts = StratifiedKFold(folds, shuffle=True, random_state=seed).split(classes, classes)
        else:
            size = MAX_TUNING_ROWS * len(classes) // len(groups)
            drawn = sample(np.arange(len(classes)), classes, size, seed)
            # Dealt class by class, so that even the smallest class keeps a group in training.
            dealt = np.random.default_rng(seed).permutation(drawn)
            held = np.concatenate([dealt[classes[dealt] == c][1::3] for c in np.unique(classes)])
            parts = [(np.setdiff1d(drawn, held), held)]
        self.folds = [(rows_of(fit, groups), rows_of(held, groups)) for fit, held in parts]
        self._distances: Array | None = None
        self._kernels: dict[tuple[float, int | None], Fold] = {}

    def inputs(
        self, gamma_n: float | None, fold: int | None, takes_sparse: bool = False
    ) -> tuple[Matrix, Array, Matrix]:
        """What to fit on, its labels and what to predict, in one fold or (None) for the test."""
        fit, held = (self.train, self.test) if fold is None else self.folds[fold]
        if gamma_n is None:
            X = self.sparse_rows if takes_sparse and self.sparse_rows is not None else self._X
            return X[fit], self.y[fit], X[held]
        shared = self.kernels(gamma_n, fold)
        # Copies, so that an estimator that writes to its input cannot harm the next one.
        return shared.K.copy(), self.y[fit], shared.K_held.copy()

    def kernels(self, gamma_n: float, fold: int | None) -> Fold:
        """The kernel matrices of one fold, with the fits to them that methods have in common."""
        if (gamma_n, fold) not in self._kernels:
            fit, held = (self.train, self.test) if fold is None else self.folds[fold]
            if self._distances is None:
                self._distances = euclidean_distances(self._X, self._X[self.train], squared=True)
            gamma = gamma_n / self._X.shape[1]
            K_fit = np.exp(-gamma * self._distances[np.ix_(fit, fit)])
            K_held = np.exp(-gamma * self._distances[np.ix_(held, fit)])
            self._kernels[gamma_n, fold] = Fold(K_fit, self.y[fit], K_held)
        return self._kernels[gamma_n, fold]


@dataclass
class Outcome:
    """What one method did on one split. After a failure, `error` says why `predicted` is None."""

    predicted: Array | None = None
    predicted_untuned: Array | None = None
    decisions: Array | float = np.nan  # of two classes, higher for the second
    parameters: dict[str, Any] = field(default_factory=dict)
    validation_PA: float = np.nan
    validation_grid: list[float] = field(default_factory=list)
    seconds: float = 0.0
    warnings: str = ""
    error: str = ""


def tune_and_predict(method: Method, split: Split, *, untuned: bool = False) -> Outcome:
    """Choose parameters by validation PA, refit on all training rows, and predict the test rows.

    A candidate's score is the PA of its held-out predictions, pooled over the folds; the first
    of equals wins. A candidate that fails scores NaN and leaves a warning. Nothing is raised.
    With `untuned`, the estimator also predicts as it was given (with gamma = 1/n); without, the
    outcome has its decision values.
    """
    outcome = Outcome()
    # One BLAS thread sums in one order, so scores do not depend on the number of workers.
    watching = warnings.catch_warnings(record=True, action="always")
    with ONE_AT_A_TIME, thread_pools().limit(limits=1), watching as caught:
        start = time.process_time()
        try:
            _fill(outcome, method, split, untuned)
        except Exception as error:
            outcome.error = _one_line(error)
        outcome.seconds = time.process_time() - start
    counts = Counter(_one_line(warning.message) for warning in caught)
    outcome.warnings = " | ".join(f"{text} (x{count})" for text, count in counts.items())
    return outcome


def _fill(outcome: Outcome, method: Method, split: Split, untuned: bool) -> None:
    method = replace(method, estimator=_seeded(method.estimator, split.seed))
    options = candidates(method.full_grid)
    outcome.parameters = options[0]
    if len(options) > 1:
        outcome.validation_grid = _validate(method, options, split)
        best = int(np.nanargmax(np.round(outcome.validation_grid, 12)))
        outcome.parameters, outcome.validation_PA = options[best], outcome.validation_grid[best]
    [model], held = _fit(method, [outcome.parameters], split)
    outcome.predicted = _labels(model, held, split)
    if not untuned:
        if len(set(split.y)) == 2 and hasattr(model, "decision_function"):
            outcome.decisions = np.reshape(model.decision_function(held), held.shape[0])
        elif len(set(split.y)) == 2 and hasattr(model, "predict_proba"):
            outcome.decisions = model.predict_proba(held)[:, 1]
        return
    default = {"gamma_n": 1.0} if method.takes_kernel else {}
    as_given = {**method.estimator.get_params(), **default}
    if all(plain(as_given[name]) == plain(value) for name, value in outcome.parameters.items()):
        outcome.predicted_untuned = outcome.predicted
        return
    try:
        [outcome.predicted_untuned] = _predict(method, [default], split)
    except Exception as error:
        warnings.warn(f"the untuned fit failed with {_one_line(error)}", stacklevel=1)


def _validate(method: Method, options: Batch, split: Split) -> list[float]:
    truth = np.concatenate([split.y[held] for _, held in split.folds])
    # Neighbouring candidates that differ only in C can share one factorisation.
    shares_work = hasattr(method.estimator, "fit_each_C") and list(method.grid)[-1:] == ["C"]
    size = len(method.grid["C"]) if shares_work else 1
    scores: list[float] = []
    errors = []
    for start in range(0, len(options), size):
        batch = options[start : start + size]
        try:
            by_fold = [_predict(method, batch, split, fold) for fold in range(len(split.folds))]
        except Exception as error:
            scores += [np.nan] * size
            errors += [error] * size
        else:
            scores += [pure_accuracy(truth, pooled) for pooled in np.hstack(by_fold)]
    if len(errors) == len(options):
        raise errors[0]
    for failure in errors:
        warnings.warn(f"a candidate failed with {_one_line(failure)}", stacklevel=1)
    return scores


def _predict(method: Method, batch: Batch, split: Split, fold: int | None = None) -> list[Array]:
    """The held-out predictions of each candidate in a batch, whose members differ only in C."""
    if method.shortcut and fold is not None:
        shared = split.kernels(batch[0]["gamma_n"], fold)
        if len(shared.classes) == 2:
            scores = method.shortcut(method.estimator, shared, [each["C"] for each in batch])
            return [shared.classes[(each > 0).astype(int)] for each in scores]
    models, held = _fit(method, batch, split, fold)
    return [_labels(model, held, split) for model in models]


def _fit(method: Method, batch: Batch, split: Split, fold: int | None = None) -> tuple[Any, Array]:
    parameters = clone(batch[0], safe=False)
    gamma_n = parameters.pop("gamma_n") if method.takes_kernel else None
    fit_on, y, held = split.inputs(gamma_n, fold, method.takes_sparse)
    model = clone(method.estimator).set_params(**parameters)
    if len(batch) > 1:
        return model.fit_each_C(fit_on, y, [candidate["C"] for candidate in batch]), held
    model.fit(fit_on, y)
    return [model], held


def _labels(model: Any, held: Array, split: Split) -> Array:
    predicted = np.asarray(model.predict(held))
    if predicted.shape != held.shape[:1] or not np.isin(predicted, split.y).all():
        raise ValueError("predict must return one of the training labels for each row")
    return predicted


def _seeded(estimator: Any, seed: int) -> Any:
    unset = [name for name, value in estimator.get_params().items() if value is None]
    seeds = {name: seed for name in unset if name.rpartition("__")[2] == "random_state"}
    return clone(estimator).set_params(**seeds)


def _one_line(problem: object) -> str:
    return " ".join(f"{type(problem).__name__}: {problem}".split())[:300]
