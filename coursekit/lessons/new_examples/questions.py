"""The questions on lesson 02b that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions
from coursekit.language import say
from coursekit.plots.scene import Line, Panel


def error_of_ninety(right: int, m: int) -> Any:
    A = right / m
    variance = A * (1 - A) / m
    return np.sqrt(variance)


def _test(rng: Rng) -> Numbers:
    m = rng.choice([200, 300, 500, 600, 800])
    return {"right": m * rng.randint(70, 95) // 100, "m": m}


def confidence_interval(wrong: int, m: int) -> Any:
    A = 1 - wrong / m
    SE = np.sqrt(A * (1 - A) / m)
    return A - 2 * SE, A + 2 * SE


def _errors(rng: Rng) -> Numbers:
    m = rng.choice([200, 300, 400, 500])
    return {"wrong": m * rng.randint(8, 30) // 100, "m": m}


def examples_needed(m: int, now: float, wanted: float) -> Any:
    factor = now / wanted
    return m * factor**2


def _precision(rng: Rng) -> Numbers:
    now, factor = rng.choice([0.024, 0.036]), rng.choice([3, 4, 6])
    return {"m": 10 * rng.randint(10, 19), "now": now, "wanted": now / factor}


def learning_curve(training: Any, validation: Any, goal: float) -> str:
    gap = training[-1] - validation[-1]
    return "enough" if validation[-1] >= goal else "over" if gap > 0.05 else "under"


def _curves(rng: Rng) -> Numbers:
    goal = rng.randint(80, 90) / 100
    level, gap = [(0.07, 0.17), (-0.11, 0.01), (0.05, 0.02)][rng.randint(3)]
    training = goal + level + np.array([8, 3, 1, 0]) * min(0.01, (1 - goal - level) / 8)
    validation = goal + level - gap - np.array([3.75, 1.75, 0.5, 0]) * (0.04 + gap / 8)
    return {"training": training.round(2), "validation": validation.round(2), "goal": goal}


def _learning_curve(v: Any) -> Panel:
    sizes = [250, 500, 750, 1000]
    curves = [
        Line(np.c_[sizes, v.training], "blue", "dashed", label=say("training")),
        Line(np.c_[sizes, v.validation], "orange", label=say("validation")),
        Line([[200, v.goal], [1050, v.goal]], "grey", "dotted", label=say("needed")),
    ]
    axes = Panel(
        (200, 1050),
        (0.45, 1.02),
        say("training examples"),
        say("accuracy"),
        xticks={m: str(m) for m in sizes},
        yticks={a / 10: f"{a / 10}" for a in range(5, 11)},
    )
    return axes.showing(*curves)


def fair_score(story: str, m: int, A: float) -> str:
    why = f"{story}_why"
    return why.split("_")[0]


def _report(rng: Rng) -> Numbers:
    story = f"{rng.choice(['fair', 'seen', 'chosen', 'shifted'])}_{rng.randint(1, 4)}"
    return {"story": story, "m": 100 * rng.randint(2, 6), "A": rng.randint(85, 97) / 100}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=error_of_ninety, draw=_test, decimals=4),
        Drawn(solution=confidence_interval, draw=_errors, decimals=3),
        Drawn(solution=examples_needed, draw=_precision, decimals=0),
        Drawn(solution=learning_curve, draw=_curves, picture=_learning_curve),
        Drawn(solution=fair_score, draw=_report),
    ],
)
