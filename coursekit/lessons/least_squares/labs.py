"""The labs of lesson 02."""

from collections.abc import Callable

import numpy as np

from coursekit._types import Array
from coursekit.labs.lab import Lab, yours_or_ours
from coursekit.labs.state import State
from coursekit.lessons.least_squares import figures as plots
from coursekit.models.least_squares import LeastSquaresClassifier
from coursekit.models.logistic import LogisticRegression
from coursekit.plots.marks import outlined_regions
from coursekit.plots.scene import Handle, Points, Scene
from coursekit.student_code import call_for_array

__all__ = ["far_cluster", "middle_class"]

Fit = Callable[[Array, Array], Array]


def _our_fit(features: Array, y: Array) -> Array:
    return LeastSquaresClassifier().fit(features, y).theta_


def _draw_far_cluster(state: State, fit: Fit) -> Scene:
    cluster = plots.far_cluster(state.handles["far cluster"])
    features, y = np.vstack([state.X, cluster]), np.r_[state.signs, np.ones(len(cluster), int)]
    lines = {
        "least squares": call_for_array(fit, features, y, shape=(3,)),
        "logistic": LogisticRegression(penalty="l2", lam=0.01).fit(features, y).theta_,
    }
    errors = {
        f"{name} errors": str(np.sum((theta[0] + features @ theta[1:] > 0) != (y > 0)))
        for name, theta in lines.items()
    }
    marks = [
        state.points(0.8),
        Points(cluster, y[-len(cluster) :], size=0.8),
        *plots.two_boundaries(features, y, lines),
        Handle(state.handles["far cluster"], "far cluster"),
    ]
    return Scene(
        [plots.FAR_PLANE.showing(*marks)],
        alt="Two clouds and a movable cluster, with the boundaries of least squares and logistic "
        f"regression. They make {' and '.join(errors.values())} errors.",
        readouts=errors,
    )


def far_cluster(fit: Fit | None = None) -> Lab:
    """Drag a cluster about, and refit two models. `fit` may be your own `fit_least_squares`."""
    chosen, note = yours_or_ours(fit, _our_fit)
    start = State(*plots.two_clouds(), plots.SIGNS, {"far cluster": (9.0, -3.0)})
    return Lab("The far cluster", lambda state: _draw_far_cluster(state, chosen), start, note=note)


def middle_class() -> Lab:
    """Move the middle of three classes into and out of the row."""
    start, classes = plots.three_in_a_row()

    def draw(state: State) -> Scene:
        centre = state.handles["class 1 centre"]
        features = start + np.outer(classes == 1, centre)
        model = LeastSquaresClassifier().fit(features, classes)
        found = np.bincount(classes[model.predict(features) == classes], minlength=3)
        marks = [
            *outlined_regions(plots.ROW_PLANE, model.theta_),
            Points(features, classes, plots.ROW_NAMES, size=0.7),
            Handle(centre, "class 1 centre"),
        ]
        return Scene(
            [plots.ROW_PLANE.showing(*marks)],
            alt="Three clouds over the regions that least squares gives them. "
            f"It finds {found[1]} of the 30 points of the movable class.",
            readouts={f"class {c} found": f"{count} of 30" for c, count in enumerate(found)},
        )

    return Lab("The middle class", draw, State(handles={"class 1 centre": (0.0, 0.0)}))
