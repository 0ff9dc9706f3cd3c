"""The questions on lesson 12 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def three_multipliers(x: Any, y: Any, w: Any) -> Any:
    vectors = np.array(x) * np.array(y)[:, None]
    margins, a = vectors @ w, np.zeros(3)
    touched = np.isclose(margins, 1)
    a[touched] = np.linalg.solve(vectors[touched].T, w)
    return a


def _corner(rng: Rng) -> Numbers:
    vectors = np.array([[2, 0], [-rng.randint(1, 5), rng.randint(1, 3)], rng.randint(1, 4, 2)])
    y, order = np.array([1, -1, rng.choice([-1, 1])]), rng.permutation(3)
    w = np.linalg.solve(vectors[:2], [1, 1])
    return {"x": (vectors * y[:, None])[order], "y": y[order], "w": w}


def bias_from_multipliers(x: Any, y: Any, a: Any, C: float) -> Any:
    x, y, a = np.array([x, y, a])
    terms = a * y * x
    w = terms.sum()
    i = np.argmax((a > 0) & (a < C))
    edge, label = x[i], y[i]
    return w, label - w * edge


def _solved_svm(rng: Rng) -> Numbers:
    """Two examples on the edges, two on the wrong side, and one with room."""
    half, C, side = rng.choice([2, 2.5, 5]), rng.choice([1, 2, 4]), rng.choice([-1, 1])
    x = rng.randint(6, 12) + np.array([-half, -1, 1, half, half + rng.randint(1, 4)])
    free = (1 / half + 2 * C) / (2 * half)
    a = [free, C, C, free, 0]
    return {"x": x, "y": side * np.array([-1, 1, -1, 1, 1]), "a": a, "C": C}


def centre_by_hand(wall: float, t: float) -> Any:
    w = (wall + np.sqrt(wall**2 + 2 * t)) / 2
    room = w - wall
    return w, t / room


def _padded_wall(rng: Rng) -> Numbers:
    wall, room = rng.choice(np.arange(2, 8), 2, replace=False)
    return {"wall": wall, "t": 2 * (wall + room) * room}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=three_multipliers, draw=_corner),
        Drawn(solution=bias_from_multipliers, draw=_solved_svm),
        Drawn(solution=centre_by_hand, draw=_padded_wall, decimals=0),
    ],
)
