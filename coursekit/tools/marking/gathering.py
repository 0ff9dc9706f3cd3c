"""From the files that came in to a job for each student, or the reason why there is none."""

from contextlib import suppress
from importlib.metadata import version

from coursekit.language import ENGLISH
from coursekit.tools.marking import identical
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.following import Following
from coursekit.tools.marking.handout import handout_of
from coursekit.tools.marking.inbox import Upload, files_in
from coursekit.tools.marking.outcome import Outcome
from coursekit.tools.marking.roster import Roster, Student
from coursekit.tools.marking.sandbox import Sandbox
from coursekit.tools.marking.sheet import Sheet
from coursekit.tools.marking.submissions import NotMarkable, choose, sort_out
from coursekit.tools.marking.work import digest, language_of_work, lay_out, read_work, typed_id
from coursekit.tools.marking.worker import Job
from coursekit.tools.marking.written import stray_text


def gather(
    folder: Folder,
    sheet: Sheet,
    roster: Roster,
    uploads: list[Upload],
    sandbox: Sandbox,
    following: Following,
) -> tuple[list[Outcome], list[Job]]:
    known, unknown = sort_out([file for file in uploads if file.path != roster.path], roster)
    if not known and not unknown:
        raise ValueError("The submissions hold no files.")
    chosen, strays = sort_out(files_in(folder.chosen), roster)
    if strays:
        raise ValueError(f"In {folder.chosen}, {min(strays)} is not the ID of one student.")
    handout, given = handout_of(sheet), {file.digest for file in files_in(folder.handout)}
    outcomes, found, work, prints = [], [], {}, {}
    for student in roster.students:
        files = known.get(student.id, [])
        outcomes.append(outcome := Outcome(student.id, student.name, student=student))
        if student.id in chosen:
            outcome.notes.append("The notebook is from the folder chosen.")
        try:
            notebook, cells, others = choose(chosen.get(student.id, files), sheet)
        except NotMarkable as problem:
            outcome.status = problem.status
            outcome.notes.append(problem.note)
            continue
        if student.id in chosen:
            others += [file for file in files if ".ipynb" not in file.name.name.lower()]
        if files:
            outcome.label = notebook.label or _label(files, notebook)
            is_late = any("_late_" in file.label.lower() for file in files)  # in Canvas
            outcome.lateness = student.lateness or "late" * is_late
        beside = {key: file for file in others if (key := file.digest) not in given}
        if beside:
            names = ", ".join(file.name.name for file in beside.values())
            outcome.notes.append(f"The form also shows {names}.")
        slots = lay_out(cells, handout, sheet)
        work[student.id], prints[student.id] = digest(cells), identical.fingerprints(slots)
        texts = [(cell.source, cell.attachments) for cell in stray_text(slots)]
        around = digest(texts, sorted(beside))
        found.append((student, notebook.path, typed_id(cells), around, tuple(beside.values())))
    following.by_notebook(work)
    language = _markers_language(folder, sheet)
    alike, setting, jobs = identical.flags(prints), _setting(folder, sandbox, language), []
    for student, path, typed, around, shown in found:
        numbers, flags = _numbers(student, typed, sheet, roster)
        if student.id in alike:
            flags["identical"] = alike[student.id]
        inputs = digest(work[student.id], around, numbers, flags, setting)
        digests = work[student.id], inputs, around
        jobs.append(Job(student.key, path, numbers, flags, *digests, shown, language))
    placed = {file.digest for files in chosen.values() for file in files}
    for name, files in unknown.items():
        if placed.isdisjoint(file.digest for file in files):
            note = f"The name of {files[0].name} fits no single student on the list."
            outcomes.append(Outcome(name, "", status="unknown", notes=[note]))
    return outcomes, jobs


def _label(files: list[Upload], chosen: Upload) -> str:
    """Canvas gives feedback the name of the file with this label, so that should be a notebook."""
    return max(files, key=lambda f: (f.digest == chosen.digest, f.name.suffix == ".ipynb")).label


def _markers_language(folder: Folder, sheet: Sheet) -> str:
    """The one in which the sheet was set, whichever a student chose."""
    with suppress(OSError, ValueError):  # marking does not need the handout's notebook
        return language_of_work(read_work(folder.handout / sheet.path.name, sheet))
    return ENGLISH


def _setting(folder: Folder, sandbox: Sandbox, language: str) -> str:
    """A digest of all that every student's result rests on."""
    files = (file.digest for file in files_in(folder.private) if file.name.suffix != ".pyc")
    limits = (sandbox.seconds, sandbox.megabytes, bool(sandbox.deno))
    return digest(*files, *limits, language, version("coursekit"))


def _numbers(
    student: Student, typed: str, sheet: Sheet, roster: Roster
) -> tuple[str, dict[str, str]]:
    """The ID whose numbers count, and the flag if the typed one is not the student's."""
    owners, numbers, flag = roster.with_id(typed), typed, ""
    if not sheet.is_personal:
        numbers = student.id
    elif not typed:
        numbers, flag = student.id, f"It has no ID, and is marked with the numbers of {student.id}."
    elif not owners:
        flag = f"Its ID, {typed}, is not on the class list. It is marked with that ID's numbers."
    elif student not in owners:
        numbers = student.id
        flag = f"Its ID, {typed}, is another student's. It is marked with the numbers of {numbers}."
    return numbers, {"wrong ID": flag} if flag else {}
