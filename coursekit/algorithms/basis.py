"""Coordinates for an SVM's score function, chosen so that a Newton step is cheap.

The solver sees a vector z, scores ``A z`` and a penalty ``½ ‖B z‖²``. With explicit features
z is (w, b). With a kernel z is (the scores of the pivot rows, b): those rows of A are then rows
of the identity, and add only a diagonal to the Hessian.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from coursekit.algorithms.algebra import Algebra
from coursekit.support.arrays import Array

_BLOCK_ROWS = 4096  # bounds the memory of a step

Solver: TypeAlias = Callable[[Array | None], Array]  # from v to M⁻¹v, and from None to M⁻¹a


class Coordinates(Protocol):
    """What a program asks of a basis. The bias is the last entry of z."""

    @property
    def order(self) -> Array:
        """The labelled rows, in the order the solver sees them."""

    @property
    def bias_direction(self) -> Array:
        """The change of z that adds 1 to every score and leaves w alone."""

    def scores(self, z: Array) -> Array:
        """Return A z: the labelled rows, then those of D₂ if it is not D₁."""

    def penalty(self, z: Array) -> tuple[float, Array]:
        """Return ½‖w‖² and its gradient."""

    def beta(self, z: Array) -> Array:
        """With a kernel, return the coefficient of each labelled row, in the caller's order."""


class Factorisable(Coordinates, Protocol):
    """What the interior-point method asks of it too."""

    def pull(self, forces: Array) -> Array:
        """Return Aᵀ forces. Rows of A past the end of `forces` feel none."""

    def solver(
        self, curvature: Array, rho: float, first: Array | None, ridge: float = 0
    ) -> Solver | None:
        """Factorise M = BᵀB + Aᵀ diag(curvature) A + ρaaᵀ, where a = Aᵀ first.

        The diagonal grows by the share `ridge`. Return None if M is not positive definite.
        """


@dataclass(frozen=True)
class Basis:
    """`Coordinates` with A and B written out, and every row in the Newton system."""

    algebra: Algebra
    order: Array  # pivots first
    n_pivots: int  # how many rows of A are rows of the identity
    dense: Array  # the remaining rows of A: labelled ones, then those of D₂ if it is not D₁
    to_weights: Array  # B
    metric: Array  # BᵀB, in the lower triangle
    bias_direction: Array

    def scores(self, z: Array) -> Array:
        return np.concatenate([z[: self.n_pivots], self.dense @ z])

    def pull(self, forces: Array) -> Array:
        gradient = forces[self.n_pivots :] @ self.dense[: len(forces) - self.n_pivots]
        gradient[: self.n_pivots] += forces[: self.n_pivots]
        return gradient

    def penalty(self, z: Array) -> tuple[float, Array]:
        w = self.to_weights @ z
        return w @ w / 2, w @ self.to_weights

    def beta(self, z: Array) -> Array:
        beta = np.zeros(len(self.order))
        beta[self.order[: self.n_pivots]] = self.penalty(z)[1][:-1]
        return beta

    def solver(
        self, curvature: Array, rho: float, first: Array | None, ridge: float = 0
    ) -> Solver | None:
        algebra, matrix = self.algebra, self._hessian(curvature)
        if first is not None:
            normal = self.pull(first)
            matrix = algebra.add_squares(matrix, rho, normal[None])
        if ridge:
            matrix[np.diag_indices_from(matrix)] *= 1 + ridge
        factor = algebra.cholesky(matrix)
        if factor is None or not np.isfinite(factor[-1, -1]):
            return None

        def solve(v: Array | None) -> Array:
            return algebra.solve(factor, algebra.solve(factor, normal if v is None else v), True)

        return solve

    def _hessian(self, curvature: Array) -> Array:
        """Return the lower triangle of BᵀB + Aᵀ diag(curvature) A."""
        hessian = self.metric.copy(order="F")
        diagonal = np.einsum("ii->i", hessian)
        diagonal[: self.n_pivots] += curvature[: self.n_pivots]
        curvature = curvature[self.n_pivots :]
        for sign in (1.0, -1.0):
            # The symmetric product takes half the time of a general one, but needs one sign.
            rows = (sign * curvature > 1e-30).nonzero()[0]
            for start in range(0, len(rows), _BLOCK_ROWS):
                block = rows[start : start + _BLOCK_ROWS]
                scaled = self.dense[block]
                scaled *= np.sqrt(sign * curvature[block])[:, None]
                hessian = self.algebra.add_squares(hessian, sign, scaled)
        return hessian


def feature_basis(design: Array, m: int, algebra: Algebra) -> Basis:
    """Return the basis z = (w, b) for rows [features, 1], of which the first m are labelled."""
    identity = np.eye(design.shape[1])
    B = identity[:-1]
    return Basis(algebra, np.arange(m), 0, design, B, np.asfortranarray(B.T @ B), identity[-1])


class Factor(NamedTuple):
    """A pivoted Cholesky factorisation K ≈ Φ Φᵀ, where Φ is L on the pivots."""

    order: Array  # the rows, pivots first
    pivots: Array
    features: Array  # Φ, in that order
    neglected: float  # the largest part of any K(x, x) that the features leave out

    def inverse(self, algebra: Algebra) -> Array:
        """Return L⁻¹. Any x has the features L⁻¹ K(pivots, x)."""
        rank = len(self.pivots)
        return algebra.invert(self.features[:rank]) if rank else np.zeros((0, 0))


def factorise(K: Array, algebra: Algebra, tol: float = 1e-12) -> Factor:
    """Factorise K until each row is within `tol` of the pivots' span, as a share of K(x, x)."""
    scale = np.abs(K.diagonal()).max()
    features, order = algebra.pivoted_cholesky(K, tol * scale)
    rank = features.shape[1]
    others = features[rank:]
    left_over = K.diagonal()[order[rank:]] - np.einsum("ij,ij->i", others, others)
    if left_over.min(initial=0) < -1e-3 * scale or (scale == 0 and K.any()):
        raise ValueError(
            "The kernel matrix is not positive semi-definite, so the program has no minimum. "
            "Pass inner products or similarities, not distances; with kernel='poly' keep coef0 ≥ 0."
        )
    return Factor(order, order[:rank], features, float(np.abs(left_over).max(initial=0)))


def kernel_basis(factor: Factor, algebra: Algebra, cross: Array | None = None) -> Basis:
    """Return the basis z = (pivot scores, b). If D₂ is not D₁, `cross` is K(D₂, pivots)."""
    inverse, rank = factor.inverse(algebra), len(factor.pivots)
    B = np.empty((rank, rank + 1), order="F")  # w = L⁻¹ (pivot scores − b)
    B[:, :-1], B[:, -1] = inverse, -inverse.sum(axis=1)
    penalty = np.zeros((rank + 1, rank + 1), order="F")
    if rank:
        penalty[:-1, :-1] = algebra.square(inverse)
    penalty[-1] = B[:, -1] @ B
    others = factor.features[rank:]
    dense = (others if cross is None else np.vstack([others, cross @ inverse.T])) @ B
    dense[:, -1] += 1
    return Basis(algebra, factor.order, rank, dense, B, penalty, np.ones(rank + 1))
