"""The questions on lesson 03 that draw fresh numbers."""

from typing import Any

import numpy as np

from coursekit.exercises.drawn import Drawn, Numbers, Rng
from coursekit.exercises.words import worded_questions
from coursekit.language import say
from coursekit.plots.scene import Line, Panel


def theta_after_three(X: Any, y: Any) -> Any:
    theta, path, margins = np.zeros(3), [], []
    for x, label in zip(np.c_[np.ones(3), X], y, strict=True):
        margins.append(label * (theta @ x))
        if margins[-1] <= 0:
            theta = theta + label * x
        path.append(theta)
    return theta


def _three_examples(rng: Rng) -> Numbers:
    return {"X": rng.choice([-2, -1, 1, 2, 3], (3, 2)), "y": rng.choice([-1, 1], 3)}


def _two_updates(v: Any) -> bool:
    return v.margins[1] * v.margins[2] < 0 and abs(sum(v.y)) == 1


def update_bound(X: Any, y: Any, u: Any) -> Any:
    margins, squares = y * (X @ u), (X**2).sum(axis=1)
    gamma, R2 = margins.min(), squares.max()
    return gamma, R2 / gamma**2


def _separated(rng: Rng) -> Numbers:
    u = np.r_[0, rng.permutation([0.6, 0.8]) * rng.choice([-1, 1], 2)]
    X = np.c_[np.ones(3), rng.randint(-3, 4, (3, 2))]
    return {"X": X, "y": np.sign(X @ u), "u": u}


def _clear_gap(v: Any) -> bool:
    return 0.3 < v.gamma < 2.1 and v.gamma.round(6) != 1 and abs(sum(v.y)) == 1


def descent_step(b: int, w: int, x: Any, y: Any, alpha: float) -> Any:
    residuals = b + w * x - y
    gradient = np.array([residuals.sum(), residuals @ x])
    return [b, w] - alpha * gradient


def _two_examples(rng: Rng) -> Numbers:
    (b, w), x = rng.choice([-2, -1, 1, 2], 2), np.array([rng.randint(-2, 0), rng.randint(2, 4)])
    return {"b": b, "w": w, "x": x, "y": rng.permutation([-1, 1]), "alpha": rng.choice([0.1, 0.05])}


def judge_the_rate(losses: Any, lowest: int) -> str:
    left = (losses[-1] - lowest) / (losses[0] - lowest)
    return "large" if left > 1 else "small" if left > 0.5 else "good"


def _run(rng: Rng) -> Numbers:
    lowest, start = rng.randint(1, 4), rng.randint(7, 11)
    shrink = [rng.uniform(0.975, 0.985), rng.uniform(0.5, 0.7), rng.uniform(1.03, 1.04)]
    losses = lowest + (start - lowest) * rng.choice(shrink) ** np.arange(21)
    return {"losses": losses.round(1), "lowest": lowest}


def _loss_curve(v: Any) -> Panel:
    ticks: Any = {step: str(step) for step in range(0, 25, 5)}
    axes = Panel((0, 20), (0, 22), say("step"), say("loss"), xticks=ticks, yticks=ticks)
    return axes.showing(Line(np.c_[range(21), v.losses], "blue"))


def scores_after_update(scores: Any, x: Any, true: int) -> Any:
    winner, gain = scores.argmax(), x @ x
    change = np.eye(3)[true] - np.eye(3)[winner]
    return scores + gain * change


def _three_scores(rng: Rng) -> Numbers:
    scores, x = rng.choice(np.arange(-6, 10), 3, replace=False), rng.choice([-2, -1, 2, 3], 2)
    return {"scores": scores, "x": np.r_[1, x], "true": scores.argsort()[rng.randint(2)]}


def does_it_stop(story: str, m: int) -> str:
    why = f"{story}_why"
    return why.split("_")[0]


def _data(rng: Rng) -> Numbers:
    story = f"{rng.choice(['stops', 'never'])}_{rng.randint(1, 6)}"
    return {"story": story, "m": 10 * rng.randint(5, 30)}


QUESTIONS = worded_questions(
    __file__,
    [
        Drawn(solution=theta_after_three, draw=_three_examples, when=_two_updates, decimals=0),
        Drawn(solution=update_bound, draw=_separated, when=_clear_gap, decimals=1),
        Drawn(solution=does_it_stop, draw=_data),
        Drawn(solution=descent_step, draw=_two_examples, when=lambda v: all(v.gradient)),
        Drawn(solution=judge_the_rate, draw=_run, picture=_loss_curve),
        Drawn(solution=scores_after_update, draw=_three_scores, decimals=0),
    ],
)
