"""The files that a notebook needs: those that its cells name, link to or import."""

import ast
import html
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

# In every paper, key and bank for Moodle, so that one is known under any name.
EXAM_MARK = "[coursekit:exam]"
_ADDRESS = re.compile(
    r"""\]\(\s*(?:<([^>\n]+)>|((?:[^()"\n]|\([^()\n]*\))+))"""  # [text](address "title")
    r"""|\s(?:src|href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
    r"""|^ {0,3}\[[^\]\n]+\]:\s*<?([^\s>]+)""",  # [reference]: address
    flags=re.MULTILINE | re.IGNORECASE,
)


def is_exam(path: Path) -> bool:
    return path.is_file() and EXAM_MARK.encode() in path.read_bytes()


def is_in_private(path: Path, folder: Path) -> bool:
    return "private" in map(str.casefold, path.relative_to(folder).parts)


def named_by_cells(cells: list[NotebookNode], folder: Path, within: Path) -> set[Path]:
    """The notebook is in `folder`. No file outside `within` is returned."""
    code = (_parsed(cell.source) for cell in cells if cell.cell_type == "code")
    links = (link for c in cells if c.cell_type == "markdown" for link in _links(c.source, folder))
    return _with_what_they_name([*links, *_in_code(code, folder)], folder, within)


def named_by_code(code: Iterable[ast.AST], folder: Path) -> set[Path]:
    return _with_what_they_name(list(_in_code(code, folder)), folder, folder)


def _with_what_they_name(waiting: list[Path], folder: Path, within: Path) -> set[Path]:
    """A module names files from where the notebook runs, and a Markdown page from where it is."""
    found = set()
    while waiting:
        with suppress(OSError, ValueError):  # a string may be anything
            inside = Path(os.path.relpath(waiting.pop(), within))
            path = within / inside
            if ".." in inside.parts or path in found or not path.is_file():
                continue
            found.add(path)
            if is_in_private(path, within):
                continue  # it is not handed out, so nobody needs what it names
            if path.suffix == ".py":
                waiting += _in_code([_parsed(path.read_text("utf-8-sig", "replace"))], folder)
            elif path.suffix == ".md":
                waiting += _links(path.read_text("utf-8-sig", "replace"), path.parent)
    return found


def _parsed(source: str) -> ast.AST:
    """A magic such as `%run extras.py` counts as the list of its words."""
    plain = re.sub(r"(?m)^( *)[%!]+(\w.*)", lambda line: f"{line[1]}{line[2].split()}", source)
    try:
        return ast.parse(plain)
    except (SyntaxError, ValueError):
        return ast.Pass()


def _in_code(code: Iterable[ast.AST], folder: Path) -> Iterator[Path]:
    for node in (node for tree in code for node in ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if not Path(node.value).anchor:
                yield folder / node.value
        elif isinstance(node, ast.Import):
            for alias in node.names:
                yield from _modules(alias.name, folder)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for alias in node.names:
                yield from _modules(f"{node.module}.{alias.name}", folder)


def _modules(dotted: str, folder: Path) -> Iterator[Path]:
    """A package goes whole, as its modules import one another."""
    for part in dotted.split(".") if not dotted.startswith("coursekit") else ():
        yield folder / f"{part}.py"
        folder /= part
        if (folder / "__init__.py").is_file():
            yield from folder.rglob("*.py")


def _links(markdown: str, folder: Path) -> Iterator[Path]:
    for found in _ADDRESS.finditer(re.sub(r"(?s)<!--.*?-->", "", markdown)):
        address = html.unescape(found[found.lastindex or 0]).strip()
        if not Path(address).anchor:
            yield from (folder / address, folder / unquote(re.split("[#?]", address)[0]))
