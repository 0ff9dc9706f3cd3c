"""Run a submission's cells, then ask it for its answers. What stops it costs only itself."""

import base64
import inspect
import io
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from coursekit.exercises.diagnosis.slips import SENTENCES
from coursekit.tools.marking.program import parsed
from coursekit.tools.marking.sandbox import Sandbox
from coursekit.tools.marking.sheet import SHEET_MODULE
from coursekit.tools.marking.wire import CHANGED, LONGEST_TEXT, decode

_LONGEST_REPLY = 16 * 2**20
_MOST_PROCESSES = 32
_START_SECONDS = 120
_PATIENCE = 5  # how many times its limit a statement may take in real time
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class Stopped(BaseException):
    """The process was ended: by its `time`, its `memory`, a `crash`, or the `total` time.

    Not an Exception, so that it passes through the checker.
    """

    def __init__(self, reason: str) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Output:
    """`error` is the kind of the first one. `absent` has the modules that were not found."""

    text: str = ""
    pictures: tuple[str, ...] = ()
    error: str = ""
    stopped: str = ""
    absent: tuple[str, ...] = ()

    def __add__(self, later: "Output") -> "Output":
        return Output(
            (self.text + later.text)[:LONGEST_TEXT],
            self.pictures + later.pictures,
            self.error or later.error,
            self.stopped or later.stopped,
            self.absent + later.absent,
        )


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> str | None:
        """A function of the sheet goes by name: the submission has its own copy."""
        is_given = inspect.isfunction(value) and value.__module__ == SHEET_MODULE
        return value.__name__ if is_given else None


class Session:
    """`cells` are plain Python. The names can be put back as they were after any of `moments`.

    It `was_hurried` once a limit in real time has ended something, which a busy or sleeping
    machine can cause. The other limits are in processor time.
    """

    def __init__(
        self, cells: Sequence[str], moments: Collection[int], files: Path, sandbox: Sandbox
    ) -> None:
        self.cells, self._files, self.sandbox = cells, files, sandbox
        self.was_hurried = False
        self._moments, self._moment = {*moments, len(cells) - 1}, len(cells) - 1
        # Each is from a statement's first run, before the submission has seen any hidden case.
        self._outputs: dict[tuple[int, int], Output] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()
        self._deadline = time.monotonic() + sandbox.total_seconds

    def outputs(self) -> list[Output]:
        outputs = [Output()] * len(self.cells)
        for (cell, _), output in self._outputs.items():
            outputs[cell] += output
        return outputs

    def run_cells(self) -> None:
        """If no process is alive, start one. A statement that ends it is left out from then on."""
        while self._process is None:
            self._start()
            for step, request in self._steps():
                if self._outputs.get(step, Output()).stopped:
                    continue
                try:
                    self._outputs.setdefault(step, self.ask(_output, *request))
                except Stopped as stop:
                    if stop.reason == "total":
                        raise
                    self._outputs[step] = Output(stopped=stop.reason)
                    break
            else:
                self.ask(_output, "rewind", self._moment)

    def _steps(self) -> Iterator[tuple[tuple[int, int], tuple[Any, ...]]]:
        for cell, source in enumerate(self.cells):
            for place in range(len(parsed(source).body)):
                yield (cell, place), ("run", cell, place)
            yield (cell, -1), ("figures",)
            if cell in self._moments:
                yield (cell, -2), ("keep", cell)

    def answer(self, name: str, moment: int) -> Any:
        """The value of `name` after that cell: `...` for none, and a `StandIn` for a function."""
        self._moment = moment
        self.run_cells()
        self.ask(_output, "rewind", moment)

        def read(reply: Any) -> Any:
            if "function" in reply:
                return StandIn(self, name, str(reply["function"]))
            return decode(reply.get("value"))

        return self.ask(read, "get", name)

    def next_change(self, name: str) -> tuple[str, str, "StandIn"] | None:
        """The kind of the function's next small change, its line, and the function it gives."""
        self.run_cells()
        cause, line = self.ask(lambda r: (str(r.get("cause")), str(r.get("line"))), "change", name)
        return (cause, self.own_line(line), StandIn(self, CHANGED)) if cause in SENTENCES else None

    def own_line(self, line: str) -> str:
        """The line, if the notebook has it. Other text could carry a hidden case out."""
        lines = (own.strip() for cell in self.cells for own in cell.splitlines())
        return line.strip() if line.strip() in lines else ""

    def close(self) -> None:
        self._process = None
        self._cleanup.close()

    def _start(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="coursekit-", ignore_cleanup_errors=True)
        scratch = Path(self._cleanup.enter_context(folder))
        megabytes, seconds = self.sandbox.megabytes, round(self.sandbox.total_seconds)
        code = f"from {__package__}.runner import main; main({megabytes}, {seconds})"
        self._process = self.sandbox.start(scratch, code)
        self._cleanup.callback(_kill, self._process)
        paths = (path for path in self._files.rglob("*") if path.is_file())
        files = {path.relative_to(self._files).as_posix(): path.read_bytes() for path in paths}
        try:
            self.ask(_output, "begin", files, list(self.cells), seconds=_START_SECONDS)
        except Stopped as stop:
            if stop.reason == "total":
                raise
            raise ValueError(
                f"Python did not start ({stop.reason}). If {megabytes} MB is too little for it, "
                "raise --memory."
            ) from None

    def ask(self, read: Callable[[Any], Any], *request: Any, seconds: float = 0) -> Any:
        process, lines = self._process, []
        assert process and process.stdin and process.stdout

        def exchange(send: Any = process.stdin, receive: Any = process.stdout) -> None:
            with suppress(OSError, ValueError):
                send.write(pickle.dumps(request))
                send.flush()
                lines.append(receive.readline(_LONGEST_REPLY))

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        reason = self._watch(process, thread, seconds or self.sandbox.seconds)
        if not reason:
            with suppress(*_MALFORMED):
                return read(json.loads(lines[0]))
        self.close()
        raise Stopped(reason or "crash")

    def _watch(
        self, process: subprocess.Popen[bytes], thread: threading.Thread, limit: float
    ) -> str:
        """Wait for the thread, or else say why the process must be ended."""
        end, spent = min(time.monotonic() + _PATIENCE * limit, self._deadline), []
        while time.monotonic() < end:
            thread.join(0.1)
            if not thread.is_alive():
                return ""
            with suppress(psutil.Error):
                family = _family(process)
                used = sum(member.memory_info().rss for member in family)
                if len(family) > _MOST_PROCESSES or used > self.sandbox.megabytes * 2**20:
                    return "memory"
                spent.append(sum(sum(member.cpu_times()[:4]) for member in family))
                if spent[-1] - spent[0] > limit:
                    return "time"
        self.was_hurried = True
        return "total" if end == self._deadline else "time"


class StandIn:
    """Behaves like the student's function, which it calls in the session.

    `origin` tells its definitions apart. It is `out_of_place` once it has failed for want of a
    library.
    """

    def __init__(self, session: Session, name: str, origin: str = "") -> None:
        self._session, self.__name__, self.origin = session, name, origin
        self.line_of_error, self.out_of_place, self.lacks_name = "", False, False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        def read(reply: Any) -> Any:
            self.out_of_place |= bool(reply.get("absent"))
            if "error" in reply:
                self.lacks_name |= reply["error"] == "NameError"
                self.line_of_error = self.line_of_error or self._session.own_line(reply["line"])
                return type(reply["error"], (Exception,), {})(str(reply["said"])[:300])
            for index, now in reply["changed"]:  # the checker looks for inputs that were written to
                if isinstance(args[index], np.ndarray | list):
                    with suppress(ValueError):
                        args[index][:] = decode(now)
            return decode(reply["value"])

        pickled = io.BytesIO()
        _Pickler(pickled).dump((args, kwargs))
        # The checker's time limit is a trace function. Half an exchange would mix up the replies.
        trace = sys.gettrace()
        sys.settrace(None)
        try:
            self._session.run_cells()
            result = self._session.ask(read, "call", self.__name__, pickled.getvalue())
        finally:
            sys.settrace(trace)
        if isinstance(result, Exception):
            raise result
        return result


def _output(reply: Any) -> Output:
    pictures = (base64.b64decode(picture) for picture in reply.get("pictures", [])[:6])
    return Output(
        text=reply["text"][:LONGEST_TEXT].encode(errors="replace").decode(),
        pictures=tuple(base64.b64encode(png).decode() for png in pictures if len(png) < 2**20),
        error=re.sub(r"[^A-Za-z]", "", reply.get("error", ""))[:40],
        absent=(str(reply["absent"]),) if reply.get("absent") else (),
    )


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.Error):
        for member in _family(process):
            with suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # the children of a process that has died are in its group still
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    # Closing waits for a reader, and with no seal a stray child may hold the pipe open.
    threading.Thread(target=_close_pipes, args=(process,), daemon=True).start()


def _close_pipes(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        pass
