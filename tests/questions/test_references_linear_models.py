"""The questions on the first lessons, each against a reference that does not share its working."""

import numpy as np
import pytest
from scipy import special, stats
from scipy.optimize import brentq, linprog
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, Perceptron, SGDClassifier
from sklearn.metrics import log_loss

from coursekit.exercises.catalogue import questions
from coursekit.exercises.homework import rng_for

LESSONS = [
    "linear_separator",
    "least_squares",
    "new_examples",
    "perceptron",
    "logistic_softmax",
    "faster_descent",
]
KINDS = [kind for lesson in LESSONS for kind in questions(lesson)]
REFERENCES = {}


def reference(function):
    """It takes a draw's values, and returns the answer."""
    REFERENCES[function.__name__] = function


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def labels(theta, X):
    model = Perceptron()
    model.intercept_, model.coef_ = np.array(theta[:1]), np.array([theta[1:]])
    model.classes_ = np.array([-1, 1])
    return model.predict(X)


@reference
def three_labels(theta, X, **_):
    return labels(theta, X)


@reference
def weights_from_boundary(across, up, w1, **_):
    return np.linalg.solve([[1, across, 0], [1, 0, up], [0, 1, 0]], [0, 0, w1])[[0, 2]]


@reference
def distance_to_boundary(b, w, x, **_):
    score = b + w[0] * x[0] + w[1] * x[1]
    shortest_move = np.linalg.lstsq([w], [-score])[0]
    return score, np.hypot(*shortest_move)


@reference
def changed_theta(old, new, **_):
    X = np.random.RandomState(0).normal(0, 8, (3000, 2))
    change = (labels(new, X) - labels(old, X)) // 2
    if {-1, 1} <= set(change):
        return "turns" if 0 in change else "swaps"
    return {0: "same", 1: "more", -1: "fewer"}[np.sign(change.sum())]


@reference
def new_units(b, w1, w2, factor, **_):
    X = np.random.RandomState(0).normal(size=(3, 2))
    return np.linalg.solve(with_ones(X * [factor, 1]), with_ones(X) @ [b, w1, w2])


@reference
def has_separator(X, **_):
    signed = with_ones(X) * np.c_[[1, 1, -1, -1]]
    found = linprog(np.zeros(3), -signed, -np.ones(4), bounds=(None, None))
    return "yes" if found.success else "no"


def slopes(function, at, h=1e-4):
    steps = h * np.eye(len(at))
    return np.array([function(at + step) - function(at - step) for step in steps]) / (2 * h)


def least_squares(x, y):
    model = LinearRegression().fit(np.c_[x], y)
    return model.intercept_, model.coef_[0]


@reference
def theta_by_hand(x, y, **_):
    return least_squares(x, y)


@reference
def three_losses(y, scores, **_):
    return stats.norm.logpdf(0) - stats.norm.logpdf(y, loc=scores)


@reference
def added_example(y, score, **_):
    old_x, old_y = [-2, -1, 1, 3], [-1, 1, -1, 1]
    b, w = least_squares(old_x, old_y)
    x = (score - b) / w
    change = np.dot(least_squares([*old_x, x], [*old_y, y]), [1, x]) - score
    return {1: "rises", 0: "stays", -1: "falls"}[np.sign(change.round(9))]


@reference
def fisher_direction(plus, minus, spreads, **_):
    cloud = np.r_[np.eye(2), -np.eye(2)] * np.sqrt(spreads) / 2
    model = LinearDiscriminantAnalysis().fit(np.r_[plus + cloud, minus + cloud], [1] * 4 + [0] * 4)
    return model.coef_[0, 1] / model.coef_[0, 0]


@reference
def bias_from_means(positives, negatives, mean, w, **_):
    y = np.repeat([1, -1], [positives, negatives])
    x = np.random.RandomState(0).normal(y)
    x *= least_squares(x, y)[1] / w
    b, fitted = least_squares(x - x.mean() + mean, y)
    assert fitted == pytest.approx(w)
    return b, brentq(lambda x: b + w * x, -99, 99)


def standard_error(right, m):
    return stats.sem(np.arange(m) < right, ddof=0)


@reference
def error_of_ninety(right, m, **_):
    return standard_error(right, m)


@reference
def confidence_interval(wrong, m, **_):
    bell = stats.norm((m - wrong) / m, standard_error(m - wrong, m))
    return bell.ppf(stats.norm.cdf([-2, 2]))


@reference
def examples_needed(m, now, wanted, **_):
    assert now <= stats.binom.std(m, 0.5) / m, "no accuracy has so large an error"
    sizes = np.arange(1, 8000)
    errors = stats.binom.std(sizes, 0.8) / sizes
    return sizes[np.argmin(abs(errors / errors[m - 1] - wanted / now))]


@reference
def learning_curve(training, validation, goal, **_):
    assert min(abs(training[-1] - goal), abs(validation[-1] - goal)) > 0.025, "too close to see"
    passes = [training[-1] > goal, validation[-1] > goal]
    return ["under", "over", "enough"][sum(passes)]


@reference
def theta_after_three(X, y, **_):
    model = Perceptron(shuffle=False).partial_fit(X, y, classes=[-1, 1])
    return np.append(model.intercept_, model.coef_)


@reference
def update_bound(X, y, u, **_):
    assert np.linalg.norm(u) == pytest.approx(1) and (labels(u, X[:, 1:]) == y).all()
    gap = min(abs(np.dot(x, u)) for x in X)
    return gap, (max(map(np.linalg.norm, X)) / gap) ** 2


@reference
def descent_step(b, w, x, y, alpha, **_):
    return [b, w] - alpha * slopes(lambda t: sum((with_ones(x) @ t - y) ** 2) / 2, [b, w])


@reference
def judge_the_rate(losses, lowest, **_):
    if losses[-1] == lowest:
        return "good"
    return {True: "large", False: "small"}[bool((np.diff(losses) > 0).all())]


@reference
def scores_after_update(scores, x, true, **_):
    W = np.linalg.lstsq([x], [scores])[0]
    predicted = np.argmax(x @ W)
    assert predicted != true
    W[:, true] += x
    W[:, predicted] -= x
    return x @ W


@reference
def chance_of_chinstrap(b, w, x, **_):
    return special.expit(b + w * x)


@reference
def after_the_word(before, w, **_):
    return special.expit(special.logit(before) + w)


@reference
def bayes_by_counting(prior, hits, alarms, **_):
    part, luck = np.mgrid[:100, :100]
    faulty = part < prior
    flagged = faulty[luck < np.where(faulty, hits, alarms)]
    return flagged.mean(), flagged.sum() / (~flagged).sum()


@reference
def cross_entropy_by_hand(phi, y, **_):
    return log_loss(y, phi, normalize=False)


@reference
def name_the_loss(side, z, heights, **_):
    y = {"positive": 1, "negative": -1}[side]
    known = {
        "count": y * z <= 0,
        "perceptron": abs(z) * (np.sign(z) != y),
        "squared": (z - y) ** 2 / 2,
        "entropy": -stats.bernoulli.logpmf(max(y, 0), special.expit(z)),
    }
    (name,) = (name for name, loss in known.items() if np.allclose(loss, heights, atol=0.006))
    return name


@reference
def logistic_step(theta, x, y, alpha, **_):
    model = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=alpha)
    model.intercept_, model.coef_ = theta[:1].copy(), np.array([theta[1:]])
    model.partial_fit([[x]], [y], classes=[0, 1])
    return np.append(model.intercept_, model.coef_)


@reference
def softmax_residuals(powers, true, **_):
    return slopes(lambda z: -special.log_softmax(z)[true], np.log(powers))


@reference
def largest_alpha(x, **_):
    X = with_ones(x)

    def growth(alpha):
        return np.linalg.norm(np.eye(2) - alpha * X.T @ X, 2) - 1

    return brentq(growth, 1e-3, 1)


@reference
def newton_by_hand(x, y, **_):
    def gradient(theta):
        return slopes(lambda t: -special.log_expit((2 * y - 1) * (with_ones(x) @ t)).sum(), theta)

    return -np.linalg.solve(slopes(gradient, np.zeros(2)), gradient(np.zeros(2)))


# For each answer, the words that decide it in each of its stories.
STORIES = {
    "least_squares_trouble": {
        "far": ["near 2,000", "about 80"],
        "masked": ["50, 60 and 70 grams", "rise evenly"],
        "rare": ["2 % are cracked", "97 % sprout"],
        "none": ["half are male", "corners of a triangle"],
    },
    "fair_score": {
        "fair": ["mails of the third", "its last model on the locked", "training accuracy of 1"],
        "seen": ["the first 900", "to all of its records", "three times"],
        "chosen": ["that comes first", "keeps the change if", "pair with the best score"],
        "shifted": ["phones today", "for the elderly", "under lamps"],
    },
    "does_it_stop": {
        "stops": ["over 2 kg", "at least one of", "the larger", "500 features", "their product"],
        "never": ["exactly one of its", "the other label", "above and below", "a ring", "some men"],
    },
}


@pytest.mark.parametrize("kind", [k for k in KINDS if k.name in STORIES], ids=lambda k: k.name)
def test_each_story_has_the_answer_that_its_text_calls_for(kind):
    truth = {clue: answer for answer, clues in STORIES[kind.name].items() for clue in clues}
    rng, met = rng_for(1, kind.name), set()
    for _ in range(120):
        asked = kind.ask(rng)
        (clue,) = (clue for clue in truth if clue in asked.filled(kind.text))
        assert asked.answer == truth[clue]
        assert "_" not in asked.filled(kind.explanation), "a story lacks its reason"
        met.add(clue)
    assert met == set(truth)


def test_every_kind_has_a_reference():
    assert {kind.name for kind in KINDS} == {*REFERENCES, *STORIES}


@pytest.mark.parametrize("kind", [k for k in KINDS if k.name in REFERENCES], ids=lambda k: k.name)
def test_the_answer_agrees_with_the_reference(kind):
    rng = rng_for(1, kind.name)
    for _ in range(25):
        asked = kind.ask(rng)
        expected = REFERENCES[kind.name](**asked.values)
        if kind.options:
            assert asked.answer == expected
        else:
            assert asked.answer == pytest.approx(np.ravel(expected), abs=1e-5)
