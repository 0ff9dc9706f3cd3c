"""Run a notebook from the top, and store its outputs in the form that the course commits."""

import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from coursekit.tools.notebook_files import read_notebook, write_notebook
from coursekit.tools.publish.cells import is_practice

WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(
    notebook: NotebookNode,
    name: str,
    folder: Path | None = None,
    before_cell: Callable[[NotebookNode, Any], Awaitable[None]] | None = None,
) -> None:
    """Run every cell in a new kernel, in `folder` or else in an empty one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            resources={"metadata": {"path": str(folder or empty)}},
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
        )
        if before_cell:
            client.on_cell_start = lambda cell, cell_index: before_cell(cell, client.kc)
        try:
            client.execute()
        except (CellExecutionError, DeadKernelError) as error:
            raise ValueError(f"{name} stopped at a cell that failed.\n{error}") from None
    # Saved widget state would hide each lab's picture in exports and on GitHub.
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data or is_practice(cell):
                data.pop(WIDGET, None)  # Jupyter would prefer the dead widget to the picture
            elif WIDGET in data:
                data[WIDGET]["model_id"] = "0" * 32  # random otherwise: noise in every diff


def refresh(path: Path) -> None:
    """Replace a notebook's stored outputs. If a cell fails, the file stays as it was."""
    notebook = read_notebook(path)
    execute(notebook, path.name, path.parent)
    write_notebook(notebook, path)
