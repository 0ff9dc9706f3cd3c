"""The questions on lesson 02 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def theta_by_hand(x: Any, y: Any) -> Any:
    """The feature's values add up to 0, so XᵀX is diagonal."""
    m, squares = len(x), np.dot(x, x)
    total, products = np.sum(y), np.dot(x, y)
    return total / m, products / squares


def _centred(rng: Rng) -> Numbers:
    first = rng.choice([-3, -2, -1, 1, 2, 4], 2, replace=False)
    return {"x": np.sort([*first, -first.sum()]), "y": rng.choice([-1, 1], 3)}


def three_losses(y: Any, scores: Any) -> Any:
    margins = np.multiply(scores, y)
    residuals = (margins - 1) * y
    return residuals**2 / 2


def _scored(rng: Rng) -> Numbers:
    y = rng.permutation([-1, 1, rng.choice([-1, 1])])
    margins = rng.permutation([rng.randint(-3, 0), rng.randint(0, 3), rng.randint(3, 7)])
    return {"y": y, "scores": y * margins}


def added_example(y: int, score: float, m: int) -> str:
    margin = y * score
    return "stays" if margin == 1 else "rises" if score < y else "falls"


def _added(rng: Rng) -> Numbers:
    y = rng.choice([-1, 1])
    margin = rng.choice([1, rng.randint(3, 10), rng.randint(1, 6) / 10], p=[0.25, 0.5, 0.25])
    return {"y": y, "score": y * margin, "m": 10 * rng.randint(3, 10)}


def fisher_direction(plus: Any, minus: Any, spreads: Any) -> Any:
    arrow = plus - minus
    w = arrow / spreads
    return w[1] / w[0]


def _two_clouds(rng: Rng) -> Numbers:
    minus, arrow = rng.randint(1, 5, 2), rng.choice([2, 3, 4, 6], 2, replace=False)
    spreads = rng.permutation([2, rng.choice([4, 8, 10])])
    return {"plus": minus + arrow * rng.choice([-1, 1], 2), "minus": minus, "spreads": spreads}


def bias_from_means(positives: int, negatives: int, mean: int, w: float) -> Any:
    mean_label = (positives - negatives) / (positives + negatives)
    b = mean_label - w * mean
    return b, -b / w


def _unequal(rng: Rng) -> Numbers:
    positives, mean, w = rng.choice([20, 30, 40, 60]), rng.randint(2, 8), rng.choice([0.2, 0.25])
    return {"positives": positives, "negatives": 200 - positives, "mean": mean, "w": w}


def least_squares_trouble(story: str, n: int) -> str:
    return story.split("_")[0]


def _story(rng: Rng) -> Numbers:
    trouble = rng.choice(["far", "masked", "rare", "none"])
    return {"story": f"{trouble}_{rng.randint(1, 3)}", "n": 100 * rng.randint(3, 10)}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(
            solution=theta_by_hand,
            draw=_centred,
            when=lambda v: abs(v.total) == 1 and v.products and len(set(v.x)) == 3,
        ),
        Drawn(solution=three_losses, draw=_scored, decimals=1, when=lambda v: all(v.residuals)),
        Drawn(solution=added_example, draw=_added),
        Drawn(solution=fisher_direction, draw=_two_clouds),
        Drawn(solution=bias_from_means, draw=_unequal),
        Drawn(solution=least_squares_trouble, draw=_story),
    ],
)
