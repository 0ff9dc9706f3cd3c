"""SVMperf: a structured SVM whose loss is the pure error of the whole labeling."""

import numpy as np
from scipy.linalg.lapack import dgesv

from coursekit._types import Array
from coursekit.models.most_violated import margin_losses, most_violated_labeling, settled
from coursekit.models.rival_base import KernelRival, Solution

# Cutting at the working set's own optimum zigzags, so go only this share of the way to it.
_STRIDE = 0.25
# Keeps the linear systems regular when planes are dependent, as they are with a linear kernel.
_JITTER = 1e-12


def cutting_planes(
    K: Array, y: Array, C: float, tol: float = 1e-3, max_iter: int = 2000
) -> Solution:
    """Solve SVMperf's program for a kernel matrix and labels ±1, to a relative gap of ``tol``."""
    losses, working_set = margin_losses(y), WorkingSet(K, C)
    beta, K_beta, b = np.zeros(len(y)), np.zeros(len(y)), 0.0
    lowest = np.inf
    for n_iter in range(1, max_iter + 1):  # noqa: B007
        f = K_beta + b
        labeling, loss = most_violated_labeling(y, settled(f), losses)
        objective = beta @ K_beta / 2 + C * (loss - (y - labeling) @ f) / 2
        if objective < lowest:
            lowest, best = objective, (beta, K_beta, b)
        working_set.add((y - labeling) / 2, loss / 2)
        new_beta, new_K_beta, new_b, bound = working_set.improve()
        # The second term is for an optimum so near 0 that rounding in ξ outweighs it.
        if converged := lowest - bound <= tol * lowest + 1e-6 * C:
            break
        beta = best[0] + _STRIDE * (new_beta - best[0])
        K_beta = best[1] + _STRIDE * (new_K_beta - best[1])
        b = best[2] + _STRIDE * (new_b - best[2])
    return Solution(best[0], float(best[2]), float(lowest), n_iter, bool(converged))


class WorkingSet:
    """Solve ``min ½βᵀKβ + Cξ`` subject to ``dⱼᵀ(Kβ + b) ≥ lossⱼ − ξ`` for the planes j so far.

    The dual has one weight a plane: ``β = Σ aⱼdⱼ`` with ``a ≥ 0``, ``Σ a = C`` and ``Σ β = 0``.
    An active-set method solves it from the last solution, so a new plane costs a few small linear
    systems. Plane 0 is ``ξ ≥ 0``.
    """

    def __init__(self, K: Array, C: float) -> None:
        self.K, self.C = K, C
        self.size = 1
        self.planes = np.zeros((64, len(K)))
        self.plane_scores = np.zeros((64, len(K)))
        # Rows 0 and 1 of the optimality system belong to ξ and b, and row j + 2 to plane j.
        self.system = np.zeros((66, 66))
        self.system[0, 2] = self.system[2, 0] = 1
        self.system[1, 1] = -1e-9 * C
        self.target = np.zeros(66)
        self.target[0] = C
        self.active = np.arange(3)
        self.solution = np.array([0, 0, C], dtype=float)

    def add(self, plane: Array, loss: float) -> None:
        """Add the constraint ``planeᵀf ≥ loss − ξ``."""
        j = self.size
        if j == len(self.planes):
            self.planes = np.pad(self.planes, ((0, j), (0, 0)))
            self.plane_scores = np.pad(self.plane_scores, ((0, j), (0, 0)))
            self.system, self.target = np.pad(self.system, (0, j)), np.pad(self.target, (0, j))
        self.planes[j], self.plane_scores[j] = plane, self.K @ plane
        row = self.system[j + 2, : j + 3]
        row[0], row[1], row[2:] = 1, plane.sum(), self.planes[: j + 1] @ self.plane_scores[j]
        # Two equal rows with opposite labels make a plane of length 0, a twin of plane 0.
        row[-1] = max(row[-1] * (1 + _JITTER), _JITTER * self.K.diagonal().mean())
        self.system[: j + 3, j + 2] = row
        self.target[j + 2] = loss
        self.size += 1

    def improve(self) -> tuple[Array, Array, float, float]:
        """Bring in the most violated plane. Return β, Kβ, b and the dual value.

        Any dual value is a lower bound on the full problem's optimum, so one plane a call will do.
        """
        end = self.size + 2
        violation = self.target[2:end] - self.solution @ self.system[self.active, 2:end]
        violation[self.active[2:] - 2] = 0
        if violation.max() > 1e-7:
            self._activate(2 + violation.argmax())
        weights, used = self.solution[2:], self.active[2:] - 2
        beta, scores = weights @ self.planes[used], weights @ self.plane_scores[used]
        bound = weights @ self.target[used + 2] - beta @ scores / 2
        return beta, scores, self.solution[1], bound

    def _activate(self, row: int) -> None:
        """Give a plane weight, and drop the planes whose weights reach zero on the way."""
        active = np.concatenate([self.active, [row]])
        current = np.concatenate([self.solution, [0.0]])
        while True:
            system = self.system.take(active, axis=0).take(active, axis=1)
            wanted = dgesv(system.T, self.target[active], overwrite_a=True)[2]
            step = wanted - current
            if current[-1] == 0 and wanted[-1] < 0:
                # The dual is flat this way and rounding bent it upwards: go as far as we can.
                step = -step
            elif wanted[2:].min() >= 0:
                self.active, self.solution = active, wanted
                return
            falling = 2 + (step[2:] < 0).nonzero()[0]
            shares = -current[falling] / step[falling]
            first = shares.argmin()
            keep = np.arange(len(active)) != falling[first]
            active, current = active[keep], (current + shares[first] * step)[keep]


class SVMPerf(KernelRival):
    """A support vector machine that bounds the pure error of the whole training set.

    Minimises ``½‖w‖² + Cξ`` subject to ``½ Σ (yᵢ − y′ᵢ) f(xᵢ) ≥ D·PL(y′, y) − ξ`` for every
    labeling y′, by cutting planes. The scale ``D = m·2p(1−p)`` gives C the meaning it has in the
    SVM: with classes of equal size the two are the same classifier.

    Parameters
    ----------
    C : float, default=1.0
        Weight of the loss against ``½‖w‖²``. Larger values take more iterations.
    kernel : {"rbf", "linear", "poly", "precomputed"}, default="rbf"
    gamma, degree, coef0
        The kernel's parameters, as in :class:`sklearn.svm.SVC`.
    tol : float, default=1e-3
        Stop once the objective is proved to be within this share of the optimum.
    max_iter : int, default=2000
        The most cutting planes to add.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    dual_coef_ : ndarray of shape (1, m)
        β in ``f(x) = Σ βⱼK(xⱼ, x) + b``.
    intercept_ : ndarray of shape (1,)
    objective_ : float
    n_iter_ : int
        The number of cutting planes.
    """

    def _solve(self, K: Array, y: Array) -> Solution:
        return cutting_planes(K, y, self.C, self.tol, self.max_iter)
