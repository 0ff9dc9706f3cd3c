"""PASVM: the SVM, subject to (1 − 2p)(q̂ − p) ≥ 0, where q̂ is the mean of σ(s·f(x))."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import tee

import numpy as np

from coursekit.algorithms.interior_point import FEASIBLE, Point, Progress, iterate
from coursekit.algorithms.program import Program
from coursekit.algorithms.svm import MAX_STEPS, Solution, follow, kernel_program
from coursekit.support.arrays import Array


def rare_side(p: float) -> int:
    """Return +1 if the rare class is the positive one, else −1."""
    return 1 if p <= 0.5 else -1


def denominator(p: float, q: float) -> float:
    """Return r = p + (1 − 2p)q, the denominator of the pure error."""
    return p + (1 - 2 * p) * q


def fit_svm_and_pasvm(
    K: Array, y: Array, C: float, slope: float, *, tol: float = 1e-6
) -> tuple[Solution, Solution]:
    """Both machines for the kernel matrix K and labels ±1. They share the SVM's steps."""
    svm = kernel_program(K, y, C, tol, slope)
    path, same_path = tee(iterate(svm, tol))
    pasvm = solve(svm, path, float(np.mean(y > 0)), "at_least", tol, MAX_STEPS)
    plain = follow(svm, same_path, tol, MAX_STEPS, [])
    return plain, pasvm._replace(multiplier=abs(pasvm.multiplier))  # of the rare class's rate


def solve(
    svm: Program,
    path: Iterable[tuple[Point, Progress]],
    p: float,
    constraint: str | None,
    tol: float,
    max_steps: int,
) -> Solution:
    """Follow the SVM's `path`, and turn to q̂ = p if it breaks the constraint.

    The objective is convex. So either the SVM meets "at_least" and is the answer, or the answer
    lies on the constraint, and one equality serves both readings. The result always meets it.
    """

    def shortfall(q: float) -> float:
        if constraint == "equal":
            return abs(p - q)
        return 0 if constraint is None or p == 0.5 else rare_side(p) * (p - q)

    def on_the_constraint(warm: Point) -> Solution:
        program = replace(svm, rate=p)
        start = warm._replace(z=program.shifted_to(p, warm.z))
        found = follow(program, iterate(program, tol, start), tol, max_steps, trace)
        return found if found.converged else found._replace(z=program.shifted_to(p, found.z))

    point = warm = Point.start(svm)
    trace: list[Progress] = []
    roomy, attempt = True, None
    for point, progress in path:
        trace.append(progress)
        if roomy:  # The second stage starts from a point that is still far from the boundary.
            warm, roomy = point, progress.gap >= 0.5
        finished, missing = progress.within(tol), shortfall(progress.soft_rate)
        clearly_short = progress.gap < min(0.2, 10 * missing) and attempt is None
        if missing > FEASIBLE and (finished or clearly_short):
            attempt = attempt or on_the_constraint(warm)
            if constraint == "equal" or rare_side(p) * attempt.multiplier >= 0:
                return attempt
            # The constraint holds the rate down, so the SVM may meet it after all: finish that.
            if finished:
                return attempt._replace(failure="side")
        if finished:
            return Solution(svm, point.z, 0.0, trace, None)
        if len(trace) >= max_steps:
            break
    is_short = shortfall(svm.soft_rate(svm.basis.scores(point.z))) > FEASIBLE
    z = svm.shifted_to(p, point.z) if is_short else point.z
    return Solution(svm, z, 0.0, trace, "rounding" if len(trace) < max_steps else "steps")


def off_the_plateau(found: Solution, constraint: str | None, tol: float, steps: int) -> Solution:
    """Start again from w = 0 if `found` lies where q̂ is flat, and return the better of the two.

    There every sigmoid is near 0 or 1, and the solver may have closed the last of the way to p by
    inflating all scores. The sign is a huge multiplier. At w = 0 no sigmoid is saturated.
    """
    program, objective = found.program, found.program.objective(found.z)
    if program.rate is None or abs(found.multiplier) < 1000 * objective:
        return found
    start = Point.start(program)
    start = start._replace(z=program.shifted_to(program.rate, start.z))
    other = follow(program, iterate(program, tol, start), tol, steps, [])
    is_valid = constraint == "equal" or rare_side(program.rate) * other.multiplier >= 0
    is_better = program.objective(other.z) < 0.999 * objective
    return other if other.converged and is_valid and is_better else found
