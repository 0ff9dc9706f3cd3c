"""The questions on lesson 11 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def largest_alpha(x: Any) -> Any:
    """The feature's values add up to 0, so XᵀX is diagonal."""
    m, squares = len(x), np.dot(x, x)
    L = max(m, squares)
    return 2 / L


def newton_by_hand(x: Any, y: Any) -> Any:
    """The feature's values add up to 0, so the Hessian is diagonal."""
    residuals = 0.5 - np.array(y)
    gradient = np.array([residuals.sum(), residuals @ x])
    curvatures = np.array([len(x), np.dot(x, x)]) / 4
    return -gradient / curvatures


def _centred(rng: Rng) -> Numbers:
    first = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 3)
    return {"x": np.sort([*first, -first.sum()])}


def _labelled(rng: Rng) -> Numbers:
    return {**_centred(rng), "y": rng.permutation([0, 0, 0, 1]) ^ rng.randint(2)}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=largest_alpha, draw=_centred, when=lambda v: 8 < v.L < 45, decimals=3),
        Drawn(
            solution=newton_by_hand,
            draw=_labelled,
            when=lambda v: 2 < v.curvatures[1] < 11 and v.gradient[1],
        ),
    ],
)
