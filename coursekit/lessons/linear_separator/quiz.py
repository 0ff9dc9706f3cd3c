"""The quiz of this lesson."""

from coursekit.exercises import Option, Question, Quiz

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
