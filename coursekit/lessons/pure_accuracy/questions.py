"""The questions on lesson 06 that draw fresh numbers."""

from typing import Any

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


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=luck_and_skill, draw=_matrix, when=lambda v: v.answer[1] > 0.1),
        Drawn(solution=above_luck, draw=_near_luck),
    ],
)
