"""The solutions of the questions on lessons 05 to 10 and 12, against independent references."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from coursekit.exercises.catalogue import questions
from coursekit.exercises.homework import rng_for

LESSONS = [
    "regularization",
    "pure_accuracy",
    "svm_and_kernels",
    "pasvm",
    "real_difference",
    "fair_comparison",
    "your_own_data",
    "curves_and_costs",
    "inside_the_svm",
]
KINDS = {kind.name: kind for lesson in LESSONS for kind in questions(lesson)}
REFERENCES = {}
TRUTH, SAID = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])


def reference(function):
    REFERENCES[function.__name__] = function
    return function


def lowest(function, low=-20, high=20):
    options = {"xatol": 1e-9}
    return optimize.minimize_scalar(function, bounds=(low, high), options=options).x


def kappa(cells):
    return metrics.cohen_kappa_score(TRUTH, SAID, sample_weight=cells)


def shuffled_accuracy(p, q):
    """Every one of 100 labels meets every one of 100 predictions."""
    return np.mean((np.arange(100) < round(100 * p))[:, None] == (np.arange(100) < round(100 * q)))


def told_by(phrases, kind, v):
    """The one verdict whose phrase is in the story's text."""
    (verdict,) = (
        key for key, some in phrases.items() if any(p in kind.words[v.story] for p in some)
    )
    return verdict


@reference
def decayed_theta(v):
    def objective(theta):
        return v.g @ theta + v.lam * np.sum(theta[1:] ** 2)

    return v.theta - v.alpha * optimize.approx_fprime(v.theta, objective)


@reference
def step_with_l1(v):
    return [
        lowest(lambda u, w=w, g=g: g * u + (u - w) ** 2 / (2 * v.alpha) + v.lam * abs(u))
        for w, g in zip(v.w, v.g, strict=True)
    ]


@reference
def resting_weights(v):
    return [lowest(lambda w, k=k: (w - v.a) ** 2 / 2 + v.lam * abs(w) ** k) for k in (2, 1)]


@reference
def strength_on_curve(v):
    x, loss = KINDS["strength_on_curve"].picture(v).marks[1].xy.T
    offset = np.log10(v.lam) - x[loss.argmin()]
    return "best" if abs(offset) < 0.2 else "overfits" if offset < 0 else "underfits"


@reference
def loss_of_margin(v):
    z, height = KINDS["loss_of_margin"].picture(v).marks[0].xy.T
    losses = {
        "squared": metrics.mean_squared_error(np.ones_like(z), z),
        "hinge": metrics.hinge_loss(np.r_[np.ones_like(z), -np.ones_like(z)], np.r_[z, -z]),
        "logistic": -special.log_expit(z).mean(),
        "perceptron": -z[z < 0].sum() / len(z),
    }
    (name,) = (name for name, loss in losses.items() if np.isclose(loss, height.mean()))
    return name


@reference
def library_settings(v):
    X = np.linspace(-1, 1, v.m)[:, None]
    y = np.where(X[:, 0] > 0, 1, -1)
    w = lowest(lambda w: np.logaddexp(0, -y * w * X[:, 0]).sum() + v.lam * w**2)
    fit = LogisticRegression(C=v.answer[0], tol=1e-9).fit(X, y)
    assert fit.coef_[0, 0] == pytest.approx(w, abs=1e-4)
    # At the same w, the slope of the mean loss must balance alpha × w.
    slope = np.mean(y * X[:, 0] * special.expit(-y * w * X[:, 0]))
    return v.answer[0], slope / w


@reference
def luck_and_skill(v):
    return shuffled_accuracy(v.TP + v.FN, v.TP + v.FP), kappa([v.TP, v.FN, v.FP, v.TN])


@reference
def above_luck(v):
    return ["same", "better", "worse"][int(np.sign(round(v.A - shuffled_accuracy(v.p, v.q), 9)))]


@reference
def luck_of_three(v):
    truth, said = np.repeat(np.indices((3, 3)).reshape(2, 9), v.counts.ravel(), axis=1)
    return np.mean(truth[:, None] == said), metrics.cohen_kappa_score(truth, said)


@reference
def diagnose_matrix(v):
    skill = round(kappa([v.TP, v.FN, v.FP, v.TN]), 9)
    holds = {
        "guessing": skill == 0,
        "swapped": skill < 0,
        "timid": skill > 0 and v.FN > v.TP,
        "eager": skill > 0 and v.FP > v.TP,
    }
    (name,) = (name for name in holds if holds[name])
    return name


@reference
def more_alarms(v):
    before = np.array([v.found, v.positives - v.found, v.false, 100 - v.positives - v.false])
    after = before + np.array([v.hits, -v.hits, 10 - v.hits, v.hits - 10])
    assert after.min() >= 0
    rises = after[[0, 3]].sum() > before[[0, 3]].sum(), kappa(after) > kappa(before)
    return {(True, True): "both", (False, True): "pure", (False, False): "neither"}[rises]


@reference
def best_cut(v):
    """The η at which a few more alarms leave κ as it is, for a matrix with this p and κ."""
    errors = v.p * (1 - v.p) * (1 - v.PA)
    cells = np.array([v.p - errors, errors, errors, 1 - v.p - errors])
    assert kappa(cells) == pytest.approx(v.PA)
    real, false = (kappa(cells + 1e-7 * np.array(d)) - v.PA for d in ([1, -1, 0, 0], [0, 0, 1, -1]))
    return false / (false - real)


@reference
def street_and_slack(v):
    edges = np.linalg.pinv([v.w]) @ [[1 - v.b, -1 - v.b]]
    score = v.w @ v.x + v.b
    return np.linalg.norm(np.diff(edges)), metrics.hinge_loss([v.y, -v.y], [score, -score])


@reference
def svm_objective(v):
    return 0.5 * v.w * v.w + v.C * 3 * metrics.hinge_loss(v.y, np.polyval([v.w, v.b], v.x))


@reference
def kernel_by_hand(v):
    return np.dot(*([a * a, np.sqrt(2) * a * b, b * b] for a, b in (v.x, v.z)))


@reference
def sum_of_bumps(v):
    return metrics.pairwise.rbf_kernel([[v.x]], v.examples[:, None], v.gamma) @ v.beta + v.b


@reference
def next_settings(v):
    if v.training - v.validation > 0.15:
        return "lower"
    return "higher" if v.known - v.training > 0.15 else "keep"


@reference
def promised_ratios(v):
    assert v.r == pytest.approx(1 - shuffled_accuracy(v.p, v.p))
    assert abs(v.q - v.p) <= v.L and v.r <= v.answer[1]
    return v.L / (1 - shuffled_accuracy(v.p, v.p)), 1 - shuffled_accuracy(v.p, v.q)


@reference
def idle_or_not(v):
    if shuffled_accuracy(v.p, v.rate) <= shuffled_accuracy(v.p, v.p):
        return "idle"
    return "more" if v.p < 0.5 else "fewer"


@reference
def price_of_more(v):
    """A linear program with this objective and this multiplier, solved again."""
    first, second = (optimize.linprog([v.mu], [[-1]], [-rate]) for rate in (v.p, v.asked))
    assert first.ineqlin.marginals[0] == pytest.approx(-v.mu)
    return v.objective + second.fun - first.fun


@reference
def perfect_soft_rate(v):
    return special.expit(v.s * np.where(np.arange(100) < round(100 * v.p), 1, -1)).mean()


@reference
def seven_to_one(v):
    return stats.binomtest(v.first, v.first + v.second).pvalue


@reference
def interval_of_lead(v):
    assert v.limit == round(stats.t.ppf(0.975, v.J - 1), 2)
    error = np.hypot(v.s / v.J**0.5, v.s * (v.test / v.train) ** 0.5)
    return stats.t.interval(1 - 2 * stats.t.sf(v.limit, v.J - 1), v.J - 1, v.lead, error)


@reference
def what_interval_says(v):
    fitting = np.linspace(v.low, v.high)
    large, ahead = abs(fitting) >= v.matters, fitting > 0
    if ahead.all():
        return {(True, True): "better", (False, False): "slight"}[large.all(), large.any()]
    return "open" if large.any() else "alike"


@reference
def signed_ranks(v):
    plus = stats.wilcoxon(v.d, alternative="greater").statistic
    return plus - (21 - plus), stats.wilcoxon(v.d).pvalue


@reference
def matching_cut(v):
    cuts = np.arange(-2000, 1000) / 1000 + 0.0005
    return cuts[np.sum(v.scores > cuts[:, None], axis=1) == np.sum(v.y == 1)].mean()


@reference
def protocol_fault(v):
    phrases = {
        "budget": ["as the library supplies it", "for its own method the kernel width too"],
        "splits": ["a seed of its own", "copies the scores from a paper"],
        "peeking": ["highest score on the other 30", "cross-validation on all the rows"],
        "picked": ["looked most promising", "when it saw the SVM's high scores"],
        "fair": ["both methods try 12 settings on folds", "Before running anything"],
    }
    return told_by(phrases, KINDS["protocol_fault"], v)


@reference
def lead_over_sets(v):
    assert v.limit == round(stats.t.ppf(0.975, 3), 2)
    return stats.ttest_1samp(v.d, 0).confidence_interval(1 - 2 * stats.t.sf(v.limit, 3))


@reference
def three_ranks(v):
    return stats.rankdata(-v.scores, axis=1).mean(axis=0)


@reference
def which_leak(v):
    phrases = {
        "future": ["reminders sent about this loan", "fuel that was burnt"],
        "prepared": ["and then makes the folds", "share of the file's customers"],
        "related": ["Forty patients", "20 photographs of every tree"],
        "source": ["scanned from a handbook", "a university's archive"],
        "sound": ["visits in April", "using only the fitted folds"],
    }
    return told_by(phrases, KINDS["which_leak"], v)


def precision_recall_f1(cells):
    scores = metrics.precision_recall_fscore_support
    return scores(TRUTH, SAID, sample_weight=cells, average="binary")[:3]


@reference
def found_and_trusted(v):
    return precision_recall_f1([v.TP, v.FN, v.FP, v.TN])[1::-1]


@reference
def filled_gap(v):
    return SimpleImputer(strategy="median").fit(v.training[:, None]).transform([[np.nan]])[0]


@reference
def alarm_measures(v):
    return precision_recall_f1([v.TP, v.ill - v.TP, v.alarms - v.TP, v.m - v.ill - v.alarms + v.TP])


@reference
def area_by_pairs(v):
    return metrics.roc_auc_score([1] * 3 + [0] * 4, [*v.positives, *v.negatives])


@reference
def cheapest_cut(v):
    """The mean cost when η is spread evenly. Its best threshold is that of any other spread."""
    return lowest(lambda cut: v.miss * cut**2 / 2 + v.false * (1 - cut) ** 2 / 2, 0, 1)


@reference
def three_multipliers(v):
    """The highest floor of the dual. With no bias, its only rule is a ≥ 0."""
    Z = v.x * v.y[:, None]
    settings = {"jac": True, "bounds": [(0, None)] * 3, "tol": 1e-14}
    dual = optimize.minimize(
        lambda a: (a @ Z @ Z.T @ a / 2 - a.sum(), Z @ Z.T @ a - 1), np.ones(3), **settings
    )
    assert dual.x @ Z == pytest.approx(v.w, abs=1e-4)
    return dual.x


@reference
def bias_from_multipliers(v):
    svm = SVC(kernel="linear", C=v.C, tol=1e-9).fit(v.x[:, None], v.y)
    assert abs(svm.dual_coef_[0]) == pytest.approx(np.array(v.a)[svm.support_], abs=1e-4)
    return svm.coef_[0, 0], svm.intercept_[0]


@reference
def centre_by_hand(v):
    w = lowest(lambda w: w**2 - v.t * np.log(w - v.wall), v.wall, 50)
    return w, 2 * w


def test_no_kind_lacks_a_reference():
    assert REFERENCES.keys() == KINDS.keys()


@pytest.mark.parametrize("name", KINDS)
def test_the_solution_agrees_with_its_reference(name):
    rng = rng_for(1, name)
    for _ in range(40 if KINDS[name].words else 15):
        asked = KINDS[name].ask(rng)
        expected = REFERENCES[name](SimpleNamespace(**asked.values))
        if not isinstance(expected, str):
            expected = pytest.approx(np.ravel(expected), abs=1e-4)
        assert asked.answer == expected
