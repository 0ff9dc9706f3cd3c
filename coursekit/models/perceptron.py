"""The perceptron as an estimator. The mathematics is in `algorithms/perceptron.py`."""

from collections.abc import Mapping
from typing import Any

from coursekit.algorithms.descent import Descent
from coursekit.algorithms.lazy_penalty import fit_lazily
from coursekit.algorithms.linear import is_sparse
from coursekit.algorithms.perceptron import descend_perceptron, fit_perceptron
from coursekit.models.base import COUNT, POSITIVE, one_of
from coursekit.models.linear import LinearClassifier
from coursekit.support.arrays import Array, Matrix


class Perceptron(LinearClassifier):
    """On each mistake, yθᵀx ≤ 0, takes the step θ ← θ + αyx, from θ = 0.

    With k classes, a mistake is a true class that fails to beat its best rival: the true
    class's column gains αx and the rival's loses it. Training stops when no example is a
    mistake, or at the cap.

    Parameters
    ----------
    penalty, lam
        None, "l1" or "l2", and its strength λ. It shrinks w a little at every step.
    weights : "last", "pocket" or "average"
        What to return: the final θ, the visited θ with the fewest training errors, or the mean
        of θ over all the examples seen. The last two suit classes that overlap, and do not warn.
    solver : "auto" or "descent"
        "descent" visits the examples in the shared loop. "auto" makes the same updates, but
        takes a quicker loop of its own when `batch_size` is 1 and X is sparse or there is no
        penalty.
    learning_rate : float
        α. Without a penalty it only rescales θ.
    batch_size : int or None
        Examples a step: 1 is the classic perceptron, None takes them all.
    max_epochs : int or "auto"
        The most passes over the data. "auto" allows 2,000, but none begins after
        max(4,000, 20m) updates, so that hopeless data is given up quickly. In the shared loop
        every step counts as an update, and five times as many are allowed.
    shuffle, random_state, keep_history, class_weight
        As in `LeastSquaresClassifier`. An example's weight multiplies its step.

    Attributes
    ----------
    theta_, coef_, intercept_, classes_
        As in `LeastSquaresClassifier`.
    n_iter_, n_updates_ : int
        The epochs before the clean pass or the cap, and the steps that changed θ. With a
        penalty, the quicker loop counts every step.
    converged_ : bool
        Whether training ended with no mistake.
    history_ : History or None
        `thetas` from zero on, one more for each update, and the `rows` behind each update.
    """

    _rules = LinearClassifier._rules | {
        "weights": one_of("last", "pocket", "average"),
        "learning_rate": POSITIVE,
        "max_epochs": one_of("auto", otherwise=COUNT),
    }

    def __init__(
        self,
        penalty: str | None = None,
        lam: float = 1.0,
        *,
        weights: str = "last",
        solver: str = "auto",
        learning_rate: float = 1.0,
        batch_size: int | None = 1,
        max_epochs: int | str = "auto",
        shuffle: bool = True,
        random_state: Any = 0,
        keep_history: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.penalty, self.lam, self.weights, self.solver = penalty, lam, weights, solver
        self.learning_rate, self.batch_size, self.max_epochs = learning_rate, batch_size, max_epochs
        self.shuffle, self.random_state, self.keep_history = shuffle, random_state, keep_history
        self.class_weight = class_weight

    def _train(self, X: Matrix, y: Array, counts: Array) -> tuple[Descent, str | None]:
        options: dict[str, Any] = {
            "learning_rate": self.learning_rate,
            "max_epochs": None if self.max_epochs == "auto" else self.max_epochs,
            "rng": self._rng(),
        }
        records: dict[str, Any] = {"weights": self.weights, "keep_history": self.keep_history}
        is_classic = self.solver == "auto" and self.batch_size == 1
        can_wait = is_sparse(X) and self.weights == "last" and not self.keep_history
        if is_classic and not (self.penalty and self.lam):
            run = fit_perceptron(X, y, counts, **options, **records)
        elif is_classic and can_wait and 2 * self.learning_rate * self.lam < len(y):
            run = fit_lazily(X, y, counts, str(self.penalty), self.lam, **options)
        else:
            options |= {"batch_size": self.batch_size, "penalty": self.penalty, "lam": self.lam}
            run = descend_perceptron(X, y, counts, **options, **records)
        self.n_updates_ = run.updates
        return run, None if run.converged or self.weights != "last" else (
            "The perceptron was still making mistakes after {epochs} epochs. If no hyperplane "
            'separates the classes it never settles: use weights="pocket" or "average", or '
            "LogisticRegression. If one does, standardise the features, raise max_epochs or "
            "weaken any penalty."
        )
