"""The process in which a submission runs. It answers requests on a pipe, and needs only NumPy.

The student's code can change anything here, so `session` trusts nothing that it replies.
"""

import ast
import base64
import copy
import importlib
import io
import json
import linecache
import os
import pickle
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from coursekit.exercises.diagnosis import slips
from coursekit.student import calls
from coursekit.tools.marking.wire import CHANGED, LONGEST_TEXT, encode

LARGEST_FILE = 100 * 2**20
_LARGEST_COPY = 10**6
_IS_32_BIT = np.dtype(int).itemsize == 4
_notebook = ModuleType("__main__")
_names = vars(_notebook)
_cells: list[list[ast.stmt]] = []
_kept: dict[int, dict[str, Any]] = {}
_changes: dict[str, Iterator[slips.Changed]] = {}


class _Text(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, LONGEST_TEXT - self.tell())])
        return len(text)


class _Arguments(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return _names[name]


def _display(*values: Any, **options: Any) -> None:
    for value in values:
        if value is not None:
            print(repr(value))


def _failure(error: BaseException, function: Any = None) -> dict[str, Any]:
    filename = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == filename]
    return {
        "error": type(error).__name__,
        "said": str(error)[:300],
        "line": lines[-1] if lines else "",
        "absent": error.name if isinstance(error, ModuleNotFoundError) else "",
    }


def begin(files: dict[str, bytes], cells: list[str]) -> dict[str, Any]:
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    importlib.invalidate_caches()
    for number, source in enumerate(cells):
        filename = f"<cell {number}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        _cells.append(ast.parse(source).body)
    return {}


def run(cell: int, place: int) -> dict[str, Any]:
    """One statement of a cell. The last one shows its value, as in a notebook."""
    statement, filename = _cells[cell][place], f"<cell {cell}>"
    try:
        if isinstance(statement, ast.Expr) and statement is _cells[cell][-1]:
            _display(eval(compile(ast.Expression(statement.value), filename, "eval"), _names))
        else:
            exec(compile(ast.Module([statement], []), filename, "exec"), _names)
    except BaseException as error:
        print(*traceback.format_exception_only(error), end="")
        return _failure(error)
    return {}


def figures() -> dict[str, Any]:
    pictures = []
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in pyplot.get_fignums()[:6]:
            png = io.BytesIO()
            with suppress(Exception):  # a figure that cannot be drawn is no fault in an answer
                pyplot.figure(number).savefig(png, format="png", dpi=80, bbox_inches="tight")
                pictures.append(base64.b64encode(png.getvalue()).decode())
        pyplot.close("all")
    return {"pictures": pictures}


def keep(cell: int) -> dict[str, Any]:
    _kept[cell] = {name: _copied(value) for name, value in _names.items()}
    return {}


def _copied(value: Any) -> Any:
    """A later cell may write into an array or a list."""
    is_small_array = isinstance(value, np.ndarray) and value.size <= _LARGEST_COPY
    return copy.copy(value) if is_small_array or type(value) in (list, dict, set) else value


def rewind(cell: int) -> dict[str, Any]:
    """Give the names their values of that time. Those that came later keep their last."""
    _names.update(_kept[max(_kept)] | _kept[cell])
    return {}


def get(name: str) -> dict[str, Any]:
    value = _names.get(name, ...)
    if callable(value) and not calls.is_stub(value):
        code = getattr(value, "__code__", None)
        return {"function": f"{code.co_filename} {code.co_firstlineno}" if code else ""}
    return {"value": encode(... if callable(value) else value)}


def _native(value: Any) -> Any:
    """With 32 bits, `np.bincount` and `np.repeat` refuse the integers that a 64-bit NumPy sends."""
    if _IS_32_BIT and isinstance(value, np.ndarray) and value.dtype == np.int64:
        return value.astype(int) if (value.astype(int) == value).all() else value
    return type(value)(map(_native, value)) if type(value) in (list, tuple) else value


def call(name: str, pickled: bytes) -> dict[str, Any]:
    function = _names[name]
    args, kwargs = _native(_Arguments(io.BytesIO(pickled)).load())
    before = [json.dumps(encode(argument)) for argument in args]
    try:
        value = encode(function(*args, **kwargs))
    except BaseException as error:
        return _failure(error, function)
    after = enumerate(map(encode, args))
    return {
        "value": value,
        "changed": [[i, now] for i, now in after if json.dumps(now) != before[i]],
    }


def change(name: str) -> dict[str, Any]:
    """Put the next small change of this function under the name `CHANGED`."""
    changes = _changes.setdefault(name, slips.changed(_names[name], slips.SENTENCES))
    cause, line, function = next(changes)
    _names[CHANGED] = partial(calls.call, function, seconds=0.25)  # a change may loop
    return {"cause": cause, "line": line}


def _set_limits(megabytes: int, seconds: int) -> None:
    if sys.platform != "win32" and sys.platform != "emscripten":
        import resource

        for kind, limit in (
            (resource.RLIMIT_DATA, megabytes * 2**20),
            (resource.RLIMIT_CPU, seconds),  # ends a loop even if the marking was killed
            (resource.RLIMIT_FSIZE, LARGEST_FILE),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # macOS refuses some; `session` watches as well
                resource.setrlimit(kind, (limit, limit))


def main(megabytes: int, seconds: int) -> None:
    # The pipes move aside, so that `input` and a shell command's output cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    _set_limits(megabytes, seconds)
    random.seed()  # under Deno, every submission resumes the same snapshot
    np.random.seed()  # noqa: NPY002
    magics = ("run_line_magic", "run_cell_magic", "system", "getoutput")
    shell = SimpleNamespace(**dict.fromkeys(magics, lambda *arguments: None))
    _names.update(display=_display, get_ipython=lambda: shell)
    sys.modules["__main__"] = _notebook
    known = (begin, run, figures, keep, rewind, get, call, change)
    actions: dict[str, Any] = {action.__name__: action for action in known}
    while requests.peek(1):
        action, *arguments = pickle.load(requests)
        with redirect_stdout(_Text()) as text, redirect_stderr(text):
            try:
                reply = actions[action](*arguments)
            except Exception as error:
                reply = _failure(error)
        reply["text"] = text.getvalue()
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
