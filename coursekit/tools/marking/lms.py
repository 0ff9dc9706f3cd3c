"""The files that Moodle and Canvas import. They hold finished marks only."""

import re
import zipfile

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from coursekit.language import languages
from coursekit.support.spreadsheet import guard
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.markup import with_tex
from coursekit.tools.marking.outcome import MARKED, Outcome
from coursekit.tools.marking.reports import feedback_page, write_table
from coursekit.tools.marking.roster import Roster, Student, letters
from coursekit.tools.marking.sheet import Sheet, translated_sheet
from coursekit.tools.marking.worksheet import Worksheet, as_number

Finished = list[tuple[Student, float]]
Table = tuple[list[list[str]], float]  # the rows, and the maximum that they are scaled to
# Moodle compares a row's time with that of its own record, which feedback.zip changes too.
_TICK = (
    'When you upload it, tick "Allow updating records that have been modified more recently in '
    'Moodle than in the spreadsheet". Or Moodle skips all who have a mark or feedback already.'
)


def write(
    folder: Folder, sheet: Sheet, roster: Roster, outcomes: list[Outcome], column: str
) -> list[str]:
    """Returns lines that say what was written. `column` is the assignment's title in Canvas."""
    done = [outcome for outcome in outcomes if outcome.status == MARKED]
    finished = [(o.student, o.points or 0.0) for o in done if o.student]
    tables, remarks = {}, []
    if roster.worksheet:
        tables["moodle.csv"] = _worksheet(sheet, roster, roster.worksheet, finished)
    else:
        if roster.kind == "list":
            tables["moodle.csv"] = _moodle_gradebook(sheet, finished)
        titles = {c: re.sub(r" *\(\d+\)$", "", c) for c in roster.points_possible}
        titles = {c: title for c, title in titles.items() if title != c}  # the rest are totals
        is_from_canvas = any(outcome.label for outcome in outcomes)
        if found := _canvas_column(sheet, roster, titles, column, is_from_canvas):
            tables["canvas.csv"] = _canvas(sheet, roster, finished, found)
            remarks += [f"The assignment in Canvas is {found}."] * bool(titles)
        else:
            choices = ", ".join(f'"{title}"' for title in titles)
            remarks.append(f"canvas.csv was not written. Add --column with one of {choices}.")
    for name in ("moodle.csv", "canvas.csv"):
        if name not in tables:
            (folder.root / name).unlink(missing_ok=True)
            continue
        rows, most = tables[name]
        write_table(folder.root / name, rows)
        scaled = f", scaled to the LMS's maximum of {most:g}" if most != sheet.points else ""
        remarks.append(f"{name} holds {len(finished)} finished mark(s){scaled}.")
    if roster.worksheet and finished:
        remarks += [_TICK, *_replaced(roster, roster.worksheet, tables["moodle.csv"][0][1:])]
    _feedback_zip(folder, sheet, [outcome for outcome in done if outcome.label])
    return remarks


def _scaled(points: float, most: float, sheet: Sheet) -> str:
    return f"{round(points * most / sheet.points, 2):g}"


def _worksheet(sheet: Sheet, roster: Roster, worksheet: Worksheet, finished: Finished) -> Table:
    """Moodle's own worksheet, filled in. Moodle passes over a row whose grade is empty."""
    most = as_number(worksheet.maximum) or sheet.points
    # Moodle refuses more than the maximum, which extra credit could give.
    grades = {s.id: _scaled(min(points, sheet.points), most, sheet) for s, points in finished}
    # Without the feedback, which would replace what was typed in Moodle since the download.
    rows = [worksheet.headings[: worksheet.end]]
    for student, cells in zip(roster.students, worksheet.rows, strict=True):
        rows.append([text if text == "-" else guard(text) for text in cells[: worksheet.end]])
        rows[-1][worksheet.grade] = grades.get(student.id, "")
    return rows, most


def _replaced(roster: Roster, worksheet: Worksheet, rows: list[list[str]]) -> list[str]:
    """Somebody may have changed a mark in Moodle itself."""
    differ = []
    for student, *both in zip(roster.students, worksheet.rows, rows, strict=True):
        theirs, ours = (as_number(row[worksheet.grade]) for row in both)
        if theirs is not None and ours is not None and theirs != ours:
            differ.append(f"{student.id} ({theirs:g} by {ours:g})")
    return [f"It will replace Moodle's mark for {', '.join(differ)}."] * bool(differ)


def _moodle_gradebook(sheet: Sheet, finished: Finished) -> Table:
    rows = [["ID number", "Email address", "Full name", guard(sheet.title)]]
    for student, points in finished:
        texts = (student.id, student.get("emailaddress", "email"), student.name)
        rows.append([*map(guard, texts), f"{points:g}"])
    return rows, sheet.points


def _canvas_column(
    sheet: Sheet, roster: Roster, titles: dict[str, str], asked: str, is_from_canvas: bool
) -> str:
    """Empty if it is in doubt: a wrong one would replace the marks of another assignment."""
    if not titles:
        return asked or sheet.title
    own = [sheet.name, *(translated_sheet(sheet, code).title for code in languages())]
    wanted = set(map(letters, [asked] if asked else own))
    fits = [c for c, title in titles.items() if wanted & {letters(title), letters(c)}]
    if not fits and not asked and len(titles) == 1:
        fits = [c for c in titles if is_from_canvas or not any(s.row[c] for s in roster.students)]
    return fits[0] if len(fits) == 1 else ""


def _canvas(sheet: Sheet, roster: Roster, finished: Finished, column: str) -> Table:
    """Canvas takes an empty cell for a mark to erase, so unfinished students have no row."""
    most = as_number(roster.points_possible.get(column, "")) or sheet.points
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", guard(column)]]
    rows.append(["Points Possible", "", "", "", "", f"{most:g}"])
    for student, points in finished:
        is_own = roster.kind == "canvas"
        ids = map(student.get, ("sisuserid", "sisloginid")) if is_own else (student.id, student.id)
        texts = (student.name, student.number, *ids, student.get("section"))
        rows.append([*map(guard, texts), _scaled(points, most, sheet)])
    return rows, most


def _feedback_zip(folder: Folder, sheet: Sheet, outcomes: list[Outcome]) -> None:
    """Each LMS gives a file to the student whose submission's name it starts with."""
    path = folder.root / "feedback.zip"
    path.unlink(missing_ok=True)
    if not outcomes:
        return
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for outcome in outcomes:
            page = feedback_page(sheet, outcome)
            if "_assignsubmission_" in outcome.label:
                archive.writestr(f"{outcome.label}_feedback.html", page)
            else:  # Canvas shows it under the name of the student's own file, so as a notebook
                archive.writestr(f"{outcome.label}_feedback.ipynb", _as_notebook(page))


def _as_notebook(page: str) -> str:
    body = with_tex(page.partition("<body>")[2].partition("</body>")[0])
    cell = new_markdown_cell(body.strip().replace("\n", "&#10;"), id="feedback")
    return str(nbformat.writes(new_notebook(cells=[cell])))
