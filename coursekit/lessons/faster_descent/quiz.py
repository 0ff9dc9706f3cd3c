"""The quiz of lesson 11."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "A bowl has the curvatures 100 and 1. What happens to plain descent with α = 0.03?",
            [
                Option(
                    "It converges, since 0.03 is below 2/1.",
                    "It converges along the flat direction only. α must be safe for both.",
                ),
                Option(
                    "It diverges.",
                    "Along the steep direction each step multiplies the distance by 1 − 3 = −2.",
                    right=True,
                ),
                Option(
                    "It zigzags, but converges.", "That happens between 1/L = 0.01 and 2/L = 0.02."
                ),
            ],
        ),
        Question(
            "You put every example into the training set twice. What happens to the squared loss?",
            [
                Option(
                    "The limit on α is halved, and the condition number stays.",
                    "The loss is a sum, so both L and ℓ double. Their ratio does not change.",
                    right=True,
                ),
                Option("The condition number doubles.", "L doubles, but so does ℓ."),
                Option(
                    "Nothing changes.",
                    "The lowest point stays where it was, but the bowl is twice as steep.",
                ),
            ],
        ),
        Question(
            "How many steps does Newton's method need on a squared loss with L/ℓ = 1,000?",
            [
                Option(
                    "About 1,000.",
                    "That is plain descent. Newton's method gives each direction its own rate.",
                ),
                Option(
                    "It depends on the learning rate.",
                    "Newton's method has none. The Hessian sets the length of the step.",
                ),
                Option(
                    "One.",
                    "This loss is exactly the bowl that the method assumes, so the step lands on "
                    "the minimum.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why is a model with a million weights trained by Adam, and not by Newton's method?",
            [
                Option(
                    "Adam needs fewer steps.",
                    "It usually needs many more, but each one costs far less.",
                ),
                Option(
                    "The Hessian would have 10¹² entries.",
                    "It is too large to store or to solve with. Adam keeps two numbers for each "
                    "weight.",
                    right=True,
                ),
                Option(
                    "Adam lowers the loss at every step.",
                    "It does not. Like momentum, it can pass the minimum and come back.",
                ),
            ],
        ),
    ]
)
