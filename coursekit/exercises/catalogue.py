"""Finds exercises and quizzes. A lesson's module declares `EXERCISES` and `QUIZ`."""

import difflib
import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from coursekit.exercises.kinds import Exercise
from coursekit.exercises.quizzes import Quiz


@cache
def lesson_modules() -> dict[str, ModuleType]:
    """Each lesson's module, under the notebook's name without its number."""
    names = [
        lesson.name for lesson in pkgutil.iter_modules([str(Path(__file__).parents[1] / "lessons")])
    ]
    return {name: import_module(f"coursekit.lessons.{name}.exercises") for name in names}


def all_exercises() -> list[Exercise]:
    return [exercise for module in lesson_modules().values() for exercise in module.EXERCISES]


def _unknown(kind: str, name: str, known: Iterable[str]) -> ValueError:
    close = difflib.get_close_matches(name, list(known), n=1)
    advice = f'Did you mean "{close[0]}"?' if close else "Use the name that the lesson gave it."
    return ValueError(f'There is no {kind} called "{name}". {advice}')


def find_exercise(key: Any) -> Exercise:
    """The exercise with this name, or with this function's name."""
    name = key if isinstance(key, str) else getattr(key, "__name__", None)
    if name is None:
        raise ValueError(
            "Name the exercise: pass your function with no brackets after it, "
            'or the name in quotes, as in exercises.check("name", answer).'
        )
    exercises = {exercise.name: exercise for exercise in all_exercises()}
    if name not in exercises:
        raise _unknown("exercise", name, exercises)
    return exercises[name]


def find_quiz(lesson: str) -> Quiz:
    if lesson not in lesson_modules():
        raise _unknown("quiz", str(lesson), lesson_modules())
    return lesson_modules()[lesson].QUIZ
