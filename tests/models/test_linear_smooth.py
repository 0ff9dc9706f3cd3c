"""Least squares and logistic regression, against scikit-learn and the conditions for a minimum."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn import datasets, linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from coursekit import LeastSquaresClassifier, LogisticRegression
from coursekit.algorithms.descent import descend
from coursekit.algorithms.linear import with_ones

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::sklearn.exceptions.ConvergenceWarning"
)
both_models = pytest.mark.parametrize("Model", [LeastSquaresClassifier, LogisticRegression])


def overlapping(k, seed=0, m=150):
    rng = np.random.default_rng(seed)
    y = np.arange(m) % k
    return scale(rng.normal(size=(m, 4)) + rng.normal(size=(k, 4))[y] * [0.6, 0.6, 0.3, 0]), y


def real(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(X), y


def targets(y):
    return 2.0 * y - 1 if y.max() == 1 else np.eye(y.max() + 1)[y]


def assert_same_fit(ours, theirs, atol=1e-3):
    np.testing.assert_allclose(ours.coef_, np.atleast_2d(theirs.coef_), atol=atol, rtol=0)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=atol, rtol=0)


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris", "digits"])
@pytest.mark.parametrize("penalty", [None, "l2", "l1"])
def test_least_squares_agrees_with_scikit_learn(name, penalty):
    X, y = real(name)
    peer = {
        None: linear_model.LinearRegression(),
        "l2": linear_model.Ridge(alpha=2 * 1.5),
        "l1": linear_model.Lasso(alpha=1.5 / len(X), tol=1e-9, max_iter=10**5, precompute=True),
    }[penalty].fit(X, targets(y))
    ours = LeastSquaresClassifier(penalty, 1.5).fit(X, y)
    assert_same_fit(ours, peer)
    if penalty == "l1":
        assert np.array_equal(ours.coef_ == 0, np.atleast_2d(peer.coef_) == 0)


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris", "digits"])
@pytest.mark.parametrize("lam", [0.05, 2])
def test_l2_logistic_regression_agrees_with_scikit_learn(name, lam):
    X, y = real(name)
    peer = linear_model.LogisticRegression(C=1 / (2 * lam), solver="newton-cg", tol=1e-10).fit(X, y)
    ours = LogisticRegression("l2", lam).fit(X, y)
    assert_same_fit(ours, peer)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-3)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*(l1_ratio|penalty=None)")
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("lam", [0, 5])
def test_plain_and_l1_logistic_regression_agree_with_scikit_learn(k, lam):
    X, y = overlapping(k)
    peer = linear_model.LogisticRegression(
        C=1 / lam if lam else 1e12, l1_ratio=1, solver="saga", tol=1e-9, max_iter=5000
    )
    if peer.get_params().get("penalty") == "l2":  # before 1.8, l1_ratio alone is not enough
        peer.set_params(penalty="elasticnet")
    ours = LogisticRegression("l1" if lam else None, lam).fit(X, y)
    assert_same_fit(ours, peer.fit(X, y))
    assert np.array_equal(ours.coef_ == 0, peer.coef_ == 0)


@given(seed=st.integers(0, 999), k=st.integers(2, 4), lam=st.floats(0.01, 100))
def test_an_l1_fit_meets_the_conditions_for_a_minimum(seed, k, lam):
    X, y = overlapping(k, seed)
    X = X * [0.1, 1, 10, 1] + 3
    model = LogisticRegression("l1", lam).fit(X, y)
    scores = model.decision_function(X)
    residual = expit(scores) - y if k == 2 else softmax(scores, axis=1) - np.eye(k)[y]
    pull, w = X.T @ residual, model.theta_[1:]
    np.testing.assert_allclose(residual.sum(axis=0), 0, atol=1e-3)
    np.testing.assert_allclose(pull[w != 0], -lam * np.sign(w[w != 0]), atol=1e-3)
    assert np.all(np.abs(pull[w == 0]) <= lam + 1e-3)


@both_models
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("penalty", [None, "l2", "l1"])
def test_every_kind_of_descent_reaches_the_same_minimum(Model, k, penalty):
    X, y = overlapping(k)
    best = Model(penalty, 5).fit(X, y)
    batch = Model(penalty, 5, solver="descent").fit(X, y)
    assert_same_fit(batch, best)
    assert np.array_equal(batch.coef_ == 0, best.coef_ == 0)
    for batch_size in (1, 16):
        noisy = Model(penalty, 5, batch_size=batch_size, max_epochs=60, tol=None).fit(X, y)
        assert_same_fit(noisy, best, atol=0.1)


@both_models
def test_the_units_of_a_feature_do_not_matter(Model):
    X, y = overlapping(2)
    odd = X * [1e-9, 1, 1e9, 1] + [0, 1e6, 0, 0]
    odd = np.column_stack([odd, odd[:, 2]])
    expected = Model().fit(X, y).decision_function(X)
    np.testing.assert_allclose(Model().fit(odd, y).decision_function(odd), expected, atol=1e-5)


def test_the_history_replays_as_residual_times_input():
    X, y = overlapping(2, m=10)
    model = LogisticRegression(
        learning_rate=0.1, batch_size=4, max_epochs=2, tol=None, keep_history=True
    ).fit(X, y)
    thetas, batches = model.history_.thetas, model.history_.rows
    assert [len(rows) for rows in batches] == [4, 4, 2] * 2
    assert sorted(np.concatenate(batches[:3])) == list(range(10))
    for before, after, rows in zip(thetas[:-1], thetas[1:], batches, strict=True):
        x = with_ones(X[rows])
        np.testing.assert_allclose(after, before - 0.1 * x.T @ (expit(x @ before) - y[rows]))


@pytest.mark.parametrize("k", [2, 3])
def test_huge_scores_overflow_nothing(k):
    X, y = overlapping(k)
    model = LogisticRegression().fit(X, y)
    assert np.abs(model.decision_function(X * 1e4)).max() > 1000
    np.testing.assert_allclose(model.predict_proba(X * 1e4).sum(axis=1), 1)
    with pytest.warns(ConvergenceWarning, match="Lower the learning rate or standardise"):
        LogisticRegression(learning_rate=1e3, max_epochs=20).fit(X, y)


def test_squared_loss_diverges_just_beyond_two_over_l():
    X, y = overlapping(2)
    limit = 2 / np.linalg.eigvalsh(with_ones(X).T @ with_ones(X))[-1]
    assert LeastSquaresClassifier(learning_rate=0.98 * limit).fit(X, y).converged_
    with pytest.raises(ValueError, match="Lower the learning rate or standardise"):
        LeastSquaresClassifier(learning_rate=1.02 * limit).fit(X, y)


@both_models
@pytest.mark.parametrize("options", [{}, {"solver": "descent"}, {"batch_size": 8}])
def test_stopping_short_warns(Model, options):
    with pytest.warns(ConvergenceWarning, match="had not converged after 2 "):
        model = Model("l1", max_epochs=2, **options).fit(*overlapping(3))
    assert not model.converged_


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris"])
def test_separable_classes_are_explained(name):
    X, y = real(name)
    with pytest.warns(ConvergenceWarning, match="separable.*Add a penalty"):
        model = LogisticRegression().fit(X, y)
    assert model.score(X, y) > 0.98


def test_the_loop_takes_any_start_and_gradient():
    start = np.array([4.0, -8.0])
    options = {"gradient": lambda theta, rows: theta, "theta": start, "m": 1}
    run = descend(**options, learning_rate=0.5, max_epochs=2)
    assert run.history.thetas.tolist() == [[4, -8], [2, -4], [1, -2]]
    run = descend(**options, learning_rate=50, max_epochs=1000)
    assert run.diverged and np.isfinite(run.history.thetas).all()
    assert start.tolist() == [4, -8]
