"""The probabilities and thresholds of the plug-in and bisection rules."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel

from coursekit import BisectionClassifier, PlugInClassifier
from coursekit.models.plug_in import bisection_threshold, kernel_logistic, plug_in_threshold

X, y = make_classification(80, 4, weights=[0.7], flip_y=0.1, random_state=0)
signs = 2.0 * y - 1


@pytest.mark.parametrize("rival", [PlugInClassifier, BisectionClassifier])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("C", [0.1, 10, 1000])
def test_probabilities_match_scikit_learn(rival, kernel, C):
    K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=0.25, coef0=0)
    values, vectors = np.linalg.eigh(K)
    features = vectors * np.sqrt(values.clip(0))
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(features, y)
    ours = rival(C=C, kernel=kernel, gamma=0.25).fit(X, y)
    eta = ours.positive_probability(X)
    assert eta == pytest.approx(theirs.predict_proba(features)[:, 1], abs=1e-4)
    assert (ours.predict(X) == (eta > ours.threshold_)).all()


@pytest.mark.parametrize("C", [1, 10])
def test_left_out_probabilities_are_close_to_real_refits(C):
    K = rbf_kernel(X)
    fit, left_out = kernel_logistic(K, signs, C, 1e-6, 50)
    refits = []
    for i in range(len(y)):
        rest = np.arange(len(y)) != i
        refit, _ = kernel_logistic(K[rest][:, rest], signs[rest], C, 1e-6, 50)
        refits.append(K[i, rest] @ refit.beta + refit.b)
    error = np.abs(expit(left_out) - expit(refits)).mean()
    in_sample_error = np.abs(expit(K @ fit.beta + fit.b) - expit(refits)).mean()
    assert error < in_sample_error / 10


def test_plug_in_takes_the_best_threshold():
    model = PlugInClassifier(gamma=0.25).fit(X, y)
    eta = expit(kernel_logistic(rbf_kernel(X), signs, 1, model.tol, 50)[1])
    best = max(cohen_kappa_score(y, eta > threshold) for threshold in eta)
    assert model.level_ == pytest.approx(best)
    assert cohen_kappa_score(y, eta > model.threshold_) == pytest.approx(best)


def test_bisection_ends_at_its_fixed_point():
    model = BisectionClassifier(gamma=0.25).fit(X, y)
    eta = expit(kernel_logistic(rbf_kernel(X), signs, 1, model.tol, 50)[1])

    def attained(level):
        return cohen_kappa_score(y, eta > y.mean() + (0.5 - y.mean()) * level) >= level

    assert model.threshold_ == pytest.approx(y.mean() + (0.5 - y.mean()) * model.level_)
    assert attained(model.level_)
    assert not attained(model.level_ + 2**-20)


@pytest.mark.parametrize("shift", [-3, 0, 2])
def test_on_true_probabilities_bisection_finds_the_best_level(shift):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(shift, 2, size=50_000)
    labels = np.where(rng.random(len(log_odds)) < expit(log_odds), 1, -1)
    bisected, searched = bisection_threshold(labels, log_odds), plug_in_threshold(labels, log_odds)
    assert bisected[1] == pytest.approx(searched[1], abs=0.005)
    assert expit(bisected[0]) == pytest.approx(expit(searched[0]), abs=0.06)


def test_bisection_stays_at_p_when_scores_are_worse_than_chance():
    threshold, level = bisection_threshold(signs, -5 * signs)
    assert (expit(threshold), level) == pytest.approx((y.mean(), 0))
