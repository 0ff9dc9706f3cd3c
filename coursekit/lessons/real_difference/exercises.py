"""The exercises of lesson 07b, in the notebook's order."""

from coursekit.exercises.words import read_quiz, with_words
from coursekit.lessons.real_difference import build_it, t_test
from coursekit.lessons.real_difference.questions import QUESTIONS

_UNWORDED = [
    QUESTIONS["seven_to_one"].by_hand(0.0006, first=7, second=1),
    t_test.ENOUGH_SPLITS,
    t_test.CORRECTED_T,
    QUESTIONS["interval_of_lead"].by_hand(
        0.0011, lead=0.02, s=0.05, J=50, train=7, test=3, limit=2.01
    ),
    *build_it.STEPS,
    *t_test.STEPS,
]
EXERCISES = with_words(__file__, _UNWORDED)
QUIZ = read_quiz(__file__)
