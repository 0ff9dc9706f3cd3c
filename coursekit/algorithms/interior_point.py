"""Primal-dual interior-point steps for an SVM with one more constraint.

docs/pasvm.md derives the step, in the same notation.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from coursekit._types import Array
from coursekit.algorithms.program import Program

# How far from exact a constraint may be at convergence.
FEASIBLE = 1e-7


class Point(NamedTuple):
    """The unknowns, or a change in them."""

    z: Array
    slacks: Array  # Two rows: u, the margin to spare, and ξ, the hinge loss.
    duals: Array  # Two rows: their multipliers α and ν = C − α.
    multiplier: float  # λ, of the rate constraint.

    @classmethod
    def start(cls, program: Program) -> "Point":
        """w = 0, well inside every bound."""
        z, m = np.zeros(len(program.basis.penalty)), len(program.y)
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
        trial = _moved(point, change, step)
        keep = (np.vdot(trial.slacks, trial.duals) / newton.gap) ** 3
        if newton.trust < 1:
            keep = max(keep, 0.3)  # Stay clear of the boundary until the saddle is behind us.
        # A gap that closes before the curved constraint has settled would jam the later steps.
        unsettled = min(progress.residual, 1) if progress.constrained else 0
        keep = max(min(keep, 1), 0.1 * max(unsettled, tol) / progress.gap)

        # Corrector: aim at that share of the gap, allowing for the predictor's second-order term.
        target = keep * (products.sum() / products.size) - step * change.slacks * change.duals
        change, score_change = newton.direction(target - products)
        step = min(1, 0.995 * _step_to_boundary(point, change))
        if progress.constrained:
            step = min(step, _step_within_sigmoid(program, newton.scores, score_change))
        point = _moved(point, change, step)
        trust = min(1, 2 * newton.trust + 0.05)


class NewtonSystem:
    """The optimality conditions, linearised at a point and factorised once."""

    def __init__(self, program: Program, point: Point, trust: float) -> None:
        self.program, self.point, self.trust = program, point, trust
        basis, y, m = program.basis, program.y, len(program.y)
        self.algebra = basis.algebra
        z, (u, xi), (alpha, nu), multiplier = point
        w, self.scores = basis.to_weights @ z, basis.scores(z)
        self.objective = w @ w / 2 + program.C * xi.sum()
        self.gap = alpha @ u + nu @ xi
        self.soft_rate = program.soft_rate(self.scores)

        self.stationarity = w @ basis.to_weights - basis.pull(y * alpha)
        self.margin_error = y * self.scores[:m] + xi - 1 - u
        self.stiffness = np.zeros(len(self.scores))
        self.stiffness[:m] = 1 / (u / alpha + xi / nu)  # D: all that is left of u, ξ, α and ν.
        if program.rate is None:
            self.rate_error = 0.0
            self.factor = self._cholesky(lambda: basis.hessian(self.stiffness))
            return

        first, second = program.rate_derivatives(self.scores)
        self.rate_error = self.soft_rate - program.rate
        self.normal = basis.pull(first)
        self.stationarity -= multiplier * self.normal
        # Only curvature along the constraint matters, so stiffen the direction across it.
        self.rho = 1e4 * (abs(multiplier) * program.slope + program.C) / max(first.sum(), 1e-8)
        self.factor = self._convex_factor(-multiplier * second)
        self.across = self._solve(self.normal)

    def direction(self, product_change: Array) -> tuple[Point, Array]:
        """Return the step that changes slack × dual by this much, and its effect on the scores."""
        basis, y, m = self.program.basis, self.program.y, len(self.program.y)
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
        decrement = self.algebra.solve(self.factor, self.stationarity)
        residual = decrement @ decrement + abs(self.point.multiplier * self.rate_error)
        return Progress(
            constrained=self.program.rate is not None,
            objective=float(self.objective),
            gap=float(self.gap / self.objective),
            residual=float(residual / self.objective),
            infeasibility=float(max(abs(self.rate_error), np.abs(self.margin_error).max())),
            soft_rate=self.soft_rate,
            multiplier=float(self.point.multiplier),
        )

    def _convex_factor(self, bend: Array) -> Array:
        """Factorise H, trusting less of the sigmoids' negative curvature until it is definite."""

        def hessian() -> Array:
            curvature = self.stiffness + np.maximum(bend, self.trust * bend)
            matrix = self.program.basis.hessian(curvature)
            return self.algebra.add_squares(matrix, self.rho, self.normal[None])

        while self.trust > 0:
            if (factor := self.algebra.cholesky(hessian())) is not None:
                return factor
            self.trust = self.trust / 2 if self.trust > 0.05 else 0
        return self._cholesky(hessian)

    def _solve(self, vector: Array) -> Array:
        return self.algebra.solve(self.factor, self.algebra.solve(self.factor, vector), True)

    def _cholesky(self, build: Callable[[], Array]) -> Array:
        """Factorise a matrix that is definite but for rounding, which a heavier diagonal covers."""
        for ridge in (0, 1e-14, 1e-12, 1e-10, 1e-8):
            matrix = build()
            if ridge:
                matrix[np.diag_indices_from(matrix)] *= 1 + ridge
            factor = self.algebra.cholesky(matrix)
            if factor is not None and np.isfinite(factor[-1, -1]):
                return factor
        raise np.linalg.LinAlgError("The Newton system is singular or not finite.")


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
