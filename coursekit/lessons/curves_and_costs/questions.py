"""The questions on lesson 10 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def alarm_measures(m: int, ill: int, alarms: int, TP: int) -> Any:
    FP, FN = alarms - TP, ill - TP
    P, R = TP / alarms, TP / ill
    return P, R, 2 * TP / (2 * TP + FP + FN)


def _screening(rng: Rng) -> Numbers:
    ill, alarms = rng.choice([30, 40, 50]), rng.choice([60, 70, 80, 90])
    return {
        "m": rng.choice([200, 250, 400]),
        "ill": ill,
        "alarms": alarms,
        "TP": rng.randint(16, 29),
    }


def area_by_pairs(positives: Any, negatives: Any) -> Any:
    wins = np.sum(positives[:, None] > negatives, axis=1)
    ties = np.sum(positives[:, None] == negatives)
    return (wins.sum() + ties / 2) / 12


def _one_tie(rng: Rng) -> Numbers:
    scores = (rng.choice(9, 6, replace=False) + 1) / 10
    return {"positives": rng.permutation(scores[:3]), "negatives": rng.permutation(scores[2:])}


def cheapest_cut(p: float, false: float, miss: float) -> Any:
    both = false + miss
    return false / both


def _costs(rng: Rng) -> Numbers:
    return {
        "p": rng.choice([0.02, 0.05]),
        "false": 5 * rng.randint(3, 10),
        "miss": 10 * rng.randint(6, 18),
    }


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=alarm_measures, draw=_screening, decimals=3),
        Drawn(solution=area_by_pairs, draw=_one_tie, when=lambda v: v.answer[0] > 0.5),
        Drawn(solution=cheapest_cut, draw=_costs, decimals=3),
    ],
)
