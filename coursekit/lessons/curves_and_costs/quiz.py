"""The quiz of lesson 10."""

from coursekit.exercises.quizzes import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "You lower the threshold. Which of these can never fall?",
            [
                Option("Precision", "It falls whenever the new alarms are all false."),
                Option("Recall", "Every positive that was found is still found.", right=True),
                Option("F1", "It depends on precision, which can fall."),
            ],
        ),
        Question(
            "A model has an AUC of 0.9. What does that say?",
            [
                Option("It is right on 90 % of the examples.", "Accuracy needs a threshold."),
                Option("90 % of its alarms are real.", "That is precision, which depends on p."),
                Option(
                    "A random positive scores above a random negative 90 % of the time.",
                    "AUC is the share of such pairs in the right order, a tie counting ½.",
                    right=True,
                ),
            ],
        ),
        Question(
            "The same test is used where the illness is ten times rarer. What changes?",
            [
                Option("The ROC curve", "Each of its rates is measured within one class."),
                Option(
                    "The precision–recall curve",
                    "There are more false alarms for each real one.",
                    right=True,
                ),
                Option("Neither curve", "Precision mixes the two classes, so their sizes matter."),
            ],
        ),
        Question(
            "You double every score before the sigmoid. What can change?",
            [
                Option("The AUC", "The order of the examples stays the same."),
                Option("The accuracy at φ > ½", "No score changes its sign."),
                Option("The Brier score", "Each φ moves away from ½.", right=True),
            ],
        ),
        Question(
            "A miss costs 9 false alarms. You trained with weight 9 on the positives. Where "
            "should you cut that model's φ?",
            [
                Option("At 0.1", "That is for calibrated φ. Here it would count the cost twice."),
                Option(
                    "Near 0.5",
                    "The weight has already multiplied the odds by about 9.",
                    right=True,
                ),
                Option("At 0.9", "That would undo the weight, and treat both errors alike."),
            ],
        ),
    ]
)
