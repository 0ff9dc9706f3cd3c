"""The quiz of lesson 03."""

from coursekit.exercises import Option, Question, Quiz

QUIZ = Quiz(
    [
        Question(
            "Why do we not run gradient descent on the number of mistakes?",
            [
                Option("It takes too long to compute.", "It takes one pass, like any other loss."),
                Option(
                    "Its gradient is zero wherever it exists.",
                    "The count is flat between its jumps, so the slope points nowhere.",
                    right=True,
                ),
                Option(
                    "Its minimum is not a good classifier.",
                    "Few mistakes is what we want. The trouble is in finding the way there.",
                ),
            ],
        ),
        Question(
            "You train a perceptron from θ = 0 twice, with α = 1 and α = 100. What differs?",
            [
                Option(
                    "The second run diverges.",
                    "That happens on the squared loss, whose gradient grows with the error. The "
                    "perceptron's step is αyx, however wrong the score.",
                ),
                Option(
                    "The second run needs fewer updates.",
                    "Every score is 100 times larger and has the same sign, so the same "
                    "examples are mistakes.",
                ),
                Option(
                    "Only the length of θ.",
                    "θ is 100 times longer at every step, and the boundary is the same.",
                    right=True,
                ),
            ],
        ),
        Question(
            "A perceptron still makes mistakes after 1,000 passes. What follows?",
            [
                Option(
                    "No line separates the data, or the gap is narrow.",
                    "From the run alone you cannot tell which: (R/γ)² can be huge.",
                    right=True,
                ),
                Option(
                    "No line separates the data.",
                    "Perhaps. But a narrow gap can take far more than 1,000 passes.",
                ),
                Option(
                    "The last θ is the best that it has seen.",
                    "An update can make things worse. That is why the pocket keeps the best.",
                ),
            ],
        ),
        Question(
            "Training has stopped with no mistakes. What do you know about the line?",
            [
                Option(
                    "It runs down the middle of the gap.",
                    "Nothing asks for that. E is 0 for every separator, however close it passes.",
                ),
                Option(
                    "Any order of the examples would have given it.",
                    "Another order gives other mistakes, and usually another separator.",
                ),
                Option(
                    "Every training example is on its correct side.",
                    "And no more than that: a new example may fall on the wrong side.",
                    right=True,
                ),
            ],
        ),
    ]
)
