"""Sparse rows give the model that dense rows give, and wide ones the model of scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn import linear_model
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from coursekit import (
    PASVM,
    DirectLossClassifier,
    LeastSquaresClassifier,
    LogisticRegression,
    Perceptron,
    PlugInClassifier,
    SVMPerf,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
may_not_settle = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def words(m, n, k=2, seed=0):
    """Counts of 20 words a row. A few words are common, and each class has its favourites."""
    rng = np.random.default_rng(seed)
    y = np.maximum(np.arange(m) % (k + 2) - 2, 0)
    columns = (n ** rng.random((m, 20))).astype(int)
    columns[:, :2] = rng.integers(0, 4, (m, 2)) + 2 * y[:, None]
    cells = np.arange(m, dtype=np.int32).repeat(20), np.int32(columns.ravel())
    return sparse.csr_array((np.ones(20 * m), cells), shape=(m, n)), y


@may_not_settle
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("n", [15, 200])
@pytest.mark.parametrize(
    "model",
    [
        *(LeastSquaresClassifier(penalty) for penalty in (None, "l1", "l2")),
        *(LogisticRegression(penalty) for penalty in ("l1", "l2")),
        *(Perceptron(weights=kept, max_epochs=5) for kept in ("last", "pocket", "average")),
        Perceptron("l2", 0.01, batch_size=7, max_epochs=3),
        LogisticRegression("l1", batch_size=7, max_epochs=3),
        LeastSquaresClassifier(solver="descent", max_epochs=9),
    ],
    ids=str,
)
def test_sparse_and_dense_rows_give_the_same_linear_model(model, n, k):
    X, y = words(80, n, k)
    before = X.toarray()
    expected = clone(model).fit(before, y).decision_function(before)
    np.testing.assert_allclose(clone(model).fit(X, y).decision_function(X), expected, atol=1e-4)
    assert np.array_equal(X.toarray(), before)


@may_not_settle
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("lam", [0.01, 1, 30, 80])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_penalty_that_waits_gives_the_weights_of_one_paid_at_every_step(penalty, lam, k):
    X, y = words(80, 200, k)
    X.data *= np.random.default_rng(0).uniform(0.5, 1.5, X.nnz)  # no ties for rounding to settle
    model = Perceptron(penalty, lam, learning_rate=0.5, max_epochs=6, class_weight={0: 2})
    lazy = clone(model).fit(X, y)
    eager = model.set_params(solver="descent").fit(X.toarray(), y)
    np.testing.assert_allclose(lazy.theta_, eager.theta_, atol=1e-10)
    assert (lazy.n_iter_, lazy.converged_) == (eager.n_iter_, eager.converged_)


def test_skipping_the_sparse_rows_that_are_right_changes_no_update():
    X, y = words(400, 300)
    quick, plain = (
        Perceptron(solver=solver, keep_history=True).fit(rows, y)
        for solver, rows in (("auto", X), ("descent", X.toarray()))
    )
    assert quick.n_iter_ > 5 and np.array_equal(quick.history_.rows, plain.history_.rows)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("Model", [LeastSquaresClassifier, LogisticRegression])
def test_empty_columns_get_no_weight_and_change_no_other(Model, k):
    X, y = words(80, 15, k)
    hashed = sparse.csr_array((X.data, 1000 * X.indices + 7, X.indptr), (80, 20_000))
    ours, dense = Model("l2").fit(hashed, y), Model("l2").fit(X.toarray(), y)
    np.testing.assert_allclose(ours.coef_[:, 7:15_000:1000], dense.coef_, atol=1e-5)
    assert np.count_nonzero(ours.coef_) == np.count_nonzero(dense.coef_)


@may_not_settle
@pytest.mark.parametrize("Model", [LeastSquaresClassifier, LogisticRegression, Perceptron, PASVM])
def test_a_cell_stored_twice_holds_the_sum(Model):
    X, y = words(40, 9)
    halves = sparse.csr_matrix((X.data.repeat(2) / 2, X.indices.repeat(2), 2 * X.indptr), X.shape)
    scores = (Model().fit(rows, y).decision_function(rows) for rows in (halves, X))
    np.testing.assert_allclose(*scores, atol=1e-9)
    assert halves.nnz == 2 * X.nnz


@pytest.mark.parametrize("Model", [LeastSquaresClassifier, LogisticRegression])
@pytest.mark.parametrize("form", [sparse.csr_array, np.asarray])
@pytest.mark.parametrize("n", [15, 200])
def test_a_timestamp_and_a_constant_among_the_words_do_no_harm(Model, form, n):
    X, y = words(80, n)
    hour = np.random.default_rng(0).normal(size=80) + y
    awkward = np.column_stack([X.toarray(), 1.7e15 + 3.6e9 * hour, np.full(80, 0.1)])
    # In units this large a weight is all but free of the penalty.
    tame = np.column_stack([X.toarray(), 1e3 * hour])
    expected = Model("l2").fit(tame, y).decision_function(tame)
    found = Model("l2").fit(form(awkward), y).decision_function(form(awkward))
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("Model", [LeastSquaresClassifier, LogisticRegression])
def test_many_columns_in_huge_units_do_not_hide_the_words(Model):
    X, y = words(80, 1500)
    noise = np.random.default_rng(0).normal(size=(80, 10))
    huge, tame = (sparse.hstack([X, unit * noise]) for unit in (1e9, 1e3))
    expected = Model("l2", tol=0).fit(tame, y).decision_function(tame)
    np.testing.assert_allclose(
        Model("l2").fit(huge, y).decision_function(huge), expected, atol=5e-3
    )


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("repeated", [0, 5])
def test_wide_least_squares_agrees_with_scikit_learn(k, repeated):
    X, y = np.random.default_rng(0).normal(size=(30, 300)), np.arange(30) % k
    X[:repeated] = X[-1]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    targets = 2.0 * y - 1 if k == 2 else np.eye(k)[y]
    for ours, peer, features in [
        (LeastSquaresClassifier(), linear_model.LinearRegression(), X),
        (LeastSquaresClassifier("l2", 3), linear_model.Ridge(6), X * np.arange(300) + 5),
    ]:
        ours.fit(features, y), peer.fit(features, targets)
        np.testing.assert_allclose(ours.coef_, np.atleast_2d(peer.coef_), atol=1e-9)
        np.testing.assert_allclose(ours.intercept_, peer.intercept_, atol=1e-8)


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (LeastSquaresClassifier("l2"), linear_model.RidgeClassifier(2, tol=1e-10)),
        (
            LogisticRegression("l2"),
            linear_model.LogisticRegression(C=0.5, solver="newton-cg", tol=1e-10),
        ),
    ],
)
def test_text_fits_in_memory_that_follows_the_words(ours, peer):
    X, y = words(2000, 20_000)  # 320 MB if dense, and 32 MB for XXᵀ
    tracemalloc.start()
    scores = ours.fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ours.converged_ and peak < 10e6
    np.testing.assert_allclose(scores, peer.fit(X, y).decision_function(X), atol=2e-3)


def test_a_large_table_of_mostly_zeros_is_fitted_as_a_sparse_one():
    X, y = words(1000, 1000)
    dense, kept = (LogisticRegression("l2").fit(form, y) for form in (X.toarray(), X))
    assert np.array_equal(dense.theta_, kept.theta_)


def test_many_nearly_separable_classes_reach_the_minimum():
    rng, y = np.random.default_rng(0), np.arange(600) % 12
    X = rng.normal(size=(600, 6)) + 1.5 * rng.normal(size=(12, 6))[y]
    ours = LogisticRegression("l2", 1e-3).fit(X, y)
    peer = linear_model.LogisticRegression(C=500, solver="newton-cg", tol=1e-10).fit(X, y)
    np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-3)
    np.testing.assert_allclose(ours.coef_.sum(axis=0), 0, atol=1e-10)
    assert log_loss(y, ours.predict_proba(X)) == pytest.approx(log_loss(y, peer.predict_proba(X)))


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize(
    "model",
    [PASVM(), PASVM(holdout=0.3, n_components=20), SVMPerf(tol=1e-7), PlugInClassifier()],
    ids=str,
)
def test_sparse_and_dense_rows_give_the_same_kernel_model(model, kernel):
    X, y = words(60, 30)
    far = 0 if kernel == "poly" else 1.7e9
    X = sparse.hstack([X, far + np.cos(np.arange(60))[:, None]], format="csr")
    dense, kept = (clone(model).set_params(kernel=kernel).fit(rows, y) for rows in (X.toarray(), X))
    expected = dense.decision_function(X.toarray())
    for fitted, rows in (kept, X), (kept, X.toarray()), (dense, X):
        np.testing.assert_allclose(fitted.decision_function(rows), expected, atol=2e-3)


@pytest.mark.parametrize("Model", [PASVM, DirectLossClassifier])
def test_a_sparse_kernel_matrix_is_refused(Model):
    with pytest.raises(TypeError, match=r"cannot be sparse.*toarray"):
        Model(kernel="precomputed").fit(sparse.eye_array(4), [0, 0, 1, 1])


@pytest.mark.parametrize("rare", [0, 1])
@pytest.mark.parametrize(
    "settings",
    [
        {"C": 0.02},
        {"C": 30},
        {"C": 0.02, "constraint": None},
        {"slope": 1, "constraint": "equal"},
    ],
    ids=str,
)
def test_wide_pasvm_is_within_a_thousandth_of_the_interior_point_optimum(settings, rare):
    X, y = words(150, 2000)
    X = sparse.hstack([X, 5e4 + 1e3 * np.cos(np.arange(150))[:, None]], format="csr")
    model = PASVM(kernel="linear", **settings)
    wide, exact = (clone(model).fit(rows, y == rare) for rows in (X, X.toarray()))
    assert wide.converged_ and wide.trace_["gap"][-1] > exact.trace_["gap"][-1]  # by its own solver
    assert exact.objective_ * (1 - 1e-9) <= wide.objective_ <= exact.objective_ * 1.001
    assert wide.multiplier_ == pytest.approx(exact.multiplier_, rel=0.1)
    f, signs = wide.decision_function(X), np.where(y == rare, 1, -1)
    hinges = np.maximum(0, 1 - signs * f).sum()
    assert wide.objective_ == pytest.approx(np.sum(wide.coef_**2) / 2 + wide.C * hinges)
    rate = expit(wide.slope * f).mean()
    assert rate == pytest.approx(exact.soft_rate_, abs=1e-9 if exact.multiplier_ else 1e-3)


def test_wide_pasvm_meets_the_rate_on_unlabelled_rows():
    X, y = words(150, 2000)
    model = PASVM(0.02, "linear")
    wide, exact = (clone(model).fit(rows, y, rows[::3]) for rows in (X, X.toarray()))
    assert wide.objective_ == pytest.approx(exact.objective_, rel=1e-3)
    new = words(50, 2000, seed=1)[0]  # outside the span of X, which binds only the dense fit
    wide, exact = clone(model).fit(X, y, new), clone(model).fit(X.toarray(), y, new.toarray())
    assert wide.objective_ < exact.objective_
    assert expit(4 * wide.decision_function(new)).mean() == pytest.approx(y.mean())


def test_wide_pasvm_without_its_constraint_agrees_with_libsvm():
    X, y = words(150, 2000)
    ours = PASVM(0.1, "linear", constraint=None, tol=1e-8).fit(X, y)
    peer = SVC(C=0.1, kernel="linear", tol=1e-7).fit(X, y)
    np.testing.assert_allclose(ours.coef_, peer.coef_.toarray(), atol=1e-4)


def test_wide_pasvm_turns_to_the_interior_point_if_it_runs_out_of_steps():
    X, y = words(150, 2000)
    model = PASVM(30, "linear", max_iter=30)
    assert model.fit(X, y).converged_
    assert model.objective_ == pytest.approx(clone(model).fit(X.toarray(), y).objective_, rel=1e-9)
