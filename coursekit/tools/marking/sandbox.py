"""Where a submission runs: a scratch folder, a bare environment, and bubblewrap or else Deno."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from coursekit.language import PACKAGE
from coursekit.tools.marking import deno

_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT")
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Sandbox:
    """`seconds` of processor time are for each statement and call. `prepare` sets the seal."""

    seconds: float = 20
    megabytes: int = 2000
    unsafe: bool = False
    bubblewrap: tuple[str, ...] = ()
    deno: tuple[str, ...] = ()
    font_lists: tuple[Path, ...] = ()

    @property
    def total_seconds(self) -> float:
        return max(15 * self.seconds, 120)

    def start(self, scratch: Path, code: str) -> subprocess.Popen[bytes]:
        """Run Python code in `scratch`/work, with `scratch`/home as its home."""
        home, work = scratch / "home", scratch / "work"
        for folder in (home, work):
            folder.mkdir(exist_ok=True)
        for path in self.font_lists:  # or matplotlib would search for fonts in every submission
            shutil.copy(path, home)
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        environment |= dict.fromkeys(_THREAD_LIMITS, "1")
        environment |= dict.fromkeys(
            ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR", "DENO_DIR"), str(home)
        )
        environment |= {
            "PYTHONPATH": str(PACKAGE.parent),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            "DENO_NO_UPDATE_CHECK": "1",
        }
        if self.deno:
            command = [*self.deno, str(self.total_seconds), code]
            work = Path(self.deno[-1]).parent  # Python's own files are in memory
        elif self.bubblewrap:
            command = [*self.bubblewrap, "--bind", str(home), "/dev/shm"]
            command += ["--bind", str(scratch), str(scratch), "--remount-ro", "/dev"]
            command += ["--remount-ro", "/", "--chdir", str(work), sys.executable, "-c", code]
        else:
            assert self.unsafe, "the sandbox was not prepared"
            command = [sys.executable, "-c", code]
        return subprocess.Popen(
            command,
            cwd=work,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def prepare(sandbox: Sandbox, secrets: Iterable[Path]) -> Sandbox:
    """Seal it, unless it is `unsafe`. `secrets` stay hidden wherever they lie."""
    if not sandbox.unsafe:
        bwrap = shutil.which("bwrap")
        wrapped = replace(sandbox, bubblewrap=(bwrap, *_options(secrets))) if bwrap else None
        if not (wrapped and _works(wrapped)):
            return replace(sandbox, deno=deno.command())
        sandbox = wrapped
    import matplotlib.font_manager

    return replace(sandbox, font_lists=(*Path(matplotlib.get_cachedir()).glob("fontlist-*.json"),))


def _works(sandbox: Sandbox) -> bool:
    """Containers and some systems forbid what bubblewrap needs."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        sandbox.start(Path(scratch), "import coursekit, numpy") as trial,
    ):
        return trial.wait() == 0


def _options(secrets: Iterable[Path]) -> list[str]:
    options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    options += ["--proc", "/proc", "--dev", "/dev"]
    python = (sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix))
    shown = dict.fromkeys([*map(Path, (*_SYSTEM, *python, site.getusersitepackages())), PACKAGE])
    for folder in shown:
        options += ["--ro-bind-try", str(folder), str(folder)]
    for secret in (path.resolve() for path in secrets if path.exists()):
        for folder in shown:
            if secret.is_relative_to(folder.resolve()):
                place = str(folder / secret.relative_to(folder.resolve()))
                if secret.is_dir():
                    options += ["--tmpfs", place, "--remount-ro", place]
                else:
                    options += ["--ro-bind", os.devnull, place]
    return options
