"""Python's and NumPy's errors, explained in the names that the student's own line uses."""

import linecache
import re
import traceback
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np

from coursekit.language import say, sentences, translated

# A pattern in "ErrorType: its text", the cause, and what to say. The first match counts, so
# what is wrong with a value comes before the operations that it would break.
_KINDS = [
    ("^SystemExit", "exit", "`exit()` would stop Python itself. Leave a function with `return`."),
    (
        "ChainedAssignment|SettingWithCopy",
        "changed-a-copy",
        "`table[name]` gives a copy of the column, so changing it in place leaves the table as it "
        "was. Assign the result: `table[name] = …`.",
    ),
    (
        "^UnboundLocalError",
        "undefined-name",
        "A variable is used before it has a value. Give it one before the loop or the `if`.",
    ),
    (
        "^NameError",
        "undefined-name",
        "A name is not defined. Check its spelling, whether it needs `np.` in front, and whether "
        "you have run the cell that defines it.",
    ),
    (
        "is not callable",
        "not-a-function",
        "Round brackets follow something that is not a function. A product needs its `*`, and an "
        "index needs square brackets.",
    ),
    (
        r"'(builtin_function_or_)?method'|'function'|\.(ufunc|_ArrayFunctionDispatcher)'",
        "function-not-called",
        "A function is used as if it were its result. Call it, with round brackets.",
    ),
    ("'ellipsis'|type ellipsis", "unfinished", "A `...` is still there. Replace it by your code."),
    (
        "NoneType",
        "none-used",
        "A value here is None. It came from a function with no `return`, or from a method such as "
        "`.sort()` that works in place.",
    ),
    ("bitwise_xor|for \\^", "power-sign", "In Python, a power is written `**`, not `^`."),
    (
        "'list'|'tuple'|concatenate list|multiply sequence|slices, not (list|tuple)",
        "list-for-array",
        "A list or a tuple is used as if it were an array. Pick the entry that you need, or "
        "convert it with `np.array`.",
    ),
    (
        "truth value of an array",
        "array-as-condition",
        "`if`, `and`, `or` and `max` test one value, and this is a whole array. `np.where` and "
        "`np.maximum` work entry by entry.",
    ),
    (
        "mismatch in its core dimension|not aligned|not have enough dimensions",
        "product-shapes",
        "The two sides of a matrix product do not fit. In `A @ B`, A must have as many columns as "
        "B has rows. Are the sides in the right order, and does one need `.T`?",
    ),
    (
        "unsupported operand.* for @",
        "product-shapes",
        "`@` multiplies two arrays. To multiply by a single number, use `*`.",
    ),
    (
        "broadcast|boolean index did not match|with a sequence|inhomogeneous",
        "shapes-differ",
        "Arrays that are combined entry by entry must have matching shapes, and these do not.",
    ),
    (
        "must have same number of dim|concatenation axis|Incompatible dimensions|cannot reshape",
        "shapes-differ",
        "The arrays that this line puts together do not have the shapes that it needs.",
    ),
    ("^AxisError", "axis", "That axis does not exist. A 1-D array has only axis 0."),
    (
        "only integer|as an integer|indices must be|must be of integer",
        "fractional-index",
        "A position or a count must be a whole number of type `int`. `/` always gives a float.",
    ),
    (
        "too many indices|invalid index to scalar|(int|float|bool)\\w*' object is not subscr",
        "too-many-indices",
        "This line takes more indices than the value has dimensions.",
    ),
    (
        "^IndexError",
        "index-out-of-range",
        "An index is past the end. Positions count from 0, so the last of n entries is n − 1.",
    ),
    (
        "can be converted to Python scalars|must be real number",
        "array-for-number",
        "A function for one number is given a whole array. Use NumPy's, such as `np.exp`.",
    ),
    (
        "Cannot cast ufunc.*float.* to dtype.'(u?int|bool)",
        "integer-array",
        "An array of integers cannot hold fractions. Make it an array of floats.",
    ),
    (
        "positional argument|keyword argument",
        "arguments",
        "A function is called with other arguments than it takes. Keep the `def` line as given.",
    ),
    ("to unpack|cannot unpack", "unpacking", "The two sides of `=` differ in their length."),
    ("^AttributeError", "no-such-method", "The value before the dot has no part of that name."),
    ("Singular matrix", "singular", "This matrix has no inverse: some columns repeat others."),
    ("^ZeroDivisionError", "division-by-zero", "This divides by 0. When is the divisor 0?"),
    ("^OverflowError", "overflow", "A number grew too large for a float, which ends near 1e308."),
    ("^RecursionError", "endless-loop", "The function calls itself without end."),
]
# Older tutorials use these, and NumPy no longer has them.
_REMOVED = {"trapz": "np.trapezoid", "in1d": "np.isin", "row_stack": "np.vstack", "mat": "np.array"}
_REMOVED |= {"product": "np.prod", "cumproduct": "np.cumprod", "alltrue": "np.all"}
_REMOVED |= {"sometrue": "np.any", "round_": "np.round", "float_": "float", "msort": "np.sort"}
_REMOVED |= {"asfarray": "np.asarray(…, float)", "asscalar": ".item()", "math": "math"}
_REMOVED |= {name: name for name in ("int", "float", "object", "str", "complex")}
_REMOVED |= dict.fromkeys(("NaN", "NAN"), "np.nan") | {"NINF": "-np.inf"}
_REMOVED |= dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf")


class StudentError(Exception):
    """What went wrong in a student's answer: a reason, its short name, and the particulars."""

    def __init__(self, reason: str, cause: str | None = None, evidence: str = "") -> None:
        super().__init__(sentences(reason, evidence))
        self.reason, self.cause, self.evidence = translated(reason), cause, evidence


def _kind(said: str) -> tuple[str, str] | None:
    missing = re.search(r"module 'numpy' has no attribute '(\w+)'|`np\.(\w+)` was removed", said)
    if missing and (name := missing[1] or missing[2]) in _REMOVED:
        sentence = "`np.{name}` has been removed from NumPy. Write `{new}` instead."
        return "removed-name", say(sentence, name=name, new=_REMOVED[name])
    return next(((cause, why) for pattern, cause, why in _KINDS if re.search(pattern, said)), None)


def warned(warning: warnings.WarningMessage) -> StudentError:
    """A warning in its own words. It has a cause if it is known to spoil the result."""
    kind, text = warning.category.__name__, str(warning.message).strip().partition("\n")[0][:200]
    line = linecache.getline(warning.filename, warning.lineno).strip()
    evidence = say("Python warned: {text}", text=text)
    if line and "site-packages" not in warning.filename:
        evidence = say("Python warned at the line `{line}`: {text}", line=line, text=text)
    cause, reason = _kind(kind) or (None, "")
    return StudentError(reason, cause, evidence)


def explained(error: BaseException, name: str, namespace: dict[str, Any]) -> StudentError:
    """The error that the function called `name` raised, at the last line that is the student's."""
    said = f"{type(error).__name__}: {error}"
    cause, reason = _kind(said) or (None, "Your function stopped with an error.")
    places = [
        (frame, linecache.getline(frame.f_code.co_filename, number).strip())
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace or not frame.f_globals.get("__package__")
    ]
    frame, line = places[-1] if places else (None, "")
    fields = {"name": name, "kind": type(error).__name__, "text": str(error)[:200].strip()}
    if frame is None or not line:
        return StudentError(reason, cause, say("`{name}` raised {kind}: {text}", **fields))
    where = say("`{name}` raised {kind} at the line `{line}`: {text}", line=line, **fields)
    return StudentError(reason, cause, "\n".join([where, *_shapes(frame, line)]))


def _shapes(frame: FrameType, line: str) -> Iterator[str]:
    for name in dict.fromkeys(re.findall(r"(?<![.\w])[^\W\d]\w*", line)):
        value = frame.f_locals.get(name, frame.f_globals.get(name))
        if isinstance(value, np.ndarray):
            yield say("There, `{name}` has shape {shape}.", name=name, shape=value.shape)
        elif isinstance(value, list | tuple):
            yield say("There, `{name}` has length {length}.", name=name, length=len(value))
        elif isinstance(value, int | float | np.number) and -1e15 < value < 1e15:
            yield say("There, `{name}` is {value:g}.", name=name, value=value)
