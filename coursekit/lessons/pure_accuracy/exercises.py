"""The exercises and the quiz of lesson 06."""

from typing import Any

import numpy as np

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def pure_accuracy(y_true: Array, y_pred: Array) -> float:
    """Return PA for two arrays of labels -1 and +1."""
    A, p, q = np.mean(y_true == y_pred), np.mean(y_true == 1), np.mean(y_pred == 1)
    RA = p * q + (1 - p) * (1 - q)
    return (A - RA) / (1 - RA)


def random_accuracy(y_true: Array, y_pred: Array) -> float:
    """Return RA for two arrays of labels of any number of classes."""
    return sum(np.mean(y_true == c) * np.mean(y_pred == c) for c in np.unique(y_true))


def _above(y_true: Array, y_pred: Array, baseline: float) -> float:
    return (np.mean(y_true == y_pred) - baseline) / (1 - baseline)


def _shares(labels: Array) -> Array:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _judge_rival(answer: Any) -> str | None:
    tp, fp = counts = numbers_of(answer, (2,), "The answer should be a list [found, false_alarms].")
    if (counts % 1).any() or not (0 <= tp <= 10 and 0 <= fp <= 90):
        return "Give whole numbers of people: 0 to 10 found, and 0 to 90 false alarms."
    y_true = np.repeat([1, -1], [10, 90])
    y_pred = np.repeat([1, -1, 1, -1], np.array([tp, 10 - tp, fp, 90 - fp], dtype=int))
    A, PA = np.mean(y_true == y_pred), pure_accuracy(y_true, y_pred)
    if tp <= fp:
        return f"Its accuracy is {A:.2f}, which does not beat 0.90."
    if PA >= 8 / 13:
        return f"It is more accurate, but its PA, {PA:.2f}, is no lower. Make it more timid."
    return None


EXERCISES = [
    ByHand(
        name="luck_and_skill",
        solution=[0.62, 0.47],
        tolerance=0.006,
        explanation="p = 0.2, q = 0.3 and A = 0.8. So RA = 0.06 + 0.56 = 0.62, and "
        "PA = 0.18/0.38 = 0.47.",
        hints=[
            "First p = TP + FN, q = TP + FP and A = TP + TN.",
            "p = 0.2, q = 0.3 and A = 0.8. Now RA = pq + (1 − p)(1 − q).",
        ],
        mistakes=[
            Mistake([0.68, 0.375], "You used p twice. RA needs the predicted share q as well."),
            Mistake([0.62, 0.18], "RA is right. Divide A − RA by the room that is left, 1 − RA."),
            Mistake([0.06, 0.787], "pq is the lucky positives. Add the lucky negatives too."),
            Mistake([0.5, 0.6], "Luck gives ½ only when p or q is ½."),
            Mistake([0.62, 0.526], "The second number is the pure error, 1 − PA."),
        ],
    ),
    Code(
        name="pure_accuracy",
        solution=pure_accuracy,
        explanation="Three means are all that it takes.",
        cases=[
            (np.array([1, -1, -1]), np.array([1, 1, -1])),
            (np.array([1, -1, -1, -1]), np.array([-1, -1, -1, -1])),
            (np.array([1, 1, -1, -1, -1]), np.array([-1, -1, 1, -1, -1])),
            (np.array([1, 1, 1, 1, 1, -1, -1]), np.array([1, 1, 1, -1, -1, -1, -1])),
        ],
        hints=[
            "`np.mean(y_true == 1)` is p, and `np.mean(y_true == y_pred)` is A.",
            "Compute A, p and q, then RA, then (A − RA)/(1 − RA).",
        ],
        mistakes=[
            Mistake(lambda t, y: np.mean(t == y), "That is plain accuracy. Take the luck out."),
            Mistake(
                lambda t, y: np.mean(t == y) - random_accuracy(t, y),
                "Divide by 1 − RA, so that a perfect classifier scores 1.",
            ),
            Mistake(
                lambda t, y: _above(t, y, t.mean() * y.mean() + (1 - t.mean()) * (1 - y.mean())),
                "The mean of labels ±1 is not a share. Use `np.mean(y_true == 1)`.",
            ),
            Mistake(
                lambda t, y: _above(t, y, random_accuracy(t, t)),
                "Your RA uses p twice. q comes from the predictions.",
            ),
            Mistake(
                lambda t, y: _above(t, y, np.mean(t == 1) * np.mean(y == 1)),
                "Your RA counts only the lucky positives. Add (1 − p)(1 − q).",
            ),
            Mistake(lambda t, y: 1 - pure_accuracy(t, y), "That is the pure error, 1 − PA."),
        ],
    ),
    Challenge(
        name="timid_rival",
        solution=[1, 0],
        judge=_judge_rival,
        explanation="Accuracy prefers a test that misses some of the ill to one that finds them "
        "all. The two measures can rank classifiers in opposite orders.",
        hints=[
            "Its accuracy beats 0.90 as soon as it finds more people than it falsely alarms.",
            "Try a test that hardly ever says “ill”, and is right when it does.",
        ],
        mistakes=[
            Mistake([0.01, 0], "whole numbers of people"),
            Mistake([3, 5], "does not beat 0.90"),
            Mistake([9, 1], "more timid"),
        ],
    ),
    Code(
        name="random_accuracy",
        solution=random_accuracy,
        explanation="A class that is missing on either side adds 0, so looping over the true "
        "classes is enough.",
        cases=[
            (np.array([0, 1, 1]), np.array([0, 0, 1])),
            (np.array([0, 1, 2, 2, 2]), np.array([0, 0, 1, 2, 2])),
            (np.array([0, 0, 0, 1, 2]), np.array([1, 1, 1, 2, 3])),
            (np.array([-1, 7, 7, 7]), np.array([7, 7, -1, 7])),
        ],
        hints=[
            "`np.unique(y_true)` lists the classes.",
            "For each class c, multiply `np.mean(y_true == c)` by `np.mean(y_pred == c)`. Add up.",
        ],
        mistakes=[
            Mistake(
                lambda t, y: 1 / len(np.unique(t)),
                "1/k is right only when the classes are equally common, or equally predicted.",
            ),
            Mistake(lambda t, y: _shares(t) @ _shares(t), "You use the true shares twice."),
            Mistake(
                lambda t, y: _shares(t) @ _shares(y),
                "Your two lists of shares fall out of line when a class is never predicted. "
                "Go through one list of classes.",
            ),
            Mistake(
                lambda t, y: random_accuracy(t, y) * len(t) ** 2,
                "You multiply counts. p and q are shares.",
            ),
        ],
    ),
    ByHand(
        name="best_cut",
        solution=0.23,
        tolerance=0.003,
        explanation="0.05 + 0.45·0.4 = 0.23. Call a case positive as soon as it is 23 % likely.",
        hints=["Use δ* = p + (½ − p)·PA*.", "It lies 40 % of the way from 0.05 to 0.5."],
        mistakes=[
            Mistake(0.5, "That is the best threshold for accuracy."),
            Mistake(0.05, "That is p, where the threshold would be if PA* were 0."),
            Mistake(0.32, "You used the pure error, 0.6, in place of PA*."),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "One example in 100 is positive. A classifier always says negative. What is its PA?",
            [
                Option("0.99", "That is its accuracy, and its random accuracy too."),
                Option("0", "Shuffling its predictions changes nothing, so A = RA.", right=True),
                Option("Undefined", "RA is 0.99, not 1, so we divide by 0.01."),
            ],
        ),
        Question(
            "Two classifiers are equally accurate on a set with p = 0.1. Which has the higher PA?",
            [
                Option(
                    "The one that predicts more positives.",
                    "Its RA is lower, so less of its accuracy is luck.",
                    right=True,
                ),
                Option("The one that predicts fewer.", "Siding with the majority raises RA."),
                Option("Neither.", "That would be so at p = ½, where RA is ½ for every q."),
            ],
        ),
        Question(
            "What does a negative PA mean?",
            [
                Option("The accuracy is below ½.", "It is below RA, which can be far above ½."),
                Option("There is a bug.", "There may be, but PA can be negative with none."),
                Option(
                    "Shuffled predictions would do better, on average.",
                    "A is below RA.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A test has PA 0.7 in a clinic, and 0.1 in the general population. Has it changed?",
            [
                Option("Yes: PA removes the effect of p.", "It removes luck, but depends on p."),
                Option(
                    "Not necessarily.",
                    "The same hit and false-alarm rates give a lower PA for a rarer illness.",
                    right=True,
                ),
                Option("No: PA ignores the test.", "A worse test would lower PA too."),
            ],
        ),
    ]
)
