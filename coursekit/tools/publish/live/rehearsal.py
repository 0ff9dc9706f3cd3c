"""Run a notebook's live cells once at build time, with only the libraries that a page has.

This draws each lab's first frame, and finds the cells that will need Jupyter.
"""

import json
import os
import subprocess
import sys
import tempfile
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import Any

from coursekit.support.files import write_whole
from coursekit.tools.publish.live.contents import LEFT_OUT

_SECONDS = 300


def rehearse(
    notebook: dict[str, Any], files: dict[str, bytes], runs: list[tuple[int, dict[int, str]]]
) -> list[Any]:
    """Run each numbered cell with the answers given for it, in a process of its own."""
    if not runs:
        return []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, replies = Path(scratch, "notebook"), Path(scratch, "replies.json")
        folder.mkdir()
        for name, content in files.items():
            write_whole(folder / name, content)
        subprocess.run(
            [sys.executable, "-P", "-m", __name__, replies],
            input=json.dumps({"notebook": notebook, "runs": runs}).encode(),
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[4])},
            capture_output=True,
            check=True,
            timeout=_SECONDS,
        )
        return json.loads(replies.read_bytes())


class _OnlyWhatAPageHas(MetaPathFinder):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        top, _, rest = name.partition(".")
        if top == "coursekit":
            allowed = rest.partition(".")[0] not in LEFT_OUT
        else:
            is_beside = Path(top).is_dir() or Path(f"{top}.py").is_file()
            allowed = is_beside or top in {"numpy", "contourpy", *sys.stdlib_module_names}
        if not allowed and not top.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _main() -> None:
    from coursekit.tools.publish.live.kernel.session import Session

    sys.meta_path.insert(0, _OnlyWhatAPageHas())
    request = json.load(sys.stdin)
    session = Session(**request["notebook"], on_step=lambda number, typed: None)
    replies = [
        session.run(number, {int(key): source for key, source in answers.items()})
        for number, answers in request["runs"]
    ]
    Path(sys.argv[1]).write_text(json.dumps(replies), encoding="utf-8")


if __name__ == "__main__":
    _main()
