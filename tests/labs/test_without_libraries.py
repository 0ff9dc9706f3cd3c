"""The checker, metrics, data and all labs but two run on NumPy and contourpy alone."""

import subprocess
import sys

DRIVE = """
import json, sys
from importlib import import_module
from pathlib import Path

class OnlyNumPy:
    def find_spec(self, name, path=None, target=None):
        top = name.partition(".")[0]
        allowed = {"numpy", "contourpy", "coursekit", *sys.stdlib_module_names}
        if top not in allowed and not top.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"{name} is blocked", name=name)

sys.meta_path.insert(0, OnlyNumPy())
import coursekit
from coursekit.labs.lab import CannotDraw

for path in sorted(Path(coursekit.__file__).parent.glob("lessons/*/labs.py")):
    if path.parent.name == "your_own_data":
        continue
    module = import_module(f"coursekit.lessons.{path.parent.name}.labs")
    for name in module.__all__:
        if name == "explore":
            continue
        lab = getattr(module, name)()
        assert lab.problem is None, (name, lab.problem)
        events = [
            {"type": "set", "target": key, "index": index}
            for key, control in lab.controls.items()
            for index in (range(len(control.values)) if control.kind == "menu" else (0, -1))
        ]
        targets = [*lab.state.handles, *range(len(lab.state.X))[:1]]
        events += [{"type": "move", "target": target, "xy": [0.3, 0.6]} for target in targets]
        for event in [*events, {"type": "seek", "step": 1}, {"type": "restore"}]:
            lab.handle(event)
            assert lab.problem is None or isinstance(lab.problem, CannotDraw), (name, lab.problem)
            json.dumps(lab.frame, allow_nan=False)
        print(name)

from coursekit import datasets, metrics
from coursekit.exercises.catalogue import lesson_modules

for module in lesson_modules().values():
    for exercise in module.EXERCISES:
        assert exercise.check(exercise.solution).status == "correct", exercise.name
    assert module.EXERCISES[0].check(None).status == "wrong"
for name in (*datasets.BENCHMARK, "penguins", "digits"):
    y = datasets.load(name).y
    assert metrics.pure_accuracy(y, y) == 1
"""


def test_each_lab_and_exercise_is_driven_with_every_other_package_blocked():
    run = subprocess.run([sys.executable, "-c", DRIVE], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert {"halfway", "by_hand", "updates", "side_by_side"} <= set(run.stdout.split())
