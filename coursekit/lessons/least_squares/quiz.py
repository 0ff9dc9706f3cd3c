"""The quiz of this lesson."""

from coursekit.exercises import Option, Question, Quiz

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
