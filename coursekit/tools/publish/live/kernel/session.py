"""Answer a page's requests: run a cell, move a lab, practise, give a hint or a solution."""

import ast
import io
import json
import linecache
import re
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from coursekit import exercises
from coursekit.exercises.feedback import Feedback
from coursekit.exercises.revision.practice import Practice
from coursekit.exercises.revision.sitting import Event, Sitting
from coursekit.exercises.revision.syllabus import Lesson
from coursekit.exercises.typing_slips import advice_for
from coursekit.labs.lab import Lab
from coursekit.language import ENGLISH, PACKAGE, loaded, reworded, say, sentences, set_language
from coursekit.tools.publish.live.kernel.plan import Cell, Step, plan
from coursekit.tools.publish.live.kernel.statements import is_python, statements_of
from coursekit.tools.publish.live.kernel.wording import ON_A_PAGE

Reply = dict[str, Any]
_MOST_PRINTED = 20_000


class _Printed(io.StringIO):
    """Keeps only the start of what is printed, so that a loop cannot fill the memory."""

    def write(self, text: str) -> int:
        room = _MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else text[:room] + _cut_short())
        return len(text)


def _cut_short() -> str:
    return "\n" + say("The rest of what was printed is left out.")


class _Unavailable(Exception):
    """A name has no value on this page. The message says why."""

    def __init__(self, message: str, *, needs_jupyter: bool) -> None:
        super().__init__(message)
        self.needs_jupyter = needs_jupyter


class Session:
    """One notebook, whose own files are in the working folder.

    `on_step(number, typed)` hears which cell is about to run, so that a page can tell which answer
    never ends. `typed` is the cell's role if the student typed that code, and else empty.
    `words` holds the translations into `language`, by the path of their catalogue in the package.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        on_step: Callable[[float, str], None],
        language: str = ENGLISH,
        words: Mapping[str, dict[str, str]] | None = None,
    ) -> None:
        loaded.update({PACKAGE / name: found for name, found in (words or {}).items()})
        set_language(language)
        self.cells, self.on_step = cells, on_step
        self.labs: dict[float, Lab] = {}
        self.sittings: dict[float, Sitting] = {}
        self.own_modules = {path.stem for path in Path().iterdir()}
        sys.path.insert(0, str(Path.cwd()))
        invalidate_caches()
        # The checker looks first in the lessons that have been imported, as they are in Jupyter.
        for lesson in re.findall(r"coursekit\.lessons\.\w+", "\n".join(c["source"] for c in cells)):
            with suppress(ImportError):
                import_module(lesson)

    @classmethod
    def from_json(cls, notebook: str, on_step: Callable[[float, str], None]) -> "Session":
        reworded.update(ON_A_PAGE)
        return cls(**json.loads(notebook), on_step=on_step)

    def answer(self, message: str) -> str:
        """A request and its reply, both in JSON."""
        request = json.loads(message)
        if request["do"] == "move":
            return json.dumps(self.move(request["number"], request["events"]))
        if request["do"] == "practise":
            return json.dumps(self.practise(request["number"], request["event"], request["stored"]))
        answers = {float(number): source for number, source in request["answers"].items()}
        if request["do"] == "run":
            return json.dumps(self.run(request["number"], answers))
        return json.dumps(self.help(request["do"], request["number"]))

    def run(self, number: float, answers: Mapping[float, str]) -> Reply:
        """Run a cell in a new namespace, after the earlier statements that it needs."""
        printed = _Printed()
        reply: Reply = {}
        try:
            before, own = plan(self.cells, number, answers, self.own_modules)
            reply["uses"] = sorted({step.cell["number"] for step in before})
            namespace, missing = self._replay(before)
            with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
                warnings.simplefilter("default", RuntimeWarning)
                reply |= self._shown(number, self._run_own(own, namespace, missing))
        except _Unavailable as error:
            reply |= {"problem": str(error), "needsJupyter": error.needs_jupyter}
        except BaseException as error:  # such as the SystemExit of a student's `exit()`
            reply |= self._failure(number, error)
        return reply | {"printed": printed.getvalue()}

    def move(self, number: float, events: Sequence[Mapping[str, Any]]) -> Reply:
        if number not in self.labs:
            return {"closed": True}
        try:
            with redirect_stdout(_Printed()):
                self.labs[number].handle(*events)
        except LookupError:  # gestures that are replayed, after an edit has taken a control away
            return {"problem": say("This lab has changed.")}
        return {"frame": self.labs[number].frame}

    def practise(self, number: float, event: Event, stored: str | None) -> Reply:
        ran = {} if number in self.sittings else self.run(number, {})
        try:
            sitting = self.sittings.get(number)
            return sitting.answer(event, stored, time.time()) if sitting else ran
        except Exception as error:  # of an instructor's own question, or of a loaded record
            return self._failure(number, error)

    def help(self, kind: str, number: float) -> Reply:
        """A "hint" or the "solution". The replay defines an instructor's own exercise."""
        self._replay(plan(self.cells, number, {}, self.own_modules)[0])
        give = exercises.hint if kind == "hint" else exercises.solution
        try:
            return self._shown(number, give(self._cell(number)["name"]))
        except ValueError as error:
            return {"problem": str(error)}

    def _cell(self, number: float) -> Cell:
        scratch = Cell(number=number, role="code", source="")
        return next((cell for cell in self.cells if cell["number"] == number), scratch)

    def _replay(self, steps: Sequence[Step]) -> tuple[dict[str, Any], dict[str, _Unavailable]]:
        """The namespace, and why each name that should be in it is not."""
        namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
        missing: dict[str, _Unavailable] = {}
        for step in steps:
            names = step.statement.names.binds | step.changes
            try:
                with redirect_stdout(_Printed()), redirect_stderr(_Printed()):
                    self._execute(step, namespace, missing)
            except BaseException as error:
                if step.cell["role"] == "exercise" and not isinstance(error, _Unavailable):
                    names -= namespace.keys()
                missing |= {name: _why_missing(name, error) for name in names}
        return namespace, missing

    def _run_own(
        self, steps: Sequence[Step], namespace: dict[str, Any], missing: dict[str, _Unavailable]
    ) -> Any:
        value = None
        for step in steps:
            try:
                value = self._execute(step, namespace, missing)
            except ImportError as error:
                # The lesson's own imports include what only its other cells need.
                if not _is_given_import(step):
                    raise
                missing |= {name: _why_missing(name, error) for name in step.statement.names.binds}
        return value

    def _execute(
        self, step: Step, namespace: dict[str, Any], missing: dict[str, _Unavailable]
    ) -> Any:
        """Run one statement. An expression gives its value."""
        for name in sorted(step.reads & missing.keys()):
            raise missing[name]
        cell, node = step.cell, step.statement.node
        is_check = step.source == cell.get("check")
        is_typed = cell["role"] in ("exercise", "input") and not is_check
        self.on_step(cell["number"], cell["role"] if is_typed else "")
        filename = "<check>" if is_check else f"<cell {cell['number']}>"
        # Without this, neither an error nor the checker could quote the student's line.
        lines = step.source.splitlines(keepends=True)
        linecache.cache[filename] = (len(step.source), None, lines, filename)
        if isinstance(node, ast.Expr):
            return eval(compile(ast.Expression(node.value), filename, "eval"), namespace)
        exec(compile(ast.Module([node], []), filename, "exec"), namespace)
        for name in step.statement.names.binds:
            missing.pop(name, None)
        return None

    def _shown(self, number: float, value: Any) -> Reply:
        if isinstance(value, Lab):
            self.labs[number] = value
            return {"frame": value.frame}
        if isinstance(value, Practice):
            lessons = [Lesson(**lesson) for lesson in self._cell(number).get("lessons", ())]
            self.sittings[number] = value.sitting(lessons)
            return {"html": value.on_paper(lessons)}
        if isinstance(value, Feedback):
            return {"html": value._repr_html_(), "status": value.status}
        if hasattr(value, "_repr_html_"):
            return {"html": value._repr_html_()}
        return {} if value is None else {"text": repr(value)[:_MOST_PRINTED]}

    def _failure(self, number: float, error: BaseException) -> Reply:
        if isinstance(error, ModuleNotFoundError | FileNotFoundError):
            name = getattr(error, "name", None) or getattr(error, "filename", None) or str(error)
            return {"problem": str(_why_missing(name, error)), "needsJupyter": True}
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.lineno, frame.line) for frame in frames if frame.filename[:5] == "<cell"]
        fields = {"kind": type(error).__name__, "error": error}
        if isinstance(error, SyntaxError) and error.lineno and error.text:
            message = say(
                "Python cannot read line {number}, `{line}`: {error}.",
                number=error.lineno,
                line=error.text.strip(),
                error=error.msg,
            )
            message = sentences(message, advice_for(error))
        elif places:
            message = say("The line `{line}` raised {kind}: {error}", line=places[-1][1], **fields)
        else:
            message = say("The code raised {kind}: {error}", **fields)
        if self._cell(number)["role"] == "exercise":
            return self._shown(number, Feedback("wrong", message)) | {"failure": message}
        has_magic = not is_python(self._cell(number)["source"])  # such as %timeit
        return {"problem": message, "needsJupyter": has_magic}


def _is_given_import(step: Step) -> bool:
    node = step.statement.node
    given = statements_of(step.cell["source"]) if is_python(step.cell["source"]) else ()
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    return is_import and ast.dump(node) in (ast.dump(other.node) for other in given)


def _why_missing(name: str, error: BaseException) -> _Unavailable:
    if isinstance(error, _Unavailable) and not error.needs_jupyter:
        return error
    if isinstance(error, _Unavailable | ImportError | FileNotFoundError):
        message = say(
            "This code uses `{name}`, which needs a library or a file that this page does not "
            "have. Use NumPy alone, or download the notebook and run it in Jupyter.",
            name=name,
        )
        return _Unavailable(message, needs_jupyter=True)
    message = say(
        "This code uses `{name}`, but the earlier cell that makes it raised {kind}: {error}",
        name=name,
        kind=type(error).__name__,
        error=error,
    )
    return _Unavailable(message, needs_jupyter=False)
