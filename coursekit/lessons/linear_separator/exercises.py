"""The exercises and the quiz of lesson 01."""

from typing import Any

import numpy as np

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def predict(theta: Array, X: Array) -> Array:
    """Return the label, -1 or +1, of each row of X. The rows have their leading 1."""
    return np.where(X @ theta > 0, 1, -1)


def distance(theta: Array, x: Array) -> Any:
    """Return the distance from x, which has its leading 1, to the boundary."""
    return abs(theta @ x) / np.linalg.norm(theta[1:])


def _judge_loud_line(answer: Any) -> str | None:
    theta, x = (
        numbers_of(answer, (3,), "The answer should be a list [b, w1, w2]."),
        np.array([1, 3, 2]),
    )
    if not theta[1:].any():
        return "With w = 0 every point has the same score, and there is no boundary at all."
    if theta @ x < 100:
        return f"The point scores {theta @ x:g}. How can you raise a score and move nothing?"
    if distance(theta, x) >= 0.01:
        return f"The score is high enough, but the boundary is {distance(theta, x):.3g} away."
    return None


def _judge_xor_weights(answer: Any) -> str | None:
    theta = numbers_of(answer, (4,), "The answer should be a list [b, w1, w2, w3].")
    if theta[3] == 0:
        return "With w₃ = 0 this is a line in the plane again, and no line can do it."
    for x1, x2, label in [(0, 0, -1), (0, 1, 1), (1, 0, 1), (1, 1, -1)]:
        score = theta @ [1, x1, x2, x1 * x2]
        if (score > 0) != (label > 0):
            needed = "above 0" if label > 0 else "0 or less"
            return f"The corner ({x1}, {x2}) scores {score:g}, and its score must be {needed}."
    return None


EXERCISES = [
    ByHand(
        name="three_labels",
        solution=[1, -1, -1],
        explanation="The scores are 4, −3 and 0. A score of exactly 0 predicts −1.",
        hints=[
            "The score is 2 + 1·x₁ − 3·x₂. Work it out for each point.",
            "The scores are 4, −3 and 0. Which of them are above 0?",
        ],
        mistakes=[
            Mistake([4, -3, 0], "Those are the scores. Turn each into a label, −1 or +1."),
            Mistake([1, -1, 1], "The last point scores exactly 0. Which class gets the ties?"),
            Mistake([1, -1, 0], "There is no class 0: a score of exactly 0 predicts −1."),
            Mistake([1, 0, 0], "The sides are right, but here the labels are −1 and +1."),
            Mistake([-1, -1, -1], "Did you forget the bias? Every score starts from b = 2."),
        ],
    ),
    Code(
        name="predict",
        solution=predict,
        explanation="One matrix product and one comparison classify a whole data set.",
        cases=[
            (np.array([-4.0, 1, 2]), np.array([[1.0, 3, 2], [1, 1, 1]])),
            (np.array([-4.0, 1, 2]), np.array([[1.0, 2, 1], [1, 0, 0], [1, 5, 0], [1, 0, 3]])),
            (np.array([0.5, -1, 0, 2]), np.array([[1.0, 0, 7, 0], [1, 3, 1, 1], [1, 1, 0, 0.3]])),
        ],
        hints=[
            "`X @ theta` gives all the scores at once.",
            "`np.where(condition, a, b)` gives a where the condition holds, and b elsewhere.",
        ],
        mistakes=[
            Mistake(lambda t, X: X @ t, "You return the scores. Turn them into labels."),
            Mistake(
                lambda t, X: np.sign(X @ t),
                "`np.sign` gives 0 on the boundary, and 0 is not a class. Ties go to −1.",
            ),
            Mistake(
                lambda t, X: np.where(X @ t >= 0, 1, -1),
                "A score of exactly 0 predicts −1, so test `>` and not `>=`.",
            ),
            Mistake(lambda t, X: X @ t > 0, "You return 0/1 or False/True. We want −1 and +1."),
            Mistake(lambda t, X: -predict(t, X), "The sides are swapped: a positive score is +1."),
            Mistake(
                lambda t, X: predict(t[1:], X[:, 1:]),
                "You left out the bias. Use all of `theta` and every column of X.",
            ),
        ],
    ),
    Code(
        name="distance",
        solution=distance,
        explanation="Dividing by ‖w‖ cancels any scaling of θ, as a distance must.",
        cases=[
            (np.array([-5.0, 3, 4]), np.array([1.0, 1, 3])),
            (np.array([-5.0, 3, 4]), np.array([1.0, 0, 0])),
            (np.array([2.0, 1, -2, 2]), np.array([1.0, 0.5, 3, -1])),
        ],
        hints=[
            "w is θ without its first entry: `theta[1:]`.",
            "Divide `abs(theta @ x)` by the length of w, `np.linalg.norm(theta[1:])`.",
        ],
        mistakes=[
            Mistake(lambda t, x: abs(t @ x), "That is the size of the score. Divide it by ‖w‖."),
            Mistake(
                lambda t, x: abs(t @ x) / np.linalg.norm(t),
                "You divide by ‖θ‖. The bias is not a direction: use ‖w‖, without `theta[0]`.",
            ),
            Mistake(
                lambda t, x: t @ x / np.linalg.norm(t[1:]),
                "Points behind the boundary get a negative value. Take the absolute value.",
            ),
            Mistake(
                lambda t, x: abs(t @ x) / (t[1:] @ t[1:]),
                "You divide by ‖w‖², so the square root is missing.",
            ),
            Mistake(
                lambda t, x: abs(t[1:] @ x[1:]) / np.linalg.norm(t[1:]),
                "The bias belongs in the score, though not in ‖w‖.",
            ),
        ],
    ),
    Challenge(
        name="loud_line",
        solution=[-299_900, 100_000, 0],
        judge=_judge_loud_line,
        explanation="A line may pass as close as it likes, and a long w still makes the score "
        "large. Never compare the raw scores of two different models.",
        hints=[
            "First find any line that passes just beside the point. Then think about scaling.",
            "The line x₁ = 2.999 has θ = (−2.999, 1, 0), and gives the point the score 0.001.",
        ],
        mistakes=[
            Mistake([100, 0, 0], "no boundary at all"),
            Mistake([-2.999, 1, 0], "raise a score"),
            Mistake([-400, 100, 200], "the boundary is 1.34 away"),
        ],
    ),
    Challenge(
        name="xor_weights",
        solution=[-0.5, 1, 1, -2],
        judge=_judge_xor_weights,
        explanation="The model is still linear in θ. It is a plane in (x₁, x₂, x₁x₂), and a curve "
        "when seen in the original two features. Lesson 07 builds on this.",
        hints=[
            "The new feature is 0 at three corners, so w₃ changes the score of (1, 1) alone.",
            "Start from OR, θ = (−0.5, 1, 1). Then choose w₃ to push (1, 1) below 0.",
        ],
        mistakes=[
            Mistake([-0.5, 1, 1, 0], "a line in the plane again"),
            Mistake([-0.5, 1, 1, -1], "The corner (1, 1) scores 0.5"),
            Mistake([-1, 1, 1, -2], "must be above 0"),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "You change the bias b and nothing else. What does the boundary do?",
            [
                Option("It turns.", "Its direction is set by w, which has not changed."),
                Option("It slides, and stays parallel.", "The normal w is the same.", right=True),
                Option("Nothing.", "Every score changes by the same amount, so the zeros move."),
            ],
        ),
        Question(
            "You replace θ by −θ. What changes?",
            [
                Option("Nothing.", "That holds for a positive factor, which keeps every sign."),
                Option(
                    "The boundary is mirrored in the origin.",
                    "The points that scored 0 still score 0, so the boundary stays.",
                ),
                Option(
                    "The two sides swap their classes.",
                    "Every score changes sign, about the same boundary.",
                    right=True,
                ),
            ],
        ),
        Question(
            "One model gives a bird the score 50, another gives it 2. Whose boundary is further?",
            [
                Option("The first model's.", "Its w may simply be longer."),
                Option("The second model's.", "It could be, but the scores do not say so."),
                Option("You cannot tell.", "You need each model's ‖w‖ too.", right=True),
            ],
        ),
        Question(
            "A linear classifier was trained on a million examples with 20 features. How many "
            "numbers must you keep in order to predict?",
            [
                Option("21", "Twenty weights and the bias.", right=True),
                Option("20", "That leaves out the bias."),
                Option("Twenty million", "The examples are needed only for training."),
            ],
        ),
    ]
)
