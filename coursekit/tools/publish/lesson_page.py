"""A lesson as a page of the site: its downloads, and the marks by which scripts find its cells."""

import base64
import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from coursekit.exercises.feedback import as_html
from coursekit.language import language
from coursekit.lessons import PRACTICE
from coursekit.support.files import write_whole
from coursekit.support.pages import template_environment
from coursekit.tools.notebook_files import as_bytes
from coursekit.tools.publish.cells import held_cells, is_practice, is_sheet, shown_outputs
from coursekit.tools.publish.execute import WIDGET
from coursekit.tools.publish.live.notebook import LiveNotebook
from coursekit.tools.publish.live.words import script_words
from coursekit.tools.publish.timing import lesson_minutes

TEMPLATES = template_environment("coursekit.tools.publish")
TEMPLATES.filters["with_code"] = lambda text: Markup(as_html(text))
# Words that hold only in Jupyter, and what a page says instead.
_FOR_JUPYTER = re.compile(r'<span data-site="([^"]*)">.*?</span>', re.DOTALL)


def write_downloads(notebook: NotebookNode, live: LiveNotebook | None, path: Path) -> None:
    """The notebook and the files that it needs, each also as a script: see static/download.js."""
    files = {path: as_bytes(notebook)}
    for name, content in live.files.items() if live else ():
        files[path.with_name(f"{path.stem}_files") / name] = content
    for place, content in files.items():
        write_whole(place, content)
        script = f'document.currentScript.content = "{base64.b64encode(content).decode()}";\n'
        write_whole(place.with_name(f"{place.name}.js"), script)


def lay_out(notebook: NotebookNode, path: Path, live: LiveNotebook | None) -> None:
    """Turn the notebook into the source of its page."""
    described = {cell["number"]: cell for cell in [*live.cells, *live.written]} if live else {}
    groups = []
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            _tidy_outputs(cell)
            # The saved questions may be on lessons that this site does not have.
            if questions := described.get(number, {}).pop("questions", None):
                cell.outputs = [new_output("display_data", {"text/html": questions})]
        elif live and live.needs_python:
            cell.source = _FOR_JUPYTER.sub(r"\1", cell.source)
        groups.append(_marked(cell, described.get(number, {})))
    _hold_results(notebook.cells, groups)
    desk = TEMPLATES.get_template("desk.html").render(
        path=path,
        is_homework=is_sheet(notebook),
        is_practice=path.name == PRACTICE,
        is_live=bool(live and live.needs_python),
        files=live.files if live else {},
    )
    # After the title, and after the line of times and prerequisites if that comes next.
    place = 2 if any(lesson_minutes(cell.source) for cell in notebook.cells[1:2]) else 1
    place = len(groups) if path.name == PRACTICE else place  # its question must fit a phone
    groups.insert(place, [new_markdown_cell(raw_html(desk))])
    notebook.cells = [cell for group in groups for cell in group]
    notebook.metadata.setdefault("language_info", {"name": "python"})  # or Sphinx complains
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)


def add_scripts(page: Path, root: str, version: str, data: Mapping[str, Any]) -> None:
    """Give a built page the runtime, which is in the folder `root`, and its data as JSON."""
    scripts = TEMPLATES.get_template("scripts.html").module
    before, _, rest = page.read_text(encoding="utf-8").partition("<title>")
    body, _, after = rest.rpartition("</body>")
    words = script_words(language())
    head, tail = scripts.head(root, version, words), scripts.tail(data)  # type: ignore[attr-defined]
    page.write_text(f"{before}{head}<title>{body}{tail}</body>{after}", encoding="utf-8")


def raw_html(text: str) -> str:
    return f"~~~~~~{{raw}} html\n{text}\n~~~~~~"


def _hold_results(cells: list[NotebookNode], groups: list[list[NotebookNode]]) -> None:
    """Put each prediction in one element with what waits for it."""
    for number, held in held_cells(cells).items():
        # A heading begins another section of the page, into which no element can reach.
        last = held[-1] if held else number
        if last > number and cells[last].cell_type == "markdown":
            last -= any(line.startswith("#") for line in cells[last].source.splitlines())
        groups[number].insert(0, new_markdown_cell(raw_html('<div class="ck-prediction">')))
        groups[number].append(new_markdown_cell(raw_html('<div class="ck-held">')))
        groups[last].append(new_markdown_cell(raw_html("</div></div>")))


def _tidy_outputs(cell: NotebookNode) -> None:
    cell.outputs = shown_outputs(cell)
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET, None)  # which leaves the lab's picture
        if picture := output.get("metadata", {}).get("image/png"):
            options = {key: str(picture[key]) for key in ("alt", "width") if key in picture}
            cell.metadata["mystnb"] = {"image": options}
    if is_practice(cell):
        cell.metadata.tags = [*cell.metadata.get("tags", []), "remove-input"]
    if "checks" in cell.metadata.get("tags", []):
        cell.metadata.tags.append("remove-cell")  # a sheet's visible checks run by themselves


def _marked(cell: NotebookNode, described: Mapping[str, Any]) -> list[NotebookNode]:
    """The cell, between the two halves of an element if it is one that runs."""
    if "needsJupyter" in described:
        note = TEMPLATES.get_template("needs_jupyter.html").render(described)
        return [cell, new_markdown_cell(raw_html(note))]
    if "field" not in described:
        return [cell]
    name = f' id="{html.escape(described["field"])}"'
    opening = raw_html(f'<div{name} data-cell="{described["number"]}">')
    return [new_markdown_cell(opening), cell, new_markdown_cell(raw_html("</div>"))]
