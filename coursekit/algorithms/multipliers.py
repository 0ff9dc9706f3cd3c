"""The method of multipliers, for a linear SVM or PASVM with too many features to factorise.

Newton's method minimises the augmented Lagrangian, in which each hinge has a rounded corner. Then
the multipliers move, and the corners get sharper. docs/contributor/solvers.md has the equations.
"""

from dataclasses import dataclass, replace

import numpy as np

from coursekit.algorithms.basis import Basis
from coursekit.algorithms.conjugate import conjugate_gradients
from coursekit.algorithms.interior_point import Progress
from coursekit.algorithms.pasvm import rare_side
from coursekit.algorithms.program import Program
from coursekit.algorithms.svm import Solution
from coursekit.support.arrays import Array, Matrix


def rate_error(p: float, q: float) -> float:
    """Like p − q, but never flat."""
    q = min(max(q, 1e-300), 1 - 1e-16)
    return float(p * (1 - p) * np.log(p * (1 - q) / (q * (1 - p))))


def multiplier_bounds(p: float, constraint: str | None) -> tuple[float, float]:
    """The least and the most that λ may be. Above 0 it lifts the rate, and below 0 lowers it."""
    side = 0 if constraint is None or p == 0.5 else rare_side(p)
    may_lift, may_lower = (constraint == "equal" or side == sign for sign in (1, -1))
    return -np.inf if may_lower else 0, np.inf if may_lift else 0


@dataclass(frozen=True)
class Lagrangian:
    """What stands in for the hinges and the constraint while α and λ are held."""

    svm: Program
    p: float
    bounds: tuple[float, float]  # of λ
    sharpness: float
    alpha: Array
    multiplier: float = 0.0

    def __call__(self, f: Array) -> tuple[float, Array, float]:
        """Its value at the scores f, and the α and λ that they call for."""
        y, p, rho = self.svm.y, self.p, self.sharpness * len(self.alpha)
        short, h = 1 - y * f[: len(y)], rate_error(p, self.svm.soft_rate(f))
        alpha = np.clip(self.alpha + self.sharpness * short, 0, self.svm.C)
        multiplier = float(np.clip(self.multiplier + rho * h, *self.bounds))
        hinges = alpha @ short - np.sum((alpha - self.alpha) ** 2) / (2 * self.sharpness)
        rate = multiplier * h - (multiplier - self.multiplier) ** 2 / (2 * rho)
        return hinges + rate, alpha, multiplier


def solve_wide(
    svm: Program, p: float, constraint: str | None, tol: float, max_steps: int
) -> Solution:
    """Minimise in a `Basis`, dense or sparse, whose BᵀB is diagonal. It meets the constraint."""
    assert isinstance(svm.basis, Basis)
    A, own = svm.basis.dense, svm.basis.metric.diagonal()  # the penalty is ½ Σ own·z²
    y, C, m, squares = svm.y, svm.C, len(svm.y), A * A
    length = squares.sum(axis=0)[:-1].sum() / A.shape[0] or 1.0  # the mean ‖x‖²
    may_lower, may_lift = bounds = multiplier_bounds(p, constraint)
    held = Lagrangian(svm, p, bounds, min(3 / length, C), np.zeros(m))
    z, f, trace = np.zeros(A.shape[1]), np.zeros(A.shape[0]), []
    while True:
        (value, alpha, multiplier), q = held(f), svm.soft_rate(f)
        first, second = (
            d * p * (1 - p) / max(q * (1 - q), 1e-300) for d in svm.rate_derivatives(f)
        )
        gradient = own * z - (multiplier * first + np.pad(y * alpha, (0, len(f) - m))) @ A

        # The gap is from the Lagrangian up to the nearest model that meets the constraint.
        is_off = multiplier or (may_lift and q < p) or (may_lower and q > p)
        shift, short = svm.shift_to(p, f) if is_off else 0, 1 - y * f[:m]
        hinges = C * np.maximum(0, short - y * shift).sum()
        objective = own @ z**2 / 2 + hinges
        gap = abs(hinges - alpha @ short - multiplier * (p - q)) / objective
        residual = (gradient[:-1] @ gradient[:-1] + length * gradient[-1] ** 2) / (2 * objective)
        trace.append(Progress(multiplier != 0, objective, gap, residual, 0, q, multiplier))
        if (converged := gap + residual < tol) or len(trace) >= max_steps:
            z[-1] += shift
            return Solution(svm, z, multiplier, trace, None if converged else "steps")

        if residual < gap / 10:
            held = replace(held, sharpness=1.5 * held.sharpness, alpha=alpha, multiplier=multiplier)
            continue
        curvature = np.maximum(-multiplier * second, 0)
        curvature[:m] += held.sharpness * ((alpha > 0) & (alpha < C))
        curvature[curvature * length < 0.01] = 0  # most rows then take no part in the step
        across = np.sqrt(held.sharpness * m) * (first @ A) if multiplier else 0 * z
        step = _newton_step(A, own, curvature, curvature @ squares, across, gradient)
        change = A @ step
        for _ in range(40):  # a row that enters its corner makes the step too long
            rise = own @ (step * (z + step / 2)) + held(f + change)[0] - value
            if rise <= 1e-4 * (gradient @ step):
                break
            step, change = step / 2, change / 2
        z, f = z + step, f + change


def _newton_step(
    A: Matrix, own: Array, curvature: Array, diagonal: Array, across: Array, gradient: Array
) -> Array:
    """Roughly −H⁻¹·gradient, for H = diag(own) + Aᵀ diag(curvature) A + across·acrossᵀ."""
    rows = np.flatnonzero(curvature)
    S, bend = A[rows], curvature[rows]
    own = own + (1 - own) * (abs(gradient) + 1e-12)  # an entry with no penalty moves by 1 at most
    floor = np.quantile(diagonal, max(0, 1 - len(rows) / len(own) / 50))  # as in `standardise`
    scale, transposed = own + np.maximum(diagonal, floor), S.T

    def H(v: Array) -> Array:
        return own * v + transposed @ (bend * (S @ v)) + across * (across @ v)

    accuracy = 0.1 * float(np.linalg.norm(gradient))
    return conjugate_gradients(H, -gradient, accuracy, guide=lambda v: v / scale)[0]
