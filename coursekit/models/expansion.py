"""The coefficients of a kernel expansion as coordinates, and a Newton step in them."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas, lapack

from coursekit.support.arrays import Array

_BLOCK = 128  # rows at a time, so that no temporary is large


class Expansion:
    """`Coordinates` z = (β, b). K has the m labelled rows, then those of D₂ if it is not D₁.

    Only its upper triangle is held, row after row. `corner(i, j)` returns K[i:j, i:].
    """

    def __init__(self, corner: Callable[[int, int], Array], n: int, m: int) -> None:
        self.n, self.order, self.bias_direction = n, np.arange(m), np.append(np.zeros(n), 1)
        self.packed, rows = np.empty(n * (n + 1) // 2), np.arange(n)
        self.starts = rows * (2 * n - rows - 1) // 2  # K[i, j] is at starts[i] + j, for i ≤ j
        for i in range(0, n, _BLOCK):
            parts = [row[k:] for k, row in enumerate(corner(i, i + _BLOCK))]
            np.concatenate(parts, out=self.packed[self.starts[i] + i :][: sum(map(len, parts))])
        self.diagonal = self.packed[self.starts + rows]
        # Every step works in this one array, as fresh memory is dear. Little of it is ever touched.
        self.work, self._copied = np.empty(n * n + (n // 4 + 2) ** 2 + 2 * n), rows[:0]

    def rows(self, chosen: Array, out: Array) -> Array:
        for i, row in zip(chosen.tolist(), out, strict=True):
            self.packed[i:].take(self.starts[:i], out=row[:i], mode="clip")
            row[i:] = self.packed[self.starts[i] + i : self.starts[i] + self.n]
        return out

    def copies(self, kept: Array) -> tuple[Array, Array] | None:
        """Which rows have whole copies, these among them, and the copies. None if it will not pay.

        They last from step to step, in `work`, past the place of a Newton system of n/4 rows.
        """
        n, old = self.n, self._copied
        if n <= 1000 or len(kept) > n // 4:
            self._copied = old[:0]
            return None
        new, store = np.setdiff1d(kept, old), self.work[(n // 4 + 1) ** 2 :]
        self._copied = np.concatenate([old, new])
        copies = store[: len(self._copied) * n].reshape(-1, n)
        self.rows(new, copies[len(old) :])
        return self._copied, copies

    def among(self, chosen: Array, out: Array) -> None:
        """Write K of these ascending rows with each other into the upper triangle of `out`."""
        for i in range(0, len(chosen), _BLOCK):
            places = self.starts[chosen[i : i + _BLOCK], None] + chosen[i:]
            out[i : i + _BLOCK, i:] = self.packed.take(places)

    def times(self, beta: Array) -> Array:
        return blas.dspmv(self.n, 1, self.packed, beta, lower=True)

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
        self.across = across = basis.times(first) if self.sums[-1] else first
        self.copies = basis.copies(kept)
        G = basis.work[: len(softness) ** 2].reshape(len(softness), -1)
        basis.among(kept, G[:-1, :-1])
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
        half = blas.dtrsv(self.factor, aim - felt - self.give * total * self.sums, lower=True)
        held = blas.dtrsv(self.factor, half, lower=True, trans=True)
        d_beta, db = forces + held[-1] * self.first, self.give * (total + held @ self.sums)
        d_beta[self.kept] += held[:-1]
        if self.copies is None:
            df = self.basis.times(d_beta)
        else:
            (copied, rows), added = self.copies, np.zeros(len(forces))
            added[self.kept] = held[:-1]
            df = effect + added[copied] @ rows + held[-1] * self.across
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
