"""Which rows train and which labels flip, in the paper's splits or in folds, and what is recorded.

A protocol is the dict that settings.json keeps: `PROTOCOL`, or what `cross_validation` returns.
"""

import json
import warnings
import zlib
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

from coursekit import datasets, metrics
from coursekit.study.examples import Examples, examples_of
from coursekit.study.groups import group_classes, groups_with_each_class, rows_of
from coursekit.study.preparing import every_column, is_like_text, prepare
from coursekit.study.tuning import FOLDS, ONE_AT_A_TIME, Method, Split, plain, tune_and_predict
from coursekit.support.arrays import Array

Protocol: TypeAlias = Mapping[str, Any]

REPEATS = 50
NOISE = (0.0, 0.03, 0.05)
TEST_SHARE = 0.3
PROTOCOL = {"test_share": TEST_SHARE, "validation_folds": FOLDS}
# In a fold with more training rows than this, one validation set is enough to choose parameters.
MANY_ROWS = 400
MAX_KERNEL_ROWS = 5_000
SCORES = {"A": metrics.accuracy, "RA": metrics.random_accuracy, "PA": metrics.pure_accuracy}


class Task(NamedTuple):
    """One split at one noise level: the unit of work, on which the methods share kernels."""

    set: str
    noise: float
    repeat: int  # in cross-validation, the folds of all the repeats are numbered in one series


@cache
def benchmark(name: str) -> Examples:
    return examples_of(datasets.load(name))


def cross_validation(y: Array, groups: Array, seed: int = 0) -> Protocol:
    """Five folds, or as many as can each test two classes: PA needs two."""
    second = np.sort(groups_with_each_class(y, groups))[-2]
    return {"folds": int(min(5, second, np.bincount(group_classes(y, groups)).max())), "seed": seed}


def folds(
    y: Array, groups: Array, protocol: Protocol, start: int, stop: int
) -> list[tuple[Array, Array]]:
    """The training and test rows of some of the folds. Each repeat tests every row once."""
    splitter = RepeatedStratifiedKFold(
        n_splits=protocol["folds"], n_repeats=stop, random_state=protocol["seed"]
    )
    classes = group_classes(y, groups)
    with warnings.catch_warnings(action="ignore"):  # the notes name the classes that are too small
        splits = list(islice(splitter.split(classes, classes), start, stop))
    return [(rows_of(train, groups), rows_of(test, groups)) for train, test in splits]


def hold_out(y: Array, groups: Array, share: float, seed: int) -> list[Array]:
    """The training rows, and the test rows: those of a share of the groups, drawn by class."""
    classes = group_classes(y, groups)
    by_class = None if 1 in np.bincount(classes) else classes
    parts = train_test_split(
        np.arange(len(classes)), test_size=share, stratify=by_class, random_state=seed
    )
    return [rows_of(part, groups) for part in parts]


def make_split(
    task: Task, examples: Examples | None = None, protocol: Protocol = PROTOCOL
) -> tuple[Split, Array]:
    """The task's split and its clean test labels. The rows do not depend on the noise."""
    examples = examples or benchmark(task.set)
    y, groups, is_fold = examples.y, examples.groups, "folds" in protocol
    if is_fold:
        [(train, test)] = folds(y, groups, protocol, task.repeat, task.repeat + 1)
        labels, seed = y[train], protocol["seed"] + task.repeat // protocol["folds"]
    else:
        entropy = np.random.SeedSequence([zlib.crc32(task.set.encode()), task.repeat])
        split_seed, noise_seed, seed = map(int, entropy.generate_state(3) >> 1)
        train, test = hold_out(y, groups, TEST_SHARE, split_seed)
        labels = datasets.with_label_noise(y[train], task.noise, seed=noise_seed)
    X_train, X_test = prepare(examples, train, test, keep_constant=not is_fold)
    inner = 1 if is_fold and len(train) > MANY_ROWS else FOLDS
    wide = every_column(examples, train, test) if is_fold and is_like_text(examples) else None
    split = Split(
        X_train, labels, X_test, seed=seed, folds=inner, groups=groups[train], sparse_rows=wide
    )
    return split, y[test]


def run_task(
    task: Task,
    methods: Mapping[str, Method],
    examples: Examples | None = None,
    protocol: Protocol = PROTOCOL,
) -> list[dict[str, Any]]:
    """One row of results for each method. A score that could not be had is left out."""
    with ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):  # of classes that notes name
        split, y_test = make_split(task, examples, protocol)
    rows, is_fold = [], "folds" in protocol
    for name, method in methods.items():
        outcome = tune_and_predict(method, split, untuned=not is_fold)
        scores = {"p": np.mean(y_test == 1), "validation_PA": outcome.validation_PA}
        if outcome.predicted is not None:
            scores |= {key: score(y_test, outcome.predicted) for key, score in SCORES.items()}
            scores["q"] = np.mean(outcome.predicted == 1)
        if outcome.predicted_untuned is not None:
            scores["untuned_PA"] = metrics.pure_accuracy(y_test, outcome.predicted_untuned)
        row = {
            **task._asdict(),
            "method": name,
            **{key: _rounded(x, 6) for key, x in scores.items() if not np.isnan(x)},
            "parameters": json.dumps(plain(outcome.parameters)),
            "validation_grid": " ".join(f"{_rounded(x, 3):g}" for x in outcome.validation_grid),
            "seconds": round(outcome.seconds, 3),
            "warnings": outcome.warnings,
            "error": outcome.error,
        }
        if is_fold and outcome.predicted is not None and not outcome.error:
            row["answers"] = np.array(np.broadcast_arrays(outcome.predicted, outcome.decisions))
        rows.append(row)
    return rows


def _rounded(value: float, digits: int) -> float:
    return round(float(value), digits) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
