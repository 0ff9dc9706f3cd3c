"""Values on their way out of a submission. They travel as JSON, since a pickle could run code."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

CHANGED = "__changed__"
LONGEST_TEXT = 10_000
_NUMBER_TYPES = {"b": bool, "i": np.int64, "u": np.uint64, "f": np.float64}
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class Unknown:
    """Stands for a value that has no form here, and equals no answer."""


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, complex) and not value.imag:  # as `np.roots` gives; the checker takes it
        value = value.real
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is ...:
        return ["blank"]
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, dict):
        return ["dict", [[encode(key), encode(item)] for key, item in value.items()]]
    for name, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            return [name, [encode(item) for item in value]]
    if isinstance(value, range) or hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in _NUMBER_TYPES:
            return ["array", array.dtype.kind, array.shape, array.ravel().tolist()]
        return encode(array.tolist())
    return ["unknown"]


def decode(data: Any) -> Any:
    match data:
        case ["blank"]:
            return ...
        case ["dict", items]:
            return {decode(key): decode(item) for key, item in items}
        case ["array", kind, shape, numbers]:
            return np.array(numbers, dtype=_NUMBER_TYPES[kind]).reshape(shape)
        case [str(name), items] if name in _COLLECTIONS:
            return _COLLECTIONS[name](map(decode, items))
        case list() | dict():
            return Unknown()
    return data
