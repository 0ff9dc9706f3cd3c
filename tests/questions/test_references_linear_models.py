"""The questions on the first lessons, each against a reference that does not share its working."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from coursekit.exercises.catalogue import questions
from coursekit.exercises.homework import rng_for

LESSONS = ["linear_separator"]
KINDS = [kind for lesson in LESSONS for kind in questions(lesson)]
REFERENCES = {}


def reference(function):
    """It takes a draw's values, and returns the answer."""
    REFERENCES[function.__name__] = function


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def labels(theta, X):
    model = Perceptron()
    model.intercept_, model.coef_ = np.array(theta[:1]), np.array([theta[1:]])
    model.classes_ = np.array([-1, 1])
    return model.predict(X)


@reference
def three_labels(theta, X, **_):
    return labels(theta, X)


@reference
def weights_from_boundary(across, up, w1, **_):
    return np.linalg.solve([[1, across, 0], [1, 0, up], [0, 1, 0]], [0, 0, w1])[[0, 2]]


@reference
def distance_to_boundary(b, w, x, **_):
    score = b + w[0] * x[0] + w[1] * x[1]
    shortest_move = np.linalg.lstsq([w], [-score])[0]
    return score, np.hypot(*shortest_move)


@reference
def changed_theta(old, new, **_):
    X = np.random.RandomState(0).normal(0, 8, (3000, 2))
    change = (labels(new, X) - labels(old, X)) // 2
    if {-1, 1} <= set(change):
        return "turns" if 0 in change else "swaps"
    return {0: "same", 1: "more", -1: "fewer"}[np.sign(change.sum())]


@reference
def new_units(b, w1, w2, factor, **_):
    X = np.random.RandomState(0).normal(size=(3, 2))
    return np.linalg.solve(with_ones(X * [factor, 1]), with_ones(X) @ [b, w1, w2])


@reference
def has_separator(X, **_):
    signed = with_ones(X) * np.c_[[1, 1, -1, -1]]
    found = linprog(np.zeros(3), -signed, -np.ones(4), bounds=(None, None))
    return "yes" if found.success else "no"


def test_every_kind_has_a_reference():
    assert {kind.name for kind in KINDS} == set(REFERENCES)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_the_answer_agrees_with_the_reference(kind):
    rng = rng_for(1, kind.name)
    for _ in range(30):
        asked = kind.ask(rng)
        expected = REFERENCES[kind.name](**asked.values)
        if kind.options:
            assert asked.answer == expected
        else:
            assert asked.answer == pytest.approx(np.ravel(expected), abs=1e-5)
