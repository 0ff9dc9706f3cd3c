"""The exercises and the quiz of lesson 02."""

from typing import Any

import numpy as np

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def fit_least_squares(features: Array, y: Array) -> Array:
    """Return theta, bias first. `features` has no column of ones yet; y is -1 or +1."""
    X = np.column_stack([np.ones(len(features)), features])
    return np.linalg.lstsq(X, y)[0]


def predict_class(W: Array, X: Array) -> Array:
    """Return the class number, from 0, of each row of X. The rows have their leading 1."""
    return np.argmax(X @ W, axis=1)


def _by_inverse(features: Array, y: Array) -> Array:
    X = np.column_stack([np.ones(len(features)), features])
    return np.linalg.solve(X.T @ X, X.T @ y)


def _judge_too_right(answer: Any) -> str | None:
    rows = numbers_of(answer, (None, 2), "The answer should be a list of rows [x, label].")
    x, y = rows.T
    if set(y) != {-1, 1}:
        return "Use both of the labels −1 and +1, and no others."
    if x[y < 0].max() >= x[y > 0].min() and x[y > 0].max() >= x[y < 0].min():
        return "No single cut separates these, so any line must err. Keep the classes apart."
    bias, weight = fit_least_squares(x, y)
    if ((bias + weight * x > 0) == (y > 0)).all():
        return (
            f"Least squares puts the boundary at {-bias / weight:.3g} and gets them all right. "
            "Narrow the gap, and make one class reach far away from it."
        )
    return None


EXERCISES = [
    ByHand(
        name="theta_by_hand",
        solution=[0.33, 1],
        tolerance=0.006,
        explanation="XᵀX = [[3, 0], [0, 2]] and Xᵀy = (1, 2), so 3b = 1 and 2w = 2. The boundary "
        "is at x = −1/3.",
        hints=[
            "X has the rows (1, −1), (1, 0) and (1, 1). Work out XᵀX and Xᵀy.",
            "XᵀX holds m, Σx and Σx², and Xᵀy holds Σy and Σxy. Here Σx = 0.",
            "The two equations are 3b = 1 and 2w = 2.",
        ],
        mistakes=[
            Mistake([1, 2], "That is Xᵀy. Now solve XᵀXθ = Xᵀy."),
            Mistake([1, 1 / 3], "The right numbers in the wrong order: the bias comes first."),
            Mistake([2 / 3, 0.5], "That is the fit to the labels 0 and 1. Ours are −1 and +1."),
            Mistake([0, 1], "The bias is not 0: the labels add up to 1. Keep the column of ones."),
            Mistake([3, 4], "You multiplied by XᵀX. Solving the equations divides by it."),
        ],
    ),
    Code(
        name="fit_least_squares",
        solution=fit_least_squares,
        explanation="Training is two lines, with no loop and nothing to tune.",
        cases=[
            (np.array([[0.0], [1], [2], [3]]), np.array([-1, -1, 1, 1])),
            (np.array([[0.0, 1], [1, 3], [2, 0], [4, 2], [3, 3]]), np.array([-1, -1, 1, 1, 1])),
            (np.array([[0.0, 0], [1, 0], [2, 0], [5, 0]]), np.array([-1, -1, 1, 1])),
        ],
        hints=[
            "`np.column_stack([np.ones(len(features)), features])` puts the ones in front.",
            "`np.linalg.lstsq(X, y)` returns four things, and θ is the first.",
        ],
        mistakes=[
            Mistake(
                lambda F, y: np.linalg.lstsq(F, y)[0],
                "There is no bias, so the boundary must pass through the origin. Add the ones.",
            ),
            Mistake(
                lambda F, y: np.roll(fit_least_squares(F, y), -1),
                "Your bias comes last. Put the column of ones in front.",
            ),
            Mistake(
                lambda F, y: fit_least_squares(F, (y + 1) / 2),
                "You fit the labels 0 and 1, whose threshold would be ½. Keep −1 and +1.",
            ),
            Mistake(
                _by_inverse,
                "Right, until a column is redundant: then XᵀX has no inverse. Use `lstsq`.",
            ),
            Mistake(
                lambda F, y: np.linalg.lstsq(np.column_stack([np.ones(len(F)), F]), y),
                "`lstsq` returns four things. Return only the first, with `[0]`.",
            ),
        ],
    ),
    ByHand(
        name="three_losses",
        solution=[2, 0.5, 8],
        explanation="The margins are −1, 0 and 5. The only example that is safely right costs "
        "three times as much as the other two together.",
        hints=[
            "The margin is label × score, and the loss is ½(margin − 1)².",
            "The margins are −1, 0 and 5.",
        ],
        mistakes=[
            Mistake([4, 1, 16], "Our loss has a factor of ½ in front."),
            Mistake([2, 0.5, 18], "The third label is −1, so a score of −5 is a margin of +5."),
            Mistake([2, 0.5, 0], "The third is classified correctly, but is its score −1?"),
            Mistake([-1, 0, 5], "Those are the margins. Now compute the loss of each."),
        ],
    ),
    Challenge(
        name="too_right",
        solution=[[-2, -1], [-1, -1], [0, -1], [1, 1], [2, 1], [20, 1]],
        judge=_judge_too_right,
        explanation="To keep the far point's score near 1 the line must be flat, and a flat line "
        "crosses 0 in the wrong place. The smallest loss is not the fewest errors.",
        hints=[
            "Start with a few points of each class on either side of a narrow gap.",
            "Keep the two classes the same size, and move one point very far out on its own side.",
        ],
        mistakes=[
            Mistake([[0, 0], [1, 1]], "labels −1 and +1"),
            Mistake([[0, 1], [1, -1], [2, 1]], "No single cut separates"),
            Mistake([[0, -1], [1, -1], [2, 1], [3, 1]], "boundary at 1.5"),
        ],
    ),
    Code(
        name="predict_class",
        solution=predict_class,
        explanation="`X @ W` has a row for each example and a column for each class.",
        cases=[
            (np.array([[0.0, 1, 0], [-1, 0, 1]]), np.array([[1.0, -3], [1, 2]])),
            (np.array([[-5.0, -1, -2], [1, -1, 0]]), np.array([[1.0, 0], [1, 9], [1, 2], [1, -4]])),
        ],
        hints=[
            "`X @ W` holds all the scores. You want the position of the largest in each row.",
            "`np.argmax(scores, axis=1)` looks along each row.",
        ],
        mistakes=[
            Mistake(
                lambda W, X: np.argmax(X @ W, axis=0),
                "`axis=0` finds the best example for each class. You need `axis=1`.",
            ),
            Mistake(
                lambda W, X: np.argmax(X @ W),
                "Without `axis`, `argmax` searches the whole table for one number.",
            ),
            Mistake(
                lambda W, X: np.max(X @ W, axis=1),
                "`max` gives the highest score. `argmax` says which class has it.",
            ),
            Mistake(lambda W, X: np.argmin(X @ W, axis=1), "You pick the lowest score."),
            Mistake(lambda W, X: predict_class(W, X) + 1, "Number the classes from 0, not 1."),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "Some line separates the training data. Will least squares find such a line?",
            [
                Option("Always.", "It minimises squared residuals, which is not counting errors."),
                Option("Not always.", "Far, correct points can tip it into errors.", right=True),
                Option("Never.", "It often does, when the classes are compact and alike in shape."),
            ],
        ),
        Question(
            "Least squares gives an example the scores (−0.2, 0.1, 1.1). What do they tell you?",
            [
                Option("The fit has a bug.", "They add up to 1, and nothing more is promised."),
                Option("The last class is 110 % likely.", "Scores are not probabilities."),
                Option("The last class is predicted.", "It has the highest score.", right=True),
            ],
        ),
        Question(
            "Three classes lie in a row, and the middle one is masked. What would help?",
            [
                Option(
                    "A different loss.",
                    "Straight boundaries can separate the three. Lesson 04 finds them.",
                    right=True,
                ),
                Option(
                    "More examples of all three classes.",
                    "The middle class's score would only come closer to a flat ⅓.",
                ),
                Option(
                    "A more exact solver.",
                    "We already have the exact minimum. It is the minimum of the wrong thing.",
                ),
            ],
        ),
        Question(
            "Why call `lstsq` and not invert XᵀX?",
            [
                Option("It minimises a better loss.", "The loss is the same."),
                Option("It ignores far points.", "It weighs them exactly as the formula does."),
                Option(
                    "It copes with redundant columns and loses fewer digits.",
                    "XᵀX may have no inverse, and forming it magnifies rounding errors.",
                    right=True,
                ),
            ],
        ),
    ]
)
