"""Set a sheet: make its marking folder, after proving that the model solution gets full marks."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from coursekit.language import ENGLISH
from coursekit.lessons import homework_folder
from coursekit.support.files import write_whole
from coursekit.tools.marking import gradebook
from coursekit.tools.marking.folder import Folder
from coursekit.tools.marking.handout import SAMPLE_ID, handout_of, solution_of
from coursekit.tools.marking.judge import mark
from coursekit.tools.marking.sandbox import Sandbox, prepare
from coursekit.tools.marking.sheet import Sheet, read_sheet, solved_for, translated_sheet
from coursekit.tools.marking.work import read_work
from coursekit.tools.named_files import is_exam, named_by_cells
from coursekit.tools.notebook_files import write_notebook
from coursekit.tools.publish.destination import staging
from coursekit.tools.translation.notebook import in_language

_TRIAL_IDS = ("1", "2", "3")
_CONFIG = """\
from pathlib import Path

c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.db_url = f"sqlite:///{Path(__file__).parent / 'gradebook.db'}"
c.CourseDirectory.course_id = "default_course"
c.Exchange.root = c.CourseDirectory.root  # not used, but the form complains if it is missing
"""


def find_sheet(wanted: str) -> Path:
    shipped = {
        path.stem.rpartition("_")[2]: path for path in sorted(homework_folder().glob("*.ipynb"))
    }
    shipped_path = shipped.get(wanted.rpartition("_")[2].lstrip("0").lower())
    if Path(wanted).is_file():
        return Path(wanted)
    if shipped_path is None:
        raise ValueError(
            f"There is no sheet {wanted}. Name one of {', '.join(shipped)}, or a notebook of yours."
        )
    return shipped_path


def assign(source: Path, out: Path, language: str = ENGLISH) -> Sheet:
    original, folder = read_sheet(source), Folder(out.resolve())
    name = re.sub(r"[^\w-]", "_", original.name) + ".ipynb"  # nbgrader puts it in addresses
    if others := [path.name for path in folder.private.glob("*.ipynb") if path.name != name]:
        raise ValueError(f"{out} is for {others[0]}. Give each sheet a folder of its own.")
    with staging(out, "assign", complete=True) as place:
        built = Folder(place)
        _write(original.notebook, built.private / name, original)
        if source.resolve() == folder.private / name:  # edited in place, so it must stay as it is
            shutil.copyfile(source, built.private / name)
        sheet = read_sheet(built.private / name)
        gradebook.refuse_other_parts(folder, sheet)
        handout = handout_of(sheet)
        _write(in_language(handout, name, language), built.handout / name, sheet)
        _write(solution_of(translated_sheet(sheet, language)), place / "solution" / name, sheet)
        (place / "nbgrader_config.py").write_text(_CONFIG, encoding="utf-8")
        _prove(sheet, handout, built)
    return folder.sheet()


def _write(notebook: NotebookNode, path: Path, sheet: Sheet) -> None:
    """Write the notebook, with each file from beside the sheet that one of its cells names."""
    path.parent.mkdir()
    write_notebook(notebook, path)
    beside = sheet.path.parent
    for file in named_by_cells(notebook.cells, beside, beside):
        if file.suffix != ".ipynb" and not is_exam(file):
            write_whole(path.parent / file.relative_to(beside), file.read_bytes())


def _prove(sheet: Sheet, handout: NotebookNode, built: Folder) -> None:
    for student_id in _TRIAL_IDS:
        with solved_for(sheet, student_id):
            pass
    sandbox = prepare(Sandbox(unsafe=True), [])  # the sheet has just run with these rights
    for edition in (built.root / "solution", built.handout):
        cells = read_work(edition / sheet.path.name, sheet)
        # Marking passes over a cell that is as it was given, and here the stubs must run too.
        work = [replace(cell, source=f"{cell.source}\n#") if cell.tags else cell for cell in cells]
        code = [cell for cell in work if cell.is_code]
        marked = mark(sheet, handout, built.handout, code, SAMPLE_ID, sandbox)[0]
        if flag := marked.flags.get("forbidden call"):
            raise ValueError(f"The model solution uses what its own part forbids: {flag}")
        for part in sheet.checked_parts:
            verdict = marked.verdicts[part.name]
            if edition == built.handout and verdict.points == part.points:
                raise ValueError(
                    f"The handout holds the answer to {part.name}. Mark it as a solution."
                )
            if edition != built.handout and verdict.points != part.points:
                raise ValueError(
                    f"The model solution of {part.name} fails its own check. It may use only what "
                    f"the students are given. A student would be told: {verdict.reason}"
                )
