"""The quiz of lesson 05."""

from coursekit.exercises.quizzes import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "You run unpenalised logistic regression on separable data for ever. What happens?",
            [
                Option(
                    "It stops when no mistake is left.",
                    "The perceptron does. Here correct examples still pull.",
                ),
                Option(
                    "The weights grow without limit.",
                    "Scaling up a separator always lowers the loss a little more.",
                    right=True,
                ),
                Option(
                    "It jumps between lines.",
                    "The line settles. It is the length of θ that keeps changing.",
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
