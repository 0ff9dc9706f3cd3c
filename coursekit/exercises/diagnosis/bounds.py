"""Operations that refuse beforehand to take much time or memory.

A browser has no second process and no limit on memory, and nothing interrupts one long call into
NumPy. So invented code does all its arithmetic and its calls through a `Budget`.
"""

import math
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from coursekit.exercises.source import INVENTED

# All three count the entries of arrays and lists, which take 8 bytes each.
LARGEST = 500_000  # one value
WORST_CASE = 20_000_000  # what a library might build from the arguments that it is given
IN_ALL = 30_000_000  # all the values of one run
_STEP = 50  # the least that an operation is charged, so that a loop ends
_DEEPEST = 8  # a list that holds itself is deeper than any
_PLAIN = (float, np.float64, np.ndarray)

# Their results are no larger than their arguments together, or than those broadcast.
_MODEST = {
    *("len", "range", "enumerate", "zip", "list", "tuple", "sorted", "float", "int", "print"),
    *("sum", "mean", "min", "max", "argmin", "argmax", "abs", "cumsum", "diff", "trapezoid"),
    *("std", "var", "norm", "sort", "argsort", "unique", "any", "all", "isclose", "ravel"),
    *("array", "asarray", "copy", "reshape", "append", "where", "clip", "default_rng", "seed"),
}


class OverBudget(BaseException):
    """Not an Exception, so that the code's own `except Exception` cannot swallow it."""


def size(value: Any, depth: int = 0) -> int:
    """How many entries the value has. Raises OverBudget for too many, or for no end of them."""
    if isinstance(value, float | np.generic):
        return 1
    if isinstance(value, np.ndarray) and value.dtype != object:
        count = value.size
    elif isinstance(value, int):
        count = 1 + value.bit_length() ** 2 // 64  # long numbers take long to multiply
    elif isinstance(value, str | bytes | range):
        count = len(value[: LARGEST + 1])
    elif isinstance(value, list | tuple | set | dict | np.ndarray):
        count = 1
        for item in value.values() if isinstance(value, dict) else getattr(value, "flat", value):
            count += size(item, depth + 1) if depth < _DEEPEST else LARGEST
            if count > LARGEST:
                break
    elif hasattr(type(value), "__getitem__") and not hasattr(value, "__iter__"):
        raise OverBudget  # such as `np.r_`: Python would ask it for items 0, 1, 2 and so on
    else:
        count = math.prod(shape) if isinstance(shape := getattr(value, "shape", 0), tuple) else 1
    if count > LARGEST:
        raise OverBudget
    return count


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple | range):
        return (len(value), *_shape(value[0])) if value else (0,)
    return shape if isinstance(shape := getattr(value, "shape", ()), tuple) else ()


def _broadcast(values: Any) -> int:
    """At least the size of these values broadcast together."""
    lengths: dict[int, int] = {}
    for value in values:
        for axis, length in enumerate(reversed(_shape(value))):
            lengths[axis] = max(length, lengths.get(axis, 1))
    return math.prod(lengths.values())


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer)


def _worst_case(arguments: list[Any]) -> int:
    """Any whole number may be a length, and any length the side of a square, as for `np.eye`."""
    product = side = 1
    for value in arguments:
        is_shape = isinstance(value, list | tuple) and len(value) < 5 and all(map(_is_whole, value))
        for part in value if is_shape else [value]:
            whole = isinstance(part, np.ndarray) and part.dtype.kind in "iu" and part.size
            number = int(part.max()) if whole else abs(int(part)) if _is_whole(part) else 1
            product *= max(size(part), number)
            side = max(side, number, *_shape(part))
    return max(product, side**2)


def _built_by_call(function: Any, arguments: list[Any]) -> float:
    name = getattr(function, "__name__", "")
    if name in _MODEST or isinstance(function, np.ufunc):
        return _broadcast(arguments)
    numbers = [value for value in arguments if isinstance(value, int | float | np.number)]
    if name == "arange" and numbers:
        start, stop, step = [0, *numbers, 1] if len(numbers) == 1 else [*numbers, 1][:3]
        return float(abs((stop - start) / step))
    if name == "linspace":
        return _broadcast(arguments) * max([50, *filter(_is_whole, numbers)])
    return _worst_case(arguments)


def _built_by_operator(name: str, left: Any, right: Any) -> float:
    if isinstance(left, int) and isinstance(right, int):
        grows = name in ("pow", "lshift") and right > 0
        return (right * left.bit_length()) ** 2 if grows else 1
    for items, times in ((left, right), (right, left)):
        if name == "mul" and isinstance(items, list | tuple | str) and _is_whole(times):
            return size(items) * int(times)
    if name == "matmul" or (name == "mul" and isinstance(left, np.matrix)):
        return size(left) * size(right) / max((1, *_shape(left)[-1:])) ** 2
    return _broadcast((left, right))


class Budget:
    """One run's allowance. Once it is spent, every further operation raises OverBudget."""

    def __init__(self, allowance: int = IN_ALL) -> None:
        self.spent, self._allowance = 0, min(allowance, IN_ALL)

    def made(self, value: Any) -> Any:
        # A list was paid for item by item, and a view of an array takes no memory.
        owns = isinstance(value, np.ndarray) and value.base is None
        self.spent += _STEP + (value.size if owns else 0)
        if self.spent > self._allowance:
            raise OverBudget
        return value

    def given(self, value: Any) -> Any:
        """The value, fit to be handed to code that is not watched."""
        count = size(value)
        if not isinstance(value, np.ndarray):
            self.spent += count
        return self.each(value) if isinstance(value, Iterator) else value

    def each(self, items: Any) -> Iterator[Any]:
        return map(self.made, items)

    def right_side(self, name: str, left: Any, right: Any) -> Any:
        """`right`, if the operator of this name may be used on the two."""
        is_plain = type(left) in _PLAIN and type(right) in _PLAIN  # usual, and settled quickly
        if is_plain and getattr(left, "size", 1) * getattr(right, "size", 1) <= LARGEST:
            return right
        size(left)
        right = self.given(right)
        if _built_by_operator(name, left, right) > LARGEST:
            raise OverBudget
        return right

    def operate(self, name: str, left: Any, right: Any) -> Any:
        return self.made(getattr(operator, name)(left, self.right_side(name, left, right)))

    def item(self, whole: Any, index: Any) -> Any:
        if not isinstance(index, int):
            parts = index if isinstance(index, tuple) else (index,)
            size(parts)
            picks = [part for part in parts if isinstance(part, np.ndarray | list)]
            if picks and _broadcast(picks) * math.prod(_shape(whole)[1:]) > WORST_CASE:
                raise OverBudget
            if whole is np.r_ or whole is np.c_ or whole is np.mgrid:  # they count out a slice
                spans = [(p.start or 0, p.stop, p.step or 1) for p in parts if type(p) is slice]
                if math.prod(_built_by_call(np.arange, list(span)) for span in spans) > LARGEST:
                    raise OverBudget
        return self.made(whole[index])

    def call(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        args = tuple(map(self.given, args))
        keywords = {name: self.given(value) for name, value in keywords.items()}
        if getattr(getattr(function, "__code__", None), "co_filename", "") == INVENTED:
            return self.made(function(*args, **keywords))
        owner = getattr(function, "__self__", None)
        arguments = [*args, *keywords.values(), *[owner] * isinstance(owner, np.ndarray)]
        if _built_by_call(function, arguments) > WORST_CASE:
            raise OverBudget
        # Given a NaN, LAPACK prints complaints, or never returns.
        is_solver = getattr(function, "__name__", "") in ("lstsq", "pinv", "svd")
        if is_solver and not np.isfinite(args[0]).all():
            raise np.linalg.LinAlgError
        return self.made(function(*args, **keywords))
