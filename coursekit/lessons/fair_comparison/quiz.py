"""The quiz of lesson 08."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "A paper tunes its own method on a grid, and runs its rivals with their defaults. Its "
            "method wins. What has it shown?",
            [
                Option("That its method is better.", "Tuning alone could explain the gap."),
                Option("That its method is worse.", "The comparison cannot show that either."),
                Option(
                    "Little: the gain may come from the tuning.",
                    "Every method needs the same budget.",
                    right=True,
                ),
            ],
        ),
        Question(
            "Why does the plain paired t-test find too many differences on repeated splits?",
            [
                Option(
                    "The splits share most of their examples.",
                    "So their differences are not independent pieces of evidence.",
                    right=True,
                ),
                Option("The methods share the splits.", "That is the pairing, and it helps."),
                Option("Fifty splits are too few.", "With more splits it would find even more."),
            ],
        ),
        Question(
            "On one small data set, the corrected test gives a p-value of 0.4. What follows?",
            [
                Option("The methods are equal.", "The test also misses many real differences."),
                Option(
                    "The chance that they are equal is 0.4.",
                    "A p-value assumes that they are equal. It is not the chance of that.",
                ),
                Option(
                    "These data cannot tell the methods apart.",
                    "A difference may still exist. With few examples, the test has low power.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A bar joins two methods in a critical-difference diagram. What does that mean?",
            [
                Option("They are equally good.", "A test that finds no difference proves none."),
                Option(
                    "These sets are not enough to tell them apart.",
                    "With more sets, the critical difference would shrink.",
                    right=True,
                ),
                Option("They make the same predictions.", "Only their average ranks are close."),
            ],
        ),
        Question(
            "Our results differ from the paper's. What follows?",
            [
                Option(
                    "The paper is wrong.", "Our program, sets and grids may not be the paper's."
                ),
                Option("Our code is wrong.", "It may be, but a difference alone does not show it."),
                Option(
                    "The claim does not hold for our reconstruction and our sets.",
                    "That is worth reporting, and is all that we can say.",
                    right=True,
                ),
            ],
        ),
    ]
)
