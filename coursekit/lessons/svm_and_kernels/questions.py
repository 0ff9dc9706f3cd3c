"""The questions on lesson 06b that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def svm_objective(w: float, b: float, C: float, x: Any, y: Any) -> Any:
    scores = w * np.array(x) + b
    margins = y * scores
    slacks = np.maximum(0, 1 - margins)
    penalty, total = w**2 / 2, slacks.sum()
    return penalty + C * total


def _three_examples(rng: Rng) -> Numbers:
    x, y = np.sort(rng.choice(8, 3, replace=False) - 3) / 2, rng.choice([-1, 1], 3)
    return {
        "w": rng.randint(3, 5),
        "b": rng.choice([-2, -1, 1]),
        "C": rng.randint(2, 6),
        "x": x,
        "y": y,
    }


def _three_places(v: Any) -> bool:
    low, middle, high = sorted(v.margins)
    return low < 0 <= middle < 1 < high and np.ptp(v.y) > 0


def street_and_slack(w: Any, b: float, x: Any, y: int) -> Any:
    length, score = np.sqrt(w @ w), w @ x + b
    margin = y * score
    return 2 / length, max(0, 1 - margin)


def _street(rng: Rng) -> Numbers:
    w = rng.permutation([3, 4]) * rng.choice([-1, 1], 2) * rng.choice([1, 2, 4, 5]) / 10
    return {"w": w, "b": rng.choice([-1, 1]), "x": rng.randint(1, 4, 2), "y": rng.choice([-1, 1])}


def kernel_by_hand(x: Any, z: Any) -> Any:
    products = np.multiply(x, z)
    dot = products.sum()
    return dot**2


def _two_points(rng: Rng) -> Numbers:
    return {"x": rng.randint(1, 5, 2), "z": rng.choice([-2, -1, 2, 3], 2)}


def sum_of_bumps(examples: Any, beta: Any, b: float, gamma: float, x: float) -> Any:
    squares = (examples - x) ** 2
    K = np.exp(-gamma * squares)
    return beta @ K + b


def _bumps(rng: Rng) -> Numbers:
    x, beta = rng.randint(2, 6), rng.permutation([1, -1]) * rng.randint(2, 5, 2)
    settings = {"b": rng.choice([-0.5, 0.5]), "gamma": rng.choice([0.1, 0.2, 0.25, 0.5])}
    return settings | {
        "examples": x + rng.choice([1, 2], 2, replace=False) * [-1, 1],
        "beta": beta,
        "x": x,
    }


def next_settings(training: float, validation: float, known: float) -> str:
    if validation > known - 0.03:
        return "keep"
    return "lower" if training > known else "higher"


def _two_accuracies(rng: Rng) -> Numbers:
    known, cases = rng.randint(86, 93), [(1, 0), (8, -16), (-21, -22)]
    training, validation = (known + np.array(cases[rng.randint(3)]) - rng.randint(2)) / 100
    return {"training": training, "validation": validation, "known": known / 100}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=street_and_slack, draw=_street, when=lambda v: -3 < v.margin < 0.9),
        Drawn(solution=svm_objective, draw=_three_examples, when=_three_places),
        Drawn(solution=kernel_by_hand, draw=_two_points, when=lambda v: abs(v.dot) > 1, decimals=0),
        Drawn(solution=sum_of_bumps, draw=_bumps, when=lambda v: abs(v.answer[0]) > 0.1),
        Drawn(solution=next_settings, draw=_two_accuracies),
    ],
)
