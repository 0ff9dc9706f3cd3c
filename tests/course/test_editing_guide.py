"""The examples of the editing guide run as they are written."""

import re
from pathlib import Path

from coursekit import exercises
from coursekit.exercises import catalogue

GUIDE = Path(__file__).parents[2] / "docs/instructor/editing.md"


def test_its_exercises_quiz_and_lab_work(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_added_exercises", {})
    monkeypatch.setattr(catalogue, "_added_quizzes", {})
    blocks = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), flags=re.DOTALL)
    *lines, last = "\n".join(blocks).splitlines()
    extras = tmp_path / "extras.py"
    extras.write_text("\n".join([*lines, f"lab = {last}"]), encoding="utf-8")
    names = {}
    exec(compile(extras.read_text(encoding="utf-8"), extras, "exec"), names)

    assert exercises.check("one_margin", 2).cause == "wrong-operator"
    assert exercises.check("hinge", lambda margins: (-margins).clip(0)).cause == "no-margin"
    assert len(exercises.quiz("week_3").questions) == 1
    assert names["lab"].scene.readouts == {"errors": "0"}
    names["lab"].controls["bias"].value = 3
    assert names["lab"].scene.readouts == {"errors": "2"}
