"""The quiz of lesson 09."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "Your first model scores PA 0.99 on a problem that experts find hard. What next?",
            [
                Option("Report it.", "Not before you know where it comes from."),
                Option(
                    "Find out which columns it uses, and when they were recorded.",
                    "A result that is too good is most often a leak.",
                    right=True,
                ),
                Option("Use more folds.", "A leaking column is in every fold."),
            ],
        ),
        Question(
            "Each patient has ten rows in your file. What is wrong with shuffling rows into folds?",
            [
                Option("Nothing.", "The folds are then not independent of each other."),
                Option("The folds become too small.", "Their size is the same as ever."),
                Option(
                    "The model is tested on patients it has seen.",
                    "It can score by recognising them. Keep each patient in one fold.",
                    right=True,
                ),
            ],
        ),
        Question(
            "On the same rows, two methods have PA 0.45 ± 0.12 and 0.55 ± 0.12. Is the second "
            "better?",
            [
                Option(
                    "We cannot say yet: we need an interval for the difference.",
                    "The same rows are hard for both, so the difference may vary much less.",
                    right=True,
                ),
                Option("Yes, since its score is higher.", "The lead may be an accident."),
                Option(
                    "No, since the two intervals overlap.",
                    "Intervals can overlap even when the paired difference is clearly above 0.",
                ),
            ],
        ),
    ]
)
