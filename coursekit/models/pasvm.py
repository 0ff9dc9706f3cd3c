"""PASVM as an estimator. The mathematics is in `algorithms/pasvm.py`."""

import copy
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from coursekit.algorithms.interior_point import Progress, iterate
from coursekit.algorithms.multipliers import solve_wide
from coursekit.algorithms.pasvm import denominator, off_the_plateau, rare_side, solve
from coursekit.algorithms.program import Program
from coursekit.algorithms.svm import Solution
from coursekit.language import say
from coursekit.models.base import COUNT, POSITIVE, between, one_of, rule, summed
from coursekit.models.expansion import Expansion
from coursekit.models.kernels import Kernel, KernelClassifier
from coursekit.models.pasvm_active import solve_active
from coursekit.models.pasvm_space import (
    LARGE,
    Space,
    blocks,
    exact_space,
    linear_space,
    nystroem_space,
)
from coursekit.models.pasvm_split import SplitBasis
from coursekit.support.arrays import Array

_FAILURES = {
    "steps": "It reached max_iter={steps} with gap {last.gap:.1e}, residual {last.residual:.1e} "
    "and infeasibility {last.infeasibility:.1e}. Raise max_iter or tol, standardise the features, "
    "or lower C or slope.",
    "rounding": "Rounding made its Newton system singular. Standardise the features, or lower C.",
    "side": "It stopped on the constraint, where predicting the rare class more often would lower "
    "the objective. Try a smaller slope.",
    "scale": "C times the kernel's values is so large that directions lost to rounding matter. "
    "Standardise the features, or lower C.",
}


class PASVM(KernelClassifier):
    """The pure-accuracy support vector machine, for two classes.

    It minimises ``½‖w‖² + C Σ max(0, 1 − y f(x))`` over the labelled rows D₁, subject to
    ``(1 − 2p) (q̂ − p) ≥ 0``, where ``q̂`` is the mean of ``σ(slope · f(x))`` over rows D₂ that
    need no labels. The program is a reconstruction of Wang, Qian, Li and Liu (2020). It is not
    convex, so the optimum is a local one.

    Parameters
    ----------
    C : float, default=1
        Weight of the hinge loss, as in ``SVC``.
    kernel : {"rbf", "linear", "poly", "precomputed"}, default="rbf"
        With "precomputed", X is the kernel matrix of the training rows, and `X_unlabeled` and
        the rows to predict have one column for every training row, held out or not.
    gamma, degree, coef0
        As in ``SVC``, but for "rbf" ``gamma="scale"`` ignores column means that dwarf the spread.
        The "poly" kernel is ``(gamma x·x′ + coef0) ** degree``.
    slope : float, default=4
        Steepness of the sigmoid that stands in for counting positive predictions.
    constraint : {"at_least", "equal", None}, default="at_least"
        "equal" asks for q̂ = p. None gives the plain SVM on D₁.
    prior : float, optional
        p, the share of ``classes_[1]`` in D₂. By default its share of the held-out labels, or
        else of y.
    holdout : float, default=0
        Share of the rows, drawn by class, that become D₂ and leave D₁; the paper uses 0.3.
        With 0, both are all of X. `X_unlabeled` takes its place if given.
    search_r : bool, default=False
        Search over the denominator r, and so over q̂, instead of fixing q̂ by p. About 20 solves.
    n_components : int, optional
        Approximate the kernel from this many random rows (Nyström), so that time and memory
        grow linearly in the rows. Required past 5,000 rows; "linear" has no need of it.
    random_state : int, RandomState or None, default=0
        Draws the holdout and the Nyström rows. The solver is deterministic.
    tol : float or "auto", default="auto"
        Stop when the gap and the residual are below this share of the objective. "auto" is 1e-11,
        but less where digits are dear: 1e-6 for an exact kernel on over 1,000 rows, and 5e-4 for
        the linear kernel on over 500 sparse features.
    max_iter : int, default=500
        Most Newton systems to solve, in both stages together.

    Attributes
    ----------
    classes_ : the two labels; a positive score predicts the second.
    objective_ : the objective at the solution.
    soft_rate_ : q̂ at the solution.
    prior_ : the p that was used.
    r_ : the denominator, 2p(1 − p) unless it was searched for.
    multiplier_ : rise of the objective per unit of rate asked of the rare class; 0 if idle.
    n_iter_ : the number of iterations.
    converged_ : False if the fit warned that it stopped early.
    trace_ : dict of arrays with one entry an iteration: "constrained" (the stage), "objective",
        "gap", "residual", "infeasibility", "soft_rate" and "multiplier".
    intercept_ : b, of shape (1,).
    coef_ : w, of shape (1, n_features); linear kernel only.
    expansion_rows_, dual_coef_ : for other kernels, the rows that span the kernel's features
        (not only the support vectors), and their coefficients:
        ``f(x) = K(x, X[expansion_rows_]) @ dual_coef_[0] + b``.
    """

    _rules = KernelClassifier._rules | {
        "slope": POSITIVE,
        "constraint": one_of("at_least", "equal", None),
        "prior": rule(
            lambda v: v is None or between(0, v, 1),
            "{name} must be None or the share of classes_[1], above 0 and below 1, not {value!r}.",
        ),
        "holdout": rule(
            lambda v: between(-1, v, 1) and v >= 0,
            "{name} must be a share of the rows, from 0 up to but not including 1, not {value!r}.",
        ),
        "search_r": rule(lambda v: v in (0, 1), "{name} must be True or False, not {value!r}."),
        "n_components": one_of(None, otherwise=COUNT),
        "tol": one_of("auto", otherwise=POSITIVE),
    }

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: str | float = "scale",
        slope: float = 4.0,
        constraint: str | None = "at_least",
        prior: float | None = None,
        holdout: float = 0.0,
        *,
        degree: int = 3,
        coef0: float = 0.0,
        search_r: bool = False,
        n_components: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        tol: float | str = "auto",
        max_iter: int = 500,
    ) -> None:
        self.C, self.slope, self.constraint, self.search_r = C, slope, constraint, search_r
        self.kernel, self.gamma, self.degree, self.coef0 = kernel, gamma, degree, coef0
        self.prior, self.holdout, self.n_components = prior, holdout, n_components
        self.random_state, self.tol, self.max_iter = random_state, tol, max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None = None) -> Self:
        """Fit to the labelled rows X, y. `X_unlabeled`, if given, is D₂. Both may be sparse."""
        self._solve(*self._prepare(X, y, X_unlabeled))
        return self

    def fit_each_C(
        self, X: ArrayLike, y: ArrayLike, Cs: Iterable[float], X_unlabeled: ArrayLike | None = None
    ) -> list[Self]:
        """Return a fitted copy for each C, splitting the rows and factorising the kernel once."""
        template = copy.copy(self)
        prepared = template._prepare(X, y, X_unlabeled)
        models = []
        for C in Cs:
            model = copy.copy(template)
            model.C = C
            model._check_parameters()
            model._solve(*prepared)
            models.append(model)
        return models

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the score f(x) of each row."""
        check_is_fitted(self, "intercept_")
        rows = self._features(X)
        if self._kernel is None:
            return rows @ self.coef_[0] + self.intercept_[0]
        scores = [self._kernel(block) @ self.dual_coef_[0] for block in blocks(rows)]
        return np.concatenate(scores) + self.intercept_[0]

    def _prepare(self, X: Any, y: Any, X2: Any) -> tuple[Space, Array]:
        """Check the input, and return what every C shares: the space and D₁'s labels as ±1."""
        for name in ("intercept_", "coef_", "dual_coef_", "expansion_rows_"):
            self.__dict__.pop(name, None)
        X, self.classes_, positive = self._examples(X, y)
        if self.search_r and self.constraint is None:
            raise ValueError(
                "search_r=True moves the constraint, but constraint=None removes it. "
                "Drop one of them."
            )
        if self.kernel == "precomputed":
            _check_symmetric(X)

        labelled, counted, X1 = np.arange(len(positive)), positive, X
        random = check_random_state(self.random_state)
        if X2 is not None:
            try:
                X2 = summed(self._features(X2))
            except ValueError as error:
                sentence = "X_unlabeled must be rows like those of X. {error}"
                raise ValueError(say(sentence, error=error)) from error
        elif self.holdout:
            labelled, held = split_by_class(positive, self.holdout, random)
            X1, X2, counted = X[labelled], X[held], positive[held]
        self.prior_ = float(counted.mean() if self.prior is None else self.prior)

        vectors, gamma = (X1, self._gamma(X)) if self.kernel in ("rbf", "poly") else (None, 0.0)
        kernel = Kernel(self.kernel, gamma, self.degree, self.coef0, labelled, vectors)
        size = X.shape[1] if self.kernel == "linear" else self.n_components or len(labelled)
        with _blas_threads_for(min(size, len(labelled)), len(labelled)):
            if self.kernel == "linear":
                space = linear_space(X1, X2)
            elif self.n_components is None:
                space = exact_space(kernel, X1, X2)
            else:
                space = nystroem_space(kernel, X1, X2, random.permutation(len(labelled))[:size])
        return space, 2.0 * positive[labelled][space.basis.order] - 1

    def _solve(self, space: Space, y: Array) -> None:
        svm, p = Program(space.basis, y, float(self.C), float(self.slope)), self.prior_
        searching = self.search_r and p != 0.5  # At p = ½ every rate gives the same r.
        # Overflow ends the iteration, which is then reported in words.
        with (
            _blas_threads_for(min(len(svm.basis.bias_direction), len(y)), len(y)),
            np.errstate(all="ignore"),
        ):
            if searching:
                found = self._search_r(space, svm, p)
            else:
                found = self._minimise(space, svm, p, None if self.search_r else self.constraint)

        if space.exact and not found.converged:
            return self._solve(space.exact(), y)

        beta, bias = space.coefficients(found)
        self._kernel, self.intercept_ = space.kernel, np.array([bias])
        if space.kernel is None:
            self.coef_ = beta[None]
        else:
            self.expansion_rows_, self.dual_coef_ = space.kernel.rows, beta[None]
        self.objective_ = found.program.objective(found.z)
        self.soft_rate_ = svm.soft_rate(space.basis.scores(found.z))
        self.r_ = denominator(p, self.soft_rate_ if searching else p)
        self.multiplier_, self.n_iter_ = rare_side(p) * found.multiplier + 0.0, len(found.trace)
        self.trace_ = {
            name: np.array([getattr(row, name) for row in found.trace]) for name in Progress._fields
        }
        self.trace_["multiplier"] = rare_side(p) * self.trace_["multiplier"] + 0.0

        failure = found.failure or ("scale" if self.C * space.neglected > 1e-2 else None)
        self.converged_ = failure is None
        if failure is not None:
            last = found.trace[-1] if found.trace else None
            cause = say(_FAILURES[failure], steps=self.max_iter, last=last)
            sentence = (
                "PASVM did not converge. {cause} The model meets the constraint but may not be "
                "optimal."
            )
            warnings.warn(say(sentence, cause=cause), ConvergenceWarning, stacklevel=3)

    def _minimise(self, space: Space, svm: Program, p: float, constraint: str | None) -> Solution:
        is_large = isinstance(space.basis, Expansion | SplitBasis) and len(svm.y) > LARGE
        auto = 5e-4 if space.is_wide else 1e-6 if is_large else 1e-11
        tol = auto if self.tol == "auto" else float(self.tol)
        if space.is_wide:
            return solve_wide(svm, p, constraint, tol, self.max_iter)
        if isinstance(space.basis, Expansion):
            # One that takes over 100 steps has stalled, and `space.exact` is then the quicker way.
            return solve_active(svm, p, constraint, tol, min(self.max_iter, 100))
        found = solve(svm, iterate(svm, tol), p, constraint, tol, self.max_iter)
        return off_the_plateau(found, constraint, tol, self.max_iter)

    def _search_r(self, space: Space, svm: Program, p: float) -> Solution:
        """Minimise the ratio itself: try other soft rates, each with the C that its r implies."""
        tried = []

        def ratio_objective(q: float) -> float:
            program = replace(svm, C=svm.C * denominator(p, p) / denominator(p, q))
            found = self._minimise(space, program, q, "equal")
            tried.append(found)
            return program.objective(found.z)

        # The ratio may have several minima, so a grid picks the stretch for Brent's method.
        grid = np.unique([0.0, p, *np.linspace(0.1, 0.9, 9), 1.0])
        best = int(np.argmin([ratio_objective(float(q)) for q in grid[1:-1]]))
        bounds = grid[best], grid[best + 2]
        minimize_scalar(ratio_objective, bounds=bounds, method="bounded", options={"xatol": 1e-3})
        return min(tried, key=lambda found: found.program.objective(found.z))


def split_by_class(
    positive: Array, holdout: float, random: np.random.RandomState
) -> tuple[Array, Array]:
    """Return the rows of D₁ and of D₂, with at least one of each class in both."""
    if np.bincount(positive).min() < 2:
        raise ValueError(
            "holdout needs two rows of each class, one to keep and one to hold out, but one "
            "class has a single row. Set holdout=0."
        )
    # Drawn over all rows, so that the split does not depend on which class is called positive.
    shuffled = random.permutation(len(positive))
    held = np.zeros(len(positive), dtype=bool)
    for label in (0, 1):
        rows = shuffled[positive[shuffled] == label]
        held[rows[: min(max(round(holdout * len(rows)), 1), len(rows) - 1)]] = True
    return np.flatnonzero(~held), np.flatnonzero(held)


def _check_symmetric(K: Array) -> None:
    # Two products with one uneven vector cost far less than comparing with the transpose.
    probe = np.cos(np.arange(len(K)))
    if np.abs(K @ probe - probe @ K).max() > 1e-4 * max(K.max(), -K.min()):
        raise ValueError(
            "With kernel='precomputed', X must be symmetric. Pass K(X_train, X_train), "
            "with rows and columns in the same order."
        )


thread_pools = cache(ThreadpoolController)


def _blas_threads_for(columns: int, rows: int) -> AbstractContextManager[Any]:
    """Keep BLAS to one thread on small matrices, where waking others costs more than it saves."""
    if rows * columns**2 > 2e9:
        return nullcontext()
    return thread_pools().limit(limits=1, user_api="blas")
