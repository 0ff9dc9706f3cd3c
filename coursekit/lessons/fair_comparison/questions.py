"""The questions on lesson 08 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def matching_cut(scores: Any, y: Any) -> Any:
    ordered, k = np.sort(scores)[::-1], np.sum(y > 0)
    last, following = ordered[k - 1], ordered[k]
    return (last + following) / 2


def _timid_scores(rng: Rng) -> Numbers:
    scores, y = np.sort(rng.choice(20, 8, replace=False) - 16) / 10, [-1, -1, -1, 1, -1, 1, -1, 1]
    order = rng.permutation(8)
    return {"scores": scores[order], "y": np.array(y)[order]}


def protocol_fault(story: str, sets: int) -> str:
    reason = f"why_{story}"
    return story[:-2]


def _a_study(rng: Rng) -> Numbers:
    fault = rng.choice(["budget", "splits", "peeking", "picked", "fair"])
    return {"story": f"{fault}_{rng.randint(1, 3)}", "sets": rng.choice([8, 10, 12, 15])}


def lead_over_sets(d: Any, limit: float) -> Any:
    mean = d.mean()
    squares = np.sum((d - mean) ** 2)
    s = np.sqrt(squares / 3)
    error = s / 2
    return mean - limit * error, mean + limit * error


def _four_leads(rng: Rng) -> Numbers:
    apart = rng.choice([-3, -2, -1, 1, 2], 3, replace=False)
    return {"d": rng.randint(1, 8) + np.append(apart, -apart.sum()), "limit": 3.18}


def three_ranks(scores: Any) -> Any:
    table = np.array(scores)[:, :, None]
    ahead = np.sum(table.swapaxes(1, 2) > table, axis=2)
    tied = np.sum(table.swapaxes(1, 2) == table, axis=2) - 1
    ranks = 1 + ahead + tied / 2
    sums = ranks.sum(axis=0)
    return sums / 3


def _one_tie(rng: Rng) -> Numbers:
    gaps = [
        rng.choice(9, 3, replace=False),
        rng.permutation([1, 4, 4]),
        rng.choice(30, 3, replace=False),
    ]
    return {"scores": (rng.permutation(gaps) + rng.randint(30, 65, (3, 1))) / 100}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=matching_cut, draw=_timid_scores, when=lambda v: v.last < 0),
        Drawn(solution=protocol_fault, draw=_a_study),
        Drawn(
            solution=lead_over_sets,
            draw=_four_leads,
            when=lambda v: abs(v.answer[0]) > 0.3,
            decimals=1,
        ),
        Drawn(solution=three_ranks, draw=_one_tie),
    ],
)
