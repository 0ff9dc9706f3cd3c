"""The exercises and the quiz of lesson 07."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def kernel_score(x: Array, X: Array, beta: Array, b: float, gamma: float) -> float:
    """Return f(x) for the RBF kernel. Row j of X has the coefficient beta[j]."""
    squared_distances = np.sum((X - x) ** 2, axis=1)
    return beta @ np.exp(-gamma * squared_distances) + b


def meets_constraint(scores: Array, p: float, s: float) -> bool:
    """Return whether these scores meet PASVM's constraint, for any p from 0 to 1."""
    soft_rate = np.mean(1 / (1 + np.exp(-s * scores)))
    return (1 - 2 * p) * soft_rate >= (1 - 2 * p) * p


def _holds(rate: float, p: float) -> bool:
    return (1 - 2 * p) * (rate - p) >= 0


def _judge_loophole(answer: Any) -> str | None:
    scores = numbers_of(answer, (5,), "The answer should be a list of five scores.")
    if (scores > 0).any():
        return "A score above 0 predicts the rare class, so q is not 0."
    if (rate := expit(4 * scores).mean()) < 0.2:
        return f"q is 0, but the soft rate is only {rate:.3f}. What does a score near 0 count?"
    return None


EXERCISES = [
    ByHand(
        name="svm_objective",
        solution=8,
        explanation="The margins are 3, 0 and −1, so the slacks are 0, 1 and 2. The objective is "
        "½·2² + 2·3 = 8.",
        hints=[
            "For each example, find the margin y·f(x), then the slack max(0, 1 − margin).",
            "The scores are −3, 0 and 1, so the margins are 3, 0 and −1.",
        ],
        mistakes=[
            Mistake(6, "That is C times the slack. Add ½‖w‖²."),
            Mistake(5, "Multiply the total slack by C = 2."),
            Mistake(10, "The first term is half of ‖w‖²."),
            Mistake(8.5, "The bias is no part of ‖w‖²."),
            Mistake(4, "Slack begins at margin 1, not 0, and is never negative."),
        ],
    ),
    Code(
        name="kernel_score",
        solution=kernel_score,
        explanation="A score is a vote of the training points, each weighed by its nearness.",
        cases=[
            (np.array([0.0, 0]), np.array([[0.0, 2]]), np.array([1.0]), 0.0, 0.5),
            (
                np.array([1.0, 0]),
                np.array([[0.0, 1], [2, 2], [1, 0]]),
                np.array([1, -2, 0.5]),
                -1,
                0.3,
            ),
        ],
        hints=[
            "`np.sum((X - x) ** 2, axis=1)` is the squared distance from x to every row.",
            "The kernel values are `np.exp(-gamma * those)`. Dot them with beta, and add b.",
        ],
        mistakes=[
            Mistake(
                lambda x, X, beta, b, g: kernel_score(x, X, beta, 0, g), "The bias b is missing."
            ),
            Mistake(
                lambda x, X, beta, b, g: kernel_score(x, X, beta, b, -g),
                "Your kernel grows with distance. The exponent needs a minus sign.",
            ),
            Mistake(
                lambda x, X, beta, b, g: beta @ np.exp(-g * cdist([x], X)[0]) + b,
                "You use the distance. The RBF kernel uses its square.",
            ),
            Mistake(
                lambda x, X, beta, b, g: beta.sum() * np.exp(-g * np.sum((X - x) ** 2)) + b,
                "You add the distances of all the rows together. Sum with `axis=1`.",
            ),
        ],
    ),
    Code(
        name="meets_constraint",
        solution=meets_constraint,
        explanation="The factor 1 − 2p turns the inequality round when the negatives are the rare "
        "class, and switches it off at p = ½.",
        cases=[
            (np.array([1.0, -1, -1, -1]), 0.2, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.2, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.2, 1.0),
            (np.array([1.0, 1, 1, 1]), 0.8, 4.0),
            (np.array([1.0, -1, 1, 1]), 0.8, 4.0),
            (np.array([-1.0, -1, -1, -1]), 0.5, 4.0),
            (np.array([1.0, 1, 1, 1]), 0.5, 4.0),
            (np.array([2.0, -5, -5, -5]), 0.3, 1.0),
        ],
        hints=[
            "The soft rate is the mean of `1 / (1 + np.exp(-s * scores))`.",
            "Compare `(1 - 2 * p) * soft_rate` with `(1 - 2 * p) * p`, using `>=`.",
        ],
        mistakes=[
            Mistake(
                lambda f, p, s: expit(s * f).mean() >= p,
                "That is right while p < ½. You cancelled 1 − 2p, which may be 0 or negative.",
            ),
            Mistake(
                lambda f, p, s: _holds(np.mean(f > 0), p),
                "You count the positive scores. The constraint uses the soft rate.",
            ),
            Mistake(
                lambda f, p, s: (expit(s * f).mean() >= p) == (p < 0.5),
                "At p = ½ neither class is rare, and any scores meet the constraint.",
            ),
            Mistake(lambda f, p, s: _holds(expit(f).mean(), p), "The slope `s` is never used."),
            Mistake(
                lambda f, p, s: _holds(expit(s * f).sum(), p),
                "The soft rate is a mean, not a sum.",
            ),
            Mistake(
                lambda f, p, s: (1 - 2 * p) * (expit(s * f).mean() - p) > 0,
                "Equality is allowed, and at p = ½ both sides are always 0. Use `>=`.",
            ),
        ],
    ),
    ByHand(
        name="perfect_soft_rate",
        solution=0.315,
        tolerance=0.006,
        explanation="0.1·0.731 + 0.9·0.269 = 0.315, three times the true rate. Most of it comes "
        "from examples that are classified as negative.",
        hints=["Each positive counts σ(1), and each negative σ(−1).", "σ(1) = 0.731 = 1 − σ(−1)."],
        mistakes=[
            Mistake(0.1, "That is the hard count q. The sigmoid counts everyone a little."),
            Mistake(0.073, "The negatives count too, σ(−1) each."),
            Mistake(0.685, "The shares are swapped: nine in ten are negative."),
            Mistake(0.114, "That is the answer for s = 4."),
        ],
    ),
    Challenge(
        name="loophole",
        solution=[-0.1, -0.1, -0.1, -0.1, -0.1],
        judge=_judge_loophole,
        explanation="Any score near 0 counts about ½, however steep the sigmoid. A small C makes "
        "all the scores small, and then PASVM can meet its constraint with q far below p.",
        hints=["All five scores must be 0 or less.", "σ(0) = ½, which is far more than 0.2."],
        mistakes=[
            Mistake([1, -1, -1, -1, -1], "q is not 0"),
            Mistake([-1, -1, -1, -1, -1], "soft rate is only 0.018"),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "The two classes are equally common. How does PASVM differ from the SVM?",
            [
                Option("It forces q = ½.", "Both sides of the constraint are multiplied by 0."),
                Option("It does not.", "At p = ½ the constraint reads 0 ≥ 0.", right=True),
                Option("It has a wider margin.", "The objective is the same."),
            ],
        ),
        Question(
            "A fitted PASVM has the multiplier 0. What does that tell you?",
            [
                Option("The solver failed.", "A failure comes with a warning."),
                Option("It predicts no positives.", "The multiplier says nothing of that kind."),
                Option(
                    "The plain SVM already met the constraint.",
                    "An idle constraint has no price.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why can D₂ be unlabelled?",
            [
                Option(
                    "The constraint uses only scores there, and the one number p.",
                    "To count predictions you need not know whether they are right.",
                    right=True,
                ),
                Option("PASVM guesses its labels.", "No label is ever given to a point of D₂."),
                Option(
                    "It is only used for testing.", "It shapes the fit, through the constraint."
                ),
            ],
        ),
        Question(
            "With the same C and kernel, how does PASVM's objective compare with the SVM's?",
            [
                Option("It is lower.", "An added constraint cannot open up a better solution."),
                Option(
                    "It is the same or higher.",
                    "PASVM gives up some hinge loss or margin, in the hope of a higher PA.",
                    right=True,
                ),
                Option("It may be either.", "The SVM minimises the same thing over more choices."),
            ],
        ),
    ]
)
