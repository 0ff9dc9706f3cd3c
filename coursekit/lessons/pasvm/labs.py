"""The lab of lesson 07."""

import numpy as np

from coursekit import metrics
from coursekit.labs.controls import ladder, slider
from coursekit.labs.lab import Lab
from coursekit.labs.state import State
from coursekit.lessons.pasvm.figures import NAMES, PLANE, decision_marks, overlapping
from coursekit.models.pasvm import PASVM
from coursekit.plots.scene import Points, Scene
from coursekit.plots.style import number

__all__ = ["side_by_side"]

EXTRA = overlapping(common=120, rare=0, seed=1)[0]


def _draw(state: State) -> Scene:
    extra = EXTRA[: state["extra"]]
    X, y = np.vstack([state.X, extra]), np.r_[state.signs, -np.ones(len(extra), dtype=int)]
    shared = {"C": state["C"], "gamma": state["gamma"], "slope": state["slope"], "tol": 1e-6}
    pasvm = PASVM(**shared).fit(X, y)
    panels, readouts = [], {"p": number(pasvm.prior_)}
    for name, model in {"SVM": PASVM(**shared, constraint=None).fit(X, y), "PASVM": pasvm}.items():
        said = model.predict(X)
        scores = [
            float(np.mean(said > 0)),
            metrics.accuracy(y, said),
            metrics.pure_accuracy(y, said),
        ]
        readouts[f"{name}: q, A, PA"] = ", ".join(map(number, scores))
        marks = [
            *decision_marks(model.decision_function, 45),
            Points(extra, np.zeros(len(extra)), size=0.55),
            state.points(0.85),
        ]
        panels.append(PLANE.showing(*marks, title=name))
    readouts["multiplier μ"] = number(pasvm.multiplier_, 1)
    return Scene(
        panels,
        alt="The same points under the SVM and under PASVM. Their q, A and PA are "
        f"{readouts['SVM: q, A, PA']} and {readouts['PASVM: q, A, PA']}.",
        readouts=readouts,
        message="" if pasvm.multiplier_ else "The constraint is idle, so PASVM is the SVM.",
    )


def side_by_side() -> Lab:
    """The SVM beside PASVM, on points that you can edit."""
    controls = {
        "extra": slider("extra ● points", 0, len(EXTRA), 20, 10),
        "C": ladder("C", [0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 1),
        "gamma": ladder("kernel gamma", [0.01, 0.03, 0.1, 0.3, 1, 3], 0.3),
        "slope": slider("slope s", 1, 10, 4, 1),
    }
    return Lab("SVM and PASVM", _draw, State(*overlapping(), NAMES), controls)
