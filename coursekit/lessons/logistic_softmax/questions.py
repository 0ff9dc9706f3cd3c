"""The questions on lesson 04 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions
from coursekit.language import say
from coursekit.plots.scene import Line, Panel


def chance_of_chinstrap(b: float, w: float, x: float) -> Any:
    z = b + w * x
    power = np.exp(-z)
    return 1 / (1 + power)


def _one_score(rng: Rng) -> Numbers:
    sign = rng.choice([-1, 1])
    w = sign * rng.choice([0.4, 0.6, 0.8, 1.2, 1.5])
    return {"b": -sign * rng.randint(1, 4), "w": w, "x": rng.randint(2, 4)}


def after_the_word(before: float, w: float) -> Any:
    odds, factor = before / (1 - before), np.exp(w)
    after = odds * factor
    return after / (1 + after)


def _word(rng: Rng) -> Numbers:
    w = rng.choice([-1, 1]) * rng.randint(6, 17) / 10
    return {"before": rng.choice([0.2, 0.6, 0.75, 0.8]), "w": w}


def bayes_by_counting(prior: int, hits: int, alarms: int) -> Any:
    """The arguments are percentages."""
    rest = 100 - prior
    A1, A0 = prior * hits / 1e4, rest * alarms / 1e4
    chance = A1 / (A1 + A0)
    return chance, A1 / A0


def _screening(rng: Rng) -> Numbers:
    prior, hits = rng.choice([5, 10, 20, 25]), rng.choice([60, 70, 80, 90])
    return {"prior": prior, "hits": hits, "alarms": rng.choice([10, 20, 30])}


def cross_entropy_by_hand(phi: Any, y: Any) -> Any:
    of_truth = np.where(y == 1, phi, 1 - phi)
    costs = -np.log(of_truth)
    return costs.sum()


def _three_predictions(rng: Rng) -> Numbers:
    phi = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], 3, replace=False)
    return {"phi": phi, "y": rng.permutation([0, 1, rng.randint(2)])}


def logistic_step(theta: Any, x: int, y: int, alpha: float) -> Any:
    z = theta @ [1, x]
    phi = 1 / (1 + np.exp(-z))
    residual = phi - y
    return theta - alpha * residual * np.array([1, x])


def _one_example(rng: Rng) -> Numbers:
    theta = rng.choice([-1, 1], 2) * [rng.randint(1, 3), 0.5]
    x, alpha = rng.choice([-3, -2, 2, 3]), rng.choice([0.4, 0.5])
    return {"theta": theta, "x": x, "y": rng.randint(2), "alpha": alpha}


_LOSSES = {
    "count": lambda margin: 1.0 * (margin <= 0),
    "perceptron": lambda margin: np.maximum(0, -margin),
    "squared": lambda margin: (margin - 1) ** 2 / 2,
    "entropy": lambda margin: np.logaddexp(0, -margin),
}


def name_the_loss(loss: str, side: str, z: Any, heights: Any) -> str:
    return loss


def _one_loss(rng: Rng) -> Numbers:
    loss, side = rng.choice(list(_LOSSES)), rng.choice(["positive", "negative"])
    margins = np.arange(-rng.randint(2, 4), rng.randint(3, 6))
    order = 1 if side == "positive" else -1
    heights = _LOSSES[loss](margins[::order]).round(2)
    return {"loss": loss, "side": side, "z": order * margins[::order], "heights": heights}


def _loss_curve(v: Any) -> Panel:
    z = np.linspace(v.z[0], v.z[-1], 151)
    curve = np.c_[z, _LOSSES[v.loss](z if v.side == "positive" else -z)]
    axes = Panel((z[0], z[-1]), (-0.2, max(v.heights) + 1), say("score"), say("loss"))
    return axes.showing(Line(curve, "blue", width=3))


def softmax_residuals(powers: Any, true: int) -> Any:
    """The scores are the logarithms of the powers."""
    total = sum(powers)
    phi, target = np.divide(powers, total), np.eye(3)[true]
    return phi - target


def _three_classes(rng: Rng) -> Numbers:
    powers = rng.permutation([1, *rng.choice([2, 3, 4, 5, 6], 2, replace=False)])
    return {"powers": powers, "true": rng.randint(3)}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=chance_of_chinstrap, draw=_one_score, when=lambda v: 0.3 < abs(v.z) < 2.5),
        Drawn(solution=after_the_word, draw=_word),
        Drawn(solution=bayes_by_counting, draw=_screening),
        Drawn(solution=cross_entropy_by_hand, draw=_three_predictions),
        Drawn(solution=name_the_loss, draw=_one_loss, picture=_loss_curve),
        Drawn(
            solution=logistic_step,
            draw=_one_example,
            when=lambda v: v.z and abs(v.residual) > 0.25 and min(abs(v.answer)) > 0.05,
        ),
        Drawn(solution=softmax_residuals, draw=_three_classes),
    ],
)
