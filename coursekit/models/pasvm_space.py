"""From PASVM's rows to the solver's basis and back to coefficients: exact, Nyström or linear."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import svd

from coursekit._text import say
from coursekit._types import Array
from coursekit.algorithms.basis import Basis, factorise, feature_basis, kernel_basis
from coursekit.algorithms.svm import Solution
from coursekit.models.kernels import Kernel
from coursekit.models.lapack import Lapack


class Space(NamedTuple):
    """The functions that a fit chooses from: f(x) = kernel(x) @ β + b, or x @ β + b if linear."""

    basis: Basis
    kernel: Kernel | None
    coefficients: Callable[[Solution], tuple[Array, float]]  # (β, b)
    neglected: float = 0.0  # as in `Factor`


def exact_space(kernel: Kernel, X1: Array, X2: Array | None) -> Space:
    """Return the span of K(·, x_j) over all of D₁."""
    m, unlabelled = len(X1), 0 if X2 is None else len(X2)
    if m > 5_000 or m * (m + unlabelled) > 40_000_000:
        sentence = (
            "The exact kernel takes at most 5,000 labelled rows and 40,000,000 kernel entries, but "
            "there are {m:,} labelled and {unlabelled:,} unlabelled rows. Set n_components (300, "
            "say) for a Nyström approximation, or use kernel='linear'."
        )
        raise ValueError(say(sentence, m=m, unlabelled=unlabelled))
    factor = factorise(kernel(X1), Lapack())
    kernel, pivots = kernel.subset(factor.pivots), factor.pivots
    basis = kernel_basis(factor, Lapack(), None if X2 is None else kernel(X2))
    return Space(basis, kernel, lambda found: (found.beta[pivots], found.b), factor.neglected)


def nystroem_space(kernel: Kernel, X1: Array, X2: Array | None, landmarks: Array) -> Space:
    """Return the span of K(·, x_j) over some rows of D₁, as explicit features."""
    kernel = kernel.subset(landmarks)
    factor = factorise(kernel(X1[landmarks]), Lapack())
    pivots = kernel.subset(factor.pivots)
    space = _feature_space(X1, X2, pivots, factor.inverse.T)
    return space._replace(kernel=pivots, neglected=factor.neglected)


def linear_space(X1: Array, X2: Array | None) -> Space:
    """Return the span of the rows of D₁, which has no more dimensions than rows or columns."""
    _, lengths, directions = svd(np.linalg.qr(X1, mode="r"), full_matrices=False)
    return _feature_space(X1, X2, np.asarray, directions[lengths > 1e-14 * lengths[0]].T)


def _feature_space(
    X1: Array, X2: Array | None, expand: Callable[[Array], Array], projection: Array
) -> Space:
    """Return the space with the features expand(x) @ projection."""
    rows = X1 if X2 is None else np.vstack([X1, X2])
    design = np.ones((len(rows), projection.shape[1] + 1))
    for block, features in zip(blocks(rows), blocks(design), strict=True):
        features[:, :-1] = expand(block) @ projection
    # The bias absorbs the mean, and the Newton system is better conditioned without it.
    mean = design[: len(X1), :-1].mean(axis=0)
    design[:, :-1] -= mean

    def coefficients(found: Solution) -> tuple[Array, float]:
        return projection @ found.z[:-1], found.b - mean @ found.z[:-1]

    return Space(feature_basis(design, len(X1), Lapack()), None, coefficients)


def blocks(X: Array) -> Iterator[Array]:
    """A few rows at a time, so that no large kernel matrix is held whole."""
    return (X[start : start + 2048] for start in range(0, len(X), 2048))
