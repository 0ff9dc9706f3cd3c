"""The quiz of lesson 04."""

from coursekit.exercises.quizzes import Option, Question, Quiz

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
