"""A notebook as it was handed in, and its cells laid out along the sheet."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from coursekit.language import ENGLISH, languages
from coursekit.tools.marking.sheet import ID_LINE, ID_TAG, Part, Sheet, tags
from coursekit.tools.publish.cells import UPDATE_NOTE, given_digest
from coursekit.tools.translation.notebook import in_language

LARGEST_NOTEBOOK = 30 * 2**20


class OtherNotebook(ValueError):
    """A whole notebook, but not this sheet."""


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    id: str = ""
    tags: tuple[str, ...] = ()
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_text(self) -> bool:
        """Some students write their prose as comments, in a code cell of its own."""
        lines = (line.strip() for line in self.source.splitlines())
        return not self.is_code or all(line.startswith("#") for line in lines if line)


@dataclass
class Slot:
    """A cell of the handout, the student's changed versions of it, and their new cells below."""

    given: NotebookNode
    part: Part | None
    changed: list[Cell] = field(default_factory=list)
    added: list[Cell] = field(default_factory=list)

    @property
    def own(self) -> list[Cell]:
        """Students often write in a new cell below the one that is meant for the answer."""
        return [*self.changed, *self.added]

    @property
    def is_written(self) -> bool:
        return bool(self.part and self.part.written)


def read_work(path: Path, sheet: Sheet) -> list[Cell]:
    """Outputs and other metadata are never read. A ValueError says what is wrong with the file."""
    if path.is_symlink():
        raise ValueError("is a link to another file")
    if path.stat().st_size > LARGEST_NOTEBOOK:
        raise ValueError(f"is larger than {LARGEST_NOTEBOOK // 2**20} MB")
    try:
        notebook = json.loads(path.read_bytes())
        ids = {cell.id for cell in sheet.notebook.cells}
        cells = [_cell(cell, ids) for cell in notebook["cells"]]
        named = notebook.get("metadata", {}).get("coursekit", {}).get("sheet")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise ValueError("is cut short, or is not a notebook") from None
    has_part = any(part.tag in cell.tags for part in sheet.parts for cell in cells)
    has_id = any(part.cell_id == cell.id for part in sheet.parts for cell in cells)
    if not (has_part or named == sheet.name or (has_id and not named)):
        raise OtherNotebook(f"is not the sheet {sheet.name}")
    return cells


def _cell(raw: Any, ids: set[str]) -> Cell:
    colab_id = str(raw.get("metadata", {}).get("id"))
    source = "".join(raw["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
    is_untouched = raw.get("metadata", {}).get("given") == given_digest(source)
    return Cell(
        is_code=raw["cell_type"] == "code",
        source="" if is_untouched else source,
        id=colab_id if colab_id.removesuffix("-check") in ids else str(raw.get("id", "")),
        tags=tuple(map(str, raw.get("metadata", {}).get("tags", []))),
        attachments={
            name: {kind: "".join(data) for kind, data in bundle.items()}
            for name, bundle in (raw.get("attachments") or {}).items()
        },
    )


def typed_id(cells: list[Cell]) -> str:
    code = (cell for cell in cells if cell.is_code or ID_TAG in cell.tags)
    lines = [line for cell in code for line in ID_LINE.findall(cell.source)]
    typed = [line.partition("#")[0].strip().strip("\"'").strip() for line in lines]
    return next((text[:100] for text in reversed(typed) if text), "")


def language_of_work(cells: list[Cell]) -> str:
    """From the code, since some editors drop a notebook's metadata."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    chosen = re.findall(r"""(?m)^coursekit\.set_language\(["'](\w+)""", code)
    return next((code for code in reversed(chosen) if code in languages()), ENGLISH)


def lay_out(cells: list[Cell], handout: NotebookNode, sheet: Sheet) -> list[Slot]:
    """One slot for each cell of the handout, so that a deleted cell is there again.

    A cell that is as it was given in any language is not the student's.
    """
    versions = {code: in_language(handout, sheet.name, code) for code in languages()}
    slots = [Slot(c, sheet.part_in(c)) for c in versions[language_of_work(cells)].cells]
    as_given = {(c.id, c.source.strip()) for version in versions.values() for c in version.cells}
    by_id = {slot.given.id: slot for slot in slots}
    by_tag = {part.tag: by_id[part.cell_id] for part in sheet.parts}
    by_tag |= {tag: slot for slot in slots for tag in tags(slot.given) if tag == ID_TAG}
    by_source = {text: by_id[id_] for id_, text in sorted(as_given) if not by_id[id_].part}
    last, found = slots[0], set()
    for cell in cells:
        if UPDATE_NOTE in cell.tags:
            continue
        tagged = next((by_tag[tag] for tag in cell.tags if tag in by_tag), None)
        slot = tagged or by_id.get(cell.id) or by_source.get(cell.source.strip())
        last = slot or last
        found.add(last.given.id)
        if cell.source.strip() and (last.given.id, cell.source.strip()) not in as_given:
            (last.changed if slot else last.added).append(cell)
    for above, slot in pairwise(slots):
        # A cell that has lost its tags and its id, or was typed anew, still follows its question.
        if slot.part and slot.given.id not in found and not above.part:
            moved, above.added = above.added, []
            slot.changed = [c for c in moved if (slot.given.id, c.source.strip()) not in as_given]
    return slots


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
