"""Versions of a function: the student's with repairs, and the solution with mistakes."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.diagnosis import slips
from coursekit.exercises.diagnosis.confined import Trees
from coursekit.exercises.diagnosis.rewrites import altered
from coursekit.exercises.diagnosis.runs import NotedRun
from coursekit.exercises.trial import Case
from coursekit.language import say

# How an argument may be misread: the kinds of array it must be, its misreading, and what to say.
_MISREAD = [
    (
        "f",
        "1 / {}",
        "upside-down",
        "Your function divides by `{name}` where it should multiply, or the reverse.",
    ),
    ("f", "1 - {}", "complement", "Your function uses 1 − `{name}` where `{name}` is meant."),
    ("i", "{} + 1", "off-by-one", "Your function acts as if `{name}` were larger by 1."),
    ("i", "{} - 1", "off-by-one", "Your function acts as if `{name}` were smaller by 1."),
    (
        "b",
        "~{}",
        "complement",
        "Your function reads True and False in `{name}` the wrong way round.",
    ),
]


class Change(NamedTuple):
    """A repair has the student's `line`. `gain` counts the numbers that it brings to both sides."""

    cause: str
    message: str
    line: str = ""
    part: str = ""
    is_listed: bool = False
    gain: int = 0


@dataclass(eq=False)
class Version:
    """`trees` take the place of `function` and its helpers. With none, it is called as it is."""

    function: Any
    trees: Trees
    changes: tuple[Change, ...] = ()
    text: str = ""  # kept for as long as a listed mistake can be applied to it
    shared: int = 0  # how many of its numbers the other side works out too
    work: int = 0
    results: dict[int, Any] = field(default_factory=dict)

    def after(self, change: Change, tree: Any, of: Any = None, text: str = "") -> "Version":
        trees = {**self.trees, of or self.function: tree}
        return Version(self.function, trees, (*self.changes, change), text)

    def with_listed(self, mistakes: Sequence[Any]) -> Iterator["Version"]:
        for mistake in mistakes:
            change, wrong = Change(mistake.cause, mistake.message, is_listed=True), mistake.answer
            if any(change.message == made.message for made in self.changes):
                continue
            if callable(wrong):
                if not self.changes and (tree := source.definition(wrong)):
                    yield Version(wrong, {wrong: tree}, (change,))
                continue
            try:
                text = source.replaced(self.text, wrong)
                yield self.after(change, source.parsed(text), text=text)
            except (ValueError, SyntaxError):  # an earlier mistake has changed the same words
                continue

    def with_misread_argument(self, case: Case) -> Iterator["Version"]:
        if not (tree := self.trees.get(self.function)):
            return
        for name, value in zip((argument.arg for argument in tree.args.args), case, strict=False):
            for kind, form, cause, sentence in _MISREAD:
                types = np.ndarray if kind == "b" else int | float
                if isinstance(value, types) and np.asarray(value).dtype.kind == kind:
                    body = ast.parse(f"{name} = {form.format(name)}").body + tree.body
                    change = Change(cause, say(sentence, name=name))
                    yield self.after(change, altered(tree, body=body))

    def with_slip(self, case: Case) -> Iterator["Version"]:
        for slip, function, tree in self._changed(case, slips.MADE):
            cause = slips.MADE[slip.cause]
            yield self.after(Change(cause, slips.SENTENCES[cause]), tree, function)

    def with_repair(self, case: Case, causes: Collection[str]) -> Iterator["Version"]:
        for slip, function, tree in self._changed(case, causes):
            line = source.line(function, slip.node)
            change = Change(slip.cause, slips.SENTENCES[slip.cause], line, slip.part)
            yield self.after(change, tree, function)

    def _changed(self, case: Case, causes: Collection[str]) -> Iterator[Any]:
        seen = dict(reversed(NotedRun(self.function, self.trees, case).notes))
        found = [(slip, f) for f, tree in self.trees.items() for slip in slips.of(tree, seen)]
        for slip, function in sorted(found, key=lambda pair: slips.RANK[pair[0].cause]):
            if slip.cause in causes:
                try:
                    yield slip, function, slip.tree()
                except SyntaxError:  # not every change is valid Python
                    continue
