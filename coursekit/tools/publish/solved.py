"""The lessons with every exercise answered, to hand out after a class."""

import ast
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from coursekit import exercises
from coursekit.lessons import PRACTICE
from coursekit.support.files import write_whole
from coursekit.tools.notebook_files import write_notebook
from coursekit.tools.publish.cells import CORRECT, html_of, remove_speaker_notes, tagged
from coursekit.tools.publish.choose import appendices, with_practice, working_folder
from coursekit.tools.publish.destination import staging
from coursekit.tools.publish.edition import read_appendix, read_for_publishing, read_to_share
from coursekit.tools.publish.execute import execute
from coursekit.tools.publish.live.notebook import describe


def write_solved(lessons: Sequence[Path], out: Path) -> list[str]:
    """Returns warnings."""
    warnings = []
    with staging(out, "solved", complete=False) as folder:
        for lesson in with_practice(lessons):
            if lesson.name == PRACTICE:  # the lessons link to it, and it has nothing to solve
                notebook, _ = read_for_publishing(lesson)
                remove_speaker_notes(notebook)
            else:
                notebook, faults = read_to_share(lesson, blank=False)
                warnings += faults
                remove_speaker_notes(notebook)
                _solve(notebook, lesson)
            write_notebook(notebook, folder / lesson.name)
            # Without the instructor's `extras.py`, say, the notebook could not be run again.
            for name, content in describe(notebook, lesson).files.items():
                write_whole(folder / name, content)
        for path in appendices(lessons):  # the lessons link to them
            write_whole(folder / path.name, read_appendix(path))
    return warnings


def _last_line(cell: NotebookNode) -> str:
    return cell.source.rstrip().rpartition("\n")[2]


def _solve(notebook: NotebookNode, lesson: Path) -> None:
    stubs = [(name, cell) for cell in notebook.cells if (name := tagged(cell, "exercise"))]
    for name, cell in stubs:
        if not _last_line(cell).startswith("exercises.check("):
            raise ValueError(
                f"In {lesson.name}, the cell tagged exercise:{name} must end with a line that "
                "calls exercises.check(...)."
            )

    async def answer(cell: NotebookNode, kernel: Any) -> None:
        # The kernel is asked, since only it knows the exercises that earlier cells have added.
        if name := tagged(cell, "exercise"):
            asked = f"__import__('importlib').import_module('{exercises.__name__}')"
            reply = await kernel.execute(
                "",
                silent=True,
                user_expressions={"code": f"{asked}.solution({name!r}).code"},
                reply=True,
            )
            found = reply["content"]["user_expressions"]["code"]
            if found["status"] != "ok":
                raise ValueError(f"In {lesson.name}: {found['evalue']}")
            solution = ast.literal_eval(found["data"]["text/plain"])
            gap = "\n\n\n" if solution.startswith("def ") else "\n\n"
            cell.source = solution + gap + _last_line(cell)

    execute(notebook, lesson.name, working_folder(lesson), before_cell=answer)
    for name, cell in stubs:
        if not any(CORRECT in html_of(output) for output in cell.outputs):
            raise ValueError(
                f"In {lesson.name}, the check does not accept the solution of {name}. See that "
                "the cell's tag and its last line name the same exercise."
            )
