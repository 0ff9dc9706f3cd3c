"""The exercises and the quiz of lesson 04."""

from typing import Any

import numpy as np
from scipy.special import expit

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def logistic_gradient(theta: Array, X: Array, y: Array) -> Array:
    """Return the gradient of the cross-entropy, summed over the rows of X. y is 0 or 1."""
    phi = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (phi - y)


def safe_softmax(scores: Array) -> Array:
    """Return the probabilities for an (m, k) array of scores of any size."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def _shares(powers: Array, axis: int | None = 1) -> Array:
    return powers / powers.sum(axis=axis, keepdims=True)


def _judge_breaking_score(answer: Any) -> str | None:
    z = float(numbers_of(answer, (), "The answer should be a single number."))
    if z <= 0:
        return "With y = 0, a score of 0 or less is right, and the loss is small."
    if z >= 50:
        return "The formula does break there, but the true loss is 50 or more. It breaks sooner."
    if (gap := 1 - 1 / (1 + np.exp(-z))) > 0:
        return f"The formula still gives a finite loss, {-np.log(gap):.4g}. Go further."
    return None


EXERCISES = [
    ByHand(
        name="chance_of_chinstrap",
        solution=0.73,
        tolerance=0.006,
        explanation="The score is −2 + 1.5·2 = 1, and σ(1) = 1/(1 + e⁻¹) = 0.73.",
        hints=["First the score, b + w·x₁. Then the sigmoid.", "The score is 1, and e⁻¹ = 0.368."],
        mistakes=[
            Mistake(1, "That is the score, or the predicted class. We want σ of the score."),
            Mistake(0.269, "That is the probability of class 0. The exponent is minus the score."),
            Mistake(0.953, "You left out the bias, −2."),
            Mistake(2.718, "Those are the odds. Turn them into a probability."),
        ],
    ),
    Code(
        name="logistic_gradient",
        solution=logistic_gradient,
        explanation="It is the gradient of least squares, with σ(Xθ) in place of Xθ.",
        cases=[
            (np.array([0.0, 0]), np.array([[1.0, 2]]), np.array([1])),
            (np.array([-1.0, 0.5]), np.array([[1.0, 2], [1, -1], [1, 4]]), np.array([1, 0, 0])),
            (np.array([0.2, -1, 0.5]), np.array([[1.0, 2, 0], [1, -1, 3]]), np.array([0, 1])),
        ],
        hints=[
            "Compute all the probabilities at once: `phi = 1 / (1 + np.exp(-X @ theta))`.",
            "The residuals are `phi - y`. `X.T @ residuals` weighs each row and adds them up.",
        ],
        mistakes=[
            Mistake(
                lambda t, X, y: X.T @ (y - expit(X @ t)),
                "That is the direction of the step. The gradient points uphill: φ − y.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (X @ t - y),
                "The sigmoid is missing: this is the gradient of the squared loss.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (expit(X @ t) - y) / len(y),
                "You take the mean. Our losses are sums over the examples.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (expit(-X @ t) - y),
                "Your sigmoid falls where it should rise. It is 1/(1 + exp(−z)).",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((X @ t > 0) - y),
                "You round φ to 0 or 1, which is the perceptron. Keep the probability.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (expit(X @ t) - (2 * y - 1)),
                "You turned the labels into ±1. This formula needs 0 and 1.",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((expit(X @ t) - y) * expit(X @ t) * expit(-X @ t)),
                "The factor φ(1 − φ) cancels against the derivative of the logarithm.",
            ),
        ],
    ),
    ByHand(
        name="softmax_residuals",
        solution=[0.25, -0.75, 0.5],
        tolerance=0.006,
        explanation="The powers are 1, 1 and 2, so φ = (¼, ¼, ½), and the target is (0, 1, 0). The "
        "residuals add up to 0: what the true class gains, the others lose.",
        hints=[
            "Raise e to each score, and divide by the total. Then subtract the one-hot target.",
            "e⁰ = 1 and e^(log 2) = 2, so the total is 4.",
        ],
        mistakes=[
            Mistake([0.25, 0.25, 0.5], "That is φ. Now subtract the one-hot target."),
            Mistake([-0.25, 0.75, -0.5], "That is y − φ. The residual is φ − y."),
            Mistake([-0.75, -0.75, -0.5], "Subtract 1 from the true class only."),
            Mistake([0, -1, 1], "Those are the perceptron's. Use probabilities, not the winner."),
        ],
    ),
    Code(
        name="safe_softmax",
        solution=safe_softmax,
        explanation="Each row's largest power is e⁰ = 1, so nothing overflows and no total is 0.",
        cases=[
            (np.array([[0.0, 1]]),),
            (np.array([[0.0, 1, 2], [3, 1, 1]]),),
            (np.array([[1000.0, 999]]),),
            (np.array([[1000.0, 0, -1000], [-1000, -1001, -1002]]),),
        ],
        hints=[
            "Adding one number to all the scores of a row does not change its softmax.",
            "Subtract each row's largest score: `scores.max(axis=1, keepdims=True)`.",
            "Take `np.exp` of that, and divide by `.sum(axis=1, keepdims=True)`.",
        ],
        mistakes=[
            Mistake(
                lambda s: _shares(np.exp(s)),
                "Right on paper, but e¹⁰⁰⁰ overflows. Shift the scores first.",
            ),
            Mistake(
                lambda s: _shares(np.exp(s - s.max())),
                "You shift by the largest score of the whole array, so a row of low scores "
                "becomes 0/0. Shift each row by its own.",
            ),
            Mistake(
                lambda s: _shares(np.exp(s - s.max(axis=0)), axis=0),
                "Your columns add up to 1. Each row should: use `axis=1`.",
            ),
            Mistake(
                lambda s: _shares(np.exp(s - s.max(axis=1, keepdims=True)), axis=None),
                "Your whole array adds up to 1. Divide each row by its own total.",
            ),
            Mistake(
                lambda s: _shares(np.exp(s - s.max(axis=1))),
                "The row maxima do not line up with the rows. Pass `keepdims=True`.",
            ),
        ],
    ),
    Challenge(
        name="breaking_score",
        solution=40,
        judge=_judge_breaking_score,
        explanation="A float keeps about 16 digits. From a score of about 37, σ rounds to exactly "
        "1, and log(1 − σ) is log 0, though nothing has overflowed.",
        hints=[
            "The formula fails when `sigmoid(z)` is stored as exactly 1.",
            "1 − σ(z) is about e⁻ᶻ. When does that fall below 10⁻¹⁶?",
        ],
        mistakes=[
            Mistake(-40, "the loss is small"),
            Mistake(1000, "It breaks sooner"),
            Mistake(20, "still gives a finite loss"),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "What shape is the boundary φ = ½ of logistic regression in two features?",
            [
                Option("An S-shaped curve.", "The S is the probability as you cross the boundary."),
                Option("A straight line.", "φ = ½ exactly where θᵀx = 0.", right=True),
                Option("That depends on the data.", "The data place it, but cannot bend it."),
            ],
        ),
        Question(
            "Which example pulls hardest? All have y = 1, and the same length.",
            [
                Option("φ = 0.02", "Its residual is −0.98, the largest in size.", right=True),
                Option("φ = 0.5", "It lies on the boundary, and its residual is only −0.5."),
                Option("φ = 0.98", "It is safely right, with a residual of −0.02."),
                Option("φ = 0.6", "It is right and still pulls, but only by −0.4."),
            ],
        ),
        Question(
            "A model says φ = 0.9. Are 90 % of such examples positive?",
            [
                Option("Yes: φ is a probability.", "It is the model's belief, which may be wrong."),
                Option(
                    "No: φ only ranks examples.", "With linear log-odds it does more than that."
                ),
                Option(
                    "If the log-odds are close to linear, and the data were plentiful.",
                    "Otherwise no sigmoid of a linear score can match the truth.",
                    right=True,
                ),
            ],
        ),
        Question(
            "You add 100 to all k scores of an example. What happens to its probabilities?",
            [
                Option("They become more extreme.", "That happens if you multiply the scores."),
                Option("They become more equal.", "Only the differences count, and they are kept."),
                Option("Nothing.", "The factor e¹⁰⁰ cancels above and below.", right=True),
            ],
        ),
    ]
)
