"""The files beside a notebook that are published with it."""

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from coursekit.tools.named_files import is_exam, is_in_private, named_by_code
from coursekit.tools.publish.live.kernel.plan import Cell, plan

_LARGEST_FILE = 5_000_000


def files_beside(cells: Sequence[Cell], numbers: Iterable[int], folder: Path) -> dict[str, bytes]:
    """The modules that the notebook imports, and the data files that the numbered cells need.

    No other file is published: the folder may hold solutions, or data that is private.
    """
    own_modules = {path.stem for path in folder.iterdir()}
    waiting: list[ast.AST] = []
    for number in numbers:
        with suppress(SyntaxError):
            before, own = plan(cells, number, {}, own_modules)
            waiting += [step.statement.node for step in [*before, *own]]
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(named_by_code(waiting, folder))
        if path.suffix not in ("", ".ipynb") and path.stat().st_size <= _LARGEST_FILE
        if not (is_exam(path) or is_in_private(path, folder))
    }
