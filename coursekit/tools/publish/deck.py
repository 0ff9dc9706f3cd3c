"""Cut a notebook into slides, and turn each cell into the HTML that its slide shows."""

import base64
import html
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from coursekit.support.notebook_names import with_number_of
from coursekit.tools.publish.cells import (
    held_cells,
    is_prediction,
    shown_outputs,
    slide_type,
    title_of,
)
from coursekit.tools.publish.edition import read_for_publishing
from coursekit.tools.publish.images import detach_images
from coursekit.tools.publish.timing import note_minutes

_IMAGES = ("image/png", "image/jpeg", "image/svg+xml")


@dataclass(frozen=True)
class Block:
    """A piece of a slide. Step 0 shows at once, and each later step is a fragment."""

    kind: str
    html: str
    step: int
    cell: int
    is_held: bool


@dataclass
class Slide:
    blocks: list[Block] = field(default_factory=list)
    notes: str = ""

    @property
    def seconds(self) -> int:
        """The time that the notes allow, for the speaker view's pacing clock."""
        return 60 * note_minutes(self.notes)


@dataclass(frozen=True)
class Deck:
    title: str
    slides: list[Slide]
    warnings: list[str]
    notebook: NotebookNode


def read_deck(path: Path, other_decks: Collection[str]) -> Deck:
    """`other_decks` names, without a suffix, the notebooks that a link can lead to."""
    notebook, warnings = read_for_publishing(path)
    if not any(slide_type(cell) == "slide" for cell in notebook.cells):
        raise ValueError(
            f"No cell of {path} starts a slide. In JupyterLab's property inspector, set the "
            "Slide Type of some cells to Slide."
        )
    slides, step = [Slide()], 0
    held = {number for numbers in held_cells(notebook.cells).values() for number in numbers}
    for number, cell in enumerate(notebook.cells, start=1):
        kind = slide_type(cell)
        if kind in ("slide", "subslide") and slides[-1].blocks:
            slides.append(Slide())
            step = 0
        if kind == "skip" or not cell.source.strip():
            continue
        if cell.cell_type == "markdown":
            cell.source = with_number_of(path, cell.source)
        detach_images(
            cell, lambda _, mime, encoded: f"data:{mime};base64,{''.join(encoded.split())}"
        )
        pieces = list(_pieces(cell, MarkdownWithMath(_Renderer(other_decks))))
        warnings += [f"{path.name}, cell {number}: {fault}" for fault in _faults(cell, pieces)]
        if kind == "notes":
            slides[-1].notes += "".join(text for _, text in pieces)
        else:
            step += kind == "fragment"
            slides[-1].blocks += [
                Block(*piece, step, number - 1, number - 1 in held) for piece in pieces
            ]
    return Deck(title_of(notebook, path.stem), slides, warnings, notebook)


class _Renderer(IPythonRenderer):
    def __init__(self, decks: Collection[str]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.decks = decks

    # With these delimiters, a price in a table or in printed output is not taken for a formula.
    def inline_math(self, body: str) -> str:
        return rf"\({self.escape_html(body)}\)"

    def block_math(self, body: str) -> str:
        return rf"\[{self.escape_html(body)}\]"

    def image(self, text: str, url: str, *title: Any, **named: Any) -> str:
        # A lost attachment has had its warning, and must not stop the deck.
        return text if url.startswith("attachment:") else super().image(text, url, *title, **named)

    def link(self, text: str, url: str, *title: Any, **named: Any) -> str:
        if re.match(r"\w+:", url):
            return super().link(text, url, *title, **named)
        name = url.partition("#")[0].removesuffix(".ipynb")
        return super().link(text, f"{name}.html") if unquote(name) in self.decks else text


def _pieces(cell: NotebookNode, markdown: MarkdownWithMath) -> Iterator[tuple[str, str]]:
    """The kind and the HTML of each thing that the cell shows."""
    if cell.cell_type == "markdown":
        yield "prose", markdown.render(cell.source)
    elif cell.cell_type == "raw":
        yield "printed", _preformatted(cell.source)
    else:
        outputs = [_output(output, markdown) for output in shown_outputs(cell)]
        stands_alone = any(kind in ("picture", "table") for kind, _ in outputs)
        if not stands_alone and not is_prediction(cell):
            yield "code", markdown.renderer.block_code(cell.source, "python")  # type: ignore[union-attr]
        yield from outputs


def _output(output: NotebookNode, markdown: MarkdownWithMath) -> tuple[str, str]:
    if output.output_type == "stream":
        return "printed", _preformatted(output.text)
    if output.output_type == "error":
        return "printed", _preformatted(f"{output.ename}: {output.evalue}")
    data = output.data
    for mime in _IMAGES:
        if mime in data:
            encoded = (
                base64.b64encode(data[mime].encode()).decode() if "svg" in mime else data[mime]
            )
            alt = output.metadata.get(mime, {}).get("alt") or data.get("text/plain", "")
            source = html.escape(f"data:{mime};base64,{encoded.strip()}")
            return "picture", f'<img src="{source}" alt="{html.escape(alt)}">'
    if "text/html" in data:
        return "table" if "<table" in data["text/html"] else "prose", data["text/html"]
    for mime in ("text/markdown", "text/latex"):
        if mime in data:
            return "prose", markdown.render(data[mime])
    return "printed", _preformatted(data.get("text/plain", ""))


def _preformatted(text: str) -> str:
    return f"<pre>{html.escape(strip_ansi(text).rstrip())}</pre>"


def _faults(cell: NotebookNode, pieces: list[tuple[str, str]]) -> Iterator[str]:
    if cell.cell_type == "code" and cell.execution_count is None:
        yield "it has not been run, so its slide lacks the output. Run `coursekit refresh` on it."
    if any(output.output_type == "error" for output in cell.get("outputs", [])):
        yield "its slide shows an error. Mend the cell and run `coursekit refresh` on it."
    for _, text in pieces:
        for source in re.findall(r"""<img[^>]* src=["'](?!data:)([^"']*)""", text):
            if cell.cell_type == "code" or "//" in source:
                yield f"the image {source} is not in the deck. Paste it into a Markdown cell."
