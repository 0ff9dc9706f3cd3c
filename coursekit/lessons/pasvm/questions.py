"""The questions on lesson 07 that draw fresh numbers."""

from typing import Any

from coursekit.algorithms.logistic import sigmoid
from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def promised_ratios(p: float, r: float, L: float, q: float) -> Any:
    D = p + (1 - 2 * p) * q
    return L / r, D


def _kept_promise(rng: Rng) -> Numbers:
    p = rng.choice([0.1, 0.15, 0.2, 0.3])
    q, L = p + rng.choice([0.05, 0.1]), rng.randint(11, 18) / 100
    return {"p": p, "r": 2 * p * (1 - p), "L": L, "q": q}


def perfect_soft_rate(p: float, s: float) -> Any:
    high, low = sigmoid(s), sigmoid(-s)
    return p * high + (1 - p) * low


def _slope(rng: Rng) -> Numbers:
    return {
        "p": rng.choice([0.05, 0.1, 0.15, 0.2, 0.25, 0.3]),
        "s": rng.choice([0.5, 1.5, 2, 2.5, 3]),
    }


def idle_or_not(p: float, rate: float) -> str:
    factor = 1 - 2 * p
    left, right = factor * rate, factor * p
    return "idle" if left >= right else "more" if rate < p else "fewer"


def _svm_rate(rng: Rng) -> Numbers:
    p = rng.choice([0.1, 0.15, 0.2, 0.25, 0.75, 0.8, 0.85, 0.9])
    return {"p": p, "rate": p + rng.choice([-0.07, -0.04, 0.04, 0.07])}


def price_of_more(objective: float, mu: float, p: float, asked: float) -> Any:
    extra = asked - p
    return objective + mu * extra


def _stricter(rng: Rng) -> Numbers:
    p, fit = (
        rng.choice([0.05, 0.1, 0.2]),
        {"objective": rng.randint(30, 90), "mu": 50 * rng.randint(3, 12)},
    )
    return fit | {"p": p, "asked": p + rng.randint(2, 5) / 1000}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=promised_ratios, draw=_kept_promise, decimals=3),
        Drawn(solution=idle_or_not, draw=_svm_rate),
        Drawn(solution=price_of_more, draw=_stricter),
        Drawn(solution=perfect_soft_rate, draw=_slope, decimals=3),
    ],
)
