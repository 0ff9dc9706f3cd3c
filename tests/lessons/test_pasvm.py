"""Lesson 07: its labs and its Build it, against scikit-learn and finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.svm import SVC

from coursekit import PASVM, datasets
from coursekit.datasets.samples import twelve_points
from coursekit.exercises.catalogue import find_exercise
from coursekit.lessons.pasvm import build_it, labs


def turn(lab, **settings):
    for name, value in settings.items():
        lab.controls[name].value = value
    return lab.scene.readouts


@pytest.mark.parametrize("C", [0.03, 0.3, 1, 100])
def test_the_street_is_the_librarys(C):
    svm = SVC(kernel="linear", C=C, tol=1e-9).fit(*twelve_points())
    readouts = turn(labs.widest_street(), C=C)
    assert float(readouts["width"]) == pytest.approx(2 / np.linalg.norm(svm.coef_), abs=0.006)
    assert int(readouts["support vectors"]) == len(svm.support_)


def test_only_a_support_vector_moves_the_street():
    lab = labs.widest_street()
    before = lab.scene.readouts
    lab.handle({"type": "move", "target": 0, "xy": [-2.8, 2]})
    assert lab.scene.readouts == before and "slack 0.00" in lab.scene.message
    lab.handle({"type": "move", "target": 10, "xy": [-1.4, 0]})
    assert float(turn(lab, C=100)["total slack"]) > 1


def test_the_gradients_are_those_of_the_objective():
    for theta, X, y, C in find_exercise("svm_gradient").all_cases()[2:]:

        def objective(theta, X=X, y=y, C=C):
            return theta[1:] @ theta[1:] / 2 + C * np.maximum(0, 1 - y * (X @ theta)).sum()

        found = build_it.svm_gradient(theta, X, y, C)
        assert found == pytest.approx(approx_fprime(theta, objective), abs=1e-4)
    for theta, X, p, s in find_exercise("shortfall_gradient").all_cases():

        def shortfall(theta, X=X, p=p, s=s):
            return max(0, p - expit(s * X @ theta).mean())

        found = build_it.shortfall_gradient(theta, X, p, s)
        assert found == pytest.approx(approx_fprime(theta, shortfall), abs=1e-5)


def test_the_penalty_method_finds_the_estimators_line():
    data = datasets.load("haberman")
    features = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
    model = PASVM(C=0.1, kernel="linear").fit(features, data.y)
    X = np.column_stack([np.ones(len(features)), features])
    theta = build_it.penalty_pasvm(X, data.y, 0.1, 4, 5 * model.multiplier_, 0.2, 1000)
    assert theta == pytest.approx(np.append(model.intercept_, model.coef_), abs=0.05)


@pytest.mark.parametrize("C", [0.03, 0.1, 0.3, 1])
def test_the_penalty_meets_the_constraint_just_when_it_exceeds_the_multiplier(C):
    lab = labs.penalty_method()
    for rho in lab.controls["rho"].values:
        readouts = turn(lab, C=C, rho=rho)
        rate, objective = map(float, readouts["penalty method: soft rate, objective"].split(","))
        p, best = map(float, readouts["solver: soft rate, objective"].split(","))
        if rho > float(readouts["multiplier μ"]):
            assert (rate, objective) == pytest.approx((p, best), rel=0.01)
        else:
            assert rate < p and objective < best


def test_pasvm_is_idle_at_a_gentle_slope_and_falls_short_at_a_tiny_C():
    lab = labs.side_by_side()
    assert float(lab.scene.readouts["multiplier μ"]) > 0
    turn(lab, slope=1)
    assert "idle" in lab.scene.message
    readouts = turn(lab, slope=4, C=0.03)
    assert float(readouts["PASVM: q, A, PA"].split(",")[0]) < float(readouts["p"].split()[-1]) / 2
