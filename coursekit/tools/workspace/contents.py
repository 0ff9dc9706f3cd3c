"""Which files of an instructor's folder belong to its edition, and which are left out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from coursekit.lessons import lesson_number, lessons_folder
from coursekit.tools.named_files import is_exam, is_in_private, named_by_cells
from coursekit.tools.publish.cells import is_private, is_sheet
from coursekit.tools.workspace.base import parse
from coursekit.tools.workspace.record import RECORD

SHARE = "share"
MARKING_RECORD = ".coursekit-assign.json"
_CLUTTER = re.compile(r"\.ipynb_checkpoints|__pycache__|__MACOSX|\.DS_Store|\.coursekit.*")
_SET_ASIDE = re.compile(r"\.(new|yours)-[0-9a-f]{6}\b")


@dataclass
class Contents:
    """Files by their path inside the folder, with slashes."""

    notebooks: dict[str, NotebookNode] = field(default_factory=dict)
    others: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason, if it was asked for


def unwrapped(folder: Path) -> Path:
    """Zipping a folder, or unpacking a zip, often wraps it in another."""
    inside = list(folder.glob("[!._]*"))
    if len(inside) != 1 or not inside[0].is_dir() or _refusal(inside[0], folder):
        return folder
    return unwrapped(inside[0])


def gather(
    folder: Path, visible: Callable[[str, NotebookNode], list[NotebookNode]], everything: bool
) -> Contents:
    """`visible` makes a notebook ready for its readers, and returns the cells that they see."""
    found, refused = Contents(), {}
    waiting = [*_files(folder)] if everything else [*_lessons(folder), *_files(folder / SHARE)]
    for path in waiting:  # which grows
        name = path.relative_to(folder).as_posix()
        if name in found.notebooks or name in found.others:
            continue
        if reason := _refusal(path, folder):
            refused[name] = reason
        elif path.is_dir():  # one that `_files` would not enter
            refused[name] = "a working copy or a marking folder"
        elif path.suffix != ".ipynb":
            found.others[name] = path.read_bytes()
        elif is_private(notebook := _read(path)):
            refused[name] = "a homework sheet with its solutions"
        else:
            found.notebooks[name] = notebook
            cells = visible(name, notebook)
            waiting += [] if everything else sorted(named_by_cells(cells, path.parent, folder))
    rest = _left_out(folder, "", [*found.notebooks, *found.others])
    found.left_out = dict(sorted((dict.fromkeys(rest, "") | refused).items()))
    return found


def _lessons(folder: Path) -> Iterator[Path]:
    """Numbered notebooks, the course's other pages, and sheets as `assign` named them."""
    for path in sorted(folder.iterdir()):
        if _SET_ASIDE.search(path.name) or not path.is_file():
            continue
        sheet = _sheet_in(path) if path.suffix == ".ipynb" else None
        is_lesson = lesson_number(path) or (lessons_folder() / path.name).is_file()
        if sheet == path.stem or (is_lesson and not sheet):
            yield path


def _sheet_in(path: Path) -> str | None:
    try:
        notebook = parse(path.read_bytes()) if b'"sheet"' in path.read_bytes() else None
    except ValueError:
        return None
    return notebook.metadata.coursekit["sheet"] if notebook and is_sheet(notebook) else None


def _entries(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not _CLUTTER.fullmatch(path.name)]


def _files(folder: Path) -> Iterator[Path]:
    for path in _entries(folder):
        is_open = path.is_dir() and not _refusal(path, folder)
        holds_work = is_open and any((path / name).exists() for name in (RECORD, MARKING_RECORD))
        yield from _files(path) if is_open and not holds_work else [path]


def _refusal(path: Path, folder: Path) -> str:
    parts = path.relative_to(folder).parts
    if is_in_private(path, folder):
        return "what is in a folder called private never goes"
    if any(part.startswith(".") for part in parts):
        return "hidden"
    if path.resolve() != folder.resolve().joinpath(*parts) or not (path.is_file() or path.is_dir()):
        return "a link or a special file; put a copy in its place"
    return "a test or its answers, from `coursekit questions`" if is_exam(path) else ""


def _read(path: Path) -> NotebookNode:
    try:
        return parse(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Mend it, or get it again.") from None


def _left_out(folder: Path, prefix: str, taken: list[str]) -> Iterator[str]:
    """A folder from which nothing was taken is named as a whole."""
    for path in _entries(folder):
        name = prefix + path.name
        if any(other.startswith(f"{name}/") for other in taken):
            yield from _left_out(path, f"{name}/", taken)
        elif name not in taken:
            yield name
