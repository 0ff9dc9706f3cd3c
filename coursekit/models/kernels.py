"""What the kernel classifiers share: a kernel against stored rows, and its parameters."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils import Tags, assert_all_finite

from coursekit.algorithms.kernels import polynomial, rbf
from coursekit.algorithms.linear import from_first_row
from coursekit.language import say
from coursekit.models.base import COUNT, POSITIVE, Classifier, Rule, between, one_of, rule
from coursekit.support.arrays import Array, Matrix


@dataclass(frozen=True)
class Kernel:
    """K(·, x_j) for chosen training rows j. `vectors` is None if the kernel is precomputed."""

    name: str
    gamma: float
    degree: int
    coef0: float
    rows: Array
    vectors: Matrix | None

    def __call__(self, X: Matrix) -> Array:
        if self.vectors is None:
            return X[:, self.rows]
        with np.errstate(over="ignore", invalid="ignore"):
            if not len(self.rows):
                K = np.zeros((X.shape[0], 0))
            elif sparse.issparse(X) or sparse.issparse(self.vectors):
                K = self._of_sparse(sparse.csr_array(X), sparse.csr_array(self.vectors))
            elif self.name == "linear":
                K = X @ self.vectors.T
            elif self.name == "rbf":
                K = rbf(X, self.vectors, self.gamma)
            else:
                K = polynomial(X, self.vectors, self.gamma, self.degree, self.coef0)
            is_finite = np.isfinite(K.sum())
        if not is_finite:
            raise ValueError("The kernel overflows. Standardise the features, or lower the degree.")
        return K

    def _of_sparse(self, A: Matrix, B: Matrix) -> Array:
        if self.name == "rbf":  # as in `rbf`, lest a column far from zero take all the digits
            B, origin = from_first_row(B)
            A = A - sparse.kron(np.ones((A.shape[0], 1)), sparse.csr_array(origin[None]), "csr")
        settings = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        return pairwise_kernels(A, B, self.name, filter_params=True, **settings)

    def subset(self, chosen: Array) -> "Kernel":
        """Return the kernel against some of these rows."""
        vectors = None if self.vectors is None else self.vectors[chosen]
        return replace(self, rows=self.rows[chosen], vectors=vectors)


class KernelClassifier(Classifier):
    """Base of PASVM and its rivals: two classes, and the kernels of scikit-learn's SVC."""

    _rules: ClassVar[dict[str, Rule]] = {
        "kernel": one_of("rbf", "linear", "poly", "precomputed"),
        "C": POSITIVE,
        "gamma": one_of("scale", "auto", otherwise=POSITIVE),
        "degree": COUNT,
        "coef0": rule(lambda v: between(-np.inf, v), "{name} must be a number, not {value!r}."),
        "tol": POSITIVE,
        "max_iter": COUNT,
    }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def _examples(self, X: Any, y: Any) -> tuple[Matrix, Array, Array]:
        X, classes, index = super()._examples(X, y)
        if self.kernel == "precomputed" and X.shape[0] != X.shape[1]:
            sentence = (
                "With kernel='precomputed', X must be the square kernel matrix of the training "
                "rows, but its shape is {shape}. Pass that matrix, or use kernel='rbf'."
            )
            raise ValueError(say(sentence, shape=X.shape))
        if self.kernel == "poly":
            _warn_if_far_from_zero(X)
        return X, classes, index

    def _features(self, X: Any, *, reset: bool = False) -> Matrix:
        if self.kernel == "precomputed" and sparse.issparse(X):
            raise TypeError("A precomputed kernel matrix cannot be sparse. Pass X.toarray().")
        if self.kernel == "precomputed" and not reset:
            assert_all_finite(np.asarray(X), input_name="X")  # report a NaN before a wrong width
        return super()._features(X, reset=reset)

    def _gamma(self, X: Matrix) -> float:
        if not isinstance(self.gamma, str):
            return float(self.gamma)
        if self.gamma == "auto":
            return 1 / X.shape[1]
        # SVC pools the columns, so a timestamp's mean counts as spread and flattens the kernel.
        means, variances = _moments(X)
        spread, within = variances.mean() + means.var(), variances.mean()
        if self.kernel != "poly" and spread > 100 * within:
            spread = within
        return float(1 / (X.shape[1] * spread)) if spread else 1.0


def _moments(X: Matrix) -> tuple[Array, Array]:
    """Each column's mean and variance."""
    Z, origin = from_first_row(X)
    mean = Z.mean(axis=0)
    return origin + mean, (Z * Z).mean(axis=0) - mean**2


def _warn_if_far_from_zero(X: Matrix) -> None:
    """The polynomial kernel alone depends on the origin, so it cannot be centred for the user."""
    means, variances = map(np.abs, _moments(X))
    if means.max() > 1000 * np.sqrt(variances.sum()) > 0:
        sentence = (
            "Column {column} lies far from 0 beside the spread of the rows, and drowns the others "
            "in the polynomial kernel. Standardise the features, or use kernel='rbf'."
        )
        warnings.warn(say(sentence, column=int(means.argmax())), stacklevel=4)
