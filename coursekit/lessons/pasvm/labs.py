"""The lab of lesson 07."""

import numpy as np

from coursekit import metrics
from coursekit._text import say
from coursekit.algorithms.kernels import rbf
from coursekit.algorithms.pasvm import fit_svm_and_pasvm
from coursekit.datasets.samples import overlapping
from coursekit.labs.controls import ladder, slider
from coursekit.labs.lab import Lab
from coursekit.labs.state import State
from coursekit.plots.motifs import (
    FLANK_NAMES,
    FLANK_PLANE,
    curved_sides,
)
from coursekit.plots.scene import Points, Scene
from coursekit.plots.style import number

__all__ = ["side_by_side"]

EXTRA = overlapping(common=120, rare=0, seed=1)[0]
GRID = 45
TOLERANCE = 1e-4  # finer than the picture can show


def _draw(state: State) -> Scene:
    extra = EXTRA[: state["extra"]]
    X, y = np.vstack([state.X, extra]), np.r_[state.signs, -np.ones(len(extra), dtype=int)]
    K = rbf(X, X, state["gamma"])
    machines = fit_svm_and_pasvm(K, y, state["C"], state["slope"], tol=TOLERANCE)
    # The RBF kernel is a product over the coordinates, so a grid needs one factor for each axis.
    across, up = (
        rbf(np.linspace(*limits, GRID)[:, None], column[:, None], state["gamma"])
        for limits, column in zip([FLANK_PLANE.xlim, FLANK_PLANE.ylim], X.T, strict=True)
    )
    points = [Points(extra, np.zeros(len(extra)), size=0.55), state.points(0.85)]
    panels, rare, scores = [], np.sum(y > 0), []
    for name, machine in zip(["SVM", "PASVM"], machines, strict=True):
        beta = machine.beta
        said = np.where(K @ beta + machine.b > 0, 1, -1)
        q, A, PA = np.mean(said > 0), np.mean(said == y), metrics.pure_accuracy(y, said)
        scores.append(", ".join(number(value, 3) for value in (q, A, PA)))
        tp, fp = (np.sum(said[y == label] > 0) for label in (1, -1))
        title = say("{method}: TP {tp}, FP {fp}", method=name, tp=tp, fp=fp)
        marks = curved_sides(FLANK_PLANE, up * beta @ across.T + machine.b)
        panels.append(FLANK_PLANE.showing(*marks, *points, title=title))
    multiplier = machines[1].multiplier
    message = "" if multiplier else "The constraint is idle, so PASVM is the SVM."
    if not all(machine.converged for machine in machines):
        message = "The solver stopped before it reached the optimum. Lower C or the slope."
    return Scene(
        panels,
        alt=say(
            "The same points under the SVM and under PASVM. Their q, A and PA are {svm} and "
            "{pasvm}.",
            svm=scores[0],
            pasvm=scores[1],
        ),
        readouts={
            "p": f"{rare}/{len(y)} = {rare / len(y):.3f}",
            "SVM: q, A, PA": scores[0],
            "PASVM: q, A, PA": scores[1],
            "multiplier μ": number(multiplier, 1),
        },
        message=message,
    )


def side_by_side() -> Lab:
    """The SVM beside PASVM, on points that you can edit."""
    controls = {
        "extra": slider("extra ● points", 0, len(EXTRA), 20, 10),
        "C": ladder("C", [0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 1),
        "gamma": ladder("kernel gamma", [0.01, 0.03, 0.1, 0.3, 1, 3], 0.3),
        "slope": slider("slope s", 1, 10, 4, 1),
    }
    return Lab("SVM and PASVM", _draw, State(*overlapping(), FLANK_NAMES), controls)
