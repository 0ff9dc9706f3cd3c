"""The exercises and the quiz of lesson 09."""

from typing import Any

import numpy as np

from coursekit import metrics
from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def fill_gaps(train: Array, test: Array) -> Array:
    """Return a copy of `test` in which each NaN is its column's median in `train`."""
    return np.where(np.isnan(test), np.nanmedian(train, axis=0), test)


def _filled(test: Array, values: Array | float) -> Array:
    return np.where(np.isnan(test), values, test)


def _judge_thin_evidence(answer: Any) -> str | None:
    counts = numbers_of(
        answer, (4,), "The answer should be a list of four counts [TP, FN, FP, TN]."
    )
    if (counts % 1).any() or counts.min() < 0 or not 200 <= counts.sum() <= 100_000:
        return "Give four whole numbers that add up to between 200 and 100,000."
    truth, said = (np.repeat(row, counts.astype(int)) for row in ([1, 1, 0, 0], [1, 0, 1, 0]))
    if truth.min() == truth.max():
        return "The test set needs examples of both classes."
    if (score := metrics.pure_accuracy(truth, said)) < 0.5:
        return f"Its PA is only {score:.2f}."
    low, high = metrics.bootstrap_interval(truth, said)
    if low == 1:
        return "With no mistakes every redraw is perfect too, so it sees no doubt. Add a mistake."
    if low > 0:
        return f"The interval is {low:.2f} to {high:.2f}. Which count does its width hang on?"
    return None


EXERCISES = [
    ByHand(
        name="leaking_columns",
        solution={2, 4},
        explanation="The minutes in the clinic and the letters sent are known only later. "
        "An earlier missed visit may be a strong predictor, but it is a fair one.",
        hints=[
            "Stand at the moment of booking. Which values could you look up?",
            "Two of the five are recorded only on the day of the visit, or after it.",
        ],
        mistakes=[
            Mistake({2}, "One more: why would a letter be sent?"),
            Mistake({4}, "One more: how long does someone who never came spend in the clinic?"),
            Mistake(
                {2, 3, 4}, "Earlier visits are known at booking. Strong is not the same as leaky."
            ),
            Mistake({2, 4, 5}, "The date of the appointment is known at booking."),
        ],
    ),
    ByHand(
        name="found_and_trusted",
        solution=[0.75, 0.6],
        tolerance=0.006,
        explanation="30 of the 40 positives are found, and 30 of the 50 alarms are real.",
        hints=[
            "Recall looks along the row of true positives, and precision down the column.",
            "There are 30 + 10 positives, and 30 + 20 alarms.",
        ],
        mistakes=[
            Mistake(
                [0.6, 0.75], "They are swapped. Recall divides by the examples that are positive."
            ),
            Mistake(
                [0.75, 0.875], "The second is the share of negatives cleared, not of real alarms."
            ),
            Mistake([0.15, 0.15], "Divide by the row or the column, not by all 200."),
        ],
    ),
    Code(
        name="fill_gaps",
        solution=fill_gaps,
        explanation="Each test row is now treated as a single new example would be.",
        cases=[
            (np.array([[1.0], [2], [9]]), np.array([[np.nan], [5], [7]])),
            (
                np.array([[1.0, 10], [np.nan, 30], [2, 80], [6, np.nan]]),
                np.array([[np.nan, 0], [4, np.nan], [8, 1]]),
            ),
        ],
        hints=[
            "`np.nanmedian(train, axis=0)` gives each column's median, and skips the gaps.",
            "`np.where(np.isnan(test), medians, test)` builds the new array.",
        ],
        mistakes=[
            Mistake(
                lambda train, test: fill_gaps(test, test),
                "Your medians come from the test rows. Learn them from `train`.",
            ),
            Mistake(
                lambda train, test: fill_gaps(np.vstack([train, test]), test),
                "The test rows have a say in your medians. That is a leak, if a small one.",
            ),
            Mistake(
                lambda train, test: _filled(test, np.median(train, axis=0)),
                "`train` has gaps too, and one NaN makes `np.median` NaN. Use `np.nanmedian`.",
            ),
            Mistake(
                lambda train, test: _filled(test, np.nanmedian(train)),
                "You take one median of all the columns together. Pass `axis=0`.",
            ),
            Mistake(
                lambda train, test: _filled(test, np.nanmean(train, axis=0)),
                "That is the mean. The median is less upset by a wild value.",
            ),
            Mistake(
                lambda train, test: test,
                "Nothing was filled. NaN is not equal even to itself, so find it with `np.isnan`.",
            ),
        ],
    ),
    Challenge(
        name="thin_evidence",
        solution=[2, 1, 1, 996],
        judge=_judge_thin_evidence,
        explanation="A large test set with a handful of positives is a small test set. What "
        "narrows the interval is the number of examples of the rare class.",
        hints=[
            "Try your counts: `metrics.bootstrap_interval(y_true, y_pred)`.",
            "Keep the set large, but make the positives very few, with a mistake or two.",
        ],
        mistakes=[
            Mistake([2, 1, 1, 6], "between 200 and 100,000"),
            Mistake([0, 0, 5, 500], "both classes"),
            Mistake([1, 20, 20, 500], "Its PA is only"),
            Mistake([2, 0, 0, 198], "Add a mistake"),
            Mistake([80, 20, 20, 80], "Which count"),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "Your first model scores PA 0.99 on a problem that experts find hard. What next?",
            [
                Option("Report it.", "Not before you know where it comes from."),
                Option(
                    "Find out which columns it uses, and when they were recorded.",
                    "A result that is too good is most often a leak.",
                    right=True,
                ),
                Option("Use more folds.", "A leaking column is in every fold."),
            ],
        ),
        Question(
            "Each patient has ten rows in your file. What is wrong with shuffling rows into folds?",
            [
                Option("Nothing.", "The folds are then not independent of each other."),
                Option("The folds become too small.", "Their size is the same as ever."),
                Option(
                    "The model is tested on patients it has seen.",
                    "It can score by recognising them. Keep each patient in one fold.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Two methods have PA 0.52 and 0.55, each give or take 0.12. What do you report?",
            [
                Option(
                    "Both scores with their intervals, and no winner.",
                    "Then choose on other grounds, such as simplicity.",
                    right=True,
                ),
                Option("That the second is better.", "These numbers do not show that."),
                Option("That they are equally good.", "A real gap could hide in that much noise."),
            ],
        ),
    ]
)
