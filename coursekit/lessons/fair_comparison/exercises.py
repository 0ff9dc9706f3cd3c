"""The exercises and the quiz of lesson 08."""

from typing import Any

import numpy as np
from scipy import stats

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def matching_threshold(scores: Array, y: Array) -> float:
    """Return the threshold for q = p, halfway between two of the scores. y is -1 or +1."""
    ordered, negatives = np.sort(scores), np.sum(y == -1)
    return (ordered[negatives - 1] + ordered[negatives]) / 2


def corrected_t(differences: Array, test_share: float) -> float:
    """Return the corrected t for an array with one difference for each split."""
    factor = 1 / len(differences) + test_share / (1 - test_share)
    return differences.mean() / np.sqrt(factor * differences.var(ddof=1))


def _t(differences: Array, overlap: float, ddof: int = 1) -> float:
    return differences.mean() / differences.std(ddof=ddof) / np.sqrt(1 / len(differences) + overlap)


def _judge_false_discovery(answer: Any) -> str | None:
    repeats = float(numbers_of(answer, (), "The answer should be a single number."))
    if repeats % 1 or repeats < 2:
        return "The number of splits is a whole number, 2 or more."
    t = 0.001 / (0.05 / np.sqrt(repeats))
    if (chance := 2 * stats.t.sf(t, repeats - 1)) >= 0.01:
        return f"With that many, t = {t:.2f} and the p-value is {chance:.3f}. Not enough."
    return None


EXERCISES = [
    ByHand(
        name="table_size",
        solution=1911,
        explanation="From 0 to 20 true positives and from 0 to 90 false ones: 21 × 91 cells stand "
        "in for 2¹¹⁰ labellings.",
        hints=[
            "A cell is a pair: how many positives are called +1, and how many negatives.",
            "Each count can also be 0.",
        ],
        mistakes=[
            Mistake(1800, "Each of the two counts can also be 0."),
            Mistake(2.0**110, "That is the number of labellings. The table is far smaller."),
            Mistake(111, "That is one threshold for all. Each class gets a threshold of its own."),
        ],
    ),
    Code(
        name="matching_threshold",
        solution=matching_threshold,
        explanation="One sort gives q = p exactly, for any model that has scores.",
        cases=[
            (np.array([-3.0, -2, -1]), np.array([-1, -1, 1])),
            (np.array([0.5, -2, 4, -1, 1]), np.array([1, -1, -1, -1, -1])),
            (np.array([2.0, -1, 7, 0, -5, 3]), np.array([1, 1, -1, 1, -1, 1])),
        ],
        hints=[
            "Sort the scores. As many must lie below the threshold as there are negatives.",
            "With N negatives, take the mean of the sorted scores number N − 1 and N (from 0).",
        ],
        mistakes=[
            Mistake(
                lambda f, y: matching_threshold(f, -y),
                "You leave as many below as there are positives. The positives go above.",
            ),
            Mistake(
                lambda f, y: (f[np.sum(y < 0) - 1] + f[np.sum(y < 0)]) / 2,
                "The scores are in no order. Sort them first.",
            ),
            Mistake(
                lambda f, y: np.sort(f)[np.sum(y < 0) - 1],
                "That gives q = p, but sits on a score. Go halfway to the next one.",
            ),
            Mistake(
                lambda f, y: np.quantile(f, np.mean(y < 0)),
                "A quantile lands in the right gap, but not in the middle of it.",
            ),
        ],
    ),
    Challenge(
        name="enough_splits",
        solution=20_000,
        judge=_judge_false_discovery,
        explanation="The plain t grows like √J, so with enough computer time any difference is "
        "“significant”, though not one new example has been seen.",
        hints=[
            "t = 0.001 / (0.05/√J). For a large J, the p-value is below 0.01 once t > 2.58.",
            "Solve 0.02·√J > 2.58.",
        ],
        mistakes=[Mistake(0.5, "a whole number"), Mistake(50, "t = 0.14")],
    ),
    Code(
        name="corrected_t",
        solution=corrected_t,
        explanation="The second term does not shrink with J, so more splits soon stop helping.",
        cases=[
            (np.array([1.0, 3]), 0.3),
            (np.array([0.02, -0.01, 0.05, 0.03]), 0.3),
            (np.array([-0.1, 0, -0.2, 0.05, -0.1]), 0.2),
        ],
        hints=[
            "s² is `differences.var(ddof=1)`; `ddof=1` makes NumPy divide by J − 1.",
            "Test size over training size is `test_share / (1 - test_share)`.",
        ],
        mistakes=[
            Mistake(lambda d, share: _t(d, 0), "That is the plain paired t. Add the overlap term."),
            Mistake(
                lambda d, share: _t(d, share),
                "The term is test size over training size, not over the whole set's size.",
            ),
            Mistake(
                lambda d, share: _t(d, share / (1 - share), ddof=0),
                "NumPy's variance divides by J. Pass `ddof=1` to divide by J − 1.",
            ),
            Mistake(
                lambda d, share: _t(d, (1 - share) / share),
                "The ratio is upside down: it is test size over training size.",
            ),
        ],
    ),
    ByHand(
        name="three_ranks",
        solution=[2.33, 1.5, 2.17],
        tolerance=0.006,
        explanation="The ranks are (3, 1, 2), (3, 1.5, 1.5) and (1, 2, 3). The first has the "
        "best mean score and the worst rank: a mean can be carried by a single set.",
        hints=[
            "In each row the best gets rank 1. Two that tie for first get 1.5 each.",
            "The first method has the ranks 3, 3 and 1.",
        ],
        mistakes=[
            Mistake([5 / 3, 2.5, 11 / 6], "You ranked from the bottom. The best gets rank 1."),
            Mistake([7 / 3, 4 / 3, 2], "Two methods that tie for ranks 1 and 2 get 1.5 each."),
            Mistake([1, 2, 3], "You ranked the means. Rank within each set, then average."),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "A paper tunes its own method on a grid, and runs its rivals with their defaults. Its "
            "method wins. What has it shown?",
            [
                Option("That its method is better.", "Tuning alone could explain the gap."),
                Option("That its method is worse.", "The comparison cannot show that either."),
                Option(
                    "Little: the gain may come from the tuning.",
                    "Every method needs the same budget.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why is the plain paired t-test too bold on repeated splits?",
            [
                Option(
                    "The splits share most of their examples.",
                    "So their differences are not independent pieces of evidence.",
                    right=True,
                ),
                Option("The methods share the splits.", "That is the pairing, and it is a virtue."),
                Option("Fifty splits are too few.", "More splits would make it bolder still."),
            ],
        ),
        Question(
            "A bar joins two methods in a critical-difference diagram. What does that mean?",
            [
                Option("They are equally good.", "A test that finds no difference proves none."),
                Option(
                    "These sets are not enough to tell them apart.",
                    "With more sets, the critical difference would shrink.",
                    right=True,
                ),
                Option("They make the same predictions.", "Only their average ranks are close."),
            ],
        ),
        Question(
            "Our results differ from the paper's. What follows?",
            [
                Option("The paper is wrong.", "Our program, sets and grids may differ from its."),
                Option("Our code is wrong.", "It may be, but a difference alone does not show it."),
                Option(
                    "The claim did not carry over to our reconstruction and our sets.",
                    "That is worth reporting, and is all that we can say.",
                    right=True,
                ),
            ],
        ),
    ]
)
