"""The corner of the L1 penalty λ‖w‖₁, which sets weights to exactly zero."""

import numpy as np

from coursekit.support.arrays import Array


def soft_threshold(w: Array, amount: Array | float) -> Array:
    """Move each weight toward zero by `amount`, and stop it there."""
    return w - np.minimum(np.maximum(w, -amount), amount)  # np.clip is slow on a few weights


def penalised_gradient(gradient: Array, w: Array, l1: Array | float, l2: Array | float) -> Array:
    """The gradient of loss + Σ l1·|w| + Σ l2·w². At w = 0, the corner absorbs a pull up to l1."""
    return np.where(w == 0, soft_threshold(gradient, l1), gradient + l1 * np.sign(w) + 2 * l2 * w)
