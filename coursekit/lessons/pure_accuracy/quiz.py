"""The quiz of lesson 06."""

from coursekit.exercises.quizzes import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "One example in 100 is positive. A classifier always says negative. What is its PA?",
            [
                Option("0.99", "That is its accuracy, and its random accuracy too."),
                Option("0", "Shuffling its predictions changes nothing, so A = RA.", right=True),
                Option("Undefined", "RA is 0.99, not 1, so we divide by 0.01."),
            ],
        ),
        Question(
            "Two classifiers are equally accurate on a set with p = 0.1. Which has the higher PA?",
            [
                Option(
                    "The one that predicts more positives.",
                    "Its RA is lower, so less of its accuracy is luck.",
                    right=True,
                ),
                Option("The one that predicts fewer.", "Predicting the larger class raises RA."),
                Option("Neither.", "That would be so at p = ½, where RA is ½ for every q."),
            ],
        ),
        Question(
            "What does a negative PA mean?",
            [
                Option("The accuracy is below ½.", "It is below RA, which can be far above ½."),
                Option("There is a bug.", "There may be, but PA can be negative with none."),
                Option(
                    "Shuffled predictions would do better, on average.",
                    "A is below RA.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A test has PA 0.7 in a clinic, and 0.1 in the general population. Has it changed?",
            [
                Option("Yes: PA removes the effect of p.", "It removes luck, but depends on p."),
                Option(
                    "Not necessarily.",
                    "The same accuracy on each class gives a lower PA for a rarer illness.",
                    right=True,
                ),
                Option("No: PA ignores the test.", "A worse test would lower PA too."),
            ],
        ),
        Question(
            "Ten people in 100 are ill. For one of them, η = 0.6. Which is true?",
            [
                Option("For this person, p = 0.6.", "p is one number for everybody: 0.1."),
                Option("This person is 10 % likely to be ill.", "That was before we saw x."),
                Option(
                    "The best rules for A and for PA both say +1.",
                    "0.6 is above ½, and the threshold for PA lies between 0.1 and ½.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Which of these is random consistency?",
            [
                Option("A wrong label in the data.", "That is noise, which can increase it."),
                Option(
                    "The agreement that shuffled predictions would still have with the labels.",
                    "It comes from the shares p and q alone, and RA measures it.",
                    right=True,
                ),
                Option("The same result from two seeds.", "It compares predictions with labels."),
            ],
        ),
    ]
)
