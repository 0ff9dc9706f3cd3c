"""What the lessons' cell metadata means, for every edition."""

import hashlib
import re
from collections.abc import Sequence

from nbformat import NotebookNode

from coursekit.language import ENGLISH, say, speaking

# The classes that `Picture` and `Feedback` put on their HTML.
HIDDEN_ALT_TEXT = 'class="ck-alt"'
NOT_ATTEMPTED = "ck-not-attempted"
CORRECT = "ck-correct"
PREDICTION = 'class="ck-predict"'
# The tag of a cell that, like the notes, is left out of what students get.
SLIDE_ONLY = "slide-only"
# The tag of a line that `--update` wrote, and where a working copy keeps the base of its merges.
UPDATE_NOTE = "update-note"
BASE_KEY = "coursekit_base"
LANGUAGE_KEY = "coursekit_language"
# Where a download from the site carries the record of practice.
_PRACTICE_KEY = "coursekit_practice"


def language_of(notebook: NotebookNode) -> str:
    return str(notebook.metadata.get(LANGUAGE_KEY, ENGLISH))


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def tagged(cell: NotebookNode, kind: str) -> str | None:
    """The NAME of a code cell's `kind:NAME` tag, if it has one."""
    tags = cell.metadata.get("tags", []) if cell.cell_type == "code" else []
    return next((tag.partition(":")[2] for tag in tags if tag.startswith(f"{kind}:")), None)


def html_of(output: NotebookNode) -> str:
    return output.get("data", {}).get("text/html", "")


def shown_outputs(cell: NotebookNode) -> list[NotebookNode]:
    """A page has a picture's description as its alt text, and no verdict on a blank exercise."""
    marks = (HIDDEN_ALT_TEXT, NOT_ATTEMPTED)
    return [o for o in cell.outputs if not any(mark in html_of(o) for mark in marks)]


def remove_speaker_notes(notebook: NotebookNode) -> None:
    notebook.cells = visible_cells(notebook)


def visible_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those that a student sees."""
    with speaking(language_of(notebook)):
        headings = ("**Speaker notes", "**" + say("Speaker notes"))
    return [
        cell
        for cell in notebook.cells
        if slide_type(cell) != "notes"
        and not cell.source.startswith(headings)
        and SLIDE_ONLY not in cell.metadata.get("tags", [])
    ]


def is_prediction(cell: NotebookNode) -> bool:
    return any(PREDICTION in html_of(output) for output in cell.get("outputs", []))


def is_practice(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"(?m)^exercises\.practice\(", cell.source))


def held_cells(cells: Sequence[NotebookNode]) -> dict[int, range]:
    """For each prediction, what waits for it: the next cell, and Markdown after that, if code."""
    held = {}
    for number, cell in enumerate(cells):
        if is_prediction(cell):
            kinds = [other.cell_type for other in cells[number + 1 : number + 3]]
            count = 2 if kinds == ["code", "markdown"] else len(kinds[:1])
            held[number] = range(number + 1, number + 1 + count)
    return held


def is_update_note(cell: NotebookNode) -> bool:
    return UPDATE_NOTE in cell.metadata.get("tags", [])


def remove_traces_of_updates(notebook: NotebookNode, name: str) -> list[str]:
    """Take out what belongs to one working copy. Warns of a merge that was not settled."""
    notebook.metadata.pop(BASE_KEY, None)
    notebook.metadata.pop(_PRACTICE_KEY, None)
    if not any(map(is_update_note, notebook.cells)):
        return []
    notebook.cells = [cell for cell in notebook.cells if not is_update_note(cell)]
    return [f'{name} may have two versions of a cell. Settle its notes that begin "Update".']


def is_sheet(notebook: NotebookNode) -> bool:
    """Whether this is a homework sheet, as students get it."""
    return "sheet" in notebook.metadata.get("coursekit", {})


def given_digest(source: str) -> str:
    """Kept in a handout's Markdown cell, to tell later whether the student has changed it."""
    return hashlib.sha256(ascii((source,)).encode()).hexdigest()[:16]


def is_private(notebook: NotebookNode) -> bool:
    """Whether this is the source of a homework sheet, with its solutions and hidden cases."""
    return any(
        "BEGIN SOLUTION" in cell.source
        or any(re.match("private$|points:", tag) for tag in cell.metadata.get("tags", []))
        for cell in notebook.cells
    )


def title_of(notebook: NotebookNode, otherwise: str) -> str:
    """The notebook's first top-level heading."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", prose, flags=re.MULTILINE)
    return heading[1].strip() if heading else otherwise
