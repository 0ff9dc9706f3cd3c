"""What `compare` computes, and that no test row informs its own prediction."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_circles
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler

from coursekit import datasets
from coursekit.datasets import Dataset
from coursekit.study import METHODS, compare, preparing, protocol
from coursekit.study.comparing import lineup
from coursekit.study.examples import examples_of

pytestmark = pytest.mark.filterwarnings("error")


def quick(data, methods="least squares", **options):
    return compare(data, methods=methods, progress=False, **{"repeats": 1} | options)


def said(result, words):
    return any(words in note for note in result.notes)


def blobs(sizes, labels=None):
    centres = 9 * np.eye(len(sizes))
    X, y = make_blobs(sizes, centers=centres, random_state=0)
    return Dataset(X, y if labels is None else np.array(labels, dtype=object)[y])


@pytest.fixture(scope="module")
def example():
    return datasets.read(datasets.example_file())


@pytest.fixture(scope="module")
def honest(example):
    return replace(example, X=example.X.drop(columns="Tag colour"))


def test_every_method_agrees_with_scikit_learns_scores(honest):
    data = replace(honest, X=honest.X[::3], y=honest.y[::3])
    result = quick(data, None)
    assert list(result.table.index) == ["majority class", *lineup.NAMES]
    assert list(result.predictions["true"]) == list(data.y)
    assert result.predictions.index.equals(data.X.index)
    assert set(result.predictions["majority class"]) == {"Other"}
    for name, row in result.table.iterrows():
        predicted = result.predictions[name].to_numpy(object)
        assert row["A"] == pytest.approx(accuracy_score(data.y, predicted))
        assert row["RA"] == pytest.approx(np.mean(data.y[:, None] == predicted))
        assert row["PA"] == pytest.approx(cohen_kappa_score(data.y, predicted), abs=1e-12)
        assert all(row[f"{m} low"] <= row[m] <= row[f"{m} high"] for m in ("A", "RA", "PA"))
        np.testing.assert_array_equal(result.confusion(name), confusion_matrix(data.y, predicted))
        half_width = 1.96 * np.sqrt(row["A"] * (1 - row["A"]) / len(data.y))
        assert (row["A high"] - row["A low"]) / 2 == pytest.approx(half_width, rel=0.2)


def test_a_path_and_its_dataset_give_the_same_result(example):
    from_path, from_data = (quick(s, "perceptron") for s in (datasets.example_file(), example))
    pd.testing.assert_frame_equal(from_path.table, from_data.table)
    assert said(from_path, "without a label")


def test_the_leak_is_named_until_it_is_dropped(example, honest):
    assert quick(example).notes[0].startswith("Possible leak: column 'Tag colour'")
    assert not said(quick(honest), "leak")


def test_a_number_or_a_gap_can_leak_too():
    random = np.random.default_rng(0)
    y = np.arange(200) % 10 == 0
    noise = random.normal(size=200)
    X = pd.DataFrame({"paid": 1e9 + 9 * y + noise, "gap": np.where(y, np.nan, noise), "x": noise})
    warning = quick(Dataset(X, y)).notes[0]
    assert ("'paid'" in warning, "'gap'" in warning, "'x'" in warning) == (True, True, False)


def test_a_fold_is_imputed_and_scaled_from_its_training_rows():
    X = np.random.default_rng(0).exponential(size=(40, 3))
    X[::7, 0] = X[35, 1] = np.nan
    X[30:] *= 100
    y, rules = np.arange(40) % 2, {"folds": 5, "seed": 0}
    [(train, test)] = protocol.folds(y, np.arange(40), rules, 7, 8)
    split, _ = protocol.make_split(protocol.Task("", 0, 7), examples_of(Dataset(X, y)), rules)
    reference = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(X[train])
    fit_on, _, held = split.inputs(None, None)
    np.testing.assert_allclose(np.vstack([fit_on, held]), reference.transform(X[[*train, *test]]))


def test_test_rows_do_not_affect_each_other(honest):
    y, rows = (honest.y == "Other").astype(int), np.arange(len(honest.y))
    [(_, test)] = protocol.folds(y, rows, {"folds": 5, "seed": 0}, 0, 1)
    X = honest.X.astype({"Sex": object})
    X.loc[test[::2], ["Body mass (g)", "Bill depth (mm)", "Sex"]] = [1e7, np.nan, "new"]
    before, after = (quick(replace(honest, X=x), "perceptron").predictions for x in (honest.X, X))
    pd.testing.assert_frame_equal(before.loc[test[1::2]], after.loc[test[1::2]])
    assert not before.equals(after)


def test_choosing_among_many_columns_of_noise_finds_nothing(monkeypatch):
    # Chosen on all the rows, 20 of these columns would seem to predict the label well.
    monkeypatch.setattr(preparing, "MAX_FEATURES", 20)
    result = quick(Dataset(np.random.default_rng(0).normal(size=(80, 3000)), np.arange(80) % 2))
    assert said(result, "wide")
    assert result.winner is None and "from chance" in result.verdict


def test_the_telling_column_of_a_wide_sparse_table_is_kept():
    y = np.arange(100) % 2
    X = (np.random.default_rng(0).random((100, 2000)) < 0.02) * 1.0
    X[:, 1234] = y
    assert "'column 1234'" in quick(Dataset(X, y), "perceptron").notes[0]
    _, held = preparing.prepare(examples_of(Dataset(X, y)), *np.split(np.arange(100), [80]), False)
    assert held.shape == (20, preparing.MAX_FEATURES)
    assert y[80:].tolist() in held.T.tolist()


def rare_words():
    """Each of 1,000 words leans a little to one class. The last column is a year."""
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = rng.poisson(0.02 * rng.lognormal(0, 0.7, (2, 1000))[y]).astype(float)
    return np.c_[X, rng.integers(2020, 2025, 300)], y


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_linear_methods_get_every_column_of_text(form):
    X, y = rare_words()
    scalers = make_column_transformer((MaxAbsScaler(), slice(1000)), remainder=StandardScaler())
    peer = make_pipeline(scalers, lineup._LINEAR["perceptron"].estimator)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0)
    result = quick(Dataset(form(X), y), "perceptron", extra={"NB": GaussianNB()})
    assert np.array_equal(result.predictions["perceptron"], cross_val_predict(peer, X, y, cv=folds))
    assert said(result, "largest value: perceptron.") and "NB" in result.table.index


def test_text_that_is_all_in_the_test_rows_leaves_a_column_to_fit():
    X, y = np.zeros((20, 600)), np.arange(20) % 2
    X[19] = 1
    rows = preparing.every_column(examples_of(Dataset(X, y)), np.arange(16), np.arange(16, 20))
    assert rows.shape == (20, 1)


def test_many_categories_are_pooled():
    town = np.random.default_rng(0).zipf(1.3, 300)
    result = quick(Dataset(pd.DataFrame({"town": town.astype(str)}), town == 1))
    assert said(result, "pooled in 'town'")
    assert result.table.at["least squares", "PA"] == 1


def test_several_classes_with_very_small_ones():
    result = quick(blobs([20, 20, 2, 1], ["a", "b", "c", "d"]), None)
    assert list(result.table.index) == ["majority class", *lineup.NAMES[:-1]]
    assert said(result, "Left out plug-in")
    assert said(result, "as a mistake: 'd'")
    for name in lineup.NAMES[:-1]:
        counts = result.confusion(name)
        assert counts.sum(axis="columns").tolist() == [20, 20, 2, 1]
        assert min(counts.at["a", "a"], counts.at["b", "b"]) >= 18
        assert counts.at["d", "d"] == 0


@pytest.mark.parametrize("sizes", [[3, 3], [600, 3]])
def test_the_smallest_class_that_can_be_compared(sizes):
    result = quick(blobs(sizes), ["logistic regression", "SVM"])
    assert len(result.table) == 3
    assert said(result, "fewer than 10 rows")


def test_large_tables_switch_to_the_scalable_methods(monkeypatch):
    monkeypatch.setattr(lineup, "MAX_EXACT_ROWS", 100)
    monkeypatch.setattr(lineup, "LANDMARKS", 20)
    monkeypatch.setattr(protocol, "MANY_ROWS", 100)
    result = quick(Dataset(*make_circles((300, 100), noise=0.05, factor=0.3, random_state=0)), None)
    assert all(said(result, words) for words in ("Nyström", "Left out plug-in"))
    assert len(result.predictions) == 400
    assert (result.table.loc[["SVM", "weighted SVM", "PASVM"], "PA"] > 0.95).all()


def test_a_positive_class_is_set_against_the_rest():
    result = quick(datasets.load("penguins"), positive=" gentoo")
    sizes = result.confusion("Least Squares").sum(axis="columns")
    assert sizes.to_dict() == {"not Gentoo": 219, "Gentoo": 123}


def test_of_two_classes_the_positive_one_changes_only_the_wording():
    data = blobs([20, 10], ["+1", "-1"])
    default, named = quick(data), quick(data, positive=1)
    pd.testing.assert_frame_equal(default.table, named.table)
    assert "10 rows of '-1'" in default.verdict
    assert "20 rows of '+1'" in named.verdict


def test_a_method_that_fails_is_left_out_with_its_reason():
    extra = {"broken": GaussianNB(var_smoothing=-1)}
    result = quick(blobs([9, 9]), extra=extra)
    assert list(result.table.index) == ["majority class", "least squares"]
    assert said(result, "broken, which failed: InvalidParameterError")
    with pytest.raises(ValueError, match="No method could be fitted"):
        quick(blobs([9, 9]), [], extra=extra)


def test_repeats_and_the_corrected_test_are_what_scikit_learn_and_scipy_give():
    data = datasets.load("haberman")
    extra = {"sharp": GaussianNB(), "blunt": GaussianNB(var_smoothing=1.0)}
    result = quick(data, [], extra=extra, repeats=3, seed=5)
    splits = list(RepeatedStratifiedKFold(n_repeats=3, random_state=5).split(data.X, data.y))
    by_fold = {}
    for name, model in extra.items():
        model = make_pipeline(StandardScaler(), model)
        runs = [cross_val_predict(model, data.X, data.y, cv=splits[i : i + 5]) for i in (0, 5, 10)]
        pooled = np.mean([cohen_kappa_score(data.y, run) for run in runs])
        assert result.table.at[name, "PA"] == pytest.approx(pooled)
        assert result.predictions[name].tolist() == runs[0].tolist()
        by_fold[name] = [
            cohen_kappa_score(data.y[test], runs[i // 5][test])
            for i, (_, test) in enumerate(splits)
        ]
        ours = result.folds.xs(name, level="method")["PA"]
        assert ours.tolist() == pytest.approx(by_fold[name], abs=1e-6)
    t = stats.ttest_rel(by_fold["sharp"], by_fold["blunt"]).statistic / np.sqrt(1 + 15 / 4)
    p = 2 * stats.t.sf(t, 14)
    assert result.tests.at["blunt", "corrected p"] == pytest.approx(p, abs=1e-4)
    assert (result.winner == "sharp") == (p < 0.05)


def test_a_winner_is_named_only_where_it_beats_every_other_method():
    rings = Dataset(*make_circles(100, noise=0.15, factor=0.5, random_state=0))
    trees = {name: ExtraTreesClassifier(5, random_state=s) for s, name in enumerate("ab")}
    clear = quick(rings, "perceptron", extra={"a": trees["a"]})
    assert clear.winner == "a" and clear.verdict.startswith("Winner: a.")
    close = quick(rings, "perceptron", extra=trees)
    assert close.table.at["a", "PA"] != close.table.at["b", "PA"]
    assert close.winner is None and close.verdict.startswith("No winner")


@pytest.mark.parametrize(
    ("rows", "classes", "repeats"),
    [(60, 2, 10), (600, 2, 10), (1000, 2, 5), (1000, 10, 1), (2000, 2, 1)],
)
def test_the_default_repeats_follow_the_size_of_the_work(rows, classes, repeats):
    examples = examples_of(blobs([rows // classes] * classes))
    assert lineup.Lineup(examples, None, None).repeats() == repeats


def test_every_method_of_the_study_can_be_named():
    assert list(lineup.Lineup(examples_of(GOOD), METHODS, None).methods)[1:] == list(METHODS)
    assert quick(blobs([20, 10]), "svm-q=p").table.at["SVM q=p", "PA"] > 0.9


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array])
def test_a_sparse_matrix_scores_as_the_dense_one(form):
    dense, thin = (quick(replace(GOOD, X=X), "perceptron") for X in (GOOD.X, form(GOOD.X)))
    pd.testing.assert_frame_equal(dense.table, thin.table)
    assert thin.table.at["perceptron", "PA"] == 1


def test_a_sparse_table_too_large_to_be_dense_is_compared_with_its_copies_together():
    X = sparse.random_array((600, 200_000), density=2e-4, rng=0, format="lil")
    y = np.arange(600) % 2
    X[:, 1234] = y[:, None]
    rows = np.r_[:600, :100]
    result = quick(Dataset(X.tocsr()[rows], y[rows]), "perceptron")
    assert "'column 1234'" in result.notes[0] and said(result, "cannot explain: 100.")
    assert result.table.at["perceptron", "PA"] > 0.9


def test_a_wide_sparse_table_is_prepared_as_the_dense_one():
    X, y = np.random.default_rng(0).poisson(0.3, (100, 900)) * np.arange(900), np.arange(100) % 2
    X = X * np.random.default_rng(1).random(X.shape)
    parts = np.split(np.arange(100), [80])
    dense, thin = (examples_of(Dataset(form(X), y)) for form in (np.array, sparse.csr_array))
    for ours, theirs in zip(
        *(preparing.prepare(e, *parts, False) for e in (thin, dense)), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)


def test_indexes_in_different_orders_get_a_warning():
    X, y = pd.DataFrame(GOOD.X), pd.Series(GOOD.y)
    with pytest.warns(UserWarning, match=r"y\.loc\[X\.index\]") as caught:
        quick(Dataset(X[::-1], y), "perceptron")
    assert caught[0].filename == __file__
    for same in (Dataset(X[::-1], y[::-1]), Dataset(X.set_axis(X.index + 99), y)):
        assert (examples_of(same).y == same.y).all()


GOOD = blobs([9, 9])


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (blobs([9, 2]), {}, "'1' has too few rows \\(2\\)"),
        (blobs([3] * 51), {}, "51 classes.*--positive"),
        (blobs([3] * 11), {"methods": "PASVM"}, "more than 10 classes"),
        (replace(GOOD, y=np.ones(18)), {}, "single class"),
        (replace(GOOD, y=np.where(GOOD.y, np.nan, 1)), {}, "no label for 9 of"),
        (replace(GOOD, X=GOOD.X[1:]), {}, r"\(17, 2\) and \(18,\)"),
        (replace(GOOD, X=GOOD.X[:, :0]), {}, "rows and columns"),
        (replace(GOOD, X=GOOD.X * 0), {}, "nothing to learn"),
        (replace(GOOD, X=GOOD.X * 1e200), {}, "'column 0' holds a number too large"),
        (replace(GOOD, X=pd.DataFrame({"day": pd.date_range("2020", periods=18)})), {}, "dates"),
        (pd.DataFrame(GOOD.X), {}, "not a DataFrame"),
        (GOOD, {"target": "other"}, "Give target to datasets.read"),
        (GOOD, {"positive": "yes"}, "The classes are '0' and '1'"),
        (GOOD, {"methods": ["forest"]}, "Unknown method 'forest'"),
        (GOOD, {"methods": []}, "No methods"),
        (GOOD, {"repeats": 0}, "repeats must be"),
        (GOOD, {"seed": -1}, "seed must be"),
        (GOOD, {"extra": {"true": GaussianNB()}}, "another name"),
        (GOOD, {"extra": {"majority class": GaussianNB()}}, "another name"),
        (replace(GOOD, X=sparse.csr_array((18, 10**7))), {}, "limit"),
        (replace(GOOD, X=sparse.csr_array(GOOD.X * np.nan)), {}, "cannot have gaps"),
    ],
)
def test_what_cannot_be_compared_gets_a_reason(source, options, message):
    with pytest.raises(ValueError, match=message):
        quick(source, **options)
