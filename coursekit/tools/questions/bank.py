"""The kinds of question on some notebooks, an instructor's own too, and fair draws from them."""

import ast
import io
import linecache
import re
import sys
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import Mock, patch

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager

from coursekit.exercises import catalogue
from coursekit.exercises.drawn import Asked, Drawn
from coursekit.exercises.homework import rng_for
from coursekit.language import language, speaking
from coursekit.lessons import lesson_name, lesson_paths
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish.choose import working_folder
from coursekit.tools.publish.live.kernel.plan import Cell, plan
from coursekit.tools.publish.live.kernel.statements import is_python
from coursekit.tools.workspace.matching import same_lesson
from coursekit.tools.workspace.navigation import course_lessons

Bank = dict[str, list[Drawn]]  # by the stem of the lesson's notebook
_CANDIDATES = 20


def kinds_by_lesson(lessons: Sequence[Path], without: Sequence[str] = ()) -> Bank:
    """A kind comes once, and a lesson that has none is left out."""
    names = {}
    for path in lessons:
        _run_additions(path.resolve())
        renamed = working_folder(path) and same_lesson(
            path.name, read_notebook(path), course_lessons()
        )
        names[path] = lesson_name(renamed or path), lesson_name(path)
    beside = (other for path in lessons for other in lesson_paths(path.parent))
    known = dict.fromkeys(map(lesson_name, [*lessons, *beside, *lesson_paths()]))
    for kind in catalogue.added_questions():
        if kind.lesson not in known:
            raise ValueError(
                f"{kind.name} has lesson={kind.lesson!r}. Give it the name of a notebook, without "
                f"the number: {', '.join(known)}."
            )
    bank: Bank = {}
    seen = set()
    for path in lessons:
        for kind in (kind for name in names[path] for kind in catalogue.questions(name)):
            if kind.name not in seen and kind.name not in without:
                bank.setdefault(path.stem, []).append(kind)
            seen.add(kind.name)
    for name in set(without) - seen:
        raise ValueError(f"These lessons have no kind {name!r}, only {', '.join(sorted(seen))}.")
    if not bank:
        raise ValueError(
            f"There are no questions on {', '.join(path.stem for path in lessons)}. Name other "
            "lessons too, or add a kind as docs/instructor/questions.md shows."
        )
    return bank


def _run_additions(path: Path) -> None:
    """Run only what adds something, and what that needs, as a page of the site does."""
    cells = []
    for number, cell in enumerate(read_notebook(path).cells, start=1):
        if cell.cell_type == "code":
            source, adds = TransformerManager().transform_cell(cell.source), "Drawn(" in cell.source
            if adds and not is_python(source):
                raise ValueError(
                    f"In {path.name}, cell {number} has a syntax error. Run it to see."
                )
            cells.append(Cell(number=number, role="setup" if adds else "code", source=source))
    own_modules = {other.stem for other in path.parent.iterdir()}
    names = {"__name__": "__main__", "get_ipython": Mock(), "display": Mock()}
    with (
        patch.object(sys, "path", [str(path.parent), *sys.path]),
        chdir(path.parent),
        speaking(language()),
        redirect_stdout(io.StringIO()),
    ):
        for step in plan(cells, sys.maxsize, {}, own_modules)[0]:
            place = f"{path}, cell {step.cell['number']}"
            # A mistake is an edit of the solution's text, which must be there to read.
            linecache.cache[place] = (0, None, step.source.splitlines(True), place)
            try:
                exec(compile(ast.Module([step.statement.node], []), place, "exec"), names)
            except Exception as error:
                raise ValueError(f"In {place}: {type(error).__name__}: {error}") from error


def chosen_kinds(bank: Bank, length: int, seed: str) -> list[tuple[str, Drawn]]:
    """The lessons take turns to give a kind. The paper keeps the order of the course."""
    rng = rng_for(seed, "the kinds on the paper")
    listed = [(lesson, kind) for lesson, kinds in bank.items() for kind in kinds]
    turns = np.concatenate([rng.permutation(len(kinds)) for kinds in bank.values()])
    first = np.lexsort((rng.rand(len(listed)), turns))[:length]
    return [listed[index] for index in sorted(first)]


def versions_of(kind: Drawn, count: int, seed: str) -> list[Asked]:
    """Each shares as little as it can with those before it, and least with its neighbour."""
    chosen: list[Asked] = []

    def likeness(asked: Asked) -> tuple[int, int]:
        shared = [_shared_answers(asked, other) for other in chosen]
        return sum(shared[-1:]), sum(shared)

    for version in range(count):
        chosen.append(min(_draws(kind, _CANDIDATES, seed, version).values(), key=likeness))
    return chosen


def variants_of(kind: Drawn, count: int, seed: str, on_paper: Sequence[Asked]) -> list[Asked]:
    """All different, and none that a paper has, unless the kind has no others."""
    drawn, used = _draws(kind, 2 * count, seed, "Moodle"), set(map(_wording, on_paper))
    return ([drawn[text] for text in drawn if text not in used] or [*drawn.values()])[:count]


def _shared_answers(one: Asked, other: Asked) -> int:
    if one.kind.options:
        return int(one.answer == other.answer) + int(_wording(one) == _wording(other))
    return int((abs(one.answer - other.answer) <= 2 * one.kind.tolerance).sum())


def _wording(asked: Asked) -> str:
    return asked.html() + "".join(asked.options().values())


def _draws(kind: Drawn, count: int, seed: str, purpose: object) -> dict[str, Asked]:
    rng = rng_for(seed, f"{kind.name}, {purpose}")
    try:
        drawn = {_wording(asked): asked for asked in (kind.ask(rng) for _ in range(count))}
        texts = [*drawn, *(asked.solution_html() for asked in drawn.values())]
    except Exception as error:
        raise ValueError(f"{kind.name} fails on some draws: {error!r}") from error
    texts += [kind.title, *(mistake.message for mistake in kind.mistakes)]
    if re.search(r"[\x00-\x08\x0b-\x1f]", "".join(texts)):  # which XML cannot hold
        raise ValueError(f"{kind.name} has an escape such as \\b or \\f. Write β or ½, not LaTeX.")
    return drawn
