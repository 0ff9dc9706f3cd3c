"""Primal-dual interior-point steps for an SVM with one more constraint.

docs/contributor/solvers.md derives the step, in the same notation.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from coursekit.algorithms.basis import Factorisable, Solver
from coursekit.algorithms.program import Program
from coursekit.support.arrays import Array

# How far from exact a constraint may be at convergence.
FEASIBLE = 1e-7
# Below this gap the rows near their bounds leave little room to move, and a saddle can hold us.
_LATE = 0.01


class Point(NamedTuple):
    """The unknowns, or a change in them."""

    z: Array
    slacks: Array  # Two rows: u, the margin to spare, and ξ, the hinge loss.
    duals: Array  # Two rows: their multipliers α and ν = C − α.
    multiplier: float  # λ, of the rate constraint.

    @classmethod
    def start(cls, program: Program) -> "Point":
        """w = 0, well inside every bound."""
        z, m = np.zeros(len(program.basis.bias_direction)), len(program.y)
        return cls(z, np.repeat([[1.0], [2.0]], m, axis=1), np.full((2, m), program.C / 2), 0.0)


class Progress(NamedTuple):
    """How near a point is to the optimum. The gap and residual are shares of the objective."""

    constrained: bool
    objective: float
    gap: float
    residual: float
    infeasibility: float
    soft_rate: float
    multiplier: float

    def within(self, tol: float) -> bool:
        return self.gap < tol and self.residual < tol and self.infeasibility < FEASIBLE


def iterate(
    program: Program, tol: float, start: Point | None = None
) -> Iterator[tuple[Point, Progress]]:
    """Yield the start and its successors, for as long as the arithmetic holds."""
    point, trust = start or Point.start(program), 1.0
    while True:
        try:
            newton = NewtonSystem(program, point, trust)
        except np.linalg.LinAlgError:
            return
        progress = newton.progress()
        yield point, progress
        products = point.slacks * point.duals

        # Predictor: aim straight at slack × dual = 0, and see how much of the gap would remain.
        change, _ = newton.direction(-products)
        step = min(1, _step_to_boundary(point, change))
        keep = (_products_after(point, change, step).sum() / newton.gap) ** 3
        if newton.trust < 1:  # Stay clear of the boundary until the saddle is behind us.
            keep = max(keep, 0.6 if newton.late else 0.3)
        # A gap that closes before the curved constraint has settled would jam the later steps.
        unsettled = min(progress.residual, 1) if progress.constrained else 0
        keep = max(min(keep, 1), 0.1 * max(unsettled, tol) / progress.gap)

        # Corrector: aim at that share of the gap, allowing for the predictor's second-order term.
        aim = keep * newton.gap / products.size
        wanted = aim - step * change.slacks * change.duals - products
        change, score_change, step = _centred_direction(newton, wanted, aim)
        room = min(max(progress.gap, progress.residual, 1e-6), 0.005)
        step = min(1, (1 - room) * step)
        if progress.constrained:
            step = min(step, _step_within_sigmoid(program, newton.scores, score_change))
        point = _moved(point, change, step)
        trust = min(1, 2 * newton.trust + 0.05)
        if newton.late and newton.trust < 0.99:
            trust = (1 + newton.trust) / 2
        del newton  # or two systems would be in memory at once


class NewtonSystem:
    """The optimality conditions, linearised at a point and factorised once."""

    def __init__(self, program: Program, point: Point, trust: float) -> None:
        self.program, self.point, self.trust = program, point, trust
        self.basis = cast(Factorisable, program.basis)
        basis, y, m = self.basis, program.y, len(program.y)
        z, (u, xi), (alpha, nu), multiplier = point
        (penalty, gradient), self.scores = basis.penalty(z), basis.scores(z)
        self.objective = penalty + program.C * xi.sum()
        self.gap = alpha @ u + nu @ xi
        self.late = self.gap < _LATE * self.objective
        self.soft_rate = program.soft_rate(self.scores)

        self.stationarity = gradient - basis.pull(y * alpha)
        self.margin_error = y * self.scores[:m] + xi - 1 - u
        self.stiffness = np.zeros(len(self.scores))
        self.stiffness[:m] = 1 / (u / alpha + xi / nu)  # D: all that is left of u, ξ, α and ν.
        if program.rate is None:
            self.rate_error = 0.0
            self._solve = self._solver(self.stiffness)
            return

        first, second = program.rate_derivatives(self.scores)
        self.rate_error = self.soft_rate - program.rate
        self.normal = basis.pull(first)
        self.stationarity -= multiplier * self.normal
        # Only curvature along the constraint matters, so stiffen the direction across it.
        self.rho = 1e4 * (abs(multiplier) * program.slope + program.C) / max(first.sum(), 1e-8)
        self._solve = self._convex_solver(-multiplier * second, first)
        self.across = self._solve(None)

    def direction(self, product_change: Array) -> tuple[Point, Array]:
        """Return the step that changes slack × dual by this much, and its effect on the scores."""
        basis, y, m = self.basis, self.program.y, len(self.program.y)
        slacks, duals, stiffness = self.point.slacks, self.point.duals, self.stiffness[:m]
        wanted = product_change / duals
        e = wanted[0] - wanted[1] - self.margin_error
        dz = self._solve(basis.pull(y * stiffness * e) - self.stationarity)
        d_multiplier = 0.0
        if self.program.rate is not None:
            # The one extra scalar: move across the constraint just far enough to meet it.
            amount = -(self.rate_error + self.normal @ dz) / max(self.normal @ self.across, 1e-100)
            dz += amount * self.across
            d_multiplier = amount + self.rho * self.rate_error
        d_scores = basis.scores(dz)
        d_alpha = stiffness * (e - y * d_scores[:m])
        d_duals = np.array([d_alpha, -d_alpha])
        return Point(dz, wanted - slacks * d_duals / duals, d_duals, d_multiplier), d_scores

    def progress(self) -> Progress:
        """Measure the point."""
        decrement = self.stationarity @ self._solve(self.stationarity)
        residual = abs(decrement) + abs(self.point.multiplier * self.rate_error)
        return Progress(
            constrained=self.program.rate is not None,
            objective=float(self.objective),
            gap=float(self.gap / self.objective),
            residual=float(residual / self.objective),
            infeasibility=float(max(abs(self.rate_error), np.abs(self.margin_error).max())),
            soft_rate=self.soft_rate,
            multiplier=float(self.point.multiplier),
        )

    def _convex_solver(self, bend: Array, first: Array) -> Solver:
        """Factorise M, trusting less of the sigmoids' negative curvature until it is definite."""
        while self.trust > 0:
            curvature = self.stiffness + np.maximum(bend, self.trust * bend)
            if solve := self.basis.solver(curvature, self.rho, first):
                return solve
            # The nearer M is to singular, the further its step goes down from a saddle.
            if self.late and self.trust >= 0.7:
                self.trust = min(0.97, 2 * self.trust - 1)
            else:
                self.trust = self.trust / 2 if self.trust > 0.05 else 0
        return self._solver(self.stiffness + np.maximum(bend, 0), self.rho, first)

    def _solver(self, curvature: Array, rho: float = 0, first: Array | None = None) -> Solver:
        """Factorise a matrix that is definite but for rounding, which a heavier diagonal covers."""
        for ridge in (0, 1e-14, 1e-12, 1e-10, 1e-8):
            if solve := self.basis.solver(curvature, rho, first, ridge):
                return solve
        raise np.linalg.LinAlgError("The Newton system is singular or not finite.")


def _centred_direction(
    newton: NewtonSystem, wanted: Array, aim: float
) -> tuple[Point, Array, float]:
    """Return a direction, its effect on the scores, and its step to the boundary.

    Where a few rows cut the step short, ask again, with their products drawn towards `aim`.
    """
    change, score_change = newton.direction(wanted)
    step = _step_to_boundary(newton.point, change)
    for _ in range(2):
        if step > (0.5 if newton.late else 0.2):
            break
        products = _products_after(newton.point, change, 1.5 * step + 0.2)
        wanted = wanted + np.maximum(np.clip(products, aim / 10, 10 * aim) - products, -10 * aim)
        other = newton.direction(wanted)
        longer = _step_to_boundary(newton.point, other[0])
        if longer < 1.01 * step:
            break
        (change, score_change), step = other, longer
    return change, score_change, step


def _products_after(point: Point, change: Point, step: float) -> Array:
    return (point.slacks + step * change.slacks) * (point.duals + step * change.duals)


def _moved(point: Point, change: Point, step: float) -> Point:
    pairs: Iterator[tuple[Any, Any]] = zip(point, change, strict=True)
    return Point(*[old + step * delta for old, delta in pairs])


def _step_to_boundary(point: Point, change: Point) -> float:
    """Return the step at which the first slack or dual reaches zero."""
    fastest_fall = -min((change.slacks / point.slacks).min(), (change.duals / point.duals).min())
    return 1 / max(fastest_fall, 1e-9)


def _step_within_sigmoid(program: Program, scores: Array, score_change: Array) -> float:
    """Return the longest step on which no sigmoid crosses much more than its curved stretch."""
    inputs, move = (program.slope * program.on_D2(f) for f in (scores, score_change))
    outwards = inputs * move > 0
    room = np.where(outwards, 2 + 10 * np.abs(inputs), np.maximum(2, np.abs(inputs)))
    return 1 / max((np.abs(move) / room).max(), 1e-9)
