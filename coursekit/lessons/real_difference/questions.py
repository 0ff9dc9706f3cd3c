"""The questions on lesson 07b that draw fresh numbers."""

from math import comb
from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def seven_to_one(first: int, second: int) -> Any:
    tosses, fewer = first + second, min(first, second)
    counts = [comb(tosses, k) for k in range(fewer + 1)]
    ways, outcomes = sum(counts), 2**tosses
    return 2 * ways / outcomes


def _disagreements(rng: Rng) -> Numbers:
    first, second = rng.permutation([rng.randint(4, 12), rng.randint(1, 3)]).tolist()
    return {"first": first, "second": second}


def interval_of_lead(lead: float, s: float, J: int, train: int, test: int, limit: float) -> Any:
    bracket = 1 / J + test / train
    error = s * np.sqrt(bracket)
    return lead - limit * error, lead + limit * error


def _splits(rng: Rng) -> Numbers:
    (J, limit), test = [(10, 2.26), (20, 2.09), (50, 2.01)][rng.randint(3)], rng.randint(2, 5)
    scores = {"lead": rng.randint(1, 7) / 100, "s": rng.randint(4, 10) / 100}
    return scores | {"J": J, "train": 10 - test, "test": test, "limit": limit}


def what_interval_says(low: float, high: float, matters: float) -> str:
    small = max(-low, high) < matters
    if low > 0:
        return "slight" if small else "better"
    return "alike" if small else "open"


def _an_interval(rng: Rng) -> Numbers:
    low, high = [(2, 6), (24, 60), (-5, 4), (-30, 50)][rng.randint(4)] + rng.randint(0, 4, 2)
    return {"low": low / 1000, "high": high / 1000, "matters": rng.choice([0.01, 0.02])}


def signed_ranks(d: Any) -> Any:
    ranks = abs(d).argsort().argsort() + 1
    signed = np.sign(d) * ranks
    total, against = signed.sum(), ranks[d < 0].sum()
    totals = (1 - 2 * np.indices([2] * 6).reshape(6, -1)).T @ np.arange(1, 7)
    ways = np.sum(totals >= abs(total))
    return total, 2 * ways / 64


def _six_leads(rng: Rng) -> Numbers:
    sizes = np.sort(rng.choice(15, 6, replace=False) + 1)
    sizes[rng.randint(1, 5)] *= -1
    return {"d": rng.permutation(sizes) / 100}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(
            solution=seven_to_one,
            draw=_disagreements,
            when=lambda v: v.fewer == 1 or v.tosses < 9,
            decimals=3,
        ),
        Drawn(
            solution=interval_of_lead,
            draw=_splits,
            when=lambda v: abs(v.answer[0]) > 0.004,
            decimals=3,
        ),
        Drawn(solution=what_interval_says, draw=_an_interval),
        Drawn(solution=signed_ranks, draw=_six_leads, decimals=3),
    ],
)
