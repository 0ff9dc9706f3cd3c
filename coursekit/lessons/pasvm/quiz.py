"""The quiz of lesson 07."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "The two classes are equally common. How does PASVM differ from the SVM?",
            [
                Option("It forces q = ½.", "Both sides of the constraint are multiplied by 0."),
                Option("It does not.", "At p = ½ the constraint reads 0 ≥ 0.", right=True),
                Option("It has a wider margin.", "The objective is the same."),
            ],
        ),
        Question(
            "A fitted PASVM has the multiplier 0. What does that tell you?",
            [
                Option("The solver failed.", "A failure comes with a warning."),
                Option("It predicts no positives.", "The multiplier says nothing of that kind."),
                Option(
                    "The plain SVM already met the constraint.",
                    "Then the constraint is idle: it changes nothing, and has no price.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why can D₂ be unlabelled?",
            [
                Option(
                    "The constraint uses only scores there, and the one number p.",
                    "To count predictions you need not know whether they are right.",
                    right=True,
                ),
                Option("PASVM guesses its labels.", "No label is ever given to a point of D₂."),
                Option(
                    "It is only used for testing.", "It shapes the fit, through the constraint."
                ),
            ],
        ),
        Question(
            "With the same C and kernel, how does PASVM's objective compare with the SVM's?",
            [
                Option(
                    "It is lower.", "An added constraint cannot make a better solution possible."
                ),
                Option(
                    "It is the same or higher.",
                    "PASVM accepts more slack or a longer w, in the hope of a higher PA.",
                    right=True,
                ),
                Option("It may be either.", "The SVM minimises the same thing over more choices."),
            ],
        ),
    ]
)
