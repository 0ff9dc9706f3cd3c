"""PASVM as a scikit-learn estimator: the contract, its options, its limits and its messages."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_wine, make_classification
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.metrics.pairwise import euclidean_distances, pairwise_kernels, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from coursekit import PASVM
from coursekit.metrics import pure_accuracy_scorer
from coursekit.models import kernels
from coursekit.models.pasvm import split_by_class

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def overlapping(m, seed):
    """A fifth of the rows are of class 1, which the plain SVM predicts too seldom."""
    y = (np.arange(m) % 5 == 0).astype(int)
    return np.random.default_rng(seed).normal(size=(m, 3)) + 0.7 * y[:, None], y


X, y = overlapping(100, 0)
NEW = overlapping(40, 1)[0]


def soft_rate(model, rows):
    return expit(model.slope * model.decision_function(rows)).mean()


def assert_same_scores(one, other, tolerance=1e-6):
    assert one.decision_function(NEW) == pytest.approx(other.decision_function(NEW), abs=tolerance)


@pytest.mark.parametrize(
    "settings",
    [{}, {"kernel": "linear"}, {"kernel": "poly"}, {"holdout": 0.3}, {"n_components": 20}],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks(settings):
    check_estimator(PASVM(**settings))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks_fail_only_where_their_precomputed_matrix_is_no_kernel():
    # Two checks shift the matrix or round it to integers, and the program then has no minimum.
    results = check_estimator(PASVM(kernel="precomputed"), on_fail=None)
    errors = [result["exception"] for result in results if result["status"] == "failed"]
    assert len(errors) <= 2
    assert all("not positive semi-definite" in str(error.__cause__ or error) for error in errors)


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), PASVM())
    search = GridSearchCV(
        pipeline, {"pasvm__C": [0.1, 10]}, scoring=pure_accuracy_scorer, cv=3, error_score="raise"
    ).fit(100 * X + 7, y)
    best = search.best_estimator_
    by_hand = PASVM(C=search.best_params_["pasvm__C"]).fit(scale(X), y)
    assert best.decision_function(100 * X + 7) == pytest.approx(
        by_hand.decision_function(scale(X)), abs=1e-5
    )
    kappas = cross_val_score(best, X, y, scoring=make_scorer(cohen_kappa_score), cv=3)
    assert search.best_score_ == pytest.approx(kappas.mean())


def test_three_classes_are_sent_to_one_vs_rest():
    features, labels = load_wine(return_X_y=True)
    features = scale(features)
    with pytest.raises(ValueError, match=r"3 classes.*OneVsRestClassifier\(PASVM\(\)\)"):
        PASVM().fit(features, labels)
    wrapped = OneVsRestClassifier(PASVM()).fit(features, labels)
    assert [each.prior_ for each in wrapped.estimators_] == pytest.approx(np.bincount(labels) / 178)
    assert wrapped.score(features, labels) > 0.95


@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "linear"}, {"holdout": 0.3}, {"constraint": "equal"}], ids=str
)
def test_either_class_may_be_the_rare_one_and_labels_may_be_text(settings):
    rare_last = PASVM(**settings).fit(X, np.where(y, "sick", "healthy"))
    rare_first = PASVM(**settings).fit(X, np.where(y, "ill", "well"))
    assert (rare_last.prior_, rare_first.prior_) == pytest.approx((0.2, 0.8))
    assert rare_first.multiplier_ == pytest.approx(rare_last.multiplier_, rel=1e-3)
    assert rare_first.multiplier_ > 0
    assert rare_first.decision_function(NEW) == pytest.approx(
        -rare_last.decision_function(NEW), abs=1e-4
    )
    assert set(rare_first.predict(X)) == {"ill", "well"}
    assert np.array_equal(rare_first.predict(NEW) == "ill", rare_last.predict(NEW) == "sick")


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("holdout", [0, 0.3])
def test_a_named_kernel_equals_its_precomputed_matrix(kernel, holdout):
    shape = {"gamma": 0.3, "degree": 2, "coef0": 1.0}
    K, K_new = (pairwise_kernels(A, X, kernel, filter_params=True, **shape) for A in (X, NEW))
    named = PASVM(kernel=kernel, holdout=holdout, **shape).fit(X, y)
    given = PASVM(kernel="precomputed", holdout=holdout).fit(K, y)
    assert named.decision_function(NEW) == pytest.approx(given.decision_function(K_new), abs=1e-4)


def test_the_coefficients_give_the_scores():
    model = PASVM(gamma=0.5).fit(X, y)
    K = rbf_kernel(NEW, X[model.expansion_rows_], gamma=0.5)
    assert model.decision_function(NEW) == pytest.approx(K @ model.dual_coef_[0] + model.intercept_)
    model.set_params(kernel="linear").fit(X, y)
    assert model.decision_function(NEW) == pytest.approx(NEW @ model.coef_[0] + model.intercept_)
    assert not hasattr(model, "dual_coef_")


def test_held_out_rows_are_counted_but_not_fitted():
    kept, held = split_by_class(y, 0.3, np.random.RandomState(0))
    assert sorted([*kept, *held]) == list(range(100))
    assert np.bincount(y[held]).tolist() == [24, 6]
    model = PASVM(gamma=0.5, holdout=0.3).fit(X, y)
    assert soft_rate(model, X[held]) == pytest.approx(0.2, abs=1e-6)
    assert_same_scores(model, PASVM(gamma=0.5, prior=0.2).fit(X[kept], y[kept], X[held]))
    unconstrained = PASVM(gamma=0.5, holdout=0.3, constraint=None).fit(X, y)
    assert_same_scores(unconstrained, SVC(gamma=0.5, tol=1e-7).fit(X[kept], y[kept]), 1e-3)
    assert clone(model).set_params(random_state=1).fit(X, y).objective_ != model.objective_


@pytest.mark.parametrize("prior", [None, 0.3, 0.45])
def test_unlabelled_rows_meet_the_prior(prior):
    model = PASVM(prior=prior).fit(X, y, X_unlabeled=NEW)
    assert soft_rate(model, NEW) == pytest.approx(prior or y.mean(), abs=1e-6)
    assert_same_scores(model, PASVM(prior=prior, holdout=0.3).fit(X, y, X_unlabeled=NEW))


def test_equal_also_holds_the_rate_down():
    at_least, equal = (PASVM(slope=1, constraint=c).fit(X, y) for c in ("at_least", "equal"))
    assert soft_rate(at_least, X) > 0.25 and at_least.multiplier_ == 0
    assert soft_rate(equal, X) == pytest.approx(0.2, abs=1e-6)
    assert equal.multiplier_ < 0 and equal.objective_ > at_least.objective_


@pytest.mark.parametrize("holdout", [0, 0.3])
def test_the_search_over_r_does_no_worse_than_skipping_it(holdout):
    skipped, searched = (PASVM(holdout=holdout, search_r=s).fit(X, y) for s in (False, True))
    assert skipped.r_ == pytest.approx(2 * 0.2 * 0.8)
    assert searched.r_ == pytest.approx(0.2 + 0.6 * searched.soft_rate_)
    assert searched.objective_ <= skipped.objective_ * (1 + 1e-9)


def test_with_equal_classes_there_is_no_r_to_search_for():
    features, labels = make_classification(60, 3, n_redundant=0, flip_y=0, random_state=0)
    ours, theirs = PASVM(search_r=True), SVC(tol=1e-7)
    assert_same_scores(ours.fit(features, labels), theirs.fit(features, labels), 1e-3)


@pytest.mark.parametrize(
    "settings", [{}, {"kernel": "linear"}, {"holdout": 0.3}, {"n_components": 20}], ids=str
)
def test_fit_each_C_equals_separate_fits(settings):
    template, Cs = PASVM(**settings), [0.1, 1, 30]
    models = template.fit_each_C(X, y, Cs)
    assert [model.C for model in models] == Cs
    for model in models:
        assert_same_scores(model, clone(model).fit(X, y), 1e-12)
    with pytest.raises(NotFittedError):
        template.predict(X)
    with pytest.raises(ValueError, match="C must be"):
        template.fit_each_C(X, y, [1, -1])


def test_nystroem_is_the_linear_model_on_scikit_learns_features():
    model = PASVM(gamma=0.5, n_components=15).fit(X, y)
    assert len(model.expansion_rows_) == 15
    features = Nystroem(gamma=0.5, n_components=15).fit(X[model.expansion_rows_]).transform
    linear = PASVM(kernel="linear").fit(features(X), y)
    assert model.decision_function(NEW) == pytest.approx(
        linear.decision_function(features(NEW)), abs=1e-4
    )


def test_nystroem_on_every_row_is_exact():
    assert_same_scores(PASVM(n_components=1000).fit(X, y), PASVM().fit(X, y), 1e-3)


@pytest.mark.parametrize(("labelled", "unlabelled"), [(5001, 0), (5000, 3001)])
def test_past_the_size_limit_it_refuses_before_computing_a_kernel(
    labelled, unlabelled, monkeypatch
):
    features, labels = overlapping(labelled, 0)
    others = overlapping(unlabelled, 1)[0] if unlabelled else None
    with monkeypatch.context() as patch:
        patch.setattr(kernels, "rbf", lambda *_: pytest.fail("a kernel was computed"))
        with pytest.raises(ValueError, match=r"at most 5,000 labelled rows.*Set n_components"):
            PASVM().fit(features, labels, others)
    for remedy in (PASVM(n_components=10), PASVM(kernel="linear")):
        assert remedy.fit(features, labels, others).converged_


@pytest.mark.parametrize("constraint", ["at_least", "equal"])
@pytest.mark.parametrize("rare", [0, 1])
def test_stopped_at_any_step_it_warns_and_still_meets_the_constraint(constraint, rare):
    labels = y if rare else 1 - y
    needed = PASVM(constraint=constraint).fit(X, labels).n_iter_
    for max_iter in range(1, needed):
        with pytest.warns(ConvergenceWarning, match=f"max_iter={max_iter} .*Raise max_iter"):
            model = PASVM(constraint=constraint, max_iter=max_iter).fit(X, labels)
        assert not model.converged_ and model.n_iter_ == max_iter
        excess = (soft_rate(model, X) - labels.mean()) * (1 if rare else -1)
        assert excess > -1e-6 and (constraint == "at_least" or excess < 1e-6)


def test_the_trace_has_a_row_for_each_step_of_both_stages():
    model = PASVM().fit(X, y)
    assert {len(column) for column in model.trace_.values()} == {model.n_iter_}
    assert model.trace_["constrained"][[0, -1]].tolist() == [False, True]
    for name in ("objective", "soft_rate", "multiplier"):
        assert model.trace_[name][-1] == pytest.approx(getattr(model, f"{name}_"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be a finite number above 0, not 0"),
        ({"C": float("nan")}, "C must be"),
        ({"C": "1"}, "C must be"),
        ({"slope": -4}, "slope must be"),
        ({"tol": 0}, "tol must be"),
        ({"kernel": "sigmoid"}, "kernel must be one of 'rbf', 'linear', 'poly', 'precomputed'"),
        ({"gamma": "wide"}, "gamma must be .*'scale'.*'auto'"),
        ({"degree": 2.5}, "degree must be a whole number"),
        ({"coef0": None}, "coef0 must be"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"constraint": ">="}, "constraint must be one of 'at_least', 'equal', None"),
        ({"prior": 20}, "prior must be .* above 0 and below 1"),
        ({"holdout": 1}, "holdout must be a share"),
        ({"n_components": 0}, "n_components must be"),
        ({"search_r": "yes"}, "search_r must be True or False"),
        ({"search_r": True, "constraint": None}, "Drop one of them"),
        ({"kernel": "precomputed"}, "must be the square kernel matrix"),
        ({"kernel": "poly", "degree": 2000}, "overflows. Standardise"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning")
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        PASVM(**settings).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({}, (X, y, NEW[:, :2]), "X_unlabeled must be rows like those of X.*2 features"),
        ({}, (X, y, NEW * np.nan), "X_unlabeled must be rows like those of X.*NaN"),
        ({}, (X, y, NEW[:0]), "X_unlabeled must be rows like those of X.*0 sample"),
        ({"holdout": 0.3}, (X[:5], y[:5]), "single row. Set holdout=0"),
        ({"kernel": "precomputed"}, (rbf_kernel(X, X[::-1]), y), "must be symmetric"),
        ({"kernel": "precomputed"}, (euclidean_distances(X), y), "not distances"),
    ],
)
def test_bad_data_is_explained(settings, data, message):
    with pytest.raises(ValueError, match=message):
        PASVM(**settings).fit(*data)
