"""Mark one submission. The expected values stay in this process, and the student's code outside."""

import io
import re
import time
import warnings
from contextlib import closing, redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from coursekit.exercises import Code, Diagnosis
from coursekit.exercises.diagnosis.search import SEARCH_TIME, Search
from coursekit.exercises.diagnosis.stories import told
from coursekit.exercises.homework import plain_id
from coursekit.exercises.kinds import Exercise
from coursekit.exercises.typing_slips import advice_on_code
from coursekit.language import ENGLISH, phrase, say, sentences, translated
from coursekit.tools.marking.attempt import Attempt, best_attempt, steps_of
from coursekit.tools.marking.program import is_within, python_of, used_in
from coursekit.tools.marking.sandbox import Sandbox
from coursekit.tools.marking.session import Output, Session, StandIn, Stopped
from coursekit.tools.marking.sheet import Part, Sheet, solved_for
from coursekit.tools.marking.work import Cell, Slot, digest, lay_out, typed_id

NOT_ATTEMPTED = "not-attempted"
_IN_EVERY_HANDOUT = {"coursekit.exercises.check", "coursekit.exercises.hint"}
_STOPS = {
    "time": ("endless-loop", phrase("Your code passed the time limit. Does every loop end?")),
    "memory": ("out-of-memory", phrase("Your code passed the memory limit.")),
    "crash": ("crash", phrase("Python itself stopped while it ran your code.")),
    "total": ("too-slow", phrase("Your notebook as a whole passed the time limit.")),
}


@dataclass
class Verdict:
    """`points` is None where a person must give them. `digest` changes with the answer."""

    points: float | None
    cause: str | None = None
    reason: str = ""
    answer: str = ""
    digest: str = ""
    shown: str = ""  # a written answer as HTML, with its pictures


@dataclass
class Marked:
    """A flag is a status and its reason; it holds the marks back until a person has looked."""

    verdicts: dict[str, Verdict]
    flags: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    language: str = ENGLISH


Run = list[tuple[Slot, str, Output]]


def mark(
    sheet: Sheet, handout: NotebookNode, files: Path, work: list[Cell], id_: str, sandbox: Sandbox
) -> tuple[Marked, list[Slot], Run]:
    """Mark against the numbers of `id_`. Also gives the cells as they were laid out and run."""
    slots = lay_out(work, handout, sheet)
    steps = [step for slot in slots for step in steps_of(slot, id_)]
    kept = [number for number, step in enumerate(steps) if step.slot.part]
    session = Session([step.python for step in steps], kept, files, sandbox)
    marked, as_typed = Marked({}), _as_typed(sheet, typed_id(work), id_)
    with (
        solved_for(sheet, id_) as exercises,
        closing(session),
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        with suppress(Stopped):
            session.run_cells()
        run = [(s.slot, s.source, out) for s, out in zip(steps, session.outputs(), strict=True)]
        near: list[Slot] = []  # from the question to the cell of its answer
        for slot in slots:
            part = slot.part
            near = [*near, slot] if part or slot.given.cell_type == "code" else [slot]
            if not part:
                continue
            if part.written:
                marked.verdicts[part.name] = _written(near, slots, sheet)
            else:
                exercise = exercises[part.name]
                attempt = best_attempt(exercise, slot, steps, session)
                verdict = _checked(part, exercise, attempt, near, session, as_typed.get(part.name))
                verdict.answer = attempt.source
                verdict.digest = digest(verdict.answer, verdict.points)
                marked.verdicts[part.name] = verdict
                _flag_forbidden(marked, exercise, attempt.drawn_on, sheet)
            near = []
    _flag_and_note(marked, run, session)
    return marked, slots, run


def _as_typed(sheet: Sheet, typed: str, id_: str) -> dict[str, Exercise]:
    """The exercises that the student saw, if they are not those that count."""
    if sheet.is_personal and plain_id(typed) != plain_id(id_):
        with suppress(ValueError), solved_for(sheet, typed) as exercises:
            return exercises
    return {}


def _written(near: list[Slot], slots: list[Slot], sheet: Sheet) -> Verdict:
    cells = near[-1].own
    answer = "\n\n".join(cell.source for cell in cells)
    fingerprint = digest(answer, [cell.attachments for cell in cells])
    # Text of the student's own in another place may be this answer, so a person must look.
    has_text = any(_has_own_text(other, sheet) for other in slots if not other.is_written)
    if cells or has_text or any(slot.added for slot in near):
        return Verdict(None, answer=answer, digest=fingerprint)
    return Verdict(0, NOT_ATTEMPTED, say("There is no answer."), digest=fingerprint)


def _has_own_text(slot: Slot, sheet: Sheet) -> bool:
    def comments(source: str) -> set[str]:
        return set(re.findall(r"(?m)#.*\S", source))

    given = comments("\n".join(cell.source for cell in (slot.given, *sheet.notebook.cells)))
    return any(cell.is_text or comments(cell.source) - given for cell in slot.own)


def _checked(
    part: Part,
    exercise: Exercise,
    attempt: Attempt,
    near: list[Slot],
    session: Session,
    as_typed: Exercise | None,
) -> Verdict:
    score = attempt.score
    if score.is_right:
        return Verdict(part.points)
    if score.stopped == "total":
        return Verdict(None, _STOPS["total"][0], translated(_STOPS["total"][1]))
    if not attempt.is_judged:
        return Verdict(None, "not-judged", say("The check could not judge this answer."))
    if attempt.is_out_of_place:
        reason = say("Your answer needs a library or a feature that the marking does not have.")
        return _for_a_person(Verdict(None, "not-judged"), reason)
    cause, reason, has_more, start = None, "", False, time.monotonic()
    with suppress(Stopped, Exception):  # the mark stands, whatever happens in the diagnosis
        if score.stopped:
            cause, reason = _STOPS[score.stopped]
        else:
            cause, reason, _, has_more = _diagnosis(exercise, attempt, session)
        if as_typed and not (attempt.is_blank or isinstance(attempt.value, StandIn)):
            cause, reason = _about_the_id(as_typed.accepts(attempt.value))
    share = max(score.share, 0 if has_more else exercise.credit.get(cause or "", 0))
    points = round(share * part.points, 2) or 0
    verdict = Verdict(points, cause, sentences(translated(reason), score.remark))
    is_cut_short = isinstance(exercise, Code) and time.monotonic() - start >= SEARCH_TIME
    if is_cut_short and share < max(exercise.credit.values(), default=0):
        return _for_a_person(verdict, say("The check ran out of time to name your mistake."))
    doubt = _doubt(attempt, verdict, near)
    # An overflow of 32 bits leaves no sign, so it may be behind any fault but a listed one.
    is_listed = not has_more and any(cause == mistake.cause for mistake in exercise.mistakes)
    if attempt.may_overflow and not is_listed:
        doubt = doubt or say("The marking has smaller integers than your computer may have.")
    return _for_a_person(verdict, doubt) if doubt and points != part.points else verdict


def _about_the_id(is_right_for_it: bool) -> tuple[str | None, str]:
    sentence = say("Your notebook does not have your own ID, so it showed you other numbers.")
    if is_right_for_it:
        cost = say("Your answer is right for those. It is the ID that cost you the points.")
        return "wrong-id", sentences(sentence, cost)
    return None, sentences(sentence, say("Your answer is wrong for those, and for your own."))


def _diagnosis(exercise: Exercise, attempt: Attempt, session: Session) -> Diagnosis:
    if attempt.is_blank:
        if attempt.output.stopped:
            return Diagnosis(*_STOPS[attempt.output.stopped])
        if error := attempt.output.error:
            sentence = "The cell stops with {error} before `{name}` has a value."
            reason = say(sentence, error=error, name=exercise.name)
            return Diagnosis("cell-error", sentences(reason, advice_on_code(attempt.source)))
        return Diagnosis(NOT_ATTEMPTED, say("There is no answer."))
    answer = session.answer(exercise.name, attempt.moment)
    feedback = exercise.check(answer)
    found = Diagnosis(feedback.cause, feedback.reason, has_more=feedback.has_more)
    if not isinstance(answer, StandIn) or any(found.cause == m.cause for m in exercise.mistakes):
        return found
    if isinstance(exercise, Code) and found.cause != "changed-input":
        with suppress(Stopped, Exception):  # the mark stands, whatever happens in the search
            search = Search(exercise.trial(answer), exercise, lambda: time.monotonic() / 2)
            repairs = iter(lambda: session.next_change(exercise.name), None)
            if repair := told(search.among(repairs), search):
                return repair
    reason = found.message
    if found.cause == "wrong-form":  # the sizes that the checker quotes are those of a hidden case
        reason = say("Your function's result has the wrong shape or type.")
    line = answer.line_of_error and say("Look at the line `{line}`.", line=answer.line_of_error)
    return found._replace(message=sentences(reason, line))


def _doubt(attempt: Attempt, verdict: Verdict, near: list[Slot]) -> str:
    """Why the points that this answer lost may have been earned after all."""
    if attempt.has_rival:
        return say("A later cell gives another answer.")
    if any(not cell.is_code for slot in near for cell in slot.own):
        return say("There is text with your answer, which the check cannot read.")
    # It may have run for the student: in another order, or with other libraries.
    lacks_name = attempt.is_blank and attempt.output.error in ("NameError", "AttributeError")
    lacks_name |= isinstance(attempt.value, StandIn) and attempt.value.lacks_name
    if lacks_name or verdict.cause == "removed-name":
        return say("Your answer uses a name that the marking does not find.")
    has_code = near[-1].own or any(slot.added for slot in near)
    if verdict.cause == NOT_ATTEMPTED and has_code:
        return say("You wrote something here, but the check finds no answer under its name.")
    return ""


def _for_a_person(verdict: Verdict, doubt: str) -> Verdict:
    said = [doubt, say("So a person marks this part.")]
    if verdict.points is not None and verdict.cause != NOT_ATTEMPTED:
        said += [say("The check alone gives {points:g}:", points=verdict.points), verdict.reason]
    return Verdict(None, verdict.cause, sentences(*said))


def _flag_forbidden(marked: Marked, exercise: Exercise, used: set[str], sheet: Sheet) -> None:
    """Of the course's package, an answer may use what the sheet's own public cells use."""
    found = {name for name in used if is_within(name, exercise.forbidden)}
    if ours := {name for name in used if is_within(name, ["coursekit"])}:
        given = used_in([python_of(cell.source) for cell in sheet.public_code])
        found |= ours - given - _IN_EVERY_HANDOUT
    if found:
        sentence = f"`{exercise.name}` uses `{'`, `'.join(sorted(found))}`."
        marked.flags["forbidden call"] = sentences(marked.flags.get("forbidden call", ""), sentence)


def _flag_and_note(marked: Marked, run: Run, session: Session) -> None:
    stops = [(source, output.stopped) for _, source, output in run if output.stopped]
    for source, reason in stops:
        start = source.strip().partition("\n")[0][:60]
        note = f"A statement was left out ({_STOPS[reason][0]}) of the cell that starts `{start}`."
        marked.notes.append(note)
    causes = {v.cause for v in marked.verdicts.values()} | {_STOPS[why][0] for _, why in stops}
    if "crash" in causes:
        marked.flags["crashed"] = "Python died while running it. The other parts were marked."
    if session.was_hurried:
        marked.flags["too slow"] = "It passed a limit in real time, which a busy machine can cause."
