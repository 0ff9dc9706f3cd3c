"""The coefficients of a kernel expansion as coordinates, and a Newton step in them."""

import numpy as np
from scipy.linalg import blas, lapack

from coursekit.support.arrays import Array


class Expansion:
    """`Coordinates` z = (β, b). K has the m labelled rows, then those of D₂ if it is not D₁."""

    def __init__(self, K: Array, m: int) -> None:
        self.K = K.T if K.flags.f_contiguous else K  # or BLAS would copy it for every product
        self.order, self.bias_direction = np.arange(m), np.append(np.zeros(len(K)), 1)

    def times(self, beta: Array) -> Array:
        return blas.dsymv(1, self.K.T, beta)

    def scores(self, z: Array) -> Array:
        return self.times(z[:-1]) + z[-1]

    def penalty(self, z: Array) -> tuple[float, Array]:
        gradient = np.append(self.times(z[:-1]), 0)
        return z @ gradient / 2, gradient

    def beta(self, z: Array) -> Array:
        return z[:-1].copy()


class KeptRows:
    """The Newton system of some rows and, as one more, of the rate, whose gradient is `first`.

    `softness` is one over their curvatures. A unit of force moves the bias by `give`.
    A step is dβ, df, dα of the kept rows, dλ and db, in one vector.
    """

    def __init__(
        self, basis: Expansion, kept: Array, first: Array, softness: Array, give: float
    ) -> None:
        self.basis, self.kept, self.first, self.give = basis, kept, first, give
        self.index = np.concatenate([kept, [0]])  # the last place is the rate's
        self.sums = np.ones(len(softness))
        self.sums[-1] = first.sum()
        across = basis.times(first) if self.sums[-1] else first
        # A copy of a few rows makes their products cheap. A copy of many costs more than it saves.
        self.rows = basis.K[self.index] if len(kept) <= max(300, len(first) / 4) else None
        if self.rows is None:
            G = np.zeros((len(softness), len(softness)))
            for i, row in enumerate(kept):  # only the upper triangle is read
                basis.K[row].take(self.index[i:], out=G[i, i:], mode="clip")
        else:
            self.rows[-1] = across
            G = self.rows.take(self.index, axis=1)
        G[:, -1] = across[self.index]
        G[-1, -1] = across @ first
        G.flat[:: len(G) + 1] += softness
        G = blas.dsyr(give, self.sums, a=G.T, lower=True, overwrite_a=True)
        self.factor = lapack.dpotrf(G, lower=True, clean=False, overwrite_a=True)[0]

    def respond(self, forces: Array, effect: Array, total: float, aim: Array | float = 0) -> Array:
        """The step under these forces, in which the kept rows try to move by `aim`.

        `effect` is K @ forces, and `total` is the force on the bias.
        """
        felt = effect[self.index]
        felt[-1] = self.first @ effect
        held = lapack.dpotrs(self.factor, aim - felt - self.give * total * self.sums, lower=True)[0]
        d_beta, db = forces + held[-1] * self.first, self.give * (total + held @ self.sums)
        d_beta[self.kept] += held[:-1]
        df = self.basis.times(d_beta) if self.rows is None else effect + held @ self.rows
        return np.concatenate([d_beta, df + db, held, [db]])

    def bent(self, step: Array, bend: Array, distance: float) -> Array:
        """Correct a step for the curvature `bend` of all rows, by conjugate gradients.

        The smaller the `distance` from the optimum, the more exact the correction.
        """
        scores = slice(len(bend), 2 * len(bend))
        goal = min(0.1, 3 * np.cbrt(distance)) * abs(step[: len(bend)] @ step[scores])
        forces, direction, pull, memory = -bend * step[scores], 0 * step, 0 * bend, 0.0
        for _ in range(20):
            response = self.respond(forces, self.basis.times(forces), forces.sum())
            if (error := forces @ response[scores]) <= 0:
                break
            direction, pull = response + memory * error * direction, forces + memory * error * pull
            df = direction[scores]
            curvature = (change := pull + bend * df) @ df
            # Where the direction is flat or leads down from a saddle, go a bounded way and stop.
            floor = 0.2 * (pull @ df) * (min(1, 100 * distance) if curvature > 0 else 1)
            length = error / max(curvature, floor)
            step = step + length * direction
            if curvature < floor or error < goal:
                break
            forces, memory = forces - length * change, 1 / error
        return step
