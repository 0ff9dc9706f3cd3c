"""The perceptron with a penalty, on sparse rows.

The penalty shrinks every weight at every step, but a step reads only a few of them. So a weight is
left alone until an example needs it, and then shrinks at once for all the steps that it missed.
"""

from collections.abc import Callable, Iterator

import numpy as np

from coursekit.algorithms.descent import Descent
from coursekit.algorithms.linear import by_row
from coursekit.algorithms.penalties import soft_threshold
from coursekit.algorithms.perceptron import (
    Example,
    descent_epochs,
    examples_of,
    k_class_steps,
    mistakes,
    two_class_steps,
)
from coursekit.support.arrays import Array, Matrix


def fit_lazily(
    X: Matrix,
    y: Array,
    counts: Array,
    penalty: str,
    lam: float,
    *,
    learning_rate: float,
    max_epochs: int | None,
    rng: np.random.Generator | np.random.RandomState | None,
) -> Descent:
    """The path of `descend_perceptron`, an example at a time. It needs 2αλ < m."""
    theta, m = np.zeros(X.shape[1:] + y.shape[1:]), len(y)
    examples, rate = examples_of(X, y, learning_rate * counts), learning_rate * lam / m
    kept = (1 - 2 * rate) ** np.arange(m + 1)  # what L2 leaves of a weight after 0, 1, … steps
    if penalty == "l2":  # it spares a step's own change, so enlarge that by what it will lose
        examples = [(at, x, c, alpha / kept[np.sign(at)]) for at, x, c, alpha in examples]

    def shrink(w: Array, missed: Array) -> Array:
        missed = by_row(missed, w)
        return w * kept[missed] if penalty == "l2" else soft_threshold(w, rate * missed)

    steps = two_class_steps if y.ndim == 1 else k_class_steps
    epoch, wrong = 0, True
    with np.errstate(over="ignore", invalid="ignore"):
        while wrong and epoch < (max_epochs or descent_epochs(m, 1)):
            order = np.arange(m) if rng is None else rng.permutation(m)
            list(steps(theta, examples, _caught_up(theta, examples, order, shrink)))
            epoch, wrong = epoch + 1, bool(mistakes(theta, X, y).any())
    return Descent(theta, epoch, not wrong, not np.isfinite(theta).all(), updates=epoch * m)


def _caught_up(
    theta: Array, examples: list[Example], order: Array, shrink: Callable[[Array, Array], Array]
) -> Iterator[int]:
    """The order. Before each example, shrink the weights that it reads, and in the end all."""
    shrunk_until = np.zeros(len(theta), int)
    for step, i in enumerate(order.tolist()):
        at = examples[i][0]
        shrunk_until[0] = step  # the bias owes nothing
        theta[at] = shrink(theta[at], step - shrunk_until[at])
        shrunk_until[at] = step
        yield i
    theta[1:] = shrink(theta[1:], len(order) - shrunk_until[1:])
