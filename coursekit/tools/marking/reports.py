"""What a marking run leaves to read: grades.csv, each student's feedback, the lecturer's page."""

import csv
import io
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment
from markupsafe import Markup

from coursekit.exercises.feedback import as_html
from coursekit.language import ENGLISH, language, speaking
from coursekit.lessons import lesson_paths
from coursekit.support.files import write_whole
from coursekit.support.pages import template_environment
from coursekit.support.spreadsheet import guard
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.form import REVIEW
from coursekit.tools.marking.handout import SAMPLE_ID
from coursekit.tools.marking.judge import NOT_ATTEMPTED
from coursekit.tools.marking.markup import rendered
from coursekit.tools.marking.outcome import MARKED, TO_MARK, Outcome
from coursekit.tools.marking.sheet import Part, Sheet, solved_for, translated_sheet
from coursekit.tools.marking.work import Cell
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish.cells import title_of
from coursekit.tools.translation.notebook import in_language

_CAUSES_SHOWN = 3


@dataclass(frozen=True)
class Tally:
    """One part over the class. A cause comes with its count and its commonest English message."""

    part: Part
    marked: int
    waiting: int
    share: float
    blank: int
    unexplained: int
    causes: list[tuple[str, int, str]]

    @property
    def is_telling(self) -> bool:
        """Blank answers are marked first, and alone they would make the part look hopeless."""
        return self.marked > (self.blank if self.waiting else 0)


@cache
def _templates() -> Environment:
    environment = template_environment(__name__.rpartition(".")[0])
    environment.filters["prose"] = lambda text: Markup(as_html(text))
    environment.filters["markdown"] = lambda text: Markup(rendered(Cell(False, text)))
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    environment.filters["lesson"] = lambda number: _lesson(number, language())
    return environment


@cache
def _lesson(number: str, code: str) -> str:
    path = next((p for p in lesson_paths() if p.name.startswith(f"{number:0>2}_") and number), None)
    if path is None:
        return number
    return title_of(in_language(read_notebook(path), path.name, code), path.stem)


def write_table(path: Path, rows: list[list[str]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel needs a byte-order mark to read anything but ASCII, and some scripts trip over one.
    write_whole(path, "\ufeff" * (not text.getvalue().isascii()) + text.getvalue())


def write(folder: Folder, sheet: Sheet, outcomes: list[Outcome], is_isolated: bool) -> None:
    write_table(folder.root / "grades.csv", _grades(sheet, outcomes))
    for outcome in outcomes:
        if outcome.student and outcome.marks:
            write_whole(folder.feedback(outcome.id), feedback_page(sheet, outcome))
    write_whole(folder.root / "report.html", _lecturers_page(sheet, outcomes, is_isolated))


def _grades(sheet: Sheet, outcomes: list[Outcome]) -> list[list[str]]:
    names = [part.name for part in sheet.parts]
    headings = ["id", "name", "points", "max_points", "status", "notes"]
    rows = [[*headings, *(f"part {name}" for name in names), "late", "penalty"]]
    for outcome in outcomes:
        marks = (outcome.marks.get(name) for name in names)
        rows.append(
            [
                *(guard(outcome.id), guard(outcome.name)),
                *("" if outcome.points is None else f"{outcome.points:g}", f"{sheet.points:g}"),
                *(outcome.status, guard(" ".join(outcome.notes))),
                *("" if not mark or mark.is_open else f"{mark.points:g}" for mark in marks),
                *(guard(outcome.lateness), f"{outcome.penalty:g}" if outcome.penalty else ""),
            ]
        )
    return rows


def feedback_page(sheet: Sheet, outcome: Outcome) -> str:
    template = _templates().get_template("feedback.html")
    is_final, overall = outcome.status == MARKED, outcome.marks[REVIEW]
    sheet = translated_sheet(sheet, outcome.language)
    with speaking(outcome.language):
        return template.render(sheet=sheet, outcome=outcome, is_final=is_final, overall=overall)


def _lecturers_page(sheet: Sheet, outcomes: list[Outcome], is_isolated: bool) -> str:
    totals = np.array([outcome.points for outcome in outcomes if outcome.points is not None])
    counts, edges = np.histogram(totals.clip(0, sheet.points), bins=10, range=(0, sheet.points))
    listed = _listed_messages(sheet) if any(o.language != ENGLISH for o in outcomes) else {}
    tallies = [_tally(part, outcomes, listed.get(part.name, {})) for part in sheet.parts]
    earned, possible = defaultdict[str, float](float), defaultdict[str, float](float)
    for tally in tallies:
        if tally.part.lesson and tally.is_telling:
            earned[tally.part.lesson] += tally.share * tally.part.points * tally.marked
            possible[tally.part.lesson] += tally.part.points * tally.marked
    return (
        _templates()
        .get_template("report.html")
        .render(
            sheet=sheet,
            statuses=Counter(outcome.status for outcome in outcomes).most_common(),
            flagged=[outcome for outcome in outcomes if outcome.is_flagged],
            late=[outcome for outcome in outcomes if outcome.lateness or outcome.penalty],
            count=len(totals),
            unfinished=sum(o.points is not None and o.status != MARKED for o in outcomes),
            quartiles=np.percentile(totals, [0, 25, 50, 75, 100]).tolist() if len(totals) else [],
            bins=list(zip(edges.tolist(), edges[1:].tolist(), counts.tolist(), strict=False)),
            tallest=max(counts.max(), 1),
            lessons=sorted((earned[lesson] / possible[lesson], lesson) for lesson in possible),
            tallies=tallies,
            is_isolated=is_isolated,
        )
    )


def _listed_messages(sheet: Sheet) -> dict[str, dict[str, str]]:
    """The sheet's own words for each cause of each part."""
    with solved_for(sheet, SAMPLE_ID) as exercises:
        return {name: {m.cause: m.message for m in e.mistakes} for name, e in exercises.items()}


def _tally(part: Part, outcomes: list[Outcome], listed: dict[str, str]) -> Tally:
    settled = [o for o in outcomes if o.marks and not o.marks[part.name].is_open]
    share = sum(o.marks[part.name].points for o in settled) / (part.points * len(settled) or 1)
    reasons: dict[str | None, Counter[str]] = defaultdict(Counter)
    for outcome in settled:
        verdict, mark = outcome.verdicts[part.name], outcome.marks[part.name]
        if mark.points >= part.points:
            continue
        if part.written and mark.by_person:  # markers who paste the same comment name a cause
            cause = mark.comment.strip() or None
            reasons[cause][""] += 1
        else:
            reasons[verdict.cause][verdict.reason if outcome.language == ENGLISH else ""] += 1
    blank, unexplained = (reasons.pop(cause, Counter()).total() for cause in (NOT_ATTEMPTED, None))
    causes = [
        (str(cause), said.total(), max(filter(None, said), key=said.__getitem__, default=""))
        for cause, said in reasons.items()
    ]
    causes = [(cause, count, said or listed.get(cause, "")) for cause, count, said in causes]
    causes.sort(key=lambda cause: (-cause[1], cause[0]))
    unexplained += sum(count for _, count, _ in causes[_CAUSES_SHOWN:])
    waiting = sum(bool(outcome.marks) for outcome in outcomes) - len(settled)
    return Tally(part, len(settled), waiting, share, blank, unexplained, causes[:_CAUSES_SHOWN])


def summary(folder: Folder, outcomes: list[Outcome]) -> list[str]:
    counts = Counter(outcome.status for outcome in outcomes)
    lines = [", ".join(f"{status}: {count}" for status, count in counts.most_common()) + "."]
    flagged = [outcome for outcome in outcomes if outcome.is_flagged]
    for outcome in flagged[:20]:
        line = f"    {outcome.id}: {outcome.status}. {' '.join(outcome.notes)}"
        lines.append("".join(filter(str.isprintable, line)))
    if flagged:
        lines.append("report.html lists every flag, and says how to settle each.")
    if counts[TO_MARK] or any(outcome.marks for outcome in flagged):
        command = f'python run.py mark "{folder.root}"'
        lines.append(f"Mark the rest with `{command}`, then run this again.")
    if late := sum(bool(outcome.lateness) for outcome in outcomes):
        penalised = sum(bool(outcome.penalty) for outcome in outcomes)
        lines.append(f"The LMS reports {late} as late. late.toml gives {penalised} a penalty.")
    return [*lines, f"Wrote grades.csv, report.html and the folder feedback in {folder.root}."]
