"""What can be seen by watching the student's run beside the solution's."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.compare import as_numbers, same, shown
from coursekit.exercises.diagnosis.runs import NotedRun, numbers_in
from coursekit.exercises.diagnosis.search import Search
from coursekit.exercises.diagnosis.versions import Version
from coursekit.exercises.feedback import Diagnosis
from coursekit.language import say, sentences
from coursekit.language.prose import called_name


def _watched(search: Search, index: int) -> list[NotedRun]:
    case = search.trial.cases[index]
    return [NotedRun(v.function, v.trees, case) for v in (search.theirs, search.ours)]


def _place(version: Version, node: ast.AST) -> str:
    function = next(f for f, tree in version.trees.items() if node in ast.walk(tree))
    return say("Look at the line `{line}`.", line=source.line(function, node))


def _called(node: ast.AST) -> str:
    return called_name(node) if isinstance(node, ast.Call) else ""


def stray_broadcast(search: Search) -> Iterator[Diagnosis]:
    """A column and a flat array that were meant to be combined entry by entry."""
    theirs, ours = _watched(search, search.probes[0])
    shapes = {np.shape(value) for _, value in ours.notes if isinstance(value, np.ndarray)}
    latest: dict[ast.AST, Any] = {}
    for node, value in theirs.notes:
        latest[node] = value
        if not isinstance(node, ast.BinOp | ast.Compare) or "None]" in ast.unparse(node):
            continue
        sides = [node.left, node.right if isinstance(node, ast.BinOp) else node.comparators[0]]
        left, right = (latest.get(side, 0) for side in sides)
        match [getattr(part, "shape", None) for part in (left, right, value)]:
            case [(m, 1), (n,), (a, b)] | [(n,), (m, 1), (a, b)] if m == n == a == b > 1:
                if (m, m) not in shapes and not same(np.ravel(left), np.ravel(right), 0):
                    sentence = (
                        "`{part}` combines a column of shape (m, 1) with a flat array of shape "
                        "(m,). NumPy broadcasts them to an (m, m) table, of every entry with every "
                        "other. Flatten the column with `.ravel()`."
                    )
                    said = say(sentence, part=ast.unparse(node))
                    yield Diagnosis("column-for-row", sentences(said, _place(search.theirs, node)))


def fixed_grid(search: Search) -> Iterator[Diagnosis]:
    """The result is picked from evenly spaced values, where the solution looks at the data."""
    for index in search.trial.wrong[:3]:
        theirs, ours = _watched(search, index)
        got = as_numbers(theirs.result)
        grids = [
            node
            for node, value in theirs.notes
            if _called(node) in ("linspace", "arange") and isinstance(value, np.ndarray)
            if value.dtype == float and got is not None and got.ndim == 0 and got in value
        ]
        if not grids or any(_called(node) in ("linspace", "arange") for node, _ in ours.notes):
            return
    sentence = (
        "You pick from evenly spaced values, and the best one can lie between them or beyond "
        "them. Take the candidates from the data."
    )
    yield Diagnosis("fixed-grid", sentences(sentence, _place(search.theirs, grids[0])))


def needless_chance(search: Search) -> Iterator[Diagnosis]:
    def draws(version: Version) -> list[ast.AST]:
        nodes = (node for tree in version.trees.values() for node in ast.walk(tree))
        calls = (node for node in nodes if isinstance(node, ast.Call) and _called(node) != "seed")
        return [call for call in calls if "random." in ast.unparse(call.func)]

    if (found := draws(search.theirs)) and search.ours.trees and not draws(search.ours):
        sentence = "Your function uses random numbers, and nothing in this task is left to chance."
        yield Diagnosis("needless-chance", sentences(sentence, _place(search.theirs, found[-1])))


def first_divergence(search: Search) -> str:
    """Where the student's run first leaves the solution's, on the case that is shown."""
    if not (search.theirs.trees and search.ours.trees):
        return ""
    theirs, ours = _watched(search, search.trial.wrong[0])
    return _first_other_call(theirs, ours) or _first_missing_step(search)


def _calls(run: NotedRun, names: set[str]) -> Iterator[tuple[str, list[Any]]]:
    latest: dict[ast.AST, Any] = {}
    for node, value in run.notes:
        latest[node] = value
        if _called(node) in names and isinstance(node.func, ast.Name) and not node.keywords:
            arguments = []
            for part in node.args:
                if isinstance(part, ast.Starred):
                    arguments += list(latest.get(part.value, ()))
                else:
                    arguments.append(latest.get(part, getattr(part, "value", ...)))
            yield _called(node), arguments


def _first_other_call(theirs: NotedRun, ours: NotedRun) -> str:
    latest = {node.id: value for node, value in ours.notes if isinstance(node, ast.Name)}
    steps = {name: value for name, value in latest.items() if hasattr(value, "__code__")}
    right, made = list(_calls(ours, set(steps))), list(_calls(theirs, set(steps)))
    counts = dict.fromkeys(steps, 0)
    for name, arguments in made[:200]:
        counts[name] += 1
        wanted = [values for other, values in right if other == name]
        if counts[name] > len(wanted):
            break
        if any(same(values, arguments, 1e-6) for values in wanted):
            continue
        parameters = steps[name].__code__.co_varnames
        for parameter, got, value in zip(
            parameters, arguments, wanted[counts[name] - 1], strict=False
        ):
            if not same(value, got, 1e-6):
                sentence = (
                    "Your run first leaves ours at call {number} of `{name}`. You pass "
                    "`{parameter} = {got}`, and we pass `{wanted}`."
                )
                fields = {"got": shown(got), "wanted": shown(value), "parameter": parameter}
                return say(sentence, number=counts[name], name=name, **fields)
    for name in steps:
        got, count = (sum(other == name for other, _ in calls) for calls in (made, right))
        if got and count and got != count and made[0][0] == right[0][0]:
            sentence = "Your calls of `{name}` begin as ours do, but you make {got} and we {count}."
            return say(sentence, name=name, got=got, count=count)
    return ""


class _Step(NamedTuple):
    """A value that the solution gives a name, and whether the student's run has its numbers."""

    node: ast.AST
    name: str
    value: Any
    is_missing: bool
    is_reached: bool  # not so if its numbers were given, which shows nothing


def _steps(search: Search, index: int) -> list[_Step]:
    theirs, ours = _watched(search, index)
    names: dict[ast.AST, str] = {}
    for node in ast.walk(search.ours.trees[search.ours.function]):
        if isinstance(node, ast.Assign):
            names[node.value] = ast.unparse(node.targets[0]).strip("()")
        elif isinstance(node, ast.AugAssign):
            names[node] = ast.unparse(node.target)
    given = numbers_in(*search.trial.cases[index], *range(20))
    known = numbers_in(*(value for _, value in theirs.notes)) | given
    named = ((node, value, numbers_in(value)) for node, value in ours.notes if node in names)
    return [
        _Step(
            node,
            names[node],
            value,
            not numbers <= known,
            numbers <= known and not numbers <= given,
        )
        for node, value, numbers in named
    ]


def _first_missing_step(search: Search) -> str:
    """A right formula may skip any of our values, so we start from the last that both have."""
    steps = _steps(search, search.trial.wrong[0])
    confirmed = {step.node for step in _steps(search, search.probes[0]) if step.is_reached}
    reached = [i for i, step in enumerate(steps) if step.is_reached and step.node in confirmed]
    start, lead = 0, ""
    if reached:
        start = reached[-1] + 1
        lead = say("Your values agree with ours as far as `{name}`.", name=steps[start - 1].name)
    for place, step in enumerate(steps[start:], start):
        if step.is_missing:
            passes = [i for i, other in enumerate(steps) if other.node is step.node]
            sentence = "We work out `{name} = {value}`, and your run never has these numbers."
            if len(passes) > 1:
                sentence = (
                    "In pass {number} of a loop we work out `{name} = {value}`, and your run "
                    "never has these numbers."
                )
            fields = {"name": step.name, "value": shown(step.value)}
            return sentences(lead, say(sentence, number=passes.index(place) + 1, **fields))
    return lead and sentences(lead, "The difference comes after that.")
