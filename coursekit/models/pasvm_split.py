"""Coordinates for an exact kernel in which a Newton step factorises only the rows that matter.

K = UUᵀ + E, where the few columns of U are its broad directions and E is the rough rest. A row
of small curvature is felt through U and its own entry of E alone. That changes the steps but not
the optimum, as the scores and the residuals use all of K. See docs/contributor/solvers.md.
"""

import numpy as np
from scipy.linalg import blas, lapack, qr

from coursekit.algorithms.basis import Solver, factorise
from coursekit.models.lapack import Lapack
from coursekit.support.arrays import Array

# A row is kept if its curvature times its reach lies outside these bounds.
_LOW, _HIGH = -0.3, 1.0


class SplitBasis:
    """`Coordinates` z = (β, Eβ, t, b), with scores Eβ + Ut + b and ‖w‖² = βᵀEβ + ‖t‖².

    K is overwritten. Its rows are the m labelled ones, then those of D₂ if it is not D₁.
    """

    def __init__(self, K: Array, m: int) -> None:
        n = self.n = len(K)
        self.order = np.arange(m)
        # Some columns of K, multiplied by K once more, nearly span its leading eigenvectors.
        sample = K[np.linspace(0, n - 1, max(25, n // 50)).astype(int)]
        probes = qr(sample.T, mode="economic", overwrite_a=True, check_finite=False)[0]
        images = K @ probes
        core = factorise(probes.T @ images, Lapack(), 1e-6)
        whitening = core.inverse(Lapack()).T
        self.to_broad = probes[:, core.pivots] @ whitening  # U = K @ to_broad
        broad = images[:, core.pivots] @ whitening
        self.U = np.column_stack([broad, np.ones(n)])  # with the bias as its last column
        self.scale = K.diagonal().max()
        floor = 1e-13 * self.scale
        E = self.E = blas.dgemm(-1, broad, broad, 1, K.T, trans_b=True, overwrite_c=True).T
        own = np.maximum(E.diagonal(), floor)
        # How far a force on a row moves the scores through E, its neighbours' included.
        self.reach = np.maximum(np.einsum("ij,ij->i", E, E) / own, floor)
        self.give = 0.7 * own + 0.3 * self.reach
        self.bias_direction = np.r_[np.zeros(2 * n + broad.shape[1]), 1]
        self.metric = np.diag(1 - self.bias_direction[2 * n :])

    def scores(self, z: Array) -> Array:
        return z[self.n : 2 * self.n] + self.U @ z[2 * self.n :]

    def pull(self, forces: Array) -> Array:
        pull = np.zeros(len(self.bias_direction))
        pull[self.n : self.n + len(forces)] = forces
        pull[2 * self.n :] = forces @ self.U[: len(forces)]
        return pull

    def penalty(self, z: Array) -> tuple[float, Array]:
        n, gradient = self.n, np.zeros(len(z))
        gradient[n : 2 * n], gradient[2 * n : -1] = z[:n], z[2 * n : -1]
        return float(z @ gradient) / 2, gradient

    def beta(self, z: Array) -> Array:
        """Return c, one for each row of K, such that the scores are Kc + b."""
        rough, t = z[: self.n], z[2 * self.n : -1]
        return rough + self.to_broad @ (t - rough @ self.U[:, :-1])

    def solver(
        self, curvature: Array, rho: float, first: Array | None, ridge: float = 0
    ) -> Solver | None:
        n, E, U = self.n, self.E, self.U
        effect = curvature * self.reach
        stiff, slack = (effect > _HIGH).nonzero()[0], (effect < _LOW).nonzero()[0]
        # The first of the kept rows is the rate constraint, with the curvature ρ.
        rows = np.concatenate([[0], stiff, slack])
        kept, positive = rows[1:], 1 + len(stiff)
        E_kept, U_kept, softness = E[rows], U[rows], curvature[rows]
        if first is None:
            E_kept[0], U_kept[0], softness[0] = 0, 0, 1
        else:
            E_kept[0], U_kept[0], softness[0] = blas.dsymv(1, E.T, first), first @ U, rho
        softness = 1 / softness
        G = E_kept.take(rows, axis=1)
        G[:, 0] = G[0]
        G[0, 0] = 0 if first is None else E_kept[0] @ first
        diagonal = G.reshape(-1)[:: len(G) + 1]
        diagonal += softness
        if ridge:
            diagonal[:positive] += ridge * self.scale
        if (L := _signed_cholesky(G.T, positive)) is None:
            return None
        sign = np.ones(len(rows))
        sign[positive:] = -1

        yielding = 1 / (1 + curvature * self.give)
        yielding[kept] = 0
        weak = curvature * yielding
        half = blas.dtrsm(1, L, U_kept.T, side=1, lower=True, trans_a=True)
        signed = half * sign
        V = U - (blas.dtrsm(1, L, signed, side=1, lower=True) @ E_kept).T
        N = self.metric + signed @ half.T + (V.T * weak) @ V
        if ridge:
            N[np.diag_indices_from(N)] *= 1 + ridge
        factor = Lapack().cholesky(N.T)
        if factor is None or not np.isfinite(factor[-1, -1]):
            return None

        def by_G(v: Array) -> Array:
            return blas.dtrsv(L, sign * blas.dtrsv(L, v, lower=True), lower=True, trans=True)

        def solve(v: Array | None) -> Array:
            if v is None:
                target = np.zeros(len(rows))
                target[0] = softness[0]
                held = by_G(target)
                d_beta, top = -weak * (held @ E_kept), held @ U_kept
            else:
                forces = v[n : 2 * n]
                target = forces[rows] * softness
                target[0] = 0
                held = by_G(target)
                d_beta = yielding * forces - weak * (held @ E_kept)
                top = v[2 * n :] - forces @ U + held @ U_kept
            dt = lapack.dpotrs(factor, top + d_beta @ V, lower=True)[0]
            d_beta -= weak * (V @ dt)
            held = by_G(target - U_kept @ dt - E_kept @ d_beta)
            d_beta[kept] = held[1:]
            if first is not None:
                d_beta += held[0] * first
            return np.concatenate([d_beta, blas.dsymv(1, E.T, d_beta), dt])

        return solve


def _signed_cholesky(G: Array, k: int) -> Array | None:
    """Return L with G = L diag(s) Lᵀ, where s is k ones and then minus ones, if there is one."""
    cholesky = Lapack().cholesky
    top = cholesky(G[:k, :k])
    if top is None or k == len(G):
        return top
    below = blas.dtrsm(1, top, G[k:, :k], side=1, lower=True, trans_a=True)
    if (corner := cholesky(blas.dsyrk(1, below, -1, G[k:, k:], lower=True))) is None:
        return None
    G[:k, :k], G[k:, :k], G[k:, k:] = top, below, corner
    return G
