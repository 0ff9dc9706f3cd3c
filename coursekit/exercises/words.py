"""Reads a lesson's words from the TOML files beside its code."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from coursekit.exercises.compare import same
from coursekit.exercises.drawn import Drawn
from coursekit.exercises.feedback import Diagnosis
from coursekit.exercises.kinds import ByHand, Code, Exercise, Mistake
from coursekit.exercises.quizzes import Option, Question, Quiz
from coursekit.language import say, sentences

EXERCISES_FILE, QUIZ_FILE, PREDICTIONS_FILE = "exercises.toml", "quiz.toml", "predictions.toml"
QUESTIONS_FILE = "questions.toml"
# What a table may have. But for `mistakes` and `options`, a list or a table holds texts.
_EXERCISE_WORDS = {
    "explanation": str,
    "hints": list,
    "skeleton": str,
    "mistakes": list,
    "verdicts": dict,
}
_QUESTION_WORDS = {
    **dict.fromkeys(["title", "section", "text", "alt", "explanation"], str),
    **dict.fromkeys(["asks", "mistakes"], list),
    **dict.fromkeys(["options", "words"], dict),
}
_FORMS: dict[type, str] = {str: '{} = "…"', list: "{} = […]", dict: "the table {}"}


class WordsError(ValueError):
    """A fault in a TOML file, for whoever edits it."""

    def __init__(self, path: Path, place: str, fault: str) -> None:
        super().__init__(f"{path}, {place}: {fault}")


def with_words(module_file: str, exercises: Iterable[Exercise]) -> list[Exercise]:
    """The exercises, each with the explanation, hints and mistakes of its table in the file."""
    path = Path(module_file).with_name(EXERCISES_FILE)
    pairs = _with_tables(exercises, path, _EXERCISE_WORDS)
    return [_worded(exercise, table, path) for exercise, table in pairs]


def worded_questions(module_file: str, kinds: Iterable[Drawn]) -> dict[str, Drawn]:
    """The kinds of question by name, each with the words of its table in the file."""
    path = Path(module_file).with_name(QUESTIONS_FILE)
    return {
        kind.name: replace(kind, **table, lesson=path.parent.name)
        for kind, table in _with_tables(kinds, path, _QUESTION_WORDS)
    }


@dataclass(frozen=True)
class Verdicts:
    """What an exercise's judge can say: its table `verdicts`.

    A key is a cause, or `cause/detail` where one cause has several sentences. `other` is no cause.
    """

    module_file: str
    exercise: str

    @property
    def path(self) -> Path:
        return Path(self.module_file).with_name(EXERCISES_FILE)

    def table(self) -> dict[str, str]:
        return _table(self.path, self.exercise, _EXERCISE_WORDS).get("verdicts", {})

    def __call__(self, *keys: str, **fields: object) -> Diagnosis:
        """These sentences with their fields filled in, under the first cause that they name."""
        causes = (key.partition("/")[0] for key in keys)
        cause = next((cause for cause in causes if cause != "other"), None)
        return Diagnosis(cause, sentences(*(self.text(key, **fields) for key in keys)))

    def text(self, key: str, /, **fields: object) -> str:
        place = f"[{self.exercise}.verdicts]"
        if key not in self.table():
            raise WordsError(self.path, place, f'the judge needs a sentence for "{key}".')
        try:
            return say(self.table()[key], **fields)
        except (LookupError, ValueError) as error:
            known = ", ".join(f"{{{name}}}" for name in fields) or "nothing"
            fault = f'"{key}" cannot be filled in ({error}). Its braces may hold {known}.'
            raise WordsError(self.path, place, fault) from None


def read_quiz(module_file: str) -> Quiz:
    path = Path(module_file).with_name(QUIZ_FILE)
    match _read(path):
        case {"question": list(tables), **others} if not others:
            return Quiz([_question(t, path, f"question {n}") for n, t in enumerate(tables, 1)])
    raise WordsError(path, "at the top", "begin each question with the line [[question]].")


def read_predictions(folder: Path) -> dict[str, Question]:
    path = folder / PREDICTIONS_FILE
    tables = _read(path) if path.is_file() else {}
    return {name: _question(table, path, f"[{name}]") for name, table in tables.items()}


def _question(table: Any, path: Path, place: str) -> Question:
    match table:
        case {"text": str(text), "options": list(rows), **others} if not others:
            options = [_option(row, path, place) for row in rows]
            if any(option.right for option in options):
                return Question(text, options)
            raise WordsError(path, place, 'no option is "right".')
    raise WordsError(path, place, 'write text = "…" and options = […], and nothing else.')


def _option(row: Any, path: Path, place: str) -> Option:
    match row:
        case ["right" | "wrong" as verdict, str(text), str(why)]:
            return Option(text, why, right=verdict == "right")
    raise WordsError(path, place, f'an option is ["right" or "wrong", "text", "why"], not {row}.')


@cache
def _read(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise WordsError(path, "as a whole", "save it again, as UTF-8.") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        above = "\n".join(text.split("\n")[: int(line[1]) if line else None])
        headings = re.findall(r"(?m)^\[\[?[a-zA-Z_][\w.]*\]?\]", above) or ["at the top"]
        place = f"question {len(headings)}" if headings[-1] == "[[question]]" else headings[-1]
        advice = 'Look there for a missing comma, bracket or quote. In a text, write \\" and \\\\.'
        raise WordsError(path, place, f"{error}. {advice}") from None


def _table(path: Path, name: str, forms: Mapping[str, type]) -> dict[str, Any]:
    table = _read(path).get(name)
    if not isinstance(table, dict):
        raise WordsError(path, f"[{name}]", "this table is missing. Is its name misspelt?")
    for key, value in table.items():
        items = value.values() if isinstance(value, dict) else value
        if type(value) is not forms.get(key) or not (
            key in ("mistakes", "options") or all(isinstance(item, str) for item in items)
        ):
            known = ", ".join(_FORMS[form].format(word) for word, form in forms.items())
            raise WordsError(path, f"[{name}]", f"`{key}` is not understood. It may have {known}.")
    return table


def _with_tables(owners: Iterable[Any], path: Path, forms: Mapping[str, type]) -> list[Any]:
    """Each exercise or question with its table, in which the mistakes have been read."""
    pairs = []
    for owner in owners:
        table = _table(path, owner.name, forms)
        listed = [m for row in table.get("mistakes", ()) for m in _mistakes(row, owner, path)]
        pairs.append((owner, table | {"mistakes": listed}))
    for name in _read(path).keys() - {owner.name for owner, _ in pairs}:
        raise WordsError(path, f"[{name}]", f"no exercise in {path.stem}.py has this name.")
    return pairs


def _worded(exercise: Exercise, table: dict[str, Any], path: Path) -> Exercise:
    listed = table["mistakes"]
    if isinstance(exercise, Code):
        code = exercise.solution_code()
        for old in (next(iter(mistake.answer)) for mistake in listed):
            if old not in code:
                raise WordsError(path, f"[{exercise.name}]", f"the solution has no `{old}`.")
    general = exercise.mistakes
    if isinstance(exercise, ByHand):  # what is said of the lesson's own numbers is more exact
        near = exercise.tolerance
        general = [g for g in general if not any(same(g.answer, m.answer, near) for m in listed)]
    words = {key: table[key] for key in ("explanation", "hints", "skeleton") if key in table}
    return replace(exercise, mistakes=[*listed, *general], **words)


def _mistakes(row: Any, exercise: Exercise | Drawn, path: Path) -> list[Mistake]:
    is_code = isinstance(exercise, Code | Drawn)
    match row:
        case [str(cause), *answers, str(message)] if answers:
            if all(_is_edit(answer) == is_code for answer in answers):
                return [Mistake(_like(exercise.solution, a), message, cause) for a in answers]
    answer = '{"old code" = "new code"}' if is_code else "a wrong answer"
    fault = f'a mistake is ["cause", {answer}, "message"], not {row}.'
    raise WordsError(path, f"[{exercise.name}]", fault)


def _is_edit(answer: Any) -> bool:
    return isinstance(answer, dict) and {type(new) for new in answer.values()} == {str}


def _like(solution: Any, answer: Any) -> Any:
    """TOML has no sets, and no `...`."""
    if not isinstance(answer, list):
        return answer
    items = [... if item == "..." else item for item in answer]
    return set(items) if isinstance(solution, set) else items
