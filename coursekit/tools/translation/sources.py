"""The parts of the course that have a catalogue each, and the English passages in them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file

from coursekit.datasets.bundled import catalogue
from coursekit.exercises import Challenge
from coursekit.exercises.catalogue import questions as drawn_questions
from coursekit.exercises.words import (
    EXERCISES_FILE,
    PREDICTIONS_FILE,
    QUESTIONS_FILE,
    QUIZ_FILE,
    Verdicts,
    read_predictions,
)
from coursekit.language import PACKAGE, SHARED_LOCALE, lesson_locale, prose
from coursekit.lessons import (
    APPENDICES,
    PRACTICE,
    homework_folder,
    lesson_name,
    lesson_paths,
    lessons_folder,
)
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.translation import glossary

# Every sentence in these is for students, and so is every label in `plots`. Elsewhere, only what
# is marked with `say` or `phrase`.
_FOR_STUDENTS = ("exercises", "labs", "student")
_FOR_AUTHORS = Path("exercises/words.py")
_MARKERS = ("say", "phrase")
_EXTRACTORS = {".html": "jinja2.ext:babel_extract", ".js": "javascript"}


class Source(NamedTuple):
    """An English passage, the file that holds it, and what a translator should know of it."""

    text: str
    file: str
    kind: str = ""


@dataclass(frozen=True)
class Part:
    """A lesson, a homework sheet, an appendix, or the shared words of labs, checker and site."""

    name: str
    locale: Path
    document: Path | None = None
    package: Path | None = None

    def catalogue_path(self, language: str) -> Path:
        return self.locale / f"{language}.po"

    def sources(self) -> Iterator[Source]:
        if self.document:
            yield from _in_document(self.document)
        if self.package == PACKAGE:
            yield from _shared()
        elif self.package:
            for path in sorted(self.package.glob("*.py")):
                yield from _in_module(path, marked_only=False)
            yield from _in_exercises(self.name)
            yield from _in_questions(self.name)


def parts() -> list[Part]:
    found = [Part("shared", SHARED_LOCALE, package=PACKAGE)]
    for path in lesson_paths():
        locale = lesson_locale(lesson_name(path))
        found.append(Part(lesson_name(path), locale, path, locale.parent))
    for path in (lessons_folder() / name for name in (*APPENDICES, PRACTICE)):
        found.append(Part(path.stem, SHARED_LOCALE / path.stem, path))
    for path in sorted(homework_folder().glob("*.ipynb")):
        found.append(Part(path.stem, path.parent / "locale" / path.stem, path))
    return found


def _in_document(path: Path) -> Iterator[Source]:
    if path.suffix == ".md":
        passages = glossary.passages(path.read_text(encoding="utf-8"))
        yield from (Source(passage, path.name, "Markdown") for passage in passages)
        return
    for cell in read_notebook(path).cells:
        if cell.cell_type == "markdown":
            yield Source(cell.source, path.name, "Markdown")
        elif cell.cell_type == "code":
            for passage in prose.passages(cell.source):
                yield Source(passage.text, path.name, f"{passage.kind} in a code cell")


def _in_module(path: Path, marked_only: bool) -> Iterator[Source]:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    roots = [node for node in ast.walk(tree) if _is_marked(node)] if marked_only else [tree]
    found = {passage for root in roots for passage in prose.strings(root)}
    for passage in sorted(found, key=lambda passage: passage.start):
        if passage.kind == "string":
            yield Source(passage.text, path.relative_to(PACKAGE).as_posix())


def _is_marked(node: ast.AST) -> bool:
    match node:
        case ast.Call():
            return prose.called_name(node) in _MARKERS
        case ast.Assign(targets=[ast.Name(id="sentence")]):
            return True
    return False


def _in_exercises(lesson: str) -> Iterator[Source]:
    module = import_module(f"coursekit.lessons.{lesson}.exercises")
    for exercise in module.EXERCISES:
        texts = [exercise.explanation, *exercise.hints]
        if not isinstance(exercise, Challenge):  # whose mistakes are examples for the tests
            texts += (mistake.message for mistake in exercise.mistakes)
        texts += Verdicts(str(module.__file__), exercise.name).table().values()
        yield from _with_words(texts, f"lessons/{lesson}/{EXERCISES_FILE}")
        for passage in (
            *prose.passages(exercise.solution_code()),
            *prose.passages(exercise.skeleton),
        ):
            yield Source(passage.text, f"lessons/{lesson}", f"{passage.kind} in a solution")
    predictions = read_predictions(PACKAGE / "lessons" / lesson).values()
    for file, questions in ((QUIZ_FILE, module.QUIZ.questions), (PREDICTIONS_FILE, predictions)):
        for question in questions:
            options = (text for option in question.options for text in (option.text, option.why))
            yield from _with_words([question.text, *options], f"lessons/{lesson}/{file}")


def _in_questions(lesson: str) -> Iterator[Source]:
    file = f"lessons/{lesson}/{QUESTIONS_FILE}"
    for kind in drawn_questions(lesson):
        yield Source(kind.section, file, "a heading of the lesson, to be translated as it is there")
        texts = [kind.title, kind.text, kind.alt, *kind.asks, *kind.words.values()]
        texts += (text for option in kind.options.values() for text in option)
        texts += [kind.explanation, *(mistake.message for mistake in kind.mistakes)]
        yield from _with_words(texts, file)


def _with_words(texts: list[str], file: str) -> Iterator[Source]:
    """An option that is only a number or a formula needs no translation."""
    return (Source(text, file) for text in texts if prose.is_prose(text, shown=True))


def _shared() -> Iterator[Source]:
    for about in catalogue().values():
        texts = [about["target_name"], about["description"], *about.get("notes", ())]
        yield from (Source(text, "datasets/catalogue.toml") for text in texts)
    for path in sorted(PACKAGE.rglob("*.*"), key=Path.as_posix):
        relative = path.relative_to(PACKAGE)
        if relative.parts[0] == "lessons":
            continue
        if path.suffix == ".py":
            yield from _in_module(path, marked_only=relative.parts[0] != "plots")
            if relative.parts[0] in _FOR_STUDENTS and relative != _FOR_AUTHORS:
                yield from (s for s in _in_module(path, False) if s.text.endswith((".", "?")))
        elif path.suffix in _EXTRACTORS:
            for _, text, *_ in extract_from_file(_EXTRACTORS[path.suffix], path, {"say": None}):
                first = text if isinstance(text, str) else text[0]
                yield Source(first, relative.as_posix())
