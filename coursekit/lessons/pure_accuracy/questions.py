"""The questions on lesson 06 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def _matrix(rng: Rng) -> Numbers:
    p, q = rng.choice([2, 4, 6, 8], 2, replace=False)  # in twentieths
    TP = rng.randint(1, min(p, q))
    return {"TP": TP / 20, "FN": (p - TP) / 20, "FP": (q - TP) / 20, "TN": (20 - p - q + TP) / 20}


def luck_and_skill(TP: float, FN: float, FP: float, TN: float) -> Any:
    p, q, A = TP + FN, TP + FP, TP + TN
    RA = p * q + (1 - p) * (1 - q)
    return RA, (A - RA) / (1 - RA)


def above_luck(A: float, p: float, q: float) -> str:
    RA = p * q + (1 - p) * (1 - q)
    gap = round(A - RA, 9)
    return "better" if gap > 0 else "worse" if gap < 0 else "same"


def _near_luck(rng: Rng) -> Numbers:
    p, q = rng.choice([0.2, 0.3, 0.4], 2)
    return {"A": p * q + (1 - p) * (1 - q) + rng.choice([-0.06, 0, 0.1]), "p": p, "q": q}


def best_cut(p: float, PA: float) -> Any:
    way = 0.5 - p
    return p + way * PA


def _rare_class(rng: Rng) -> Numbers:
    return {
        "p": rng.choice([0.05, 0.1, 0.15, 0.2]),
        "PA": rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]),
    }


def luck_of_three(counts: Any) -> Any:
    p, q, A = counts.sum(1) / 100, counts.sum(0) / 100, np.trace(counts) / 100
    RA = p @ q
    return RA, (A - RA) / (1 - RA)


def _three_classes(rng: Rng) -> Numbers:
    right = rng.permutation([rng.randint(6, 12), rng.randint(2, 5), rng.randint(1, 3)])
    wrong = rng.multinomial(20 - right.sum(), (1 - np.eye(3)).ravel() / 6).reshape(3, 3)
    return {"counts": 5 * (wrong + np.diag(right))}


def diagnose_matrix(TP: int, FN: int, FP: int, TN: int) -> str:
    positives, negatives, alarms = TP + FN, FP + TN, TP + FP
    found, bothered = TP / positives, FP / negatives
    if found == bothered:
        return "guessing"
    return "swapped" if found < bothered else "timid" if alarms < positives else "eager"


def _a_fault(rng: Rng) -> Numbers:
    P, N, k = rng.choice([40, 60, 80]), rng.choice([400, 600, 800]), rng.randint(2, 4)
    found, bothered = [(2 * k, 2 * k), (k, 20 - k), (2 * k, 0), (19, k + 2)][rng.randint(4)]
    TP, FP = P * found // 20, N * bothered // 20  # the rates are in twentieths
    return {"TP": TP, "FN": P - TP, "FP": FP, "TN": N - FP}


def more_alarms(positives: int, found: int, false: int, hits: int) -> str:
    p, misses = positives / 100, 10 - hits
    L = (positives - found + false + np.array([0, misses - hits])) / 100
    q = (found + false + np.array([0, 10])) / 100
    D = p + (1 - 2 * p) * q
    A, PA = 1 - L, 1 - L / D
    return "both" if A[1] > A[0] else "pure" if PA[1] > PA[0] else "neither"


def _ten_more(rng: Rng) -> Numbers:
    counts = {"positives": rng.choice([15, 20]), "found": rng.randint(5, 9)}
    return counts | {"false": rng.randint(3, 7), "hits": rng.choice([1, 2, 4, 4, 6, 7])}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=luck_and_skill, draw=_matrix, when=lambda v: v.answer[1] > 0.1),
        Drawn(solution=above_luck, draw=_near_luck),
        Drawn(solution=luck_of_three, draw=_three_classes, when=lambda v: v.answer[1] > 0.1),
        Drawn(solution=diagnose_matrix, draw=_a_fault),
        Drawn(solution=more_alarms, draw=_ten_more, when=lambda v: np.ptp(v.PA) > 0.015),
        Drawn(solution=best_cut, draw=_rare_class, decimals=3),
    ],
)
