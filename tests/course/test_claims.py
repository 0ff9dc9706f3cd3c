"""What the lessons say of their labs and their answers by hand, against independent references."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, softmax
from sklearn.linear_model import LinearRegression
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score
from sklearn.metrics.pairwise import rbf_kernel

from coursekit import datasets
from coursekit.exercises.catalogue import find_exercise
from coursekit.lessons.least_squares import exercises as least_squares_answers
from coursekit.lessons.least_squares import labs as least_squares
from coursekit.lessons.linear_separator import labs as linear_separator
from coursekit.lessons.pure_accuracy import labs as pure_accuracy
from coursekit.lessons.start_here import labs as start_here
from coursekit.lessons.your_own_data import labs as your_own_data
from coursekit.plots.render import render
from coursekit.plots.style import number


def move(lab, target, xy):
    lab.handle({"type": "move", "target": target, "xy": list(xy)})
    return lab.scene.readouts


def turn(lab, **values):
    for name, value in values.items():
        lab.controls[name].value = value
    return lab.scene.readouts


def labels(tp, fn, fp, tn):
    return np.repeat([1, 1, -1, -1], [tp, fn, fp, tn]), np.repeat([1, -1, 1, -1], [tp, fn, fp, tn])


def test_the_answers_by_hand():
    line = LinearRegression().fit([[-1], [0], [1]], [-1, 1, 1])
    truth, said = labels(15, 5, 15, 65)
    table = [[0.90, 0.92, 0.91], [0.70, 0.72, 0.72], [0.40, 0.20, 0.10]]
    alarms = labels(30, 10, 20, 140)
    margins = np.array([-1, 1, -1]) * (2 * np.array([-1, 0.5, 1]) - 1)
    references = {
        "first_dot_product": np.dot([1, 2, 3], [4, 0, -2]),
        "three_labels": np.where(2 + np.array([[-1, -1], [1, 2], [1, 1]]) @ [1, -3] > 0, 1, -1),
        "theta_by_hand": [line.intercept_, *line.coef_],
        "three_losses": (np.array([-1, 0, -5]) - [1, 1, -1]) ** 2 / 2,
        "chance_of_chinstrap": expit(-2 + 1.5 * 2),
        "softmax_residuals": softmax([0, 0, np.log(2)]) - [0, 1, 0],
        "luck_and_skill": [np.mean(truth[:, None] == said), cohen_kappa_score(truth, said)],
        "svm_objective": 2**2 / 2 + 2 * np.maximum(0, 1 - margins).sum(),
        "perfect_soft_rate": expit(np.repeat([1, -1], [1, 9])).mean(),
        "three_ranks": stats.rankdata(-np.array(table), axis=1).mean(axis=0),
        "found_and_trusted": [recall_score(*alarms), precision_score(*alarms)],
    }
    for name, reference in references.items():
        assert find_exercise(name).check(reference).status == "correct", name


def test_the_solutions_in_code():
    def solve(name, *arguments):
        return find_exercise(name).solution(*arguments)

    rng = np.random.default_rng(0)
    X, theta, y = rng.normal(size=(9, 3)), rng.normal(size=3), np.arange(9) % 2

    def slope(lam):
        def loss(t):
            return np.logaddexp(0, (1 - 2 * y) * (X @ t)).sum() + lam * t[1:] @ t[1:]

        return [(loss(theta + h) - loss(theta - h)) / 2e-6 for h in 1e-6 * np.eye(3)]

    assert solve("logistic_gradient", theta, X, y) == pytest.approx(slope(0))
    assert solve("penalised_gradient", theta, X, y, 2) == pytest.approx(slope(2))
    assert solve("safe_softmax", 500 * X) == pytest.approx(softmax(500 * X, axis=1))
    assert solve("pure_accuracy", *labels(3, 1, 2, 9)) == pytest.approx(
        cohen_kappa_score(*labels(3, 1, 2, 9))
    )
    assert solve("kernel_score", theta, X, y, 1, 0.3) == pytest.approx(
        rbf_kernel([theta], X, 0.3)[0] @ y + 1
    )
    assert solve("corrected_t", X[:, 0], 0) == pytest.approx(stats.ttest_1samp(X[:, 0], 0)[0])


def test_far_triangles_make_the_halfway_line_fail():
    lab = start_here.halfway()
    lab.handle(*[{"type": "add", "xy": [5.8, 3.3], "class": 1}] * 4)
    assert lab.scene.readouts["on the wrong side"] != "0"


def test_a_line_by_hand_separates_and_scaling_changes_only_the_score():
    lab = linear_separator.by_hand()
    move(lab, "a", (36, 14))
    before = move(lab, "b", (56, 22))
    after = turn(lab, scale=5)
    assert before["errors"].startswith("0 of")
    assert [name for name in before if before[name] != after[name]] == ["θ", "score"]


@pytest.mark.parametrize("fit", [None, least_squares_answers.fit_least_squares])
def test_the_far_cluster_harms_only_least_squares_until_it_is_wrong(fit):
    lab = least_squares.far_cluster(fit)
    assert list(lab.scene.readouts.values()) == ["8", "0"]
    assert int(move(lab, "cluster", (1, -0.5))["least squares errors"]) <= 1
    assert int(move(lab, "cluster", (-3.5, 3.5))["logistic errors"]) > 8


def test_the_middle_class_is_found_once_it_leaves_the_row():
    lab = least_squares.middle_class()
    assert lab.scene.readouts["class 1 found"] == "9 of 30"
    assert move(lab, "centre", (2, -2))["class 1 found"] == "30 of 30"


def test_the_threshold_lab_agrees_with_a_simulation():
    readouts = turn(pure_accuracy.threshold(), cut=1.5, ratio=9, noise=0.3)
    rng = np.random.default_rng(0)
    rare = rng.random(300_000) < 0.1
    truth, said = rare & (rng.random(len(rare)) > 0.3), rng.normal(2.0 * rare) > 1.5
    assert float(readouts["A"]) == pytest.approx(np.mean(truth == said), abs=0.003)
    assert float(readouts["PA"]) == pytest.approx(cohen_kappa_score(truth, said), abs=0.01)


def test_noise_raises_a_timid_classifiers_accuracy_and_lowers_its_pure_accuracy():
    lab = pure_accuracy.threshold()
    clean, noisy = turn(lab, ratio=9, cut=3), turn(lab, noise=0.5)
    assert noisy["A"] > clean["A"] and noisy["PA"] < clean["PA"]


@pytest.mark.parametrize("alarms", [3, 5, 15])
def test_the_ceiling_on_pure_accuracy_is_that_of_the_best_labelling(alarms):
    hits = min(alarms, 10)
    best = cohen_kappa_score(*labels(hits, 10 - hits, alarms - hits, 90 - alarms + hits))
    readouts = move(pure_accuracy.luck_map(), "shares", (0.1, alarms / 100))
    assert readouts["highest possible PA"] == number(best)


def test_a_students_column_names_and_labels_stay_text():
    X = pd.DataFrame({r"$\bad{$": np.arange(12.0), "颜色": pd.Categorical(list("红绿蓝") * 4)})
    lab = your_own_data.two_columns(datasets.Dataset(X, np.array([*"abcde", "$^$"] * 2)))
    assert lab.problem is None and lab.scene.panels[0].xlabel == r"$\bad{$"
    assert render(lab.scene).png().startswith(b"\x89PNG")
