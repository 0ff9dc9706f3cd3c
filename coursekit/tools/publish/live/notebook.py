"""Describe a notebook for a page's Python: its cells, their roles, and the files that they need."""

import base64
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from coursekit.language import ENGLISH, languages
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish.answers import remove_answers
from coursekit.tools.publish.cells import (
    is_practice,
    is_sheet,
    language_of,
    remove_speaker_notes,
    tagged,
)
from coursekit.tools.publish.execute import WIDGET
from coursekit.tools.publish.live.kernel.plan import plan
from coursekit.tools.publish.live.own_files import files_beside
from coursekit.tools.publish.live.rehearsal import rehearse
from coursekit.tools.publish.live.words import python_words
from coursekit.tools.publish.stubs import checked_name
from coursekit.tools.translation.notebook import SETS_LANGUAGE, in_language


@dataclass
class LiveNotebook:
    """A cell's `number` is its place in the notebook. A `field` is one that students can edit."""

    name: str
    cells: list[Any]
    written: list[dict[str, Any]]
    is_homework: bool = False
    files: dict[str, bytes] = field(default_factory=dict)
    language: str = ENGLISH

    @property
    def fields(self) -> list[dict[str, Any]]:
        return [cell for cell in [*self.cells, *self.written] if "field" in cell]

    @property
    def needs_python(self) -> bool:
        return bool(self.fields)

    def for_python(self) -> dict[str, Any]:
        """The arguments of its `Session`."""
        modules = [
            data.decode(errors="replace") for n, data in self.files.items() if n.endswith(".py")
        ]
        code = [*(cell["source"] for cell in self.cells), *modules]
        lessons = (lesson for cell in self.cells for lesson in cell.get("lessons", ()))
        words = python_words(code, self.language, [n for one in lessons for n in one["names"]])
        return {"cells": self.cells, "language": self.language, "words": words}

    def replies_to(self, runs: list[tuple[int, dict[int, str]]]) -> list[Any]:
        return rehearse(self.for_python(), self.files, runs)

    def as_json(self) -> dict[str, Any]:
        return self.for_python() | {
            "name": self.name,
            "written": self.written,
            "isHomework": self.is_homework,
            "files": {name: base64.b64encode(data).decode() for name, data in self.files.items()},
        }


def prepare(
    notebook: NotebookNode, path: Path, syllabus: Sequence[Any] = ()
) -> tuple[LiveNotebook, list[str]]:
    """The notebook as its page needs it, with each lab's first frame; and warnings."""
    live = describe(notebook, path)
    _add_blanks(live, path)
    for cell in (cell for cell in live.cells if cell["role"] == "practice"):
        cell["lessons"] = syllabus
    taught = [cell for cell in live.fields if cell["role"] == "code" and "uses" not in cell]
    warnings = _try_out(live, path)
    # Apart, since one of these may run for too long. Then they all keep their saved output.
    try:
        replies = live.replies_to([(cell["number"], {}) for cell in taught])
    except subprocess.SubprocessError:
        replies = [{"needsJupyter": True}] * len(taught)
        warnings.append(
            f"{path.name}: a cell crashed or took too long, so only exercises and labs run."
        )
    for cell, reply in zip(taught, replies, strict=True):
        if reply.get("needsJupyter"):
            _leave_to_jupyter(cell)
    return live, warnings


def prepare_labs(notebook: NotebookNode, path: Path) -> tuple[LiveNotebook | None, list[str]]:
    """The same for a deck, where only the labs run. None if it has no lab that can."""
    live = describe(notebook, path)
    for cell in live.cells:
        cell.pop("uses", None)
        if cell["role"] in ("exercise", "input"):
            cell["role"] = "code"
    warnings = _try_out(live, path)
    return live if any("frame" in cell for cell in live.cells) else None, warnings


def _try_out(live: LiveNotebook, path: Path) -> list[str]:
    """Give each lab that works its `frame`, and mark each cell that cannot. Returns warnings."""
    wanted = [
        cell
        for cell in live.cells
        if cell["role"] in ("exercise", "lab") or cell.keys() & {"uses", "lessons"}
    ]
    try:
        warnings = list(
            _heed(live.name, wanted, live.replies_to([(c["number"], {}) for c in wanted]))
        )
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        warnings = [f"{live.name}: its labs stay pictures. {said.rpartition(chr(10))[2] or error}"]
    live.files = _files_needed(live, path)  # now without those of cells that need Jupyter
    if live.files:
        warnings.append(f"{path.name} uses {', '.join(live.files)}, so that is published too.")
    return warnings


def _heed(name: str, cells: list[Any], replies: list[Any]) -> Iterator[str]:
    for cell, reply in zip(cells, replies, strict=True):
        if "frame" in reply:
            cell |= {"frame": reply["frame"], "uses": reply["uses"]}
        elif cell["role"] == "practice" and "html" in reply:
            cell["questions"] = reply["html"]
        elif reply.get("needsJupyter") and cell["role"] != "exercise":
            _leave_to_jupyter(cell)
        elif cell["role"] != "code" and (why := reply.get("problem") or reply.get("failure")):
            what = f"exercise {cell['name']}" if "name" in cell else "a lab"
            what = "practice" if cell["role"] == "practice" else what
            yield f"{name}: {what} will not work on a web page. {why}"


def _leave_to_jupyter(cell: dict[str, Any]) -> None:
    for key in ("uses", "field", "blanks"):
        cell.pop(key, None)
    cell["needsJupyter"] = True


def _files_needed(live: LiveNotebook, path: Path) -> dict[str, bytes]:
    """Only for the student's own work. A cell that merely shows a file does not publish it."""
    numbers = [
        cell["number"]
        for cell in live.cells
        if "needsJupyter" not in cell
        and (cell["role"] in ("exercise", "input", "lab", "practice") or "uses" in cell)
    ]
    return files_beside(live.cells, numbers, path.parent)


def describe(notebook: NotebookNode, path: Path) -> LiveNotebook:
    live = _with_fields(notebook, path)
    _mark_followers(live, notebook)
    live.files = _files_needed(live, path)
    return live


def _with_fields(notebook: NotebookNode, path: Path) -> LiveNotebook:
    numbered = list(enumerate(notebook.cells))
    cells = [_code(number, cell) for number, cell in numbered if cell.cell_type == "code"]
    written = [
        {"number": number, "role": "answer", "name": tag.partition(":")[2], "source": ""}
        | {"blank": cell.source}
        for number, cell in numbered
        for tag in cell.metadata.get("tags", [])
        if cell.cell_type == "markdown" and tag.startswith("answer:")
    ]
    seen: Counter[str] = Counter()
    for cell in (cell for cell in [*cells, *written] if cell["role"] != "setup"):
        cell["id"] = notebook.cells[cell["number"]].get("id")
        name = f"{cell['role']}-{cell['name']}" if "name" in cell else f"cell-{cell['id'] or ''}"
        seen[name] += 1
        cell["field"] = name if seen[name] == 1 else f"{name}-{seen[name]}"
    return LiveNotebook(path.stem, cells, written, is_sheet(notebook), {}, language_of(notebook))


def is_lab(cell: NotebookNode) -> bool:
    stored = (output.get("data", {}) for output in cell.get("outputs", []))
    shown = (data.get("text/plain", "").startswith("Lab: ") or WIDGET in data for data in stored)
    return any(shown) and not is_practice(cell)


def _code(number: int, cell: NotebookNode) -> dict[str, Any]:
    described = {"number": number, "role": "code", "source": cell.source}
    if name := tagged(cell, "input"):
        return described | {"role": "input", "name": name}
    has_gap = "..." in cell.source  # without one, an untagged check is a worked example
    if name := tagged(cell, "exercise") or (checked_name(cell.source) if has_gap else None):
        described |= {"role": "exercise", "name": name}
        source, _, last = cell.source.rstrip().rpartition("\n")
        if re.fullmatch(r"exercises\.check\(.*\)", last):
            described |= {"source": source.rstrip(), "check": last}
    elif is_practice(cell):
        described["role"] = "practice"
    elif is_lab(cell):
        described["role"] = "lab"
    elif "checks" in cell.metadata.get("tags", []):
        described["role"] = "setup"
    elif opening := SETS_LANGUAGE.match(cell.source):  # an edit is shared by all languages
        described |= {"source": cell.source[opening.end() :], "opening": opening[0]}
    return described


def _add_blanks(live: LiveNotebook, path: Path) -> None:
    """Give each field its blank form in every language, with the English first.

    So an answer is not outdated by a change of language, and no blank is taken for an answer.
    """
    given = read_notebook(path)
    remove_answers(given, path.name)
    remove_speaker_notes(given)  # cells that have no ids are paired by their order
    fields = {cell["field"]: cell for cell in live.fields}
    for code in languages() if language_of(given) == ENGLISH else [language_of(given)]:
        for other in _with_fields(in_language(given, path.name, code), path).fields:
            blanks = fields.get(other["field"], {}).setdefault("blanks", [])
            blanks += [other["source"], other.get("blank", other["source"])]
    for cell in live.fields:
        cell["blanks"] = list(dict.fromkeys([*cell.get("blanks", []), cell["source"]]))


def _mark_followers(live: LiveNotebook, notebook: NotebookNode) -> None:
    """Give `uses` to each cell of text output that follows from the student's answers."""
    fields = {cell["number"] for cell in live.fields if "name" in cell}
    # On a homework sheet every number follows from the student's ID, so no stored one will do.
    automatic = any(cell["role"] == "input" for cell in live.cells)
    for cell in live.cells:
        outputs = notebook.cells[cell["number"]].outputs
        is_picture = any(mime.startswith("image/") for o in outputs for mime in o.get("data", {}))
        if cell["role"] != "code" or is_picture or not (outputs or automatic):
            continue
        with suppress(SyntaxError):
            before, _ = plan(live.cells, cell["number"], {}, ())
            uses = {step.cell["number"] for step in before}
            if uses & fields or (automatic and not outputs):
                cell |= {"uses": sorted(uses), "automatic": automatic}
