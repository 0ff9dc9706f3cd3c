"""Comparing and printing a student's values, whatever container they come in."""

from collections.abc import Collection, Mapping, Set
from numbers import Number
from typing import Any, cast

import numpy as np

from coursekit.language import say, sentences
from coursekit.student.errors import StudentError
from coursekit.support.arrays import Array

NOT_FINITE = "There is a NaN or an infinity. Look for an overflow, a log of 0 or a 0/0."


def as_numbers(value: Any) -> Array | None:
    """The value as a float array, or None if it is not a regular block of real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c":
            return None if array.imag.any() else array.real
        if array.dtype.kind in "biuf" or all(isinstance(item, Number) for item in array.flat):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        pass
    return None


def flat(value: Any) -> Any:
    """All the numbers of a result in one row, whatever its form. None if it is not numbers."""
    if (numbers := as_numbers(value)) is not None:
        return numbers.ravel()
    parts: list[Any] = [as_numbers(part) for part in value] if type(value) in (tuple, list) else []
    if not parts or any(part is None for part in parts):
        return None
    return np.concatenate([part.ravel() for part in parts])


def is_listing(value: Any) -> bool:
    """Whether the value holds items that can be gone through."""
    has_items = isinstance(value, Collection) and getattr(value, "ndim", 1) > 0
    return has_items and not isinstance(value, str | bytes | Mapping)


def same(got: Any, expected: Any, tolerance: float, by_hand: bool = False) -> bool:
    """Equal shapes and nearly equal numbers. A set has no order, and `...` matches anything.

    In what was worked out `by_hand`, capitals do not matter, and a large whole number is exact.
    """

    def alike(theirs: Any, ours: Any) -> bool:
        return same(theirs, ours, tolerance, by_hand)

    if expected is ...:
        return True
    if isinstance(expected, str) and isinstance(got, str):
        return got.strip().casefold() == expected.strip().casefold() if by_hand else got == expected
    if isinstance(expected, Set):
        return (
            is_listing(got)
            and len(got) == len(expected)
            and all(any(alike(item, wanted) for item in got) for wanted in expected)
        )
    if (ours := as_numbers(expected)) is not None:
        theirs = as_numbers(got)
        if theirs is None or theirs.shape != ours.shape:
            return False
        share = 1e-12 if by_hand and (ours == ours.round()).all() else 1e-6
        return bool(np.allclose(theirs, ours, rtol=share, atol=tolerance, equal_nan=True))
    if is_listing(expected):
        if not is_listing(got) or isinstance(got, Set) or len(got) != len(expected):
            return False
        return all(map(alike, got, expected))
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or got.keys() != expected.keys():
            return False
        return all(alike(got[key], expected[key]) for key in expected)
    return type(got) is type(expected) and bool(got == expected)


def shown(value: Any, depth: int = 4) -> str:
    """A value as a student would type it, cut short if long."""
    numbers = as_numbers(value)
    if isinstance(value, bool | np.bool_):
        text = str(value)
    elif numbers is not None and numbers.ndim == 0:
        text = f"{numbers + 0.0:.6g}"
    elif isinstance(value, int):
        text = f"{'-' * (value < 0)}1e{value.bit_length() * np.log10(2):.0f}"
    elif is_listing(value):
        items = list(value if numbers is None else np.asarray(value))[:40]
        inside = ", ".join(shown(item, depth - 1) for item in items) if depth else "…"
        text = f"{{{inside}}}" if isinstance(value, Set) else f"[{inside}]"
    else:
        text = getattr(value, "__name__", None) or repr(
            str(value) if isinstance(value, str) else value
        )
    return text if len(text) <= 120 else text[:117] + "…"


def refuse_odd_numbers(value: Any, largest: float = float(np.finfo(float).max)) -> None:
    """Raise for a complex number, or a finite one beyond `largest`, anywhere in the value."""
    if is_listing(value) and not (isinstance(value, np.ndarray) and value.dtype.kind in "biu"):
        for item in value.flat if isinstance(value, np.ndarray) else value:
            refuse_odd_numbers(item, largest)
    elif isinstance(value, complex | np.complexfloating) and value.imag:
        raise StudentError(
            "That is a complex number, and the answer is a real one. A `j` after a number, or the "
            "root of a negative number, gives a complex one.",
            "complex-number",
        )
    elif isinstance(value, int | float) and largest < abs(value) < float("inf"):
        sentence = "A number in your answer is too large to compute with. Stay below {largest:.0e}."
        raise StudentError(say(sentence, largest=min(largest, 1e308)), "too-large")


def comma_advice(answer: Any, right: Array) -> str:
    """To Python, `0,73` is two whole numbers. `right` has NaN where it is not known."""
    whole = isinstance(answer, tuple | list) and all(type(item) is int for item in answer)
    if whole and right.size < len(answer) <= 2 * right.size and (right % 1).any():
        return say("If you meant decimals, write them with a point: 0.5, not 0,5.")
    return ""


def numbers_of(answer: Any, shape: tuple[int | None, ...], advice: str) -> Array:
    """For a judge: the answer as finite floats of this shape (None for any length).

    `advice` is a sentence that says what form the answer should have.
    """
    refuse_odd_numbers(answer, 1e100)  # so that a judge may square it
    numbers = as_numbers(answer)
    if numbers is not None and not np.isfinite(numbers).all():
        raise StudentError(NOT_FINITE, "not-finite")
    if numbers is not None and numbers.ndim == len(shape) and numbers.size:
        sizes = zip(numbers.shape, shape, strict=True)
        if all(size in (None, got) for got, size in sizes):
            return numbers
    if None not in shape:
        advice = sentences(advice, comma_advice(answer, np.full(cast(Any, shape), np.nan)))
    raise StudentError(advice, "wrong-form", say("You gave `{answer}`.", answer=shown(answer)))
