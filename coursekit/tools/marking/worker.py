"""One student's marking, as a job for a process of the pool, and its stored result."""

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit.language import ENGLISH, speaking
from coursekit.support.files import write_whole
from coursekit.tools.marking import written
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.form import REVIEW, form_of
from coursekit.tools.marking.handout import SAMPLE_ID
from coursekit.tools.marking.inbox import Upload
from coursekit.tools.marking.judge import Marked, Run, Verdict, mark
from coursekit.tools.marking.sandbox import Sandbox
from coursekit.tools.marking.sheet import Sheet, translated_sheet
from coursekit.tools.marking.work import Cell, Slot, language_of_work, read_work
from coursekit.tools.translation.notebook import in_language

_FORMAT = 1


@dataclass(frozen=True)
class Job:
    """`work` is a digest of the notebook's cells, and `inputs` of all that the result rests on."""

    key: str
    notebook: Path
    id_for_numbers: str
    flags: dict[str, str]
    work: str
    inputs: str
    around: str = ""  # a digest of the text outside the written parts, and of the files beside
    beside: tuple[Upload, ...] = ()
    markers_language: str = ENGLISH


def do(job: Job, folder: Folder, sheet: Sheet, handout: NotebookNode, sandbox: Sandbox) -> Marked:
    work = read_work(job.notebook, sheet)

    def mark_in(language: str) -> tuple[Marked, list[Slot], Run]:
        worded = translated_sheet(sheet, language)
        with speaking(language):
            return mark(worded, handout, folder.handout, work, job.id_for_numbers, sandbox)

    marked, slots, run = mark_in(language := language_of_work(work))
    marked.language = language
    written.complete(marked, slots, job.beside)
    marked.flags = job.flags | marked.flags
    marked.verdicts[REVIEW] = Verdict(0, digest=f"{job.work} {sorted(marked.flags)}")
    path = folder.form(job.key, sheet)
    files = written.shown_files(job.beside, path)
    shown = marked
    if language != job.markers_language:
        shown = _reworded(marked, lambda: mark_in(job.markers_language)[0])
        questions = in_language(handout, sheet.name, job.markers_language).cells
        by_id = {cell.id: cell for cell in questions}
        for slot in slots:
            slot.given = by_id.get(slot.given.id, slot.given)
    markers_sheet = translated_sheet(sheet, job.markers_language)
    form = form_of(markers_sheet, shown, slots, run, job.beside, files, job.inputs)
    write_whole(path, nbformat.writes(form))
    return marked


def _reworded(marked: Marked, mark_again: Callable[[], Marked]) -> Marked:
    """The checker words a reason as it finds it, so another language takes another run. That run
    gives no points, and its words are taken only where it found the same."""
    told = {name: verdict for name, verdict in marked.verdicts.items() if verdict.reason}
    again = mark_again().verdicts if told else {}
    same = [n for n, v in told.items() if (v.points, v.cause) == (again[n].points, again[n].cause)]
    return replace(marked, verdicts=marked.verdicts | {name: again[name] for name in same})


def refuse_unfit(folder: Folder, sheet: Sheet, handout: NotebookNode, sandbox: Sandbox) -> None:
    """Deno's Python has few libraries, so the model solution is tried there before the class."""
    if not sandbox.deno:
        return
    work = [Cell(True, cell.source, cell.id) for cell in sheet.public_code]
    marked, _, run = mark(sheet, handout, folder.handout, work, SAMPLE_ID, sandbox)
    absent = sorted({name for _, _, output in run for name in output.absent})
    failed = [p.name for p in sheet.checked_parts if marked.verdicts[p.name].points != p.points]
    if absent or failed:
        problem = f"needs {', '.join(absent)}" if absent else f"has a part that fails, {failed[0]}"
        raise ValueError(
            f"{sheet.path.name} {problem}. Without bubblewrap, submissions run in a sealed Python "
            "that has only NumPy. Mark on Linux with bubblewrap, or add --unsafe to run them with "
            "your own rights to files and the network."
        )


def end_with_parent() -> None:
    """Or a killed run would leave its workers waiting for ever."""

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def store(folder: Folder, job: Job, marked: Marked) -> None:
    record = {"format": _FORMAT, "inputs": job.inputs, **asdict(marked)}
    write_whole(folder.result(job.key), json.dumps(record, indent=1))


def stored(folder: Folder, key: str) -> tuple[str, Marked | None]:
    """The digest of the inputs of the last marking, and its result. A damaged one is done again."""
    try:
        record = json.loads(folder.result(key).read_bytes())
        if record["format"] == _FORMAT:
            verdicts = {name: Verdict(**fields) for name, fields in record["verdicts"].items()}
            marked = Marked(verdicts, record["flags"], record["notes"], record["language"])
            return record["inputs"], marked
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return "", None
