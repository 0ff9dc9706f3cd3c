"""Put answers that were written without sight of the checker through it.

    python benchmarks/diagnosis.py benchmarks/answers [--show]

The folder has a TOML file of model-written answers for each lesson. One with a `mistake` is wrong.
Whether the cause that the checker names is that mistake takes a reader: `--show` prints both.
"""

import contextlib
import io
import linecache
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from coursekit import exercises
from coursekit.exercises.feedback import Feedback


def verdicts(path: Path) -> Iterator[tuple[dict, Feedback]]:
    """Each answer of a lesson, checked in a notebook that holds the right answers before it."""
    notebook = {"np": np}
    for number, answer in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["answer"]):
        names = dict(notebook) if "mistake" in answer else notebook
        cell, code = f"<{path} {number}>", answer["code"]
        linecache.cache[cell] = (len(code), None, code.splitlines(keepends=True), cell)
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(code, cell, "exec"), names)
            feedback = exercises.check(answer["exercise"], names[answer["exercise"]])
        yield answer, feedback


def main(folder: str, show: bool) -> None:
    counts: Counter[str] = Counter()
    for path in sorted(Path(folder).glob("*.toml")):
        for answer, feedback in verdicts(path):
            meant = "wrong" if "mistake" in answer else "correct"
            named = ", with a cause" if feedback.cause else ""
            counts[f"meant {meant}, judged {feedback.status}{named}"] += 1
            if show and "wrong" in (meant, feedback.status):
                print(f"{answer['exercise']}: {answer.get('mistake', 'MEANT RIGHT')}")
                print(f"    {feedback.cause or feedback.status.upper()}: {feedback.reason}")
    for outcome, count in sorted(counts.items()):
        print(f"{count:4} {outcome}")


if __name__ == "__main__":
    main(sys.argv[1], "--show" in sys.argv[2:])
