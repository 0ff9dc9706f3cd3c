"""The questions on lesson 05 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.algorithms.logistic import sigmoid
from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions
from coursekit.plots.scene import Line, Panel

_AXIS = np.arange(-3, 4)  # the powers of ten of λ


def decayed_theta(theta: Any, g: Any, lam: float, alpha: float) -> Any:
    w = np.array(theta) * [0, 1, 1]
    pull = 2 * lam * w
    total = g + pull
    return theta - alpha * total


def _step(rng: Rng) -> Numbers:
    theta, g = rng.randint(1, 5, 3) * [1, 1, -1], rng.choice([-2, -1, 1, 2, 3], 3)
    return {"theta": theta, "g": g, "lam": rng.choice([0.5, 1.5, 2]), "alpha": 0.1}


def library_settings(lam: float, m: int) -> Any:
    C = 1 / (2 * lam)
    return C, 2 * lam / m


def _strength(rng: Rng) -> Numbers:
    return {"lam": rng.choice([2, 2.5, 4, 5, 10]), "m": rng.choice([40, 50, 80, 100, 200])}


def step_with_l1(w: Any, g: Any, lam: float, alpha: float) -> Any:
    moved, t = w - alpha * g, alpha * lam
    return np.sign(moved) * np.maximum(abs(moved) - t, 0)


def _one_small_weight(rng: Rng) -> Numbers:
    lam, g = rng.randint(3, 6), rng.choice([-3, -2, 2, 3], 3)
    moved = rng.permutation([rng.randint(9, 20), rng.choice([-2, -1, 1, 2]), -rng.randint(9, 20)])
    return {"w": (moved + g) / 10, "g": g, "lam": lam, "alpha": 0.1}


def resting_weights(a: float, lam: float) -> Any:
    factor = 1 + 2 * lam
    return a / factor, max(a - lam, 0)


def _pull(rng: Rng) -> Numbers:
    return {"a": rng.randint(1, 9), "lam": rng.choice([1.5, 2, 3, 4.5])}


def _loss_curves(x: Any, best: int, floor: float) -> Any:
    training = floor + 0.5 * sigmoid(1.5 * (x - best - 1.2))
    return training, training + 0.02 + 0.5 * sigmoid(1.5 * (best - 1.2 - x))


def strength_on_curve(best: int, chosen: int, floor: float) -> str:
    lam, best_lam = 10.0**chosen, 10.0**best
    training, validation = _loss_curves(_AXIS, best, floor)
    fitted, new = _loss_curves(chosen, best, floor)
    return "overfits" if lam < best_lam else "underfits" if lam > best_lam else "best"


def _place_on_curve(rng: Rng) -> Numbers:
    best, floor = rng.randint(-1, 2), rng.choice([0.05, 0.1, 0.15, 0.2])
    return {"best": best, "chosen": best + rng.choice([-2, 0, 2]), "floor": floor}


def _curves(v: Any) -> Panel:
    x, ticks = np.linspace(-3, 3, 40), {float(k): f"{10.0**k:g}" for k in _AXIS}
    training, validation = (np.c_[x, y] for y in _loss_curves(x, v.best, v.floor))
    marks = [Line(training, label="training"), Line(validation, dash="dashed", label="validation")]
    heights = {k / 5: f"{k / 5:g}" for k in range(5)}
    return Panel((-3, 3), (0, 0.8), "λ", "loss", xticks=ticks, yticks=heights, marks=marks)


def _losses(z: Any) -> Any:
    corners = {"hinge": np.maximum(0, 1 - z), "perceptron": np.maximum(0, -z)}
    return corners | {"squared": (1 - z) ** 2, "logistic": np.logaddexp(0, -z)}


def loss_of_margin(loss: str, left: float, right: float) -> str:
    heights, reason = _losses(np.arange(-1, 3))[loss], f"why_{loss}"
    return loss


def _a_loss(rng: Rng) -> Numbers:
    left, right = rng.choice([-1, -1.5, -2]), rng.choice([2, 2.5, 3])
    return {"loss": rng.choice(list(_losses(0))), "left": left, "right": right}


def _loss_graph(v: Any) -> Panel:
    z = np.arange(10 * v.left, 10 * v.right + 1) / 10
    xy = np.c_[z, _losses(z)[v.loss]]
    return Panel((v.left, v.right), (0, 4), "margin", "loss", marks=[Line(xy[xy[:, 1] <= 4])])


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=decayed_theta, draw=_step),
        Drawn(solution=step_with_l1, draw=_one_small_weight),
        Drawn(solution=resting_weights, draw=_pull),
        Drawn(solution=strength_on_curve, draw=_place_on_curve, picture=_curves),
        Drawn(solution=loss_of_margin, draw=_a_loss, picture=_loss_graph),
        Drawn(solution=library_settings, draw=_strength, decimals=3),
    ],
)
