"""The matrix X of a linear model, whose scores are X @ θ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coursekit.support.arrays import Array, Matrix


def is_sparse(X: Matrix) -> bool:
    return not isinstance(X, np.ndarray)


def with_ones(features: Matrix) -> Matrix:
    """The features with a leading column of ones, which carries the bias."""
    m, n = features.shape
    if is_sparse(features):
        from scipy import sparse  # whoever has a sparse array has SciPy

        rows = features.tocsr()  # sparse.hstack would copy everything twice
        starts = rows.indptr[:-1]
        entries = np.insert(rows.data, starts, 1), np.insert(rows.indices + 1, starts, 0)
        ends = rows.indptr + np.arange(m + 1, dtype=rows.indptr.dtype)
        return sparse.csr_array((*entries, ends), (m, n + 1), dtype=float)
    X = np.ones((m, n + 1), order="F" if m > n else "C")  # quickest along its longer side
    X[:, 1:] = features
    return X


def by_row(values: Array, like: Array) -> Array:
    """One value a row, shaped to multiply `like`, which may have a column for each class."""
    return values if like.ndim == 1 else values[:, None]


@dataclass(frozen=True)
class Centred:
    """(A − mean) / scale for a sparse A. Written out it has no zeros, so it is only multiplied."""

    A: Matrix
    mean: Array
    scale: Array
    is_transposed: bool = False

    def __matmul__(self, x: Array) -> Array:
        scale = by_row(self.scale, x)
        if self.is_transposed:
            return (self.A @ x - np.multiply.outer(self.mean, x.sum(axis=0))) / scale
        return self.A @ (w := x / scale) - self.mean @ w

    @cached_property
    def T(self) -> "Centred":
        return Centred(self.A.T, self.mean, self.scale, not self.is_transposed)


def standardise(
    X: Matrix, penalty: str | None, lam: float, counts: Array
) -> tuple[Matrix, Array, Array, Callable[[Array], Array]]:
    """Change variables so that a solver meets a round bowl. The minimum stays the same.

    Returns the new X, each new weight's strength in Σ l1·|θ| + Σ l2·θ², and the way back to θ.
    """
    l1, l2 = (lam * (penalty == kind) * np.sign(np.arange(X.shape[1])) for kind in ("l1", "l2"))
    shares = counts / counts.sum()
    Z, origin = from_first_row(X)
    mean = shares @ Z
    if is_sparse(Z):
        squares = shares @ type(Z)((Z.data**2, Z.indices, Z.indptr), Z.shape)  # Z.power is slow
        variance = np.maximum(squares - mean**2, 0)
    else:
        Z -= mean
        variance = np.einsum("i,ij,ij->j", shares, Z, Z)
    scale = np.sqrt(variance + 2 * l2 / counts.sum())
    if l2.any() and X.shape[1] > len(shares):
        # Most directions curve by the penalty alone, and alike, so give most columns one scale.
        # But the gradient of a column that shrank too far would pass for flat.
        scale = np.clip(np.quantile(scale, 1 - len(shares) / X.shape[1] / 50), scale, 20 * scale)
    scale[0] = scale[scale == 0] = 1
    if is_sparse(Z):
        Z = Centred(Z, np.r_[-1, mean[1:]], scale)
    else:
        Z *= 1 / scale
        Z[:, 0] = 1

    def restore(standard: Array) -> Array:
        theta = standard / by_row(scale, standard)
        theta[0] -= (origin + mean)[1:] @ theta[1:]
        return theta

    return Z, l1 / scale, l2 / scale**2, restore


def from_first_row(X: Matrix) -> tuple[Matrix, Array]:
    """X − origin, and that origin: a constant column becomes exactly 0, not rounding noise.

    Of a sparse X, only the columns without a zero move. The others are never far from 0.
    """
    if not is_sparse(X):
        return np.subtract(X, X[0], dtype=float), X[0]
    is_full = np.bincount(X.indices, minlength=X.shape[1]) == X.shape[0]
    Z, origin = X.astype(float), X[:1].toarray()[0] * is_full
    near = np.flatnonzero(Z.indices <= int(np.flatnonzero(origin).max(initial=-1)))  # mostly few
    Z.data[near] -= origin[Z.indices[near]]
    return Z, origin
