"""From PASVM's rows to the solver's basis and back to coefficients: exact, Nyström or linear."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.linalg import blas, svd

from coursekit.algorithms.basis import (
    Basis,
    Coordinates,
    Factor,
    factorise,
    feature_basis,
    kernel_basis,
)
from coursekit.algorithms.linear import from_first_row
from coursekit.algorithms.svm import Solution
from coursekit.language import say
from coursekit.models.base import compact
from coursekit.models.expansion import Expansion
from coursekit.models.kernels import Kernel
from coursekit.models.lapack import Lapack
from coursekit.models.pasvm_split import SplitBasis
from coursekit.support.arrays import Array, Matrix

SPLIT_FROM = 250  # from this many independent rows, a Newton step factorises only some of them
LARGE = 1000  # past this many, more digits are dear
_WIDE = 0.1  # `SplitBasis` pays if the mean of K is this share of its diagonal or more
# The most sparse features for which a Newton step factorises its matrix.
MOST_FACTORISED = 500

Coefficients: TypeAlias = Callable[[Solution], tuple[Array, float]]  # (β, b)


class Space(NamedTuple):
    """The functions that a fit chooses from: f(x) = kernel(x) @ β + b, or x @ β + b if linear."""

    basis: Coordinates
    kernel: Kernel | None
    coefficients: Coefficients
    neglected: float = 0.0  # as in `Factor`
    is_wide: bool = False  # whether it is for the method of multipliers
    exact: Callable[[], "Space"] | None = None  # the slow, sure way, should that fail


def exact_space(kernel: Kernel, X1: Matrix, X2: Matrix | None) -> Space:
    """Return the span of K(·, x_j) over all of D₁."""
    m, unlabelled = X1.shape[0], 0 if X2 is None else X2.shape[0]
    if m > 5_000 or m * (m + unlabelled) > 40_000_000:
        sentence = (
            "The exact kernel takes at most 5,000 labelled rows and 40,000,000 kernel entries, but "
            "there are {m:,} labelled and {unlabelled:,} unlabelled rows. Set n_components (300, "
            "say) for a Nyström approximation, or use kernel='linear'."
        )
        raise ValueError(say(sentence, m=m, unlabelled=unlabelled))
    if kernel.name == "rbf" and X2 is None and m >= SPLIT_FROM:  # nothing to check or to project
        half = Expansion(lambda i, j: kernel.subset(np.arange(i, m))(X1[i:j]), m, m)
        split = cache(lambda: Space(SplitBasis(kernel(X1), m), kernel, _as_found))
        return Space(half, kernel, _as_found, exact=split)
    K = kernel(X1)
    # The shipped study's kernels take the interior-point method, on whose optima its scores rest.
    is_active = kernel.name != "precomputed" or m > LARGE
    pays = is_active or K[::8].mean() >= _WIDE * K.diagonal().mean()
    splits = pays and m >= SPLIT_FROM and unlabelled <= m
    factor = factorise(K, Lapack())
    # The split takes K as it is, so K must be semi-definite to within rounding.
    is_exact = factor.neglected <= 2e-12 * K.diagonal().max()
    if splits and is_exact and len(factor.pivots) >= SPLIT_FROM:
        whole, coefficients = (K, _as_found) if X2 is None else _with_D2(K, kernel(X2), factor)
        return _whole_space(kernel, whole, m, coefficients, is_active, factor.neglected)
    kernel, pivots = kernel.subset(factor.pivots), factor.pivots
    basis = kernel_basis(factor, Lapack(), None if X2 is None else kernel(X2))
    return Space(basis, kernel, lambda found: (found.beta[pivots], found.b), factor.neglected)


def _as_found(found: Solution) -> tuple[Array, float]:
    return found.beta, found.b


def _whole_space(
    kernel: Kernel, K: Array, m: int, read: Coefficients, is_active: bool, neglected: float = 0.0
) -> Space:
    """Return the same span with a coefficient for every row of K. The first m are D₁."""
    if not is_active:
        return Space(SplitBasis(K, m), kernel, read, neglected)
    split = cache(lambda: _whole_space(kernel, K.copy(), m, read, False, neglected))
    half = Expansion(lambda i, j: K[i:j, i:], len(K), m)
    return Space(half, kernel, read, neglected, exact=split)


def _with_D2(K: Array, cross: Array, factor: Factor) -> tuple[Array, Coefficients]:
    """Return K with the rows of D₂, which enter as their projections on the span of D₁."""
    m, rank = len(K), len(factor.pivots)
    L = np.asfortranarray(factor.features[:rank])
    features = blas.dtrsm(1, L, cross[:, factor.pivots], side=1, lower=True, trans_a=True)
    cross[:, factor.order[rank:]] = features @ factor.features[rank:].T

    def coefficients(found: Solution) -> tuple[Array, float]:
        beta = found.beta
        beta[factor.pivots] += blas.dtrsv(L, beta[m:] @ features, lower=True, trans=True)
        return beta[:m], found.b

    return np.block([[K, cross.T], [cross, features @ features.T]]), coefficients


def nystroem_space(kernel: Kernel, X1: Matrix, X2: Matrix | None, landmarks: Array) -> Space:
    """Return the span of K(·, x_j) over some rows of D₁, as explicit features."""
    kernel = kernel.subset(landmarks)
    factor = factorise(kernel(X1[landmarks]), Lapack())
    pivots = kernel.subset(factor.pivots)
    space = _feature_space(_stacked(X1, X2), X1.shape[0], pivots, factor.inverse(Lapack()).T)
    return space._replace(kernel=pivots, neglected=factor.neglected)


def linear_space(X1: Matrix, X2: Matrix | None) -> Space:
    """Return the space of all w. Wide rows that are mostly zeros stay sparse."""
    rows, m = compact(_stacked(X1, X2)), X1.shape[0]
    exact = cache(partial(_span_of_rows, rows, m))
    if not sparse.issparse(rows) or rows.shape[1] <= MOST_FACTORISED:
        return exact()

    (moved, origin), (count, n) = from_first_row(rows), rows.shape
    squares = (moved * moved).mean(axis=0)
    used = np.flatnonzero(squares)
    # A few columns in large units would drown the others: shrink them, and their penalty alike.
    usual = np.minimum(squares, np.quantile(squares[used], 0.9)).sum() if len(used) else 1
    shrink = 1 / np.sqrt(np.maximum(squares[used] / usual, 1))
    B = sparse.csr_array((shrink, (used, np.arange(len(used)))), shape=(n, len(used) + 1))
    A = sparse.hstack([moved[:, used], sparse.csr_array(np.ones((count, 1)))], format="csr")
    A.data *= np.r_[shrink, 1][A.indices]
    basis = Basis(Lapack(), np.arange(m), 0, A, B, B.T @ B, np.r_[0 * shrink, 1])

    def coefficients(found: Solution) -> tuple[Array, float]:
        return B @ found.z, found.b - origin @ (B @ found.z)

    fits = not sparse.issparse(X1) or count * n <= 20_000_000
    return Space(basis, None, coefficients, is_wide=True, exact=exact if fits else None)


def _span_of_rows(rows: Matrix, m: int) -> Space:
    """Return the span of the first m rows, centred. It has no more dimensions than m or n."""
    rows = rows.toarray() if sparse.issparse(rows) else rows
    X1 = rows[:m]
    origin = X1.mean(axis=0)
    _, lengths, directions = svd(np.linalg.qr(X1 - X1[0], mode="r"), full_matrices=False)
    projection = directions[lengths > 1e-14 * lengths[0]].T
    space = _feature_space(rows, m, lambda block: block - origin, projection)

    def coefficients(found: Solution) -> tuple[Array, float]:
        w, b = space.coefficients(found)
        return w, b - origin @ w

    return space._replace(coefficients=coefficients)


def _feature_space(
    rows: Matrix, m: int, expand: Callable[[Matrix], Array], projection: Array
) -> Space:
    """Return the space with the features expand(x) @ projection. The first m rows are D₁."""
    design = np.ones((rows.shape[0], projection.shape[1] + 1))
    for block, features in zip(blocks(rows), blocks(design), strict=True):
        features[:, :-1] = expand(block) @ projection
    # The bias absorbs the mean, and the Newton system is better conditioned without it.
    mean = design[:m, :-1].mean(axis=0)
    design[:, :-1] -= mean

    def coefficients(found: Solution) -> tuple[Array, float]:
        return projection @ found.z[:-1], found.b - mean @ found.z[:-1]

    return Space(feature_basis(design, m, Lapack()), None, coefficients)


def _stacked(X1: Matrix, X2: Matrix | None) -> Matrix:
    if X2 is None:
        return X1
    if sparse.issparse(X1) or sparse.issparse(X2):
        return sparse.vstack([sparse.csr_array(X1), sparse.csr_array(X2)])
    return np.vstack([X1, X2])


def blocks(X: Matrix) -> Iterator[Matrix]:
    """A few rows at a time, so that no large kernel matrix is held whole."""
    return (X[start : start + 2048] for start in range(0, X.shape[0], 2048))
