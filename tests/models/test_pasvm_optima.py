"""PASVM finds the optimum: against SciPy, libsvm, stored optima and the optimality conditions."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, differential_evolution, lsq_linear
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from coursekit import PASVM, datasets
from coursekit.models import pasvm, pasvm_space
from coursekit.models.expansion import Expansion
from coursekit.models.pasvm_active import solve_active
from coursekit.models.pasvm_reference import solve_literal
from coursekit.models.pasvm_split import SplitBasis

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
OPTIMA = Path(__file__).with_name("pasvm-optima.json")
KERNELS = ["linear", "rbf", "poly"]
SHAPE = {"gamma": 0.5, "degree": 2, "coef0": 1.0}


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    with threadpool_limits(1):
        yield


def overlapping(m, seed, share=0.25, n=2):
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(m) < max(1, round(share * m)), 1, -1)
    return rng.normal(size=(m, n)) + 0.5 * y[:, None], y


def gram(kernel, A, B):
    return pairwise_kernels(A, B, metric=kernel, filter_params=True, **SHAPE)


def stationarity_error(model, X, y, X2, K, K2):
    """How far the best multipliers α are from explaining the scores, as a share of their size."""
    f, sigma = model.decision_function(X), expit(model.slope * model.decision_function(X2))
    side = 1 if model.prior_ <= 0.5 else -1
    push = side * model.multiplier_ * model.slope * sigma * (1 - sigma) / len(sigma)
    # f − b = K(yα) + K₂ᵀ push, and the forces yα and push sum to zero.
    system = np.vstack([K * y, y])
    wanted = np.r_[f - model.intercept_ - push @ K2, -push.sum()]
    inside, on_margin = y * f < 1 - 1e-3, np.abs(y * f - 1) <= 1e-3
    wanted -= model.C * system[:, inside].sum(axis=1)
    if on_margin.any():
        wanted = lsq_linear(system[:, on_margin], wanted, (0, model.C), method="bvls").fun
    return np.abs(wanted).max() / (1 + model.C * np.abs(K).max())


def test_matches_the_stored_optima():
    stored = json.loads(OPTIMA.read_text(encoding="utf-8"))
    assert stored["cases"]
    for case in stored["cases"]:
        model = PASVM(**case["params"]).fit(stored["X1"], stored["y1"], X_unlabeled=stored["X2"])
        assert model.objective_ == pytest.approx(case["objective"], rel=1e-4)
        assert model.soft_rate_ == pytest.approx(case["soft_rate"], abs=1e-3)
        scores = model.decision_function(stored["probe"])
        assert scores == pytest.approx(case["probe_scores"], abs=1e-3)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("constraint", "slope", "share", "unlabelled"),
    [
        ("at_least", 4, 0.25, False),
        ("at_least", 4, 0.75, True),
        ("at_least", 1, 0.25, True),
        ("equal", 1, 0.25, False),
        (None, 4, 0.25, False),
    ],
)
def test_matches_scipy_on_the_literal_program(kernel, constraint, slope, share, unlabelled):
    X, y = overlapping(28, 0, share)
    X2 = overlapping(16, 1, share)[0] if unlabelled else None
    shared = {"C": 0.5, "slope": slope, "constraint": constraint}
    model = PASVM(kernel=kernel, **shared, **SHAPE).fit(X, y, X2)
    K, K2 = gram(kernel, X, X), gram(kernel, X2, X) if unlabelled else None
    literal = solve_literal(K, y, K_unlabeled=K2, **shared)
    assert literal.converged
    assert model.objective_ == pytest.approx(literal.objective, rel=1e-3)
    assert model.soft_rate_ == pytest.approx(literal.soft_rate, abs=1e-3)
    assert model.decision_function(X) == pytest.approx(K @ literal.beta + literal.bias, abs=0.02)


def test_the_literal_solver_stops_at_a_target_or_a_time_limit():
    X, y = overlapping(28, 0)
    K = gram("rbf", X, X)
    full = solve_literal(K, y)
    near = solve_literal(K, y, target=1.01 * full.objective)
    assert near.converged and near.n_iter < full.n_iter
    assert full.objective * 0.999 < near.objective <= 1.01 * full.objective
    assert not solve_literal(K, y, max_seconds=-1).converged
    with pytest.raises(ValueError, match="labels as"):
        solve_literal(K, y > 0)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["wdbc", "ionosphere", "ecoli3"])
def test_without_the_constraint_it_is_libsvm(name, kernel):
    data = datasets.load(name)
    X, y = scale(data.X), np.asarray(data.y)
    ours = PASVM(kernel=kernel, constraint=None).fit(X[::2], y[::2])
    theirs = SVC(kernel=kernel, tol=1e-6).fit(X[::2], y[::2])
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)


@given(
    seed=st.integers(0, 10_000),
    m=st.integers(6, 60),
    share=st.floats(0.1, 0.85),
    kernel=st.sampled_from(KERNELS),
    C=st.sampled_from([0.01, 0.3, 1, 10, 1000]),
    slope=st.sampled_from([1, 4, 10]),
    constraint=st.sampled_from(["at_least", "equal"]),
    unlabelled=st.booleans(),
)
def test_optimality_conditions(seed, m, share, kernel, C, slope, constraint, unlabelled):
    X, y = overlapping(m, seed, share)
    X2 = overlapping(25, seed + 1, share)[0] if unlabelled else X
    model = PASVM(C, kernel, slope=slope, constraint=constraint, **SHAPE)
    model.fit(X, y, X2 if unlabelled else None)
    p, rate = np.mean(y > 0), expit(slope * model.decision_function(X2)).mean()
    assert model.soft_rate_ == pytest.approx(rate, abs=1e-8)
    assert (1 - 2 * p) * (rate - p) >= -2e-7
    if constraint == "equal" or model.multiplier_ != 0:
        assert rate == pytest.approx(p, abs=2e-7)
    assert constraint == "equal" or model.multiplier_ >= 0
    assert stationarity_error(model, X, y, X2, gram(kernel, X, X), gram(kernel, X2, X)) < 2e-3


@pytest.fixture
def no_second_try(monkeypatch):
    """Fail if a large kernel falls back on the interior-point method."""
    monkeypatch.setattr(pasvm_space, "SplitBasis", lambda *_: pytest.fail("it fell back"))


@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
@pytest.mark.parametrize("unlabelled", [False, True])
@pytest.mark.parametrize("C", [1, 30])
def test_leaving_weak_rows_out_of_the_steps_keeps_the_optimum(kernel, unlabelled, C, monkeypatch):
    X, y = overlapping(270, 0, n=4)
    X, y = np.vstack([X, X[:10]]), np.r_[y, y[:5], -y[5:10]]
    X2 = overlapping(80, 1, n=4)[0] if unlabelled else None
    if kernel == "precomputed":
        X, X2 = gram("rbf", X, X), gram("rbf", X2, X) if unlabelled else None
    model = PASVM(C, kernel, prior=0.35, **SHAPE)
    space = model._prepare(X, y, X2)[0]
    if kernel == "rbf":  # Its first method may end in another optimum. Stop that after a step.
        active, space = model.fit(X, y, X2).objective_, space.exact()
        monkeypatch.setattr(pasvm, "solve_active", lambda *given: solve_active(*given[:-1], 1))
    assert isinstance(space.basis, SplitBasis)
    scores, objective = model.fit(X, y, X2).decision_function(X), model.objective_
    assert model.multiplier_ > 0
    assert kernel != "rbf" or active < 1.01 * objective
    monkeypatch.setattr(pasvm_space, "SPLIT_FROM", np.inf)
    assert model.fit(X, y, X2).objective_ == pytest.approx(objective, rel=1e-7)
    assert model.decision_function(X) == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("gamma", [0.1, 1])
def test_fewer_digits_on_many_rows_keep_the_optimum(gamma, monkeypatch, no_second_try):
    X, y = overlapping(1100, 0, n=10)
    model = PASVM(gamma=gamma).fit(X, y)
    scores, objective = model.decision_function(X), model.objective_
    monkeypatch.undo()
    monkeypatch.setattr(pasvm_space, "SPLIT_FROM", np.inf)
    assert model.fit(X, y).trace_["gap"][-1] < 1e-11
    assert objective == pytest.approx(model.objective_, rel=2e-6)
    assert scores == pytest.approx(model.decision_function(X), abs=5e-3)


@pytest.mark.parametrize("constraint", ["at_least", "equal", None])
@pytest.mark.parametrize("share", [0.15, 0.5, 0.8])
@pytest.mark.parametrize(("C", "slope"), [(0.03, 4), (1, 1), (1, 10), (100, 4)])
def test_optimality_conditions_on_a_large_kernel(constraint, share, C, slope, no_second_try):
    X, y = overlapping(260, 2, share, n=3)
    model, K = PASVM(C, slope=slope, constraint=constraint, **SHAPE).fit(X, y), gram("rbf", X, X)
    excess = expit(slope * model.decision_function(X)).mean() - share
    if constraint == "equal" or model.multiplier_ != 0:
        assert constraint and excess == pytest.approx(0, abs=2e-7)
    if constraint == "at_least":
        assert (1 - 2 * share) * excess >= -2e-7 and model.multiplier_ >= 0
    assert stationarity_error(model, X, y, X, K, K) < 1e-5


def test_a_large_kernel_that_stops_early_warns_and_meets_the_constraint():
    X, y = overlapping(260, 0, 0.15)
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        model = PASVM(max_iter=3).fit(X, y)
    assert expit(4 * model.decision_function(X)).mean() >= 0.15 - 1e-7


def test_many_overlapping_rows_do_not_hold_the_solver_on_a_saddle():
    X, y = make_classification(4000, 20, weights=[0.9], flip_y=0.05, class_sep=0.6, random_state=1)
    assert PASVM(n_components=100).fit(X, y).n_iter_ <= 100


def test_the_optimality_check_rejects_a_wrong_multiplier():
    X, y = overlapping(40, 0)
    model, K = PASVM(**SHAPE).fit(X, y), gram("rbf", X, X)
    assert stationarity_error(model, X, y, X, K, K) < 1e-4
    model.multiplier_ *= 1.2
    assert stationarity_error(model, X, y, X, K, K) > 2e-3


@pytest.mark.parametrize("prior", [0.3, 0.7])
def test_the_multiplier_is_the_price_of_the_rare_class(prior):
    X, y = overlapping(50, 0, 0.2 if prior < 0.5 else 0.8)
    more = 1e-5 * np.sign(0.5 - prior)
    below, at, above = (PASVM(prior=prior + k * more).fit(X, y) for k in (-1, 0, 1))
    assert at.multiplier_ > 0
    assert at.multiplier_ == pytest.approx((above.objective_ - below.objective_) / 2e-5, rel=1e-3)


@pytest.mark.parametrize("settings", [{"slope": 1}, {"prior": 0.5}, {"prior": 0.02}])
def test_an_idle_constraint_leaves_exactly_the_svm(settings):
    X, y = overlapping(60, 0)
    model, svm = PASVM(**settings).fit(X, y), PASVM(constraint=None).fit(X, y)
    assert model.multiplier_ == 0
    assert np.array_equal(model.decision_function(X), svm.decision_function(X))


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_the_search_over_r_minimises_the_ratio(share):
    X, y = overlapping(40, 0, share)
    p, r0 = share, 2 * share * (1 - share)

    def ratio(model):
        hinge = np.maximum(0, 1 - y * model.decision_function(X)).sum()
        return np.sum(model.coef_**2) / 2 + r0 * hinge / (p + (1 - 2 * p) * model.soft_rate_)

    found = PASVM(kernel="linear", search_r=True).fit(X, y)
    assert found.r_ == pytest.approx(p + (1 - 2 * p) * found.soft_rate_)
    assert found.objective_ == pytest.approx(ratio(found), rel=1e-6)
    assert found.objective_ <= PASVM(kernel="linear").fit(X, y).objective_

    def by_brute_force(v):
        f = X @ v[:2] + v[2]
        r = p + (1 - 2 * p) * expit(4 * f).mean()
        return v[:2] @ v[:2] / 2 + r0 * np.maximum(0, 1 - y * f).sum() / r

    best = differential_evolution(by_brute_force, [(-4, 4)] * 3, rng=0, tol=1e-5, polish=False)
    assert found.objective_ == pytest.approx(best.fun, rel=1e-3)


@pytest.mark.parametrize("name", datasets.BENCHMARK)
def test_converges_at_the_corners_of_the_grid_with_duplicate_rows(name):
    data = datasets.load(name)
    rows = np.random.default_rng(0).permutation(len(data.y))[:110]
    X, y = scale(data.X)[rows], np.asarray(data.y)[rows]
    X, y = np.vstack([X, X[:10]]), np.r_[y, y[:5], -y[5:10]]
    for width, slope, holdout in [(0.01, 10, 0), (1, 10, 0.3), (1, 1, 0), (100, 4, 0.3)]:
        model = PASVM(gamma=width / X.shape[1], slope=slope, holdout=holdout)
        for fit in model.fit_each_C(X, y, [0.01, 3, 1000]):
            assert fit.converged_
            assert (1 - 2 * fit.prior_) * (fit.soft_rate_ - fit.prior_) >= -1e-7


def test_the_order_of_the_rows_does_not_matter():
    data = datasets.load("haberman")
    X, y = scale(data.X), np.asarray(data.y)

    def both_ways(**settings):
        return PASVM(**settings).fit(X, y), PASVM(**settings).fit(X[::-1], y[::-1])

    forwards, backwards = both_ways(constraint=None)
    assert forwards.decision_function(X) == pytest.approx(backwards.decision_function(X), abs=1e-5)
    # The constraint gives this set two local optima, 168.71521 and 168.71525. Either will do.
    forwards, backwards = both_ways()
    assert forwards.objective_ == pytest.approx(backwards.objective_, rel=1e-6)


def test_a_fit_that_inflates_its_scores_to_reach_the_rate_starts_again():
    data = datasets.load("ecoli3")
    rows = np.random.default_rng(11).permutation(len(data.y))[:40]
    X, y = scale(np.asarray(data.X)[rows]), np.asarray(data.y)[rows]
    D1, D2 = pasvm.split_by_class(y > 0, 0.3, np.random.RandomState(0))
    model = PASVM(100, "linear", slope=1, constraint="equal", holdout=0.3).fit(X, y)
    assert expit(model.decision_function(X[D2])).mean() == pytest.approx(model.prior_, abs=1e-7)
    # libsvm's w with the bias that meets the rate is feasible, so the optimum is no higher.
    w = SVC(C=100, kernel="linear").fit(X[D1], y[D1]).coef_[0]
    b = brentq(lambda b: expit(X[D2] @ w + b).mean() - model.prior_, -100, 100, xtol=1e-14)
    hinges = np.maximum(0, 1 - y[D1] * (X[D1] @ w + b))
    assert model.objective_ < w @ w / 2 + 100 * hinges.sum()


def test_the_halved_kernel_matrix_gives_the_products_and_rows_of_the_whole():
    X, rng = overlapping(1030, 0)[0], np.random.default_rng(0)
    K = gram("rbf", X, X)
    K = (K + K.T) / 2  # symmetric to the last digit
    half = Expansion(lambda i, j: K[i:j, i:], len(K), len(K))
    assert half.times(X[:, 0]) == pytest.approx(K @ X[:, 0])
    for count in (200, 250, 600, 0, 100):  # 600 overwrite the copies of the steps before
        kept = np.sort(rng.permutation(len(K))[:count])
        copies, G = half.copies(kept), half.work[: count**2].reshape(count, count)
        half.among(kept, G)
        assert np.array_equal(np.triu(G), np.triu(K[kept][:, kept]))
        assert (copies is None) == (count == 600)
        assert not copies or (set(kept) <= set(copies[0]) and (copies[1] == K[copies[0]]).all())
