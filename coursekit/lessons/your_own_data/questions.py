"""The questions on lesson 09 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions


def which_leak(story: str, rows: int) -> str:
    reason = f"why_{story}"
    return story[:-2]


def _a_project(rng: Rng) -> Numbers:
    leak = rng.choice(["future", "prepared", "related", "source", "sound"])
    return {"story": f"{leak}_{rng.randint(1, 3)}", "rows": rng.choice([600, 800, 900, 1200])}


def found_and_trusted(TP: int, FN: int, FP: int, TN: int) -> Any:
    positives, alarms = TP + FN, TP + FP
    return TP / positives, TP / alarms


def _counts(rng: Rng) -> Numbers:
    FN, FP = rng.choice(np.arange(4, 40, 2), 2, replace=False)
    return {"TP": rng.randint(15, 50), "FN": FN, "FP": FP, "TN": rng.randint(100, 200)}


def filled_gap(training: Any, held: Any) -> Any:
    ordered = np.sort(training)
    return np.median(ordered)


def _column(rng: Rng) -> Numbers:
    values = np.sort(rng.choice(np.arange(20, 80, 2), 9, replace=False))
    return {"training": rng.permutation(values[[0, 1, 2, 3, 4, 7]]), "held": values[[6, 8, 5]]}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=which_leak, draw=_a_project),
        Drawn(solution=found_and_trusted, draw=_counts),
        Drawn(solution=filled_gap, draw=_column, decimals=0),
    ],
)
