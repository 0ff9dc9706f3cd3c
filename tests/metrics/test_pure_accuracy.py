import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import accuracy_score, cohen_kappa_score, make_scorer
from sklearn.model_selection import cross_val_score

from coursekit import datasets
from coursekit.metrics import (
    accuracy,
    pure_accuracy,
    pure_accuracy_scorer,
    pure_error,
    random_accuracy,
)

METRICS = [accuracy, random_accuracy, pure_accuracy, pure_error]
TRUTH = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0, 0])
GUESS = np.array([0, 1, 1, 1, 1, 0, 0, 0, 0, 0])
WORDS = np.array(["no", "yes"])


def label_pairs(classes, size):
    label = st.integers(0, classes - 1)
    return st.lists(st.tuples(label, label), min_size=1, max_size=size)


@given(st.integers(2, 5).flatmap(lambda k: label_pairs(k, 40)))
def test_agrees_with_scikit_learn(pairs):
    y_true, y_pred = np.transpose(pairs)
    assume(len({*y_true, *y_pred}) > 1)
    kappa = cohen_kappa_score(y_true, y_pred)
    assert accuracy(y_true, y_pred) == pytest.approx(accuracy_score(y_true, y_pred))
    assert pure_accuracy(y_true, y_pred) == pytest.approx(kappa)
    assert pure_error(y_true, y_pred) == pytest.approx(1 - kappa)


@pytest.mark.parametrize("dtype", [int, float, str, object])
@pytest.mark.parametrize("classes", [7, 8, 9, 300])
def test_many_classes(classes, dtype):
    rng = np.random.default_rng(classes)
    y_true, noise = rng.integers(classes, size=(2, 500))
    y_true.sort()  # Some classes then first appear late.
    y_pred = np.where(rng.random(500) < 0.6, y_true, noise)
    found = pure_accuracy(y_true.astype(dtype), y_pred.astype(dtype))
    assert found == pytest.approx(cohen_kappa_score(y_true, y_pred))


@given(label_pairs(3, 6))
def test_random_accuracy_is_the_mean_over_the_permutation_set(pairs):
    y_true, y_pred = np.transpose(pairs)
    labelings = np.array(list(set(itertools.permutations(y_pred))))
    assert random_accuracy(y_true, y_pred) == pytest.approx(np.mean(labelings == y_true))


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda y: y.astype(bool),
        lambda y: y.astype(np.uint8) * 255,
        lambda y: y.astype(np.float32),
        lambda y: (y * 255 - 128).astype(np.int8),
        lambda y: y + 2**62,
        lambda y: (2 * y - 1) * 2**62,
        lambda y: y[:, None],
        lambda y: WORDS[y],
        lambda y: WORDS[y].tolist(),
        lambda y: WORDS[y].astype(bytes),
        lambda y: WORDS[y].astype(np.dtypes.StringDType()),
        lambda y: y.astype("datetime64[D]"),
        lambda y: pd.Series(y, dtype="Int64"),
        lambda y: pd.Series(y, dtype="boolean"),
        lambda y: pd.Series(WORDS[y], dtype="string"),
        lambda y: pd.Categorical(WORDS[y], categories=["unused", "yes", "no"]),
        lambda y: pd.cut(y, 2, labels=["low", "high"]),
        lambda y: pd.cut(y, [-1, 0, 1]),
        lambda y: pd.DataFrame({"y": y}),
    ],
)
@pytest.mark.parametrize("copies", [1, 30])
def test_any_label_type_gives_the_same_python_float(convert, copies):
    y_true, y_pred = convert(np.tile(TRUTH, copies)), convert(np.tile(GUESS, copies))
    values = [metric(y_true, y_pred) for metric in METRICS]
    assert values == pytest.approx([0.7, 0.54, 0.16 / 0.46, 0.3 / 0.46])
    assert {type(value) for value in values} == {float}


def test_equal_labels_match_across_types():
    assert accuracy(TRUTH.astype(bool), TRUTH.astype(float)) == 1
    assert accuracy(WORDS[TRUTH], pd.Series(WORDS[TRUTH])) == 1


def test_a_constant_guess_scores_exactly_zero():
    assert pure_accuracy(TRUTH, np.zeros(10)) == 0
    assert pure_error(TRUTH, np.ones(10)) == 1


@pytest.mark.parametrize("metric", [pure_accuracy, pure_error])
def test_undefined_is_nan_with_a_warning_at_the_caller(metric):
    with pytest.warns(UndefinedMetricWarning, match="undefined") as caught:
        assert math.isnan(metric(["a", "a"], ["a", "a"]))
    assert caught[0].filename == __file__


def test_mixed_codings_warn():
    with pytest.warns(UserWarning, match="coded 0/1"):
        assert accuracy(2 * TRUTH - 1, TRUTH) == 0.3


@pytest.mark.parametrize(
    ("y_true", "y_pred", "message"),
    [
        ([], [], "empty"),
        ([1, 0], [1], "2 values but y_pred has 1"),
        ([1, math.nan], [1, 0], "y_true has missing labels: 1 of 2, the first at position 1"),
        ([1, 0], [None, 0], "y_pred has missing"),
        (["a", math.nan], ["a", "b"], "missing"),
        (pd.Series([1, None], dtype="Int64"), [1, 0], "missing"),
        (pd.Series([True, None], dtype="boolean"), [1, 0], "missing"),
        (pd.Series(["a", None], dtype="string"), ["a", "b"], "missing"),
        (pd.Categorical(["a", None]), ["a", "b"], "missing"),
        (["1", "0"], [1, 0], "'1'.*another type"),
        (["a", 1], ["a", 1], "mixes text"),
        ([1, 0], [0.9, 0.2], "looks like a score"),
        ([1, 0], [1, math.inf], "looks like a score"),
        ([1, 0], [[0.1, 0.9], [0.8, 0.2]], "argmax"),
        (1, 1, "one value an example"),
        (pd.Series([[1], [0, 1]]), [1, 0], "one number or text"),
    ],
)
def test_bad_labels_are_explained(y_true, y_pred, message):
    for metric in METRICS:
        with pytest.raises(ValueError, match=message):
            metric(y_true, y_pred)


@pytest.mark.parametrize("scorer", [pure_accuracy_scorer, make_scorer(pure_accuracy)])
def test_scores_a_cross_validation(scorer):
    data = datasets.load("penguins")
    found, expected = (
        cross_val_score(RidgeClassifier(), data.X[:, :2], data.y, cv=3, scoring=scoring)
        for scoring in (pickle.loads(pickle.dumps(scorer)), make_scorer(cohen_kappa_score))
    )
    np.testing.assert_allclose(found, expected)
