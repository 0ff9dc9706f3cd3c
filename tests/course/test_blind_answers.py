"""Answers that were written without sight of the checker keep their verdicts and their causes."""

import runpy
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
verdicts = runpy.run_path(str(BENCHMARKS / "diagnosis.py"))["verdicts"]


def test_every_verdict_is_right_and_nine_in_ten_mistakes_have_a_cause():
    causes = []
    for lesson in sorted((BENCHMARKS / "answers").glob("*.toml")):
        for answer, feedback in verdicts(lesson):
            assert feedback.status == ("wrong" if "mistake" in answer else "correct"), answer
            if "mistake" in answer:
                causes.append(feedback.cause)
    assert causes.count(None) < len(causes) / 10
