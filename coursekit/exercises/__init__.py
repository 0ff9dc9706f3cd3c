"""Check your answers, ask for hints, solutions and quizzes, or add exercises of your own."""

from typing import Any

from coursekit.exercises.catalogue import add, find_exercise, find_prediction, find_quiz
from coursekit.exercises.drawn import Drawn
from coursekit.exercises.feedback import Diagnosis, Feedback
from coursekit.exercises.kinds import ByHand, Challenge, Code, Mistake
from coursekit.exercises.predictions import Prediction
from coursekit.exercises.quizzes import Option, Question, Quiz
from coursekit.exercises.revision.practice import Practice
from coursekit.exercises.typing_slips import advise_in_notebook
from coursekit.language import say, translated
from coursekit.language.prose import translate_code

__all__ = ["ByHand", "Challenge", "Code", "Diagnosis", "Mistake", "Option", "Question", "Quiz"]
__all__ += ["Drawn", "add", "check", "hint", "practice", "prediction", "quiz", "solution", "use"]

_NOT_GIVEN: Any = object()
_hints_shown: dict[str, int] = {}

advise_in_notebook()


def check(exercise: Any, answer: Any = _NOT_GIVEN) -> Feedback:
    """Judge an answer: `check(function)` for code, `check("name", value)` for anything else."""
    found = find_exercise(exercise)
    if answer is _NOT_GIVEN:
        if isinstance(exercise, str):
            sentence = 'Give your answer too: exercises.check("{name}", {name})'
            raise ValueError(say(sentence, name=exercise))
        answer = exercise
    return found.check(answer)


def hint(exercise: Any) -> Feedback:
    """Show a hint for the named exercise. Each further call adds a stronger one."""
    found = find_exercise(exercise)
    hints = [*found.hints]
    if found.skeleton:
        hints.append(say("Copy this outline, and fill in each `...`."))
    count = _hints_shown[found.name] = min(_hints_shown.get(found.name, 0) + 1, len(hints))
    lines = [f"{number}. {translated(text)}" for number, text in enumerate(hints[:count], start=1)]
    if count < len(hints):
        lines.append(say("Ask again for a stronger hint."))
    elif found.solution is None:  # homework
        lines.append(say("There are no more hints."))
    else:
        sentence = 'There are no more hints. `exercises.solution("{name}")` shows the rest.'
        lines.append(say(sentence, name=found.name))
    code = translate_code(found.skeleton, translated) if count == len(hints) else ""
    return Feedback("hint", "\n" + "\n".join(lines), code=code)


def solution(exercise: Any) -> Feedback:
    """Show one correct answer to the named exercise, and why it is correct."""
    found = find_exercise(exercise)
    code = translate_code(found.solution_code(), translated)
    return Feedback("solution", found.explanation, code=code)


def quiz(lesson: str) -> Quiz:
    """Show a lesson's quiz. Opening an option tells you whether it is right, and why."""
    return find_quiz(lesson)


def prediction(question: str | Question) -> Prediction:
    """Ask for a choice, by its name in a lesson or as a Question. What follows waits for it."""
    return Prediction(question if isinstance(question, Question) else find_prediction(question))


def practice(*, before: str | None = None, up_to: str | None = None) -> Practice:
    """Ask questions with fresh numbers, and bring back those that were missed.

    Alone, it asks without end about the lessons reached so far. `before` names a lesson, as its
    notebook is named without the number, and asks three on the earlier ones, as far as `up_to`.
    """
    return Practice(before, up_to)


def use(function: Any) -> Any:
    """Your function if it is right, and the course's version until then. It prints which."""
    found = find_exercise(function)
    if function is not found.solution and found.accepts(function):
        print(say("Using your {name}.", name=found.name))
        return function
    print(say("Using the course's {name} until yours is right.", name=found.name))
    return found.solution
