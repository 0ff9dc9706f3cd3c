"""The quiz of lesson 12."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "An example has the multiplier C. What do you know about it?",
            [
                Option("It is misclassified.", "It may be, but a margin of 0.5 gives C as well."),
                Option("It can be deleted.", "That holds for the multiplier 0."),
                Option(
                    "Its margin is 1 or less.",
                    "Its margin wall pushes, so it has no room there. It may have slack.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A model has the objective 7.3, and some allowed multipliers have D = 7.1. "
            "What is the best possible objective?",
            [
                Option("Exactly 7.1.", "D is a floor. Other multipliers may give a higher one."),
                Option(
                    "From 7.1 to 7.3.",
                    "No model is below the floor, and we have one that reaches 7.3.",
                    right=True,
                ),
                Option("It may be below 7.1.", "No model's objective is below an allowed D."),
            ],
        ),
        Question(
            "We replace the dot product by the RBF kernel. What changes in the dual?",
            [
                Option(
                    "Only the numbers in K.",
                    "There is still one multiplier for each example, under the same rules.",
                    right=True,
                ),
                Option("It has infinitely many unknowns.", "That would be w. The dual has no w."),
                Option("It is no longer convex.", "βᵀKβ is still a squared length."),
            ],
        ),
        Question(
            "A barrier method stops at t = 0.001. How many multipliers are exactly 0?",
            [
                Option("Those beyond the edges.", "They are small, but they equal t / room."),
                Option("All of them.", "Then w would be 0."),
                Option("None.", "Multiplier × room = t at every wall, and t > 0.", right=True),
            ],
        ),
        Question(
            "PASVM reports μ = 50. We ask for 0.01 more soft rate. What happens to the objective?",
            [
                Option("It falls by about 0.5.", "A stricter constraint cannot lower a minimum."),
                Option("It rises by about 0.5.", "The price is 50 for each unit.", right=True),
                Option("It rises by about 50.", "That would be the price of a whole unit."),
            ],
        ),
    ]
)
