"""The questions on lesson 01 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions
from coursekit.plots.scene import Dots, Line, Panel, Points


def three_labels(theta: Any, X: Any) -> Any:
    scores = theta[0] + np.dot(X, theta[1:])
    return np.where(scores > 0, 1, -1)


def _three_points(rng: Rng) -> Numbers:
    w, X = rng.permutation([2, 3]) * rng.choice([-1, 1], 2), rng.choice([-2, -1, 1, 2, 3], (3, 2))
    return {"theta": np.r_[-rng.choice(X @ w), w], "X": X}  # one of them is a tie


def distance_to_boundary(b: int, w: Any, x: Any) -> Any:
    score = b + w @ x
    length = np.sqrt(w @ w)
    return score, abs(score) / length


def _one_point(rng: Rng) -> Numbers:
    b, *w = rng.choice([2, 3, 4, 5], 3, replace=False) * rng.choice([-1, 1], 3)
    return {"b": b, "w": np.array(w), "x": rng.choice([-3, -2, 2, 3, 4], 2)}


def weights_from_boundary(across: int, up: int, w1: int) -> Any:
    b = -w1 * across
    return b, -b / up


def _crossings(rng: Rng) -> Numbers:
    across, up = rng.choice([2, 3, 4], 2, replace=False) * rng.choice([-1, 1], 2)
    return {"across": across, "up": up, "w1": up * rng.choice([-2, 2, 3])}


def _boundary(v: Any) -> Panel:
    ends = np.array([[v.across, 0], [0, v.up]])
    line = Line(ends + 0.2 * (ends - ends[::-1]))
    axes = [Line(xy, "grey", width=1) for xy in ([[-5, 0], [5, 0]], [[0, -5], [0, 5]])]
    return Panel((-5, 5), (-5, 5), "x₁", "x₂", equal=True).showing(*axes, line, Dots(ends))


def new_units(b: float, w1: float, w2: float, factor: int) -> Any:
    return b, w1 / factor, w2


def _units(rng: Rng) -> Numbers:
    b, w1, w2 = rng.choice([3, 6, 9, 15], 3, replace=False) * rng.choice([-1, 1], 3)
    return {"b": b, "w1": 10 * w1, "w2": w2, "factor": rng.choice([12, 60, 100])}


def changed_theta(old: Any, new: Any) -> str:
    if (old[1:] == new[1:]).all():
        return "more" if new[0] > old[0] else "fewer"
    if old[1] * new[2] != old[2] * new[1]:
        return "turns"
    factor = new[1] / old[1]
    return "same" if factor > 0 else "swaps"


def _change(rng: Rng) -> Numbers:
    old, k = rng.choice([1, 2, 3, 4], 3, replace=False) * rng.choice([-1, 1], 3), rng.randint(2, 4)
    changes = [old * k, old * -k, old * [k, 1, 1], old * [-k, 1, 1], old * [k, k, 1]]
    return {"old": old, "new": changes[rng.randint(5)]}


def has_separator(X: Any) -> str:
    """The first two points are positive. A turn's sign is the side of a line that a point is on."""
    triples = [[0, 1, 2], [0, 1, 3], [2, 3, 0], [2, 3, 1]]
    turns = np.linalg.det(np.c_[np.ones(4), X][triples]).round()
    return "no" if turns[0] * turns[1] < 0 and turns[2] * turns[3] < 0 else "yes"


def _four_points(rng: Rng) -> Numbers:
    corners = np.array([[0, 0], [3, 0], [3, 3], [0, 3]]) + rng.randint(0, 3, (4, 2))
    order = np.array([0, 1, 2, 3] if rng.randint(2) else [0, 2, 1, 3])
    return {"X": corners[(order + rng.randint(4)) % 4]}


def _scatter(v: Any) -> Panel:
    return Panel((-0.5, 5.5), (-0.5, 5.5), "x₁", "x₂", equal=True).showing(
        Points(v.X, [1, 1, 0, 0])
    )


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(
            solution=three_labels,
            draw=_three_points,
            decimals=0,
            when=lambda v: v.theta[0] and len(set(np.sign(v.scores))) == 3,
        ),
        Drawn(solution=weights_from_boundary, draw=_crossings, picture=_boundary, decimals=0),
        Drawn(solution=distance_to_boundary, draw=_one_point, when=lambda v: abs(v.score) > 1),
        Drawn(solution=changed_theta, draw=_change),
        Drawn(solution=new_units, draw=_units),
        Drawn(
            solution=has_separator,
            draw=_four_points,
            picture=_scatter,
            when=lambda v: min(abs(v.turns)) > 3,
        ),
    ],
)
