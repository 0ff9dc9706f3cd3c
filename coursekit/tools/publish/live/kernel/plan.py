"""Choose the earlier statements that a cell needs.

A lesson's other cells use libraries that a browser lacks, and some take long. So a page does not
run a lesson from the top: it runs only what the names in the chosen cell depend on.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from coursekit.tools.publish.live.kernel.statements import (
    GLOBAL_GENERATOR,
    Statement,
    is_python,
    statements_of,
)


class Cell(TypedDict):
    """A code cell. Its `role` is "exercise", "input", "lab", "practice", "setup" or "code".

    A scratch cell's number lies halfway between those of its neighbours.
    """

    number: float
    role: str
    source: str
    # An exercise's name, and the call of the checker that follows its source.
    name: NotRequired[str]
    check: NotRequired[str]
    # What practice may ask about.
    lessons: NotRequired[list[dict[str, Any]]]


@dataclass
class Step:
    cell: Cell
    source: str
    statement: Statement
    # Its own reads, and those of the notebook's functions that it may call.
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    draws_from: set[str] = field(default_factory=set)
    # It adds an exercise or chooses the language, which no name would show.
    registers: bool = False


def plan(
    cells: Sequence[Cell], number: float, answers: Mapping[float, str], own_modules: Collection[str]
) -> tuple[list[Step], list[Step]]:
    """The steps that must come first, and the cell's own. A SyntaxError in that cell is raised.

    `answers` holds what the student has typed in each cell, and `own_modules` names the Python
    files beside the notebook.
    """
    known = {cell["number"] for cell in cells}
    added = [Cell(number=n, role="code", source="") for n in {number, *answers} - known]
    cells = sorted([*cells, *added], key=lambda cell: cell["number"])
    target = next(cell for cell in cells if cell["number"] == number)
    earlier = [step for cell in cells[: cells.index(target)] for step in _steps(cell, answers)]
    source = answers.get(number, target["source"])
    own = [Step(target, source, statement) for statement in statements_of(source)]
    if check := target.get("check"):
        own += [Step(target, check, statement) for statement in statements_of(check)]
    _follow_names([*earlier, *own])

    needed: set[str] = set()
    for step in reversed(own):
        needed = needed - step.statement.replaces | step.reads
    chosen = []
    for step in reversed(earlier):
        touched = step.statement.names.binds | step.changes | step.draws_from
        if touched & needed or _has_side_effects(step, own_modules):
            needed = needed - step.statement.replaces | step.reads
            chosen.append(step)
    return chosen[::-1], own


def _steps(cell: Cell, answers: Mapping[float, str]) -> Iterator[Step]:
    sources = [answers.get(cell["number"], cell["source"])]
    # As after Run All in Jupyter, a broken answer leaves the blank exercise's names in place.
    if cell["role"] == "exercise" and sources[0] != cell["source"]:
        sources.insert(0, cell["source"])
    elif cell["role"] == "code" and not is_python(sources[0]):
        sources = [cell["source"]]  # an edit that is half typed
    for source in sources:
        with suppress(SyntaxError, ValueError):
            yield from (Step(cell, source, statement) for statement in statements_of(source))


def _follow_names(steps: Sequence[Step]) -> None:
    called_with: dict[str, set[str]] = {}
    imported: set[str] = set()
    generators = {GLOBAL_GENERATOR}
    for step in steps:
        names = step.statement.names
        step.reads = _closure(names.reads, called_with)
        if not step.statement.replaces:  # a lambda in a call or a loop is called there and then
            step.reads |= _closure(names.reads_later, called_with) - names.binds
        elif names.calls:
            step.reads |= _closure(names.reads_later - names.binds, called_with)
        step.registers = any(
            last in ("add", "set_language") and root in imported - {"np"}
            for root, last in names.calls
        )
        step.changes = names.changes - imported
        step.draws_from = step.reads & generators
        carried = names.reads_later.union(*(called_with.get(name, ()) for name in names.passes_on))
        called_with |= dict.fromkeys(names.binds, carried)
        imported = imported | names.binds if names.modules else imported - names.binds
        generators = generators - names.binds | step.statement.generators


def _closure(names: set[str], called_with: Mapping[str, set[str]]) -> set[str]:
    found, waiting = set(), set(names)
    while waiting:
        found.add(name := waiting.pop())
        waiting |= called_with.get(name, set()) - found
    return found


def _has_side_effects(step: Step, own_modules: Collection[str]) -> bool:
    names = step.statement.names
    return (
        step.cell["role"] == "setup"
        or "*" in names.binds
        or any(module in own_modules for module in names.modules)
        or step.registers
    )
