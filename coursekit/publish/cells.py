"""What the lessons' cell metadata means, for every edition."""

import re

from nbformat import NotebookNode

# The classes that `Picture` and `Feedback` put on their HTML.
HIDDEN_ALT_TEXT = 'class="ck-alt"'
NOT_ATTEMPTED = "ck-not-attempted"
CORRECT = "ck-correct"


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def tagged(cell: NotebookNode, kind: str) -> str | None:
    """The NAME of a code cell's `kind:NAME` tag, if it has one."""
    tags = cell.metadata.get("tags", []) if cell.cell_type == "code" else []
    return next((tag.partition(":")[2] for tag in tags if tag.startswith(f"{kind}:")), None)


def html_of(output: NotebookNode) -> str:
    return output.get("data", {}).get("text/html", "")


def remove_speaker_notes(notebook: NotebookNode) -> None:
    notebook.cells = [cell for cell in notebook.cells if slide_type(cell) != "notes"]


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
