"""The exercises of lesson 06."""

from typing import Any

import numpy as np

from coursekit.exercises import Challenge, Code, Diagnosis
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.words import Verdicts, read_quiz, with_words
from coursekit.lessons.pure_accuracy.build_it import STEPS
from coursekit.lessons.pure_accuracy.questions import QUESTIONS
from coursekit.support.arrays import Array


def pure_accuracy(y_true: Array, y_pred: Array) -> float:
    """Return PA for two arrays of labels -1 and +1."""
    A, p, q = np.mean(y_true == y_pred), np.mean(y_true == 1), np.mean(y_pred == 1)
    RA = p * q + (1 - p) * (1 - q)
    return (A - RA) / (1 - RA)


def random_accuracy(y_true: Array, y_pred: Array) -> float:
    """Return RA for two arrays of labels of any number of classes."""
    return sum(np.mean(y_true == c) * np.mean(y_pred == c) for c in np.unique(y_true))


def _draw_two_classes(rng: np.random.Generator) -> tuple[Array, Array]:
    y = rng.permutation(np.repeat([1, -1], rng.integers(1, 15, 2)))
    return y, np.where(rng.random(len(y)) < rng.random(), -y, y)


def _draw_classes(rng: np.random.Generator) -> tuple[Array, Array]:
    classes, m = rng.choice(np.arange(-3, 30), rng.integers(2, 7), False), rng.integers(4, 25)
    return rng.choice(classes, m), rng.choice(classes, m)


def _judge_rival(answer: Any) -> Diagnosis | None:
    verdict = Verdicts(__file__, "timid_rival")
    tp, fp = counts = numbers_of(answer, (2,), verdict.text("wrong-form"))
    if (counts % 1).any():
        return verdict("shares-for-counts")
    if not (0 <= tp <= 10 and 0 <= fp <= 90):
        return verdict("out-of-range")
    y_true = np.repeat([1, -1], [10, 90])
    y_pred = np.repeat([1, -1, 1, -1], np.array([tp, 10 - tp, fp, 90 - fp], dtype=int))
    A, PA = np.mean(y_true == y_pred), pure_accuracy(y_true, y_pred)
    if tp <= fp:
        return verdict("not-more-accurate", tp=tp, fp=fp, A=A)
    if PA >= 8 / 13:
        return verdict("better-on-both", A=A, PA=PA, tp=tp)
    return None


_UNWORDED = [
    QUESTIONS["luck_and_skill"].by_hand(0.006, TP=0.15, FN=0.05, FP=0.15, TN=0.65),
    Code(
        name="pure_accuracy",
        solution=pure_accuracy,
        cases=[
            (np.array([1, -1, -1]), np.array([1, 1, -1])),
            (np.array([1, -1, -1, -1]), np.array([-1, -1, -1, -1])),
            (np.array([1, 1, -1, -1, -1]), np.array([-1, -1, 1, -1, -1])),
            (np.array([1, 1, 1, 1, 1, -1, -1]), np.array([1, 1, 1, -1, -1, -1, -1])),
        ],
        draw=_draw_two_classes,
    ),
    Challenge(name="timid_rival", solution=[1, 0], judge=_judge_rival),
    Code(
        name="random_accuracy",
        solution=random_accuracy,
        cases=[
            (np.array([0, 1, 1]), np.array([0, 0, 1])),
            (np.array([0, 1, 2, 2, 2]), np.array([0, 0, 1, 2, 2])),
            (np.array([0, 0, 0, 1, 2]), np.array([1, 1, 1, 2, 3])),
            (np.array([-1, 7, 7, 7]), np.array([7, 7, -1, 7])),
        ],
        draw=_draw_classes,
    ),
    QUESTIONS["best_cut"].by_hand(0.003, p=0.05, PA=0.4),
    *STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
