"""The exercises and the quiz of lesson 05."""

from typing import Any

import numpy as np
from scipy.special import expit

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def penalised_gradient(theta: Array, X: Array, y: Array, lam: float) -> Array:
    """Return the gradient of the summed cross-entropy plus lam * ||w||². y is 0 or 1."""
    gradient = X.T @ (1 / (1 + np.exp(-X @ theta)) - y)
    gradient[1:] += 2 * lam * theta[1:]
    return gradient


def soft_threshold(w: Array, t: float) -> Array:
    """Return the array w with each entry moved toward 0 by t, but not past 0."""
    return np.sign(w) * np.maximum(np.abs(w) - t, 0)


def _with_pull(theta: Array, X: Array, y: Array, pull: Array) -> Array:
    """The cross-entropy's gradient, with `pull` added to the weights' part."""
    return X.T @ (expit(X @ theta) - y) + np.r_[0, pull]


def _judge_unit(answer: Any) -> str | None:
    c = float(numbers_of(answer, (), "The answer should be a single number."))
    if c <= 0:
        return "A change of units multiplies by a positive number."
    # At θ = 0 every residual is ±½, so the data pull on w with ½Σ|x| = 3c.
    if 3 * c > 1:
        return f"At w = 0 the data pull with a force of {3 * c:.3g}, which beats λ = 1."
    return None


EXERCISES = [
    ByHand(
        name="decayed_theta",
        solution=[1.9, 1.7, -1.1],
        explanation="The penalty adds 2λw = (2, −1) for the weights and nothing for the bias. So "
        "the whole gradient is (1, 3, 1), and θ moves by a tenth of that.",
        hints=[
            "Add the penalty's gradient to the given one, then take a step against the total.",
            "The penalty's gradient is (0, 2λw₁, 2λw₂) = (0, 2, −1).",
        ],
        mistakes=[
            Mistake([1.7, 1.7, -1.1], "You penalised the bias. Only w₁ and w₂ are pulled to 0."),
            Mistake([1.9, 1.8, -1.15], "The derivative of λw² is 2λw. The 2 is missing."),
            Mistake([1.9, 1.9, -1.2], "That is the step with no penalty."),
            Mistake([1.9, 2.1, -1.3], "Your penalty pushes the weights away from 0."),
            Mistake([1.9, 1.71, -1.08], "Take both parts of the gradient at the old θ."),
            Mistake([1, 3, 1], "That is the whole gradient. Now take the step."),
        ],
    ),
    Code(
        name="penalised_gradient",
        solution=penalised_gradient,
        explanation="One more line, and separable data have a best θ.",
        cases=[
            (np.array([0.0, 1]), np.array([[1.0, 0]]), np.array([1]), 1.0),
            (np.array([2.0, -3]), np.array([[1.0, 1], [1, -1], [1, 2]]), np.array([1, 0, 0]), 0.5),
            (np.array([-1.0, 2, 0.5]), np.array([[1.0, 2, 0], [1, -1, 3]]), np.array([0, 1]), 3.0),
        ],
        hints=[
            "Start from lesson 04's gradient, `X.T @ (phi - y)`.",
            "Add `2 * lam * theta[1:]` to every entry of it but the first.",
        ],
        mistakes=[
            Mistake(
                lambda t, X, y, lam: X.T @ (expit(X @ t) - y) + 2 * lam * t,
                "You penalise the bias too. Leave `theta[0]` out.",
            ),
            Mistake(
                lambda t, X, y, lam: _with_pull(t, X, y, lam * t[1:]),
                "The derivative of λw² is 2λw. The 2 is missing.",
            ),
            Mistake(
                lambda t, X, y, lam: _with_pull(t, X, y, -2 * lam * t[1:]),
                "The penalty is added to the loss, so its gradient is added too.",
            ),
            Mistake(
                lambda t, X, y, lam: _with_pull(t, X, y, lam * t[1:] ** 2),
                "You add the penalty itself. Add its derivative.",
            ),
            Mistake(
                lambda t, X, y, lam: _with_pull(t, X, y, 2 * lam * len(y) * t[1:]),
                "You count the penalty once for each example. It is paid only once.",
            ),
            Mistake(
                lambda t, X, y, lam: X.T @ (expit(X @ t) - y) + 2 * lam * t[1:],
                "The penalty's gradient is one entry short. It needs a 0 in front, for the bias.",
            ),
            Mistake(lambda t, X, y, lam: _with_pull(t, X, y, 0 * t[1:]), "`lam` is never used."),
        ],
    ),
    Code(
        name="soft_threshold",
        solution=soft_threshold,
        explanation="Every weight within t of 0 becomes exactly 0, and its feature drops out.",
        cases=[
            (np.array([3.0, 0.5]), 1.0),
            (np.array([-3.0, -0.5, 0, 0.2, 1, 2]), 1.0),
            (np.array([-0.3, 0.05, 0.4]), 0.1),
        ],
        hints=[
            "Treat the size `np.abs(w)` and the sign `np.sign(w)` separately.",
            "The new size is `np.maximum(np.abs(w) - t, 0)`. Give it its sign back.",
        ],
        mistakes=[
            Mistake(
                lambda w, t: w - t * np.sign(w),
                "Small weights jump past 0 to the other side. Stop them there.",
            ),
            Mistake(
                lambda w, t: w * (np.abs(w) > t),
                "You zero the small weights, but the large ones must shrink by t too.",
            ),
            Mistake(
                lambda w, t: np.sign(w) * np.max(np.abs(w) - t, 0),
                "`np.max` finds the largest entry. `np.maximum` compares entry by entry.",
            ),
            Mistake(
                lambda w, t: np.sign(w) * max(np.abs(w) - t, 0),
                "Python's `max` cannot compare a whole array with 0. Use `np.maximum`.",
            ),
            Mistake(
                lambda w, t: np.maximum(w - t, 0),
                "You wipe out every negative weight. They should move up toward 0 by t.",
            ),
            Mistake(
                lambda w, t: np.maximum(np.abs(w) - t, 0),
                "The sizes are right, but negative weights have lost their sign.",
            ),
        ],
    ),
    Challenge(
        name="fatal_unit",
        solution=0.1,
        judge=_judge_unit,
        explanation="For any c up to ⅓, the data's pull, 3c, cannot beat λ. A feature in large "
        "units needs a large weight, and is fined for it. So standardise before you penalise.",
        hints=[
            "A weight stays at 0 if the size of the loss's gradient there is at most λ.",
            "At θ = 0 every φ is ½. Work out Σ(φ − y)x with x = c·(−2, −1, 1, 2).",
        ],
        mistakes=[Mistake(0, "a positive number"), Mistake(1000, "beats λ = 1")],
    ),
    ByHand(
        name="library_settings",
        solution=[0.1, 0.05],
        explanation="C = 1/(2·5) and alpha = 2·5/200. A small C and a large alpha both mean a "
        "strong penalty.",
        hints=["C = 1/(2λ) does not depend on m.", "alpha = 2λ/m, with m = 200."],
        mistakes=[
            Mistake([0.2, 0.025], "The library's penalty is ½‖w‖², so a 2 enters both."),
            Mistake([0.1, 10], "`SGDClassifier` takes the mean loss, so divide by m."),
            Mistake([10, 0.05], "C multiplies the loss, not the penalty, so it is an inverse."),
            Mistake([0.05, 0.1], "The right numbers in the wrong order: C comes first."),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "You run unpenalised logistic regression on separable data for ever. What happens?",
            [
                Option("It stops when no mistake is left.", "The perceptron does. This pulls on."),
                Option(
                    "The weights grow without limit.",
                    "Scaling up a separator always lowers the loss a little more.",
                    right=True,
                ),
                Option(
                    "It jumps between lines.", "The line steadies. It is the scale that drifts."
                ),
            ],
        ),
        Question(
            "You want a model that uses only a few of 1,000 features. Which penalty?",
            [
                Option("L1", "Its pull stays λ right up to 0, so weights stop there.", right=True),
                Option("L2", "Its pull fades near 0, so weights get small but stay."),
                Option("A very strong L2", "All 1,000 weights become tiny, and none is 0."),
            ],
        ),
        Question(
            "You try 20 values of λ, and report the best test accuracy. What is wrong?",
            [
                Option("Nothing: θ never saw the test set.", "But λ did, and it shapes θ."),
                Option(
                    "λ should be chosen by the training loss.",
                    "That would always choose the smallest λ.",
                ),
                Option(
                    "The result is too optimistic.",
                    "The best of 20 is partly lucky on this test set. Choose on validation data.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why is the bias not penalised?",
            [
                Option("It is always small.", "It can be large, if one class is rare."),
                Option(
                    "Its right value depends on the origin and on how common the classes are.",
                    "We have no reason to believe that it is near 0.",
                    right=True,
                ),
                Option("Its gradient is 0.", "Its gradient is the sum of the residuals."),
            ],
        ),
    ]
)
