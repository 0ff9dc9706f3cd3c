"""A notebook's cell as plain Python, and the libraries on which an answer draws."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager

from coursekit.tools.publish.live.kernel.statements import Statement, statements_of

_WRAPPERS = re.compile(r"(?m)\A\s*%%(?:time|capture|prun)\b.*|(?<![^\n])([ \t]*)%time[ \t]+")
_STARTS_BLOCK = re.compile(r"[^\s#)\]}]")
_IMPORT_CALL = re.compile(r"[\w.]*(?:__import__|import_module)\('([\w.]+)'")
_MOST_BAD_BLOCKS = 20


def python_of(cell: str) -> str:
    """Source that parses. A statement that Python cannot read becomes one that raises its error."""
    if not (error := _syntax_error(cell)):
        return cell
    with suppress(Exception):  # IPython's own reading of magics, which fails in many ways
        cell = TransformerManager().transform_cell(_WRAPPERS.sub(r"\1", cell))
    lines = cell.split("\n")
    starts = [0, *(n for n, line in enumerate(lines) if _STARTS_BLOCK.match(line)), len(lines)]
    for _ in range(_MOST_BAD_BLOCKS):
        if not (found := _syntax_error("\n".join(lines))):
            return "\n".join(lines)
        place = min(max(found.lineno or 1, 1), len(lines)) - 1
        start, end = max(n for n in starts if n <= place), min(n for n in starts if n > place)
        lines[start:end] = [_raising(found), *[""] * (end - start - 1)]
    return _raising(error)


def parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _syntax_error(source: str) -> SyntaxError | None:
    try:
        parsed(source)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
    return None


def _raising(error: SyntaxError) -> str:
    return f"raise {type(error).__name__}({str(error).replace('<unknown>, ', '')!r})"


def drawn_on(name: str, cells: Sequence[tuple[str, bool]], moment: int) -> set[str]:
    """The imported things that `name` rests on after cell `moment`, as in `scipy.stats.binom`.

    A cell is its Python, and whether the student wrote it. What given code uses does not count.
    This reads the text, so it gives the same answer whether or not the library is installed.
    """
    return _imported_in(_reached(name, cells, moment))


def is_computed(name: str, cells: Sequence[tuple[str, bool]], moment: int) -> bool:
    """Whether the value rests on another name, and so is more than typed numbers."""
    return any(statement.names.reads for statement in _reached(name, cells, moment))


def _reached(name: str, cells: Sequence[tuple[str, bool]], moment: int) -> list[Statement]:
    early, late = (
        [(statement, is_own) for source, is_own in some for statement in _statements(source)]
        for some in (cells[: moment + 1], cells[moment + 1 :])
    )
    reached: list[Statement] = []
    wanted, done = {name}, set[str]()
    while wanted - done:
        done.add(next_name := min(wanted - done))
        for statement, is_own in _giving(next_name, early) or _giving(next_name, late):
            if is_own or isinstance(statement.node, ast.Import | ast.ImportFrom):
                reached.append(statement)
                wanted |= statement.names.reads | statement.names.reads_later
    stars = [statement for statement, _ in early if "*" in statement.names.binds]
    return reached + stars * bool(reached)


def _giving(name: str, statements: list[tuple[Statement, bool]]) -> list[tuple[Statement, bool]]:
    """The statements from which the name has its value."""
    giving: list[tuple[Statement, bool]] = []
    for statement, is_own in statements:
        names = statement.names
        if name in statement.replaces and name not in names.reads and not names.modules:
            giving.clear()
        is_module = any(earlier.names.modules for earlier, _ in giving)
        if name in names.binds or (name in names.changes and not is_module):
            giving.append((statement, is_own))
    return giving


def _statements(source: str) -> tuple[Statement, ...]:
    with warnings.catch_warnings(action="ignore"), suppress(RecursionError):
        return statements_of(source)
    return ()


def is_within(name: str, modules: Iterable[str]) -> bool:
    return any(f"{name}.".startswith(f"{module}.") for module in modules)


def used_in(cells: Sequence[str]) -> set[str]:
    return _imported_in([statement for source in cells for statement in _statements(source)])


def _imported_in(statements: Sequence[Statement]) -> set[str]:
    """The full name of each imported thing that these statements use."""
    nodes = [node for statement in statements for node in ast.walk(statement.node)]
    imports = [pair for node in nodes for pair in _imports(node)]
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    used = {full for short, full in imports if short == "*"}
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and node not in inner:
            first, dot, rest = ast.unparse(node).partition(".")
            used |= {full + dot + rest for short, full in imports if short == first}
        elif isinstance(node, ast.Call) and (found := _IMPORT_CALL.match(ast.unparse(node))):
            used.add(found[1])
    # As in `from scipy.special import expit as my_answer`.
    return used | {full for _, full in _imports(statements[0].node)} if statements else used


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and the full name of what it stands for."""
    for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"
        else:
            first = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (first, first)
