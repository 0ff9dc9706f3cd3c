import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from coursekit import Perceptron
from coursekit.algorithms.linear import with_ones

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
may_not_settle = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def noisy(k=2, seed=0, m=200):
    """Whole numbers, so that sums are exact and scores of 0 and ties really occur."""
    rng = np.random.default_rng(seed)
    y = np.arange(m) % k
    return (rng.integers(-3, 4, (m, 2)) + 2 * y[:, None]).astype(float), y


def textbook(X, y, k, epochs):
    """θ after each example seen."""
    theta, path = np.zeros(3 if k == 2 else (3, k)), []
    for x, label in list(zip(with_ones(X), y, strict=True)) * epochs:
        scores = x @ theta
        if k == 2:
            theta += (2 * label - 1) * x * ((2 * label - 1) * scores <= 0)
        else:
            rival = max((c for c in range(k) if c != label), key=lambda c: scores[c])
            if scores[label] <= scores[rival]:
                theta[:, label] += x
                theta[:, rival] -= x
        path.append(theta.copy())
    return np.array(path)


def test_the_default_learns_a_threshold_exactly():
    X, y = [[1], [2], [3], [4]], [0, 0, 0, 1]
    model = Perceptron().fit(X, y)
    assert model.converged_ and model.predict(X).tolist() == y


@may_not_settle
@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("solver", ["auto", "descent"])
def test_follows_the_textbook_loop(k, solver):
    X, y = noisy(k)
    path = textbook(X, y, k, epochs=3)

    def fit(weights):
        return Perceptron(weights=weights, solver=solver, max_epochs=3, shuffle=False).fit(X, y)

    def accuracy(theta):
        scores = with_ones(X) @ theta
        return np.mean((scores > 0 if k == 2 else scores.argmax(axis=1)) == y)

    assert np.array_equal(fit("last").theta_, path[-1])
    np.testing.assert_allclose(fit("average").theta_, path.mean(axis=0))
    assert fit("pocket").score(X, y) == max(map(accuracy, path))


@may_not_settle
@given(seed=st.integers(0, 999), k=st.integers(2, 4), m=st.integers(4, 300))
def test_jumping_between_mistakes_changes_nothing(seed, k, m):
    X, y = noisy(k, seed, m)
    quick, plain = (
        Perceptron(solver=solver, max_epochs=3, random_state=seed, keep_history=True).fit(X, y)
        for solver in ("auto", "descent")
    )
    assert np.array_equal(quick.history_.thetas, plain.history_.thetas)
    assert np.array_equal(quick.history_.rows, plain.history_.rows)
    assert (quick.n_iter_, quick.converged_) == (plain.n_iter_, plain.converged_)


@may_not_settle
@pytest.mark.parametrize("penalty", [None, "l2"])
def test_agrees_with_scikit_learn(penalty):
    X, y = noisy()
    X += np.random.default_rng(0).normal(size=X.shape)
    ours = Perceptron(penalty, 0.5, max_epochs=5, shuffle=False).fit(X, y)
    peer = linear_model.Perceptron(
        penalty=penalty, alpha=2 * 0.5 / len(X), max_iter=5, tol=None, shuffle=False
    ).fit(X, y)
    np.testing.assert_allclose(ours.theta_, np.append(peer.intercept_, peer.coef_))


@given(seed=st.integers(0, 999))
def test_separable_data_needs_at_most_r_over_gamma_squared_updates(seed):
    rng = np.random.default_rng(seed)
    X, separator = rng.normal(size=(100, 2)), np.append(0.3, rng.choice([-1, 1], 2))
    margins = with_ones(X) @ separator / np.linalg.norm(separator)
    X, margins = X[np.abs(margins) > 0.1], margins[np.abs(margins) > 0.1]
    model = Perceptron().fit(X, margins > 0)
    assert model.score(X, margins > 0) == 1
    assert model.n_updates_ <= (with_ones(X) ** 2).sum(axis=1).max() / (margins**2).min()


@pytest.mark.parametrize("batch_size", [1, 7, None])
def test_each_recorded_step_corrects_the_mistakes_among_its_rows(batch_size):
    X, _ = noisy()
    y = np.where(X[:, 0] > X[:, 1], 1, -1)
    model = Perceptron(learning_rate=0.5, batch_size=batch_size, keep_history=True).fit(X, y)
    thetas = model.history_.thetas
    assert model.n_updates_ == len(thetas) - 1 and model.score(X, y) == 1
    for before, after, rows in zip(thetas[:-1], thetas[1:], model.history_.rows, strict=True):
        yx = y[rows, None] * with_ones(X[rows])
        assert (yx @ before <= 0).any()
        assert np.array_equal(after, before + 0.5 * yx[yx @ before <= 0].sum(axis=0))


@pytest.mark.parametrize("batch_size", [1, None])
def test_xor_ends_at_the_cap_with_advice(batch_size):
    with pytest.warns(ConvergenceWarning, match='never settles: use weights="pocket"'):
        model = Perceptron(batch_size=batch_size).fit(
            [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        )
    assert not model.converged_


def test_overlapping_classes_are_given_up_quickly():
    assert 4000 <= Perceptron(weights="pocket").fit(*noisy()).n_updates_ < 4200
