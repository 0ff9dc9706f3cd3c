"""Which version of an answer counts: a notebook may give one name several values."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from coursekit.exercises.kinds import Exercise, is_blank
from coursekit.tools.marking.credit import Score, score
from coursekit.tools.marking.program import drawn_on, is_computed, is_within, python_of
from coursekit.tools.marking.session import Output, Session, StandIn, Stopped
from coursekit.tools.marking.sheet import ID_TAG, tags, with_id
from coursekit.tools.marking.work import Cell, Slot

_FENCE = re.compile(r"(?m)^(```|~~~).*$")
# The other magics do nothing that an answer could rest on.
_MISSED_MAGIC = re.compile(r"(?m)^ *%%?(run|writefile|pylab)\b")


@dataclass(frozen=True)
class Step:
    """A cell to run. It `is_own` if the student wrote or changed it."""

    slot: Slot
    source: str
    python: str
    is_own: bool


@dataclass(frozen=True)
class Attempt:
    """The answer as it stood after the step `moment`. `source` and `output` are its own cells'."""

    moment: int
    value: Any = ...
    score: Score = field(default_factory=lambda: Score(0))
    source: str = ""
    output: Output = field(default_factory=Output)
    drawn_on: set[str] = field(default_factory=set)
    is_judged: bool = True
    has_rival: bool = False
    is_out_of_place: bool = False
    may_overflow: bool = False

    @property
    def is_blank(self) -> bool:
        return is_blank(self.value)


def steps_of(slot: Slot, id_: str) -> list[Step]:
    """Given code runs before the student's version of it, so that a slip there does no harm."""
    is_code = slot.given.cell_type == "code"
    # One key turns a code cell into Markdown.
    own = [_as_code(cell) for cell in slot.changed if cell.is_code or is_code]
    given = [slot.given.source] * (is_code and not slot.part)
    sources = [*given, *own, *(cell.source for cell in slot.added if cell.is_code)]
    if ID_TAG in tags(slot.given):
        sources = [with_id(source, id_) for source in sources]
        if own:
            return [Step(slot, source, python_of(source), True) for source in sources[1:]]
    return [Step(slot, text, python_of(text), n >= len(given)) for n, text in enumerate(sources)]


def _as_code(cell: Cell) -> str:
    return cell.source if cell.is_code else _FENCE.sub("", cell.source).strip("\n")


def best_attempt(exercise: Exercise, slot: Slot, steps: list[Step], session: Session) -> Attempt:
    """The answer after its own cell, or a later one that fills a blank or mends a function.

    A better value in a later cell is only a rival, or one could hand in many guesses.
    """
    own = [number for number, step in enumerate(steps) if step.slot is slot]
    best, tried = Attempt(len(steps) - 1), list[Attempt]()
    for moment in dict.fromkeys([*own, len(steps) - 1]):
        attempt = _attempt(exercise, moment, session, tried)
        tried.append(attempt)
        is_better = attempt.score.share > best.score.share
        if best.is_blank or (is_better and isinstance(attempt.value, StandIn)):
            best = attempt
        elif is_better:
            best = replace(best, has_rival=True)
        if best.score.is_right or attempt.score.stopped == "total":
            break
    if tried[-1].score.stopped == "total":
        best = tried[-1]
    outputs, cells = session.outputs(), [(step.python, step.is_own) for step in steps]
    used = drawn_on(exercise.name, cells, best.moment)
    absent = [name for output in outputs for name in output.absent]
    return replace(
        best,
        source="\n\n".join(steps[number].source for number in own),
        output=sum((outputs[number] for number in own), Output()),
        drawn_on=used,
        may_overflow=bool(session.sandbox.deno)
        and (isinstance(best.value, StandIn) or is_computed(exercise.name, cells, best.moment)),
        is_out_of_place=any(is_within(name, absent) for name in used)
        or (isinstance(best.value, StandIn) and best.value.out_of_place)
        or bool(own and any(_MISSED_MAGIC.search(step.source) for step in steps)),
    )


def _attempt(exercise: Exercise, moment: int, session: Session, tried: list[Attempt]) -> Attempt:
    value = None
    try:
        value = session.answer(exercise.name, moment)
        for earlier in (attempt for attempt in tried if attempt.score.stopped):
            if getattr(earlier.value, "origin", None) == getattr(value, "origin", ""):
                return earlier  # and do not wait for the same loop again
        return Attempt(moment, value, score(exercise, value))
    except Stopped as stop:
        return Attempt(moment, value, Score(0, stopped=stop.reason))
    except Exception:  # a judge may fail on an answer that its author did not foresee
        return Attempt(moment, value, is_judged=False)
