"""Kernels: K(a, b) for every row a of A and every row b of B."""

import numpy as np

from coursekit._types import Array


def rbf(A: Array, B: Array, gamma: float) -> Array:
    """exp(−gamma·‖a − b‖²), with ‖a − b‖² = ‖a‖² − 2a·b + ‖b‖²."""
    A, B = A - B[0], B - B[0]  # far from the origin, the three terms would cancel badly
    squares = -2.0 * A @ B.T
    squares += np.einsum("ij,ij->i", A, A)[:, None]
    squares += np.einsum("ij,ij->i", B, B)
    np.maximum(squares, 0, out=squares)
    squares *= -gamma
    return np.exp(squares, out=squares)


def polynomial(A: Array, B: Array, gamma: float, degree: int, coef0: float) -> Array:
    """(gamma·a·b + coef0) to the power `degree`."""
    return (gamma * (A @ B.T) + coef0) ** degree
