"""How a wrong value is related to the right one."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from typing import Any

import numpy as np

from coursekit.exercises.compare import as_numbers, comma_advice, is_listing, same
from coursekit.exercises.feedback import Diagnosis
from coursekit.language import say, sentences
from coursekit.support.arrays import Array

Relation = tuple[str, Callable[[Array], Any], str]


def _if_whole(right: Array, changed: Array) -> Array | None:
    return None if (right % 1).any() else changed


# Each turns the right value into a wrong one. The sentences state only what has been seen.
PLAIN: list[Relation] = [
    (
        "percentage",
        lambda right: 100 * right,
        "That is 100 times too large. Give a share, such as 0.25, and not a percentage.",
    ),
    (
        "rows-for-columns",
        lambda right: right.T,
        "The numbers are right, but the rows and the columns are swapped.",
    ),
    (
        "off-by-one",
        lambda right: _if_whole(right, right + 1),
        "That is exactly 1 too high. Check where the counting starts, at 0 or at 1, and whether "
        "the ends are included.",
    ),
    (
        "off-by-one",
        lambda right: _if_whole(right, right - 1),
        "That is exactly 1 too low. Check where the counting starts, at 0 or at 1, and whether "
        "the ends are included.",
    ),
]
FURTHER: list[Relation] = [
    ("sign", lambda right: -right, "The size is right and the sign is not."),
    (
        "reversed-order",
        lambda right: right[::-1] if right.ndim else None,
        "The numbers are right, but in the reverse order.",
    ),
    (
        "complement",
        lambda right: 1 - right if ((right >= 0) & (right <= 1)).all() else None,
        "That is 1 minus the right value: it describes the opposite case.",
    ),
    (
        "factor-of-two",
        lambda right: 2 * right,
        "That is exactly twice the right value. Look for a lost ½, or a 2 too many.",
    ),
    (
        "factor-of-two",
        lambda right: right / 2,
        "That is exactly half the right value. Look for a lost 2, or a ½ too many.",
    ),
    # Before the square, which is the same for labels of −1 and +1.
    ("lost-sign", np.abs, "The sizes are right, but the minus signs are lost."),
    ("square-root", np.square, "That is the square of the right value. Is a square root missing?"),
    ("square-root", np.sqrt, "That is the square root of the right value."),
    (
        "upside-down",
        lambda right: 1 / right,
        "That is 1 over the right value. Turn the ratio over.",
    ),
]


def related(
    pairs: Sequence[tuple[Any, Any]], relations: Sequence[Relation], tolerance: float
) -> Diagnosis | None:
    """The first relation that holds in every pair of a value given and the right one."""
    rights = [(got, as_numbers(right)) for got, right in pairs]
    for cause, change, sentence in relations:
        # A share that was rounded and then made a percentage is 100 times as far off.
        slack = tolerance * (100 if cause == "percentage" else 1)
        if all(right is not None and _is_near(got, change(right), slack) for got, right in rights):
            return Diagnosis(cause, sentence)
    return None


def _is_near(got: Any, wrong: Array | None, slack: float) -> bool:
    """Beside a value that is smaller than the slack, any small number would fit."""
    if wrong is None:
        return False
    slack = min(slack, max(1e-6, np.abs(wrong).max(initial=0) / 4))
    return same(got, wrong, slack, by_hand=True)


def wrong_form(got: Any, right: Any) -> Diagnosis | None:
    """What is wrong with the kind or the shape of a value, if anything."""
    ours, theirs = as_numbers(right), as_numbers(got)
    if ours is None:
        if is_listing(right) and not (is_listing(got) and len(got) == len(right)):
            return Diagnosis("wrong-form", say("The answer has {count} parts.", count=len(right)))
        return None
    if theirs is not None and theirs.shape == ours.shape:
        return None
    if isinstance(got, Set) and ours.ndim:
        return Diagnosis("wrong-form", "The order matters here, so use a list and not a set.")
    if any(isinstance(item, str) for item in (got if is_listing(got) else [got])):
        return Diagnosis("text-for-number", "That is text. Give numbers, with no quotes or units.")
    if theirs is not None and same(theirs.ravel(), ours.ravel(), 1e-6):
        sentence = "The numbers are right, but their shape is {got} and should be {wanted}."
        if ours.ndim == 0:
            sentence = "The number is right. Give it alone, and not in a list or an array."
        return Diagnosis("wrong-form", say(sentence, got=theirs.shape, wanted=ours.shape))
    sentence = "The answer is an array of shape {wanted}."
    if ours.ndim < 2:
        sentence = "The answer is {count} numbers." if ours.ndim else "The answer is one number."
    said = [say(sentence, count=ours.size, wanted=ours.shape)]
    if theirs is not None:
        sentence = "Yours has shape {got}." if theirs.ndim else "Yours is a single number."
        said.append(say(sentence, got=theirs.shape))
    return Diagnosis("wrong-form", sentences(*said, comma_advice(got, ours)))


def diagnose(got: Any, right: Any, tolerance: float) -> Diagnosis:
    """Why a value that was worked out by hand is wrong."""
    found = _in_a_set(got, right) if isinstance(right, Set) else _in_numbers(got, right, tolerance)
    otherwise = Diagnosis(None, "That is not it. Go through the steps again, writing each down.")
    return next(filter(None, found), otherwise)


def _in_a_set(got: Any, right: Set[Any]) -> Iterator[Diagnosis | None]:
    if not is_listing(got) or any(map(is_listing, got)):
        yield Diagnosis("wrong-form", "Give a list or a set of all the items that belong.")
    if as_numbers(list(right)) is not None and as_numbers(list(got)) is not None:
        yield related([(sorted(got), sorted(right))], PLAIN, 0)
    extra = [
        item for item in got if not any(same(item, wanted, 0, by_hand=True) for wanted in right)
    ]
    if extra:
        sentence = "Look again at `{item}`: it does not belong."
        yield Diagnosis("extra-item", say(sentence, item=extra[0]))
    if len(got) < len(right):
        yield Diagnosis("missing-item", "What you name belongs, but something is missing.")


def _in_numbers(got: Any, right: Any, tolerance: float) -> Iterator[Diagnosis | None]:
    ours, theirs = as_numbers(right), as_numbers(got)
    if ours is not None and _has_decimal_commas(got, ours):
        yield Diagnosis("decimal-comma", "Python writes decimals with a point: 0.5, not 0,5.")
    if ours is None or theirs is None or theirs.shape != ours.shape:
        yield related([(got, right)], PLAIN, tolerance) or wrong_form(got, right)
        return
    is_count = not (ours % 1).any() and tolerance < 1e-3
    if not is_count and any(same(theirs, ours.round(digits), 1e-9) for digits in (1, 2, 3)):
        yield Diagnosis("rounding", "That is rounded too far. Give more decimals.")
    yield related([(got, right)], PLAIN + FURTHER, tolerance)
    if ours.ndim == 1 and same(np.sort(theirs), np.sort(ours), tolerance, by_hand=True):
        yield Diagnosis("wrong-order", "The numbers are right, but in the wrong order.")
    if not is_count and np.allclose(theirs, ours, rtol=0, atol=2.5 * tolerance):
        yield Diagnosis("rounding", "That is close. Keep more decimals as you work.")
    theirs, ours = theirs.ravel(), ours.ravel()
    wrong = ~np.vectorize(same)(theirs, ours, tolerance, by_hand=True)
    if not wrong.all():
        sentence = "Look again at number {place} of {count}, counting from 1."
        place = say(sentence, place=wrong.argmax() + 1, count=wrong.size)
        # Where one entry alone is wrong, small whole numbers are related by mere chance.
        causes = ["percentage", "sign"] + ["complement"] * bool((ours[wrong].round(6) % 1).any())
        telling = [relation for relation in PLAIN + FURTHER if relation[0] in causes]
        kind = related([(theirs[wrong], ours[wrong])], telling, tolerance) or Diagnosis(None, "")
        yield Diagnosis(kind.cause, sentences(place, kind.message))


def _has_decimal_commas(got: Any, right: Array) -> bool:
    """`0,73` is the pair (0, 73) to Python."""
    if isinstance(got, str):
        return bool(re.fullmatch(r"-?\d+[,，]\d+", got.strip()))
    if not isinstance(got, tuple | list) or len(got) != 2 * right.size or not (right % 1).any():
        return False
    whole = all(type(item) is int for item in got)
    return whole and got[::2] == type(got)(np.trunc(right).ravel()) and min(got[1::2]) > 0
