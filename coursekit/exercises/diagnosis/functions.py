"""Why a function is wrong. Each finding is tested on every case before it is said."""

import dis
import inspect
import io
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.compare import (
    NOT_FINITE,
    as_numbers,
    flat,
    is_listing,
    refuse_odd_numbers,
    same,
)
from coursekit.exercises.diagnosis import stories, values, watching
from coursekit.exercises.diagnosis.bounds import Budget
from coursekit.exercises.diagnosis.confined import run_confined
from coursekit.exercises.diagnosis.search import CodeExercise, Search
from coursekit.exercises.feedback import Diagnosis
from coursekit.exercises.trial import Case, Function, Trial
from coursekit.language import say, sentences
from coursekit.student.errors import StudentError

Findings = Iterator[Diagnosis | None]


def diagnose(trial: Trial, exercise: CodeExercise) -> Diagnosis:
    """The cause, if one is certain. Otherwise what can be seen, and where the run goes astray."""
    with _leaving_no_trace():
        if found := next(filter(None, _from_results(trial, exercise)), None):
            return found._replace(evidence=trial.evidence())
        search = Search(trial, exercise)
        found = next(filter(None, _from_code(search)), None)
        if found and found.cause:
            return found._replace(evidence=trial.evidence())
        found = found or next(filter(None, _symptoms(trial)))
        hint = 'Stuck? Run `exercises.hint("{name}")`.' if exercise.hints else ""
        lines = [trial.evidence(), watching.first_divergence(search), say(hint, name=exercise.name)]
        return found._replace(evidence="\n".join(filter(None, lines)))


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    state = np.random.get_state()  # noqa: NPY002
    try:
        with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
            yield
    finally:
        np.random.set_state(state)  # noqa: NPY002


def _from_results(trial: Trial, exercise: CodeExercise) -> Findings:
    got = trial.results[trial.wrong[0]]
    for fault in (got, trial.warning):
        if isinstance(fault, StudentError) and fault.cause in ("removed-name", "changed-a-copy"):
            yield Diagnosis(fault.cause, fault.reason)
    for mistake in exercise.mistakes:
        if trial.behaves_like(exercise.wrong_function(mistake)):
            yield Diagnosis(mistake.cause, mistake.message)
    yield from _earlier_step(trial, exercise.solution)
    if isinstance(got, StudentError) and got.cause in ("undefined-name", "unfinished"):
        yield Diagnosis(got.cause, got.reason)
    yield from _no_result(trial)
    yield from _form_alone(trial)
    yield from _plain_relation(trial)
    yield from _other_labels(trial)


def _from_code(search: Search) -> Findings:
    trial, solution = search.trial, search.exercise.solution
    yield from watching.needless_chance(search)
    if trial.judge:  # it accepts many results, so many changes pass it by accident
        yield from _unused_parameter(trial, solution)
        yield from watching.fixed_grid(search)
    yield stories.told(search.quick(), search)
    if not trial.judge:
        yield from _part_of_the_data(trial, solution)
    yield stories.told(search.thorough(), search)
    yield stories.nearly_told(search)
    yield from watching.stray_broadcast(search)
    yield from _error(trial)
    if not trial.judge:
        yield from _further_relation(trial)
    yield from _unused_parameter(trial, solution)
    yield from _ties_alone(trial, solution)
    yield stories.part_told(search)


def _symptoms(trial: Trial) -> Findings:
    if trial.judge:
        yield trial.objection(trial.wrong[0], trial.results[trial.wrong[0]])
    else:
        yield from _fixed_to_one_case(trial)
        yield from _one_part(trial)
        yield from _first_result(trial)
    yield Diagnosis(None, "Your function gives a wrong result.")


def cut_to_integers(trial: Trial, solution: Function) -> Diagnosis | None:
    """Whether a function that is right on floats silently goes wrong on the same whole numbers."""

    def rounded(value: Any, kind: type) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == float and np.isfinite(value).all():
            return value.round().astype(int).astype(kind)
        return tuple(rounded(part, kind) for part in value) if type(value) is tuple else value

    for case in trial.cases[1:][-3:]:
        floats, integers = rounded(case, float), rounded(case, int)
        right = trial.outcome(solution, floats)
        if (numbers := flat(right)) is None or not np.isfinite(numbers).all():
            continue  # rounding has spoilt the case
        whole = trial.on([(integers, right)])
        got = trial.outcome(trial.answer, integers)
        if isinstance(got, StudentError) or whole.is_right(0, got):
            continue
        others = (trial.outcome(trial.answer, floats), trial.outcome(solution, integers))
        if all(whole.is_right(0, result) for result in others):
            whole.results, whole.wrong = [got], [0]
            sentence = (
                "Your function is right for floats, and wrong for the same numbers as integers. "
                "`zeros_like` and `copy` keep the type, and an array of integers cuts off the "
                "decimals of what is put into it. Make yours an array of floats."
            )
            return Diagnosis("integer-array", sentence, whole.evidence())
    return None


def _earlier_step(trial: Trial, solution: Function) -> Findings:
    answer, ours = trial.answer, solution.__globals__
    if not isinstance(answer, FunctionType):
        return
    theirs = answer.__globals__
    steps = [
        name
        for name, step in ours.items()
        if inspect.isfunction(step) and inspect.isfunction(theirs.get(name))
        if step is not theirs[name] and theirs[name] is not answer
    ]
    for chosen in (*([name] for name in steps), steps):
        names = theirs | {name: ours[name] for name in chosen}
        mended = FunctionType(answer.__code__, names, None, answer.__defaults__, answer.__closure__)
        if chosen and trial.passes(_again(mended)):
            sentence = "This function is right, but it relies on `{name}`. Get that right first."
            yield Diagnosis("earlier-step", say(sentence, name="`, `".join(chosen)))


def _no_result(trial: Trial) -> Findings:
    refuse_odd_numbers(trial.results[trial.wrong[0]])
    if trial.results[trial.wrong[0]] is None:
        sentence = "It returned None. Does every path through your function end in a `return`?"
        if trial.printed.getvalue() and all(result is None for result in trial.results):
            sentence = "`print` shows a value, but does not hand it back. End with a `return`."
        yield Diagnosis("no-return", sentence)


def _again(function: Any) -> Function:
    """For one more run of the student's code, which must leave the notebook as it is."""
    if not source.definition(function):
        return function
    return lambda *arguments: run_confined(function, {}, arguments, Budget())


def _pairs(trial: Trial) -> list[tuple[Any, Any]]:
    return list(zip(trial.results, trial.expected, strict=True))


def _size(value: Any, axis: int = 0) -> int:
    """The length along an axis, or 0 if the value has no such axis."""
    numbers = as_numbers(value)
    return numbers.shape[axis] if numbers is not None and numbers.ndim > axis else 0


def _sizes(trial: Trial, place: int, axis: int = 0) -> list[int]:
    return [_size(case[place], axis) if place < len(case) else 0 for case in trial.cases]


def _form_alone(trial: Trial) -> Findings:
    pairs = _pairs(trial)
    if all(
        as_numbers(ours) is not None and same(flat(got), flat(ours), 1e-6) for got, ours in pairs
    ):
        yield values.wrong_form(*pairs[trial.wrong[0]])


def _plain_relation(trial: Trial) -> Findings:
    yield values.related(_pairs(trial), values.PLAIN, min(trial.tolerance, 1e-6))
    rights: list[Any] = [as_numbers(right) for right in trial.expected]
    if trial.judge or any(right is None for right in rights):
        return
    wording = {
        1: "Your result is too large by the length of `{name}`. Is it a sum where a mean or a "
        "share is wanted?",
        -1: "Your result is too small by the length of `{name}`. Is it a mean where a sum is "
        "wanted?",
    }
    for (place, name), power in itertools.product(enumerate(trial.parameters), wording):
        sizes = _sizes(trial, place)
        if all(sizes) and len(set(sizes)) > 1:
            scaled = [right * size**power for right, size in zip(rights, sizes, strict=True)]
            if same(trial.results, scaled, trial.tolerance):
                cause = "sum-for-mean" if power > 0 else "mean-for-sum"
                yield Diagnosis(cause, say(wording[power], name=name))


def _other_labels(trial: Trial) -> Findings:
    def is_labels(value: Any) -> bool:
        return isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iU"

    def recoded(case: Case, code: Callable[[Any], Any]) -> Case:
        known = np.unique(np.concatenate([value for value in case if is_labels(value)]))
        if set(known) <= {-1, 1} or set(known) <= {0, 1}:  # a case may hold one class only
            return tuple(code((v == 1).astype(int)) if is_labels(v) else v for v in case)
        return tuple(code(np.searchsorted(known, v)) if is_labels(v) else v for v in case)

    codings = {
        "Your function assumes that the labels are 0, 1, 2 and so on. Read again which labels it "
        "is given.": lambda index: index,
        "Your function assumes that the labels are −1 and +1. Read again which labels it is "
        "given.": lambda index: 2 * index - 1,
    }
    if all(any(map(is_labels, case)) for case in trial.cases):
        for sentence, code in codings.items():
            results = (
                trial.outcome(_again(trial.answer), recoded(case, code)) for case in trial.cases
            )
            if all(itertools.starmap(trial.is_right, enumerate(results))):
                yield Diagnosis("assumed-labels", sentence)


def _ties_alone(trial: Trial, solution: Function) -> Findings:
    """Move every float a little, so that no two are equal."""
    rng = np.random.default_rng(0)

    def moved(value: Any) -> Any:
        is_floats = isinstance(value, np.ndarray) and value.dtype == float
        return value + rng.normal(0, 1e-3, value.shape) if is_floats else value

    cases = [tuple(map(moved, case)) for case in trial.cases]
    apart = trial.on([(case, trial.outcome(solution, case)) for case in cases])
    is_spoilt = all(same(right, apart.expected[0], 0) for right in apart.expected)  # moved labels
    if not is_spoilt and apart.passes(_again(trial.answer)):
        sentence = (
            "Your function is right once we break all ties in the data. It goes wrong when two "
            "values are equal, or one lies exactly on a boundary."
        )
        yield Diagnosis("ties", sentence)


def _error(trial: Trial) -> Findings:
    if isinstance(error := trial.results[trial.wrong[0]], StudentError):
        if error.cause in ("index-out-of-range", "shapes-differ", "product-shapes", "unpacking"):
            yield from _fixed_size(trial)
        yield Diagnosis(error.cause, error.reason)


# The cause, the rows that count, what is seen, and what to ask if the function has a loop.
_PARTS = [
    (
        "return-in-loop",
        slice(1),
        "Your result comes from the first row or entry alone.",
        "Is the `return` inside the loop?",
    ),
    (
        "overwritten",
        slice(-1, None),
        "Your result comes from the last row or entry alone.",
        "Does each pass of a loop overwrite the one before?",
    ),
    ("off-by-one", slice(-1), "Your result leaves out the last row or entry.", ""),
    ("off-by-one", slice(1, None), "Your result leaves out the first row or entry.", ""),
]


def _part_of_the_data(trial: Trial, solution: Function) -> Findings:
    def cut(case: Case, part: slice, place: int) -> Case:
        rows = _size(case[place]) if place < len(case) else 0
        return tuple(value[part] if rows and _size(value) == rows else value for value in case)

    steps = dis.get_instructions(trial.answer) if inspect.isfunction(trial.answer) else ()
    loops = any(step.opname == "FOR_ITER" or "BACKWARD" in step.opname for step in steps)
    for (cause, part, seen, ask), place in itertools.product(_PARTS, range(len(trial.cases[0]))):
        # Weights that have as many entries as there are rows get cut too, and give an error.
        pairs = [
            (as_numbers(trial.results[index]), want.ravel())
            for index, case in enumerate(trial.cases)
            for result in [trial.outcome(solution, cut(case, part, place))]
            if (want := as_numbers(result)) is not None
        ]
        varied = len({want.tobytes() for _, want in pairs}) > 1
        if varied and len(pairs) > len(trial.cases) - len(trial.wrong):
            tolerance = trial.tolerance
            if all(got is not None and same(got.ravel(), want, tolerance) for got, want in pairs):
                is_plain = loops or not ask
                yield Diagnosis(cause if is_plain else "one-row-only", sentences(seen, ask * loops))


def _further_relation(trial: Trial) -> Findings:
    yield values.related(_pairs(trial), values.FURTHER, trial.tolerance)
    rounded = "Your result is rounded. Return it with all its decimals."
    cut = "Your result has lost its decimals. An array of integers cuts off what is put into it."
    relations: list[values.Relation] = [("integer-array", np.trunc, cut)]
    relations += [("rounding", partial(np.round, decimals=n), rounded) for n in range(6)]
    if any(np.any(flat(result)) for result in trial.results):  # many faults give nothing but 0
        yield values.related(_pairs(trial), relations, 1e-9)


def _unused_parameter(trial: Trial, solution: Function) -> Findings:
    if not inspect.isfunction(trial.answer):
        return
    code = trial.answer.__code__
    read = [step.argval for step in dis.get_instructions(code) if "LOAD" in step.opname]
    needed = [step.argval for step in dis.get_instructions(solution)]

    def among(name: str, operands: list[Any]) -> bool:
        return any(name in (item if isinstance(item, tuple) else [item]) for item in operands)

    for name, ours in zip(code.co_varnames[: code.co_argcount], trial.parameters, strict=False):
        if among(ours, needed) and not among(name, read):
            sentence = "Your function never uses its argument `{name}`, and the result needs it."
            yield Diagnosis("unused-argument", say(sentence, name=name))


def _fixed_size(trial: Trial) -> Findings:
    if not 1 < len(trial.wrong) < len(trial.cases) - 1:
        return
    for (place, name), axis in itertools.product(enumerate(trial.parameters), (0, 1)):
        sizes = _sizes(trial, place, axis)
        passed = {size for index, size in enumerate(sizes) if index not in trial.wrong}
        if all(sizes) and len(passed) == 1 and passed.isdisjoint(sizes[i] for i in trial.wrong):
            sentence = [
                "Your function is right only when `{name}` has length {size}. Is a size fixed in "
                "your code? Take it from the arguments.",
                "Your function is right only when `{name}` has {size} columns. Is a size fixed in "
                "your code? Take it from the arguments.",
            ][axis]
            if (size := passed.pop()) > 1:  # with one entry, many wrong formulas are right
                yield Diagnosis("fixed-size", say(sentence, name=name, size=size))


def _fixed_to_one_case(trial: Trial) -> Findings:
    first = trial.results[0]
    if len(trial.cases) > 2 and all(same(result, first, 0) for result in trial.results):
        sentence = "Your function returns the same value for every input that we tried."
        yield Diagnosis("constant-result", sentence)
    yield from _fixed_size(trial)


def _one_part(trial: Trial) -> Findings:
    """Of several things returned together, find the first that is wrong."""
    pairs = _pairs(trial)
    if all(
        isinstance(ours, tuple) and is_listing(got) and len(got) == len(ours) for got, ours in pairs
    ):
        parts = zip(*(zip(got, ours, strict=True) for got, ours in pairs), strict=False)
        for number, part in enumerate(parts, start=1):
            if not all(same(got, ours, trial.tolerance) for got, ours in part):
                sentence = "Look at result number {number} of those that you return."
                kind = values.related(part, values.PLAIN + values.FURTHER, trial.tolerance)
                cause, advice, *_ = kind or Diagnosis(None, "")
                yield Diagnosis(cause, sentences(say(sentence, number=number), advice))


def _first_result(trial: Trial) -> Findings:
    got, right = _pairs(trial)[trial.wrong[0]]
    # The numbers are wrong in some case, so they must not be called right in this one.
    yield values.wrong_form(
        got, right if as_numbers(right) is None else np.full(np.shape(right), np.inf)
    )
    if (numbers := as_numbers(got)) is not None and not np.isfinite(numbers).all():
        yield Diagnosis("not-finite", NOT_FINITE)
