"""The exercises and the quiz of lesson 03."""

from typing import Any

import numpy as np
from scipy.optimize import linprog

from coursekit._types import Array
from coursekit.exercises.compare import numbers_of
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz


def perceptron_step(theta: Array, x: Array, y: int, alpha: float) -> Array:
    """Return theta after seeing the example (x, y), with y in {-1, +1}."""
    if y * (theta @ x) <= 0:
        return theta + alpha * y * x
    return theta


def multiclass_step(W: Array, x: Array, label: int, alpha: float) -> Array:
    """Return W after seeing x, whose true class is column number `label` (from 0)."""
    predicted = np.argmax(x @ W)
    W = W.copy()
    if predicted != label:
        W[:, label] += alpha * x
        W[:, predicted] -= alpha * x
    return W


def _columns_moved(W: Array, x: Array, up: Any, down: Any, label: int) -> Array:
    """On a mistake, W with x added to the columns `up` and taken from the columns `down`."""
    signs = np.zeros(W.shape[1])
    signs[down], signs[up] = -1, 1
    return W + np.outer(x, signs) * (np.argmax(x @ W) != label)


def _judge_endless_data(answer: Any) -> str | None:
    rows = numbers_of(answer, (None, 3), "The answer should be a list of rows [x1, x2, label].")
    points, y = rows[:, :2], rows[:, 2]
    if not np.isin(y, (-1, 1)).all():
        return "The perceptron here takes the labels −1 and +1: check the last number of each row."
    if len(set(y)) == 1:
        return "With one class only, the bias alone gets everything right. Use both labels."
    if len(np.unique(points, axis=0)) < len(points):
        return "Two of your points are in the same place. Keep them all apart."
    points = (points - points.mean(axis=0)) / np.ptp(points, axis=0).max()
    margins = y[:, None] * np.column_stack([np.ones(len(y)), points])
    if linprog(np.zeros(3), A_ub=-margins, b_ub=-np.ones(len(y)), bounds=(None, None)).success:
        return "A line separates these points, so by the theorem the perceptron does stop."
    if len(y) > 3:
        return "The perceptron never stops on these, true. But three points are enough."
    return None


EXERCISES = [
    ByHand(
        name="theta_after_three",
        solution=[0, 3, -1],
        explanation="The first example scores 0, a mistake: θ = (1, 2, 1). The second scores 1 "
        "with label −1, a mistake: θ = (0, 3, −1). The third scores 2 with label +1: no change.",
        hints=[
            "For each example: put a 1 in front, compute y·θᵀx, and update only if that is ≤ 0.",
            "At θ = (0, 0, 0) the first example scores 0, a mistake. So θ becomes (1, 2, 1).",
            "The second example is x = (1, −1, 2). It scores 1 and its label is −1: subtract it.",
        ],
        mistakes=[
            Mistake([0, 0, 0], "θ never moved. A score of exactly 0 counts as a mistake."),
            Mistake([0, -3, 1], "Every sign is flipped. The update adds αyx."),
            Mistake([1, 4, 0], "You updated on the third example too, but it was already right."),
            Mistake([1, 2, 1], "That is θ after the first example. The second is a mistake too."),
            Mistake([2, 1, 3], "You added the second example. Its label is −1, so subtract it."),
            Mistake([3, -1], "The bias is missing. Each x starts with a 1, and θ with b."),
        ],
    ),
    Code(
        name="perceptron_step",
        solution=perceptron_step,
        explanation="One test and one addition are the whole learning rule.",
        cases=[
            (np.array([0.0, 0, 0]), np.array([1.0, 2, 1]), 1, 1.0),
            (np.array([1.0, 2, 1]), np.array([1.0, 1, 1]), 1, 1.0),
            (np.array([1.0, 2, 1]), np.array([1.0, -1, 2]), -1, 1.0),
            (np.array([0.0, 0, 0]), np.array([1.0, 2, 1]), -1, 1.0),
            (np.array([-4.0, 1, 2]), np.array([1.0, 1, 1]), -1, 0.5),
            (np.array([-4.0, 1, 2]), np.array([1.0, 1, 1]), 1, 0.5),
            (np.array([0.2, 0.1, -0.3, 0.1]), np.array([1.0, -2, -1, 0.5]), 1, 0.1),
            (np.array([0.2, 0.1, -0.3, 0.1]), np.array([1.0, -2, -1, 0.5]), -1, 0.1),
        ],
        hints=[
            "There are two cases: the example is a mistake, or it is not. Return θ in both.",
            "The score is `theta @ x`, and a mistake is `y * score <= 0`.",
            "On a mistake, return `theta + alpha * y * x`.",
        ],
        mistakes=[
            Mistake(
                lambda t, x, y, a: t + a * y * x * (y * (t @ x) < 0),
                "When the score is exactly 0 your function changes nothing. Is that a mistake?",
            ),
            Mistake(
                lambda t, x, y, a: t + a * y * x * ((1 if t @ x > 0 else -1) != y),
                "You compare the prediction with y, so a score of 0 passes for the label −1. A "
                "point on the boundary is a mistake for either label: test `y * score`.",
            ),
            Mistake(
                lambda t, x, y, a: t - a * y * x * (y * (t @ x) <= 0),
                "Your step goes uphill. The gradient is −yx, so subtracting it adds αyx.",
            ),
            Mistake(
                lambda t, x, y, a: t + a * y * x,
                "You update on every example. One that is already right should leave θ alone.",
            ),
            Mistake(
                lambda t, x, y, a: t + a * x * (y * (t @ x) <= 0),
                "The label is missing from your step: a mistake with y = −1 must subtract x.",
            ),
            Mistake(
                lambda t, x, y, a: t + y * x * (y * (t @ x) <= 0),
                "Your step ignores the learning rate `alpha`.",
            ),
            Mistake(
                lambda t, x, y, a: t + a * y * x * (t @ x <= 0),
                "You test the score alone. Whether it is a mistake depends on the label too.",
            ),
            Mistake(
                lambda t, x, y, a: t + a * (y - (t @ x > 0)) * x,
                "That is the rule for labels 0 and 1. Here y is −1 or +1.",
            ),
            Mistake(
                lambda t, x, y, a: t + a * y * np.r_[0, x[1:]] * (y * (t @ x) <= 0),
                "Your bias never moves. It is `theta[0]`, and is updated like the other weights.",
            ),
        ],
    ),
    Challenge(
        name="never_stops",
        solution=[[0, 0, 1], [1, 0, -1], [2, 0, 1]],
        judge=_judge_endless_data,
        explanation="Along a straight line the score only rises, only falls or stays level, so it "
        "cannot be negative between two positives, or positive between two negatives.",
        hints=[
            "By the theorem, you need points that no line separates.",
            "If the three points form a triangle, a line can cut off any corner. What is left?",
            "Put all three on one straight line, and think about the label of the middle one.",
        ],
        mistakes=[
            Mistake([[0, 0, 1], [1, 0, -1], [0, 1, 1]], "A line separates"),
            Mistake([[0, 0, 1], [1, 0, 0], [2, 0, 1]], "labels −1 and +1"),
            Mistake([[0, 0, 1], [1, 0, 1], [2, 0, 1]], "Use both labels"),
            Mistake([[0, 0, 1], [0, 0, -1], [2, 0, 1]], "same place"),
            Mistake([[0, 0, 1], [1, 1, 1], [0, 1, -1], [1, 0, -1]], "three points are enough"),
        ],
    ),
    ByHand(
        name="largest_alpha",
        solution=0.1,
        tolerance=1e-3,
        explanation="XᵀX = [[4, 0], [0, 20]], so L = 20 and the limit is 2/20. The feature with "
        "the largest values sets the limit for all the weights.",
        hints=[
            "Write X with its column of ones, then work out the 2 × 2 matrix XᵀX.",
            "The x values add up to 0, so XᵀX is diagonal, with its eigenvalues on the diagonal.",
            "They are 4 and 9 + 1 + 1 + 9. Use the larger as L.",
        ],
        mistakes=[
            Mistake(
                0.5, "That uses the smaller eigenvalue. The steepest direction diverges first."
            ),
            Mistake(0.05, "That is 1/L, where the steps begin to overshoot. They still shrink."),
            Mistake(20, "That is L itself. A steeper bowl needs a smaller step."),
            Mistake(0.4, "That would be right for the mean loss. Ours is a sum."),
            Mistake(0.25, "Square the x values before you add them: the entry of XᵀX is Σx²."),
        ],
    ),
    Code(
        name="multiclass_step",
        solution=multiclass_step,
        explanation="The true class now scores higher on x, the wrong winner scores lower, and "
        "the other classes are untouched.",
        cases=[
            (np.array([[0.0, 1, 0], [0, 0, 2]]), np.array([1.0, 1]), 0, 1.0),
            (np.array([[0.0, 1, 0], [0, 0, 2]]), np.array([1.0, 1]), 2, 1.0),
            (np.array([[1.0, 0, -6], [-2, 2, 4], [0, 3, -5]]), np.array([1, 1.1, -2]), 1, 0.5),
            (np.array([[1.0, 0, 2, -1], [-2, 2, 1, 0]]), np.array([1.0, -3]), 3, 0.1),
        ],
        hints=[
            "`x @ W` holds the k scores, and `np.argmax` gives the position of the highest.",
            "Class c is the column `W[:, c]`. Work on `W.copy()`, so that the caller keeps W.",
            "If `predicted != label`, add `alpha * x` to one column and take it from the other.",
        ],
        mistakes=[
            Mistake(
                lambda W, x, c, a: _columns_moved(W, a * x, c, [], c),
                "You raise the true class, but forget to lower the class that wrongly won.",
            ),
            Mistake(
                lambda W, x, c, a: _columns_moved(W, a * x, [], np.argmax(x @ W), c),
                "You lower the class that wrongly won, but forget to raise the true class.",
            ),
            Mistake(
                lambda W, x, c, a: _columns_moved(W, a * x, np.argmax(x @ W), c, c),
                "The signs are swapped: the true class should gain αx.",
            ),
            Mistake(
                lambda W, x, c, a: _columns_moved(W, a * x, c, slice(None), c),
                "You lower every other class. Only the one that wrongly won should lose αx.",
            ),
            Mistake(
                lambda W, x, c, a: _columns_moved(W, x, c, np.argmax(x @ W), c),
                "Your step ignores the learning rate `alpha`.",
            ),
        ],
    ),
]

QUIZ = Quiz(
    [
        Question(
            "Why do we not run gradient descent on the number of mistakes?",
            [
                Option("It takes too long to compute.", "It takes one pass, like any other loss."),
                Option(
                    "Its gradient is zero wherever it exists.",
                    "The count is flat between its jumps, so the slope points nowhere.",
                    right=True,
                ),
                Option(
                    "Its minimum is not a good classifier.",
                    "Few mistakes is what we want. The trouble is in finding the way there.",
                ),
            ],
        ),
        Question(
            "You train a perceptron from θ = 0 twice, with α = 1 and α = 100. What differs?",
            [
                Option(
                    "The second run diverges.",
                    "That happens on the squared loss, whose gradient grows with the error. The "
                    "perceptron's step is αyx, however wrong the score.",
                ),
                Option(
                    "The second run needs fewer updates.",
                    "Every score is 100 times larger and has the same sign, so the same "
                    "examples are mistakes.",
                ),
                Option(
                    "Only the length of θ.",
                    "θ is 100 times longer at every step, and the boundary is the same.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A perceptron still makes mistakes after 1,000 passes. What follows?",
            [
                Option(
                    "No line separates the data, or the gap is narrow.",
                    "From the run alone you cannot tell which: (R/γ)² can be huge.",
                    right=True,
                ),
                Option(
                    "No line separates the data.",
                    "Perhaps. But a narrow gap can take far more than 1,000 passes.",
                ),
                Option(
                    "The last θ is the best that it has seen.",
                    "An update can make things worse. That is why the pocket keeps the best.",
                ),
            ],
        ),
        Question(
            "Training has stopped with no mistakes. What do you know about the line?",
            [
                Option(
                    "It runs down the middle of the gap.",
                    "Nothing asks for that. E is 0 for every separator, however close it passes.",
                ),
                Option(
                    "Any order of the examples would have given it.",
                    "Another order gives other mistakes, and usually another separator.",
                ),
                Option(
                    "Every training example is on its correct side.",
                    "And no more than that: a new example may well fall on the wrong side.",
                    right=True,
                ),
            ],
        ),
    ]
)
