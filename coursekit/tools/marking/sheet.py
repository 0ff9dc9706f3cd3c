"""A sheet's source notebook: what its tags mean, and how its model solution is run."""

import io
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import Mock

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from coursekit.exercises.catalogue import find_exercise
from coursekit.exercises.kinds import Exercise
from coursekit.language import language, languages, say, speaking
from coursekit.tools.notebook_files import read_notebook
from coursekit.tools.publish.cells import title_of
from coursekit.tools.translation.notebook import in_language

ID_TAG = "input:student_id"
ID_LINE = re.compile(r"^student_id\s*=(.*)$", flags=re.MULTILINE)
SHEET_MODULE = "__sheet__"
_PRIVATE_SIGNS = re.compile(r"exercises\.add\(|BEGIN (HIDDEN TESTS|MARK SCHEME)")


@dataclass(frozen=True)
class Part:
    """What one mark is given for. A person marks a `written` part, and the checker the others."""

    name: str
    title: str
    points: float
    lesson: str
    written: bool
    cell_id: str

    @property
    def tag(self) -> str:
        return f"{'answer' if self.written else 'exercise'}:{self.name}"


@dataclass(frozen=True)
class Sheet:
    path: Path
    notebook: NotebookNode
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return title_of(self.notebook, self.name)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def checked_parts(self) -> list[Part]:
        return [part for part in self.parts if not part.written]

    @property
    def public_code(self) -> list[NotebookNode]:
        return [c for c in self.notebook.cells if c.cell_type == "code" and not is_private(c)]

    @property
    def is_personal(self) -> bool:
        return any(ID_TAG in tags(cell) for cell in self.notebook.cells)

    def part_in(self, cell: NotebookNode) -> Part | None:
        return next((part for part in self.parts if part.cell_id == cell.id), None)


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def _tag_value(cell: NotebookNode, kind: str) -> str:
    return next((tag.partition(":")[2] for tag in tags(cell) if tag.startswith(f"{kind}:")), "")


def is_private(cell: NotebookNode) -> bool:
    return (
        "private" in tags(cell) or cell.metadata.get("slideshow", {}).get("slide_type") == "notes"
    )


def read_sheet(path: Path) -> Sheet:
    return _sheet(path, nbformat.v4.upgrade(read_notebook(path)))


def translated_sheet(sheet: Sheet, language: str) -> Sheet:
    """With the same parts. Only what is word for word the course's own has a translation."""
    return _sheet(sheet.path, in_language(sheet.notebook, sheet.name, language))


def _sheet(path: Path, notebook: NotebookNode) -> Sheet:
    parts: list[Part] = []
    heading = ""
    for number, cell in enumerate(notebook.cells, start=1):
        if is_private(cell):
            continue
        try:
            if part := _part(cell, heading):
                if any(part.name == earlier.name for earlier in parts):
                    raise ValueError(f"repeats the name {part.name}. Give each part its own.")
                parts.append(part)
            elif cell.cell_type == "markdown":
                heading = [heading, *re.findall(r"^#+ +(.+)", cell.source, re.MULTILINE)][-1]
        except ValueError as error:
            raise ValueError(f"In {path.name}, cell {number} {error}") from None
    if not parts:
        raise ValueError(
            f"{path.name} has nothing to mark. Tag a code cell exercise:NAME or a Markdown cell "
            "answer:NAME, and give it a tag such as points:10. See docs/instructor/homework.md."
        )
    return Sheet(path.resolve(), notebook, tuple(parts))


def _is_rubric(cell: NotebookNode) -> bool:
    for code in languages():
        with speaking(code):
            if re.match(r"\W*" + re.escape(say("Rubric")), cell.source):
                return True
    return False


def _part(cell: NotebookNode, heading: str) -> Part | None:
    written = cell.cell_type == "markdown"
    name, points = _tag_value(cell, "answer" if written else "exercise"), _tag_value(cell, "points")
    if _PRIVATE_SIGNS.search(cell.source) or _is_rubric(cell):
        raise ValueError("holds a rubric or a check. Move that to a cell with the tag private.")
    if ID_TAG in tags(cell) and not ID_LINE.search(cell.source):
        raise ValueError('needs a line such as student_id = "sample".')
    if not name:
        misplaced = _tag_value(cell, "answer") or _tag_value(cell, "exercise")
        if points or misplaced or "BEGIN SOLUTION" in cell.source:
            raise ValueError(
                "seems to hold a solution. Tag it exercise:NAME if it is code, answer:NAME if it "
                "is Markdown, or private."
            )
        return None
    if not (name.isidentifier() and name.isascii()):
        raise ValueError(f"is named {name!r}. Use English letters, digits and _, as in part_1a.")
    if not re.fullmatch(r"\d+(\.\d+)?", points) or not float(points):
        raise ValueError("needs its points, in a tag such as points:10.")
    return Part(name, heading or name, float(points), _tag_value(cell, "lesson"), written, cell.id)


def with_id(source: str, student_id: str) -> str:
    literal = '""' if student_id == "" else repr(student_id)
    return ID_LINE.sub(lambda _: f"student_id = {literal}", source)


@contextmanager
def solved_for(sheet: Sheet, student_id: str) -> Iterator[dict[str, Exercise]]:
    """Run the source, which is the instructor's own code, and give the exercises it declares."""
    # Nothing is shown, so magics and `display` may do nothing.
    names = {"__name__": SHEET_MODULE, "get_ipython": Mock(), "display": Mock()}
    sys.path.insert(0, str(sheet.path.parent))
    try:
        # A translated sheet sets the language, which must not outlast it.
        with speaking(language()), chdir(sheet.path.parent), redirect_stdout(io.StringIO()):
            for number, cell in enumerate(sheet.notebook.cells, start=1):
                if cell.cell_type != "code":
                    continue
                source = with_id(cell.source, student_id) if ID_TAG in tags(cell) else cell.source
                source, filename = TransformerManager().transform_cell(source), f"<sheet {number}>"
                # The checker reads a solution's text, to make the known mistakes in it.
                linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
                try:
                    exec(compile(source, filename, "exec"), names)
                except Exception as error:
                    raise ValueError(
                        f"In {sheet.path.name}, cell {number} raises {type(error).__name__} for "
                        f"the ID {student_id!r}: {error}"
                    ) from error
            yield {part.name: _declared(sheet, part) for part in sheet.checked_parts}
    finally:
        sys.path.remove(str(sheet.path.parent))


def _declared(sheet: Sheet, part: Part) -> Exercise:
    try:
        return find_exercise(part.name)
    except ValueError:
        raise ValueError(
            f"{sheet.path.name} does not say how to mark {part.name}. Below its cell, add one with "
            f'the tag private that calls exercises.add(...) with name="{part.name}".'
        ) from None
