"""A notebook as it may be shown to students."""

from pathlib import Path

from nbformat import NotebookNode

from coursekit.publish.answers import remove_answers
from coursekit.publish.cells import is_private, remove_traces_of_updates
from coursekit.publish.execute import read_notebook
from coursekit.publish.images import attach_images


def read_for_publishing(path: Path) -> tuple[NotebookNode, list[str]]:
    """The notebook with blank exercises and its images inside, and warnings. Notes stay."""
    notebook = read_notebook(path)
    if is_private(notebook):
        raise ValueError(
            f"{path} is the source of a homework sheet, with its solutions. Publish the handout "
            "that `coursekit assign` makes from it."
        )
    warnings = remove_answers(notebook, path.name)
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            warnings += [
                f"{path.name}, cell {number}: the image {image} is missing. Paste it into the "
                "cell, or put it in the notebook's folder."
                for image in attach_images(cell, path.parent)
            ]
    return notebook, warnings + remove_traces_of_updates(notebook, path.name)
