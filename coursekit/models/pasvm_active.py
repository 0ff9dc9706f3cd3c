"""PASVM on a large kernel matrix, by Newton steps that factorise only the rows near the margin.

Each hinge has a rounded corner, as in the method of multipliers, and the corners get sharper.
Here α carries the sign of y. docs/contributor/solvers.md has the equations.
"""

from dataclasses import dataclass, replace

import numpy as np

from coursekit.algorithms.basis import factorise
from coursekit.algorithms.interior_point import Progress
from coursekit.algorithms.multipliers import multiplier_bounds, rate_error
from coursekit.algorithms.program import Program
from coursekit.algorithms.svm import Solution
from coursekit.models.expansion import Expansion, KeptRows
from coursekit.models.lapack import Lapack
from coursekit.support.arrays import Array


@dataclass(frozen=True)
class Corners:
    """The hinges, rounded about the multipliers `held`. A row of D₂ has y = 0 and no hinge."""

    y: Array
    low: Array
    high: Array
    held: Array
    sharpness: float

    def clip(self, alpha: Array) -> Array:
        return np.minimum(np.maximum(alpha, self.low), self.high)

    def __call__(self, f: Array) -> tuple[float, Array, Array]:
        """Their sum at the scores f, and the α that these call for, after and before clipping."""
        wanted = self.held + self.sharpness * (short := self.y - f)
        moved = (alpha := self.clip(wanted)) - self.held
        return alpha @ short - moved @ moved / (2 * self.sharpness), alpha, wanted


def solve_active(
    svm: Program, p: float, constraint: str | None, tol: float, max_steps: int
) -> Solution:
    """Minimise in an `Expansion`. If it stops early, the constraint may not be met."""
    basis, C = svm.basis, svm.C
    assert isinstance(basis, Expansion)
    n, own, (least, most) = basis.n, basis.diagonal, multiplier_bounds(p, constraint)
    y, size = np.pad(svm.y, (0, n - len(svm.y))), own.mean()
    stiff = 2 * min(1, C * size) / own  # a row that is stiffer than this is kept
    gentle = min(C, 1 / size)  # a sharper start would settle in the nearest local optimum
    corners = Corners(y, np.minimum(C * y, 0), np.maximum(C * y, 0), 0 * y, 4 * gentle)
    beta, b, alpha = _rough_svm(basis, corners)
    corners, f = replace(corners, held=alpha), basis.times(beta) + b
    q, multiplier, trace = svm.soft_rate(f), 0.0, []
    while True:
        value, called, wanted = corners(f)
        # A row that has left its corner keeps the slope of the chord, until its α has followed.
        chord = (called - alpha) / (wanted - alpha + 1e-300)
        stiffness = corners.sharpness * np.where(called == wanted, y * y, chord)
        kept = (stiffness > stiff).nonzero()[0]
        aim, called[kept] = (called - alpha)[kept] / stiffness[kept], alpha[kept]
        alpha, h = called, rate_error(p, q)
        binds = bool(least < multiplier + C * n * h < most)
        multiplier = min(max(multiplier, least), most) * binds
        steepening = p * (1 - p) / max(q * (1 - q), 1e-300)  # from q̂ to h
        first, second = (steepening * d for d in svm.rate_derivatives(f)) if binds else (0 * f,) * 2

        forces, short = alpha + multiplier * first, y - f
        effect, hinges = basis.times(unmet := forces - beta), C * np.maximum(0, y * short).sum()
        objective, total = beta @ (f - b) / 2 + hinges, forces.sum()
        gap = (hinges - alpha @ short + abs(multiplier * h)) / objective
        residual = (abs(unmet @ effect) + size * total**2) / objective
        missing = abs(p - q) if binds or least < h < most else 0
        trace.append(Progress(binds, objective, gap, residual, missing, q, multiplier))
        if (converged := trace[-1].within(tol)) or len(trace) >= max_steps or np.isnan(gap):
            failure = None if converged else "steps"
            return Solution(svm, np.append(beta, b), multiplier, trace, failure)

        distance = gap + binds * C * n * abs(h) / objective
        softness = np.concatenate([1 / stiffness[kept], [1e-4 / (n * corners.sharpness)]])
        system = KeptRows(basis, kept, first, softness, 100 * size)
        step = system.respond(unmet, effect, total, np.concatenate([aim, [binds * h]]))
        if multiplier:
            bend = -multiplier * second  # its negative part is trusted only near the optimum
            step = system.bent(step, np.maximum(bend, bend * max(0, 1 - 100 * distance)), distance)
        d_beta, df, d_alpha = step[:n], step[n : 2 * n], step[2 * n : -2]
        along, curve = d_beta @ (f - b), d_beta @ (df - step[-1]) / 2
        price, penalty = multiplier + step[-2], 5 * binds * C * n

        # The first steps may go uphill, which spares them from stopping at every corner.
        value += (price + penalty * h) * h + (1e-13 + 3 * distance / len(trace) ** 2) * objective
        longest = min(1, 2 / (np.abs(df) / np.maximum(1, np.abs(f))).max())
        for length in (longest / 2**halvings for halvings in range(12)):
            h = rate_error(p, q := svm.soft_rate(moved := f + length * df))
            rest = length * (along + length * curve) + (price + penalty * h) * h
            if corners(moved)[0] + rest < value:
                break
        alpha[kept] += length * d_alpha
        alpha, beta, f = corners.clip(alpha), beta + length * d_beta, moved
        multiplier, b = multiplier + length * step[-2], b + length * step[-1]
        stride = 2 * curve + d_alpha**2 @ softness[:-1]
        if length >= 0.5 and stride < max(distance, tol) * objective:
            sharper = max(3 * corners.sharpness, 0.15 * gentle / max(distance, tol))
            corners = Corners(y, corners.low, corners.high, alpha, min(sharper, 1e10 / size))


def _rough_svm(basis: Expansion, corners: Corners) -> tuple[Array, float, Array]:
    """β, b and α of a soft SVM on a few Nyström features, which tell most rows' side."""
    sample = np.linspace(0, basis.n - 1, max(40, basis.n // 40)).astype(int)
    sampled = basis.rows(sample, np.empty((len(sample), basis.n)))
    factor = factorise(sampled[:, sample], Lapack(), 1e-6)
    pivots, inverse = sample[factor.pivots], factor.inverse(Lapack())
    design = np.ones((len(pivots) + 1, basis.n)).T  # the features, then a 1 for the bias
    features = np.matmul(inverse, sampled[factor.pivots], out=design.T[:-1])
    del sampled
    missed = np.maximum(basis.diagonal - np.einsum("ij,ij->j", features, features), 0)
    metric = np.diag(np.append(np.ones(len(pivots)), 1e-3))
    alpha, free = corners.held, corners.y != 0
    for sharpness in corners.sharpness * np.array([0.075, 0.25, 0.5]):
        weights, rows = 1 / (missed + 1 / sharpness), design[free]
        rows *= np.sqrt(weights[free, None])
        hessian = metric + rows.T @ rows
        z = np.linalg.solve(hessian, np.where(free, weights * corners.y, alpha) @ design)
        wanted = weights * (corners.y - design @ z)
        free = (alpha := corners.clip(wanted)) == wanted
    beta = np.zeros(basis.n)
    beta[pivots] = z[:-1] @ inverse
    return beta, z[-1], alpha
