import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from coursekit import study
from coursekit.study.figures import indistinguishable


def results_of(values):
    """Tidy results from an array of set × repeat × method."""
    rows = [
        {"set": f"s{s}", "noise": 0.0, "repeat": r, "method": "abcdefghij"[m], "PA": x, "A": x}
        for (s, r, m), x in np.ndenumerate(values)
    ]
    return pd.DataFrame(rows).assign(p=0.25)


VALUES = np.random.default_rng(0).normal(0.5, 0.05, (6, 12, 4)) + np.array([0, 0.1, -0.1, 0])


def test_the_paired_test_is_scipys_and_the_corrected_one_widens_it():
    tests = study.t_tests(results_of(VALUES), reference="a")
    expected = stats.ttest_rel(VALUES[:, :, :1], VALUES[:, :, 1:], axis=1)
    assert tests["paired t"].to_numpy() == pytest.approx(expected.statistic.ravel())
    assert tests["paired p"].to_numpy() == pytest.approx(expected.pvalue.ravel())
    corrected = expected.statistic.ravel() / np.sqrt(1 + 12 * 3 / 7)
    assert tests["corrected t"].to_numpy() == pytest.approx(corrected)
    assert tests["corrected p"].to_numpy() == pytest.approx(2 * stats.t.sf(abs(corrected), 11))


def test_identical_methods_do_not_differ_and_one_repeat_has_no_test():
    twins = results_of(VALUES[:, :, [0, 0]])
    assert (study.t_tests(twins, reference="a")[["paired p", "corrected p"]] == 1).all(axis=None)
    assert study.friedman(twins).p_value == 1
    assert study.t_tests(results_of(VALUES[:, :1]), reference="a")["paired p"].isna().all()


def test_summary_by_hand():
    values = [[[0.5, 0.2, 0.8], [0.6, 0.31, 0.4], [0.7, 0.39, 0.9]]]
    table = study.summary(results_of(values), reference="a")
    assert table.loc["s0"].tolist() == ["0.600 ± 0.100", "0.300 ± 0.095 •", "0.700 ± 0.265"]
    assert table.loc["average rank"].tolist() == ["2.00", "3.00", "1.00"]
    assert study.summary(results_of(values), reference="b").loc["s0", "a"].endswith("◦")


def test_wins_by_counting_intervals():
    mean, half = VALUES.mean(axis=1), 1.96 * VALUES.std(axis=1, ddof=1) / np.sqrt(12)
    wins, losses = np.zeros(4), np.zeros(4)
    for s, i, j in np.ndindex(6, 4, 4):
        if mean[s, i] - half[s, i] > mean[s, j] + half[s, j]:
            wins[i] += 1
            losses[j] += 1
    table = study.wins_minus_losses(results_of(VALUES))
    assert wins.sum() > 0
    assert table.to_numpy().tolist() == np.column_stack([wins, losses, wins - losses]).tolist()


@given(arrays(float, (5, 1, 4), elements=st.sampled_from([0.0, 0.1, 0.2, 0.7]), fill=st.nothing()))
def test_ranks_and_friedman_are_scipys_even_with_ties(values):
    values[0, 0, 0] = 0.9  # SciPy gives NaN if everything ties.
    results = results_of(values)
    ranks = stats.rankdata(-values[:, 0], axis=1).mean(axis=0)
    assert study.average_ranks(results).to_numpy() == pytest.approx(ranks)
    expected = stats.friedmanchisquare(*values[:, 0].T)
    assert study.friedman(results)[:2] == pytest.approx((expected.statistic, expected.pvalue))


def test_the_critical_difference_of_two_methods_is_a_z_test():
    difference = study.friedman(results_of(VALUES[:, :, :2])).critical_difference
    assert difference == pytest.approx(stats.norm.ppf(0.975) / np.sqrt(6))


def test_the_critical_difference_of_many_methods_by_simulation():
    # The range of 4 standard normals, scaled by the sd of a mean rank, k(k+1)/12N.
    ranges = np.ptp(np.random.default_rng(0).normal(size=(200_000, 4)), axis=1)
    expected = np.quantile(ranges, 0.95) * np.sqrt(4 * 5 / (12 * 6))
    difference = study.friedman(results_of(VALUES)).critical_difference
    assert difference == pytest.approx(expected, rel=0.01)


def test_bars_join_the_longest_runs_only():
    assert indistinguishable(np.array([1.0, 1.5, 2.4, 3.0, 6.0]), 1.45) == [(0, 2), (2, 3)]


def test_a_failed_fit_counts_as_the_larger_class():
    results = results_of(VALUES)
    results.loc[0, ["A", "PA"]] = np.nan
    with pytest.warns(UserWarning, match="1 failed fits of a"):
        assert study.scores(results).iloc[0, 0] == 0
        assert study.scores(results, "A").iloc[0, 0] == 0.75


def test_methods_are_compared_on_shared_splits_only():
    results = results_of(VALUES).query("method != 'd' or repeat < 2")
    with pytest.warns(UserWarning, match="12 of 72 splits"):
        assert study.means(results).to_numpy() == pytest.approx(VALUES[:, :2].mean(axis=1))


def test_parameter_effects_by_hand():
    grid = json.dumps({"gamma_n": [10.0, 1.0], "C": [1, 2, 3]})
    results = results_of(np.zeros((1, 2, 1))).assign(
        grid=grid, validation_grid=["0 0.1 0.2 0.5 0.5 0.2", "0 0.1 0.2 0.7 0.5 0.6"]
    )
    assert study.sensitivity(results, "a").loc["s0", (1.0, 3)] == pytest.approx(0.4)
    effects = study.parameter_effects(results, "a")
    assert effects["values"].tolist() == ["10, 1", "1, 2, 3"]
    assert effects.loc["gamma_n"].tolist()[1:] == pytest.approx([0.4, 0.4, 0.4])
    assert effects.loc["C"].tolist()[1:] == pytest.approx([0.0, 0.2, 0.1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: study.means(r, "F1"), "Unknown metric 'F1'"),
        (lambda r: study.means(r, noise=3), r"levels are: \[0.0\]"),
        (lambda r: study.t_tests(r, reference="z"), "Choose from: a, b, c, d"),
        (lambda r: study.means(pd.concat([r, r])), "two rows for one split"),
        (lambda r: study.friedman(r[r["set"] == "s0"]), "at least two sets"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(results_of(VALUES))
