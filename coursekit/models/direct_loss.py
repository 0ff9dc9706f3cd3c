"""Direct loss minimisation: gradient steps on the pure error itself."""

import numpy as np

from coursekit._types import Array
from coursekit.models.most_violated import margin_losses, most_violated_labeling, settled
from coursekit.models.rival_base import KernelRival, Solution
from coursekit.models.svmperf import cutting_planes

_START_GAP = 0.02  # the start need only be near SVMperf's optimum
_FIRST_STEP = 0.02  # as a share of ‖w‖ at the start
_MOMENTUM = 0.9
_PATIENCE = 20  # steps without progress before the step is halved
_BIAS_FEATURE = 0.1  # squared length of the constant feature, as a share of the others'


def direct_loss_descent(
    K: Array, y: Array, C: float, tol: float = 1e-3, max_iter: int = 2000
) -> Solution:
    """Descend on ``½‖w‖² + C·R`` from SVMperf's solution, for a kernel matrix and labels ±1.

    ``R = ½ max over y′ of (ε·PL(y′, y) + Σ y′ᵢfᵢ) − ½ Σ |fᵢ|`` has the gradient
    ``½ Σ (y_ε − y_w)ᵢ xᵢ``. It is not convex, and a mistake beyond the margin pulls on nothing.
    """
    start = cutting_planes(K, y, C, _START_GAP, max_iter)
    losses = margin_losses(y)
    # Work about the mean of feature space, where steps in w and in b do not fight each other.
    means = K.mean(axis=0)
    spread = max(K.diagonal().mean() - means.mean(), 1e-12)
    beta = start.beta - start.beta.mean()
    K_beta, b = K @ beta - means @ beta, start.b + means @ start.beta
    length = max(np.sqrt(abs(beta @ K_beta)), 0.1 / np.sqrt(spread))
    velocity, K_velocity, b_velocity = np.zeros(len(y)), np.zeros(len(y)), 0.0
    step, lowest, stalled = _FIRST_STEP, np.inf, 0

    for n_iter in range(1, max_iter + 1):  # noqa: B007
        f = K_beta + b
        scores = settled(f)
        y_w = np.where(scores > 0, 1.0, -1.0)
        y_epsilon, loss = most_violated_labeling(y, scores, losses)
        change = (y_epsilon - y_w) / 2
        objective = beta @ K_beta / 2 + C * (loss / 2 + change @ f)

        stalled = 0 if objective < (1 - tol) * lowest else stalled + 1
        if objective < lowest:
            lowest, best = objective, (beta, b)
        if stalled == _PATIENCE:
            step, stalled = step / 2, 0

        b_gradient = C * change.sum()
        pull = C * change - b_gradient / len(y)
        gradient, K_gradient = beta + pull, K_beta + K @ pull - means @ pull
        norm = np.sqrt(abs(gradient @ K_gradient) + _BIAS_FEATURE * spread * b_gradient**2)
        if converged := step < tol / 2 or norm < 1e-12:
            break
        rate = min(step * length / norm, 1)  # 1 already takes the penalty to its minimum
        velocity = _MOMENTUM * velocity - rate * gradient
        K_velocity = _MOMENTUM * K_velocity - rate * K_gradient
        b_velocity = _MOMENTUM * b_velocity - rate * _BIAS_FEATURE * spread * b_gradient
        beta, K_beta, b = beta + velocity, K_beta + K_velocity, b + b_velocity

    beta, b = best
    converged = bool(converged and start.converged)
    return Solution(beta, float(b - means @ beta), float(lowest), n_iter, converged)


class DirectLossClassifier(KernelRival):
    """Gradient descent on the pure error, by direct loss minimisation.

    y_w is the predicted labeling and y_ε the one that maximises ``Σ y′ᵢf(xᵢ) + ε·PL(y′, y)``.
    Each step moves w against ``w + ½C Σ (y_ε − y_w)ᵢ xᵢ``. Changing ε is the same as changing C,
    so ε is fixed at ``4m·p(1−p)``, a margin of about 1. The problem is not convex; the descent
    starts from :class:`SVMPerf` with the same C.

    The parameters and attributes are those of :class:`SVMPerf`, but for these.

    Parameters
    ----------
    C : float, default=1.0
        Too small a value predicts one class only.
    tol : float, default=1e-3
        The step halves when 20 in a row fail to lower the objective by this share, and the
        descent ends when the step is below half this share of the starting ‖w‖.
    max_iter : int, default=2000
        The most gradient steps, which ``n_iter_`` counts, and the most planes for the start.
    """

    def _solve(self, K: Array, y: Array) -> Solution:
        return direct_loss_descent(K, y, self.C, self.tol, self.max_iter)
