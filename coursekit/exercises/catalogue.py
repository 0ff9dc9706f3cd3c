"""Finds exercises and quizzes: those added by an instructor, then those of the lessons.

A lesson's `exercises.py` declares `EXERCISES` and `QUIZ`, and is loaded when first needed.
"""

import difflib
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit.exercises.drawn import Drawn
from coursekit.exercises.kinds import Exercise
from coursekit.exercises.quizzes import Question, Quiz
from coursekit.exercises.words import QUESTIONS_FILE, read_predictions
from coursekit.language import say, sentences

_LESSONS = Path(__file__).parents[1] / "lessons"
_added_exercises: dict[str, Exercise] = {}
_added_quizzes: dict[str, Quiz] = {}
_added_questions: dict[str, Drawn] = {}


def add(exercise_or_quiz: Exercise | Quiz | Drawn) -> None:
    """Make your own exercise, quiz or kind of question known. It replaces one of that name."""
    match exercise_or_quiz:
        case Exercise(name=name) as exercise:
            exercise.validate()
            _added_exercises[name] = exercise
        case Drawn(name=name) as kind:
            kind.validate()
            _added_questions[name] = kind
        case Quiz(name=name) as quiz if name:
            _added_quizzes[name] = quiz
        case Quiz():
            raise ValueError('Give the quiz a name to call it by: Quiz([...], name="week_3").')
        case _:
            raise ValueError("Add one ByHand, Code, Challenge, Quiz or Drawn at a time.")


def _lesson_names() -> list[str]:
    """Lessons that the notebook has imported come first, so the others need not be loaded."""
    names = [lesson.name for lesson in pkgutil.iter_modules([str(_LESSONS)]) if lesson.ispkg]
    return sorted(names, key=lambda name: f"coursekit.lessons.{name}" not in sys.modules)


def _module(lesson: str) -> ModuleType:
    return import_module(f"coursekit.lessons.{lesson}.exercises")


def lesson_modules() -> dict[str, ModuleType]:
    """Each lesson's exercises module, under the notebook's name without its number."""
    return {name: _module(name) for name in sorted(_lesson_names())}


def _exercises() -> Iterator[Exercise]:
    yield from _added_exercises.values()
    for lesson in _lesson_names():
        yield from _module(lesson).EXERCISES


def questions(lesson: str) -> list[Drawn]:
    """The kinds of question on a lesson, which is named as its notebook is, without the number."""
    own = {}
    if lesson.isidentifier() and (_LESSONS / lesson / QUESTIONS_FILE).is_file():
        own = import_module(f"coursekit.lessons.{lesson}.questions").QUESTIONS
    return [kind for kind in (own | _added_questions).values() if kind.lesson == lesson]


def added_questions() -> list[Drawn]:
    return [*_added_questions.values()]


def _unknown(sentence: str, name: str, known: Iterable[str]) -> ValueError:
    close = difflib.get_close_matches(name, list(known), n=1)
    advice = "Use the name that the lesson gave it, and run the cells above this one first."
    if close:
        advice = say('Did you mean "{name}"?', name=close[0])
    return ValueError(sentences(say(sentence, name=name), advice))


def find_exercise(key: Any) -> Exercise:
    """The exercise with this name, or with this function's name."""
    name = key if isinstance(key, str) else getattr(key, "__name__", None)
    if name is None:
        raise ValueError(
            say(
                "Name the exercise: pass your function with no brackets after it, "
                'or the name in quotes, as in exercises.check("name", answer).'
            )
        )
    for exercise in _exercises():
        if exercise.name == name:
            return exercise
    known = (exercise.name for exercise in _exercises())
    raise _unknown('There is no exercise called "{name}".', name, known)


def find_quiz(name: str) -> Quiz:
    known = [*_added_quizzes, *_lesson_names()]
    if name not in known:
        raise _unknown('There is no quiz called "{name}".', str(name), known)
    return _added_quizzes.get(name) or _module(name).QUIZ


def find_prediction(name: str) -> Question:
    known: dict[str, Question] = {}
    for lesson in _lesson_names():
        known |= read_predictions(_LESSONS / lesson)
        if name in known:
            return known[name]
    raise _unknown('There is no prediction called "{name}".', name, known)
