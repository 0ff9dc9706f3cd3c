"""Mark a class: find whose each file is, run what has changed, and write the results."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from tqdm import tqdm

from coursekit.lessons import homework_folder
from coursekit.tools.marking import changes, gradebook, lateness, lms, reports, worker
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.following import Following, own_ids
from coursekit.tools.marking.form import REVIEW
from coursekit.tools.marking.gathering import gather
from coursekit.tools.marking.gradebook import Record
from coursekit.tools.marking.handout import handout_of
from coursekit.tools.marking.inbox import unpacked
from coursekit.tools.marking.judge import Marked, Verdict
from coursekit.tools.marking.outcome import MARKED, TO_MARK, Outcome
from coursekit.tools.marking.roster import Student, read_roster
from coursekit.tools.marking.sandbox import Sandbox, prepare
from coursekit.tools.marking.sheet import Sheet
from coursekit.tools.marking.worker import Job


def grade(
    root: Path, submissions: Path, class_list: Path, sandbox: Sandbox, jobs: int, column: str = ""
) -> None:
    folder = Folder(root.resolve())
    sheet, roster = folder.sheet(), read_roster(class_list)
    if folder.root.is_relative_to(submissions.resolve()):
        raise ValueError(f"{submissions} holds the marking folder. Give the submissions their own.")
    with _alone_in(folder), unpacked(submissions) as (inbox, uploads):
        sandbox = prepare(sandbox, [folder.root, inbox, submissions, class_list, homework_folder()])
        with gradebook.opened(folder, sheet) as book:
            records = gradebook.records(book)
            following = Following(roster.students, records)
            outcomes, work = gather(folder, sheet, roster, uploads, sandbox, following)
            rules = lateness.read_rules(folder.root / "late.toml", roster)
            for student in roster.students:
                _name(records.setdefault(student.key, Record(student.id)), student, folder)
            stale = [job for job in work if not _is_current(job, folder, sheet, records[job.key])]
            unchanged = len(work) - len(stale)
            print(f"Marking {len(stale)} submission(s); {unchanged} unchanged.", flush=True)
            failures = _run(stale, folder, sheet, book, records, sandbox, jobs) if stale else {}
            entered = {key: records[key] for key in gradebook.records(book)}
            current = []
            for outcome in outcomes:
                key = outcome.student.key if outcome.student else ""
                if key in failures:
                    outcome.status, outcome.notes = "failed", [failures[key]]
                if key in entered:
                    if not outcome.status:
                        current.append((outcome, records[key]))
                    _read_marks(outcome, key, folder, sheet, book)
                    lateness.apply(rules, outcome, sheet)
            for key, record in following.unclaimed.items():
                note = "This ID is no longer on the class list."
                outcome = Outcome(record.id, record.name, status="not listed", notes=[note])
                _read_marks(outcome, key, folder, sheet, book)
                if any(outcome.marks[part.name].by_person for part in sheet.parts):
                    outcomes.append(outcome)
            reports.write(folder, sheet, outcomes, is_isolated=not sandbox.unsafe)
            remarks = lms.write(folder, sheet, roster, outcomes, column)
            changed = changes.report(folder, current)
            gradebook.keep(book, entered)
    if renamed := following.renamed:
        examples = ", ".join(f"{old} is now {new}" for old, new in renamed[:3])
        print(f"The marks of {len(renamed)} student(s) followed them to a new ID: {examples}.")
    print(*changed, *reports.summary(folder, outcomes), *remarks, sep="\n")


@contextmanager
def _alone_in(folder: Folder) -> Iterator[None]:
    try:
        lock = FileLock(folder.root / ".lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"Another run is marking {folder.root}. Wait for it to end.") from None
    with lock:
        yield


def _name(record: Record, student: Student, folder: Folder) -> None:
    if record.id != student.id:
        folder.feedback(record.id).unlink(missing_ok=True)
    record.id, record.name, record.ids = student.id, student.name, sorted(own_ids(student))


def _is_current(job: Job, folder: Folder, sheet: Sheet, record: Record) -> bool:
    is_same = job.inputs == record.inputs == worker.stored(folder, job.key)[0]
    return is_same and folder.form(job.key, sheet).exists()


def _run(
    stale: list[Job],
    folder: Folder,
    sheet: Sheet,
    book: Gradebook,
    records: dict[str, Record],
    sandbox: Sandbox,
    jobs: int,
) -> dict[str, str]:
    """Returns what went wrong for each student whose marking failed. The others are not held up."""
    handout, failures = handout_of(sheet), {}
    worker.refuse_unfit(folder, sheet, handout, sandbox)
    pool: Executor = ThreadPoolExecutor(1)  # which spares the start of a process
    if (count := min(jobs, len(stale))) > 1:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(count, context, initializer=worker.end_with_parent)
    try:
        pending = {
            pool.submit(worker.do, job, folder, sheet, handout, sandbox): job for job in stale
        }
        for done in tqdm(as_completed(pending), total=len(stale), unit=" submissions"):
            job, error = pending.pop(done), done.exception()
            if error and not isinstance(error, BrokenProcessPool):
                failures[job.key] = f"It could not be marked. {type(error).__name__}: {error}"
                continue
            marked = done.result()
            # In this order, a kill between the two costs only the work on this submission.
            gradebook.enter(book, sheet, job, marked, records[job.key])
            worker.store(folder, job, marked)
    except BrokenProcessPool:
        raise ValueError("A marking process was killed. Run the same command to go on.") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return failures


def _read_marks(outcome: Outcome, key: str, folder: Folder, sheet: Sheet, book: Gradebook) -> None:
    outcome.marks = gradebook.marks_of(book, sheet, key)
    marked = worker.stored(folder, key)[1] or Marked({n: Verdict(None) for n in outcome.marks})
    outcome.verdicts, outcome.language = marked.verdicts, marked.language
    if outcome.status:
        outcome.notes.append("The points are those of an earlier run, and are kept.")
        return
    outcome.notes = [*marked.flags.values(), *outcome.notes, *marked.notes]
    waiting = {name: mark for name, mark in outcome.marks.items() if mark.is_open}
    if again := [name for name, mark in waiting.items() if mark.by_person and name != REVIEW]:
        outcome.notes.append(f"Changed since a person marked it: {', '.join(again)}.")
    if REVIEW in waiting and marked.flags:
        outcome.status = next(iter(marked.flags))
    else:
        outcome.status = TO_MARK if waiting else MARKED
