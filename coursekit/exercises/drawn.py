"""A kind of question that draws fresh numbers, and knows its right and wrong answers for them."""

import ast
import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.compare import flat, same
from coursekit.exercises.feedback import Feedback, as_html
from coursekit.exercises.kinds import ByHand, Mistake
from coursekit.exercises.notation import Field, paragraphs, typed_number, written
from coursekit.language import say
from coursekit.plots.scene import Panel
from coursekit.plots.svg import as_svg

MOST_DRAWS = 500
Numbers = Mapping[str, Any]
Rng = np.random.RandomState  # as from homework.rng_for: it draws the same in every NumPy


@dataclass(frozen=True, kw_only=True)
class Drawn:
    """`draw(rng)` gives the arguments of `solution`, which returns a number for each of `asks`,
    or the key of one of `options`. A mistake is an edit of the solution's text.

    The fields in the words, `when` and `picture` can use every name that was drawn or that the
    solution assigns, and `answer`. A field that holds a key of `words` shows those words.
    """

    solution: Callable[..., Any]
    draw: Callable[[Rng], Numbers]
    when: Callable[[Any], Any] = bool  # whether a draw makes a good question
    picture: Callable[[Any], Panel] | None = None
    decimals: int = 2
    title: str = ""
    text: str = ""
    alt: str = ""
    asks: Sequence[str] = ()
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the text; why it is wrong
    explanation: str = ""
    mistakes: Sequence[Mistake] = ()
    words: Mapping[str, str] = field(default_factory=dict)
    lesson: str = ""
    section: str = ""

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def tolerance(self) -> float:
        """One unit in the last decimal, so that rounding on the way costs nothing."""
        return 10.0**-self.decimals if self.decimals else 1e-6

    def written(self, value: float) -> str:
        """A right or a wrong answer, as a key gives it."""
        return written(value, self.decimals or (2 if round(value, 4) % 1 else 0))

    def ask(self, rng: Rng) -> "Asked":
        """A draw on which at least three quarters of the listed mistakes give a wrong answer."""
        for _ in range(MOST_DRAWS):
            numbers = self.draw(rng)
            values = self._work(numbers)
            if values is None or not self.when(SimpleNamespace(**values)):
                continue
            wrong = self._wrong(numbers, values["answer"], self.tolerance)
            if len(wrong) >= 0.75 * len(self.mistakes):
                return Asked(self, values, _unambiguous(wrong, values["answer"], self.tolerance))
        raise ValueError(
            f"{self.name} gave no usable question in {MOST_DRAWS} draws. The solution must give "
            "finite numbers, `when` must hold, and most of the mistakes must change the answer."
        )

    def by_hand(self, tolerance: float = 1e-6, **numbers: Any) -> ByHand:
        """A lesson's exercise: this calculation and its mistakes, on the lesson's own numbers."""
        answer = np.ravel(self.solution(**numbers))
        mistakes = _unambiguous(self._wrong(numbers, answer, tolerance), answer, tolerance)
        right = [int(x) if x % 1 == 0 else x for x in answer.round(self.decimals).tolist()]
        if len(right) == 1:
            mistakes = [replace(mistake, answer=mistake.answer[0]) for mistake in mistakes]
        solution = right if len(right) > 1 else right[0]
        return ByHand(name=self.name, solution=solution, tolerance=tolerance, mistakes=mistakes)

    def validate(self) -> None:
        if not self.name.isidentifier():
            raise ValueError("Write a question's solution with `def`, which gives the kind a name.")
        if not all(isinstance(getattr(m, "answer", None), Mapping) for m in self.mistakes):
            raise ValueError(f'A mistake of {self.name} is Mistake({{"old": "new"}}, "message").')
        if any(isinstance(pair, str) or len(pair) != 2 for pair in self.options.values()):
            raise ValueError(f'An option of {self.name} is "key": ["text", "why it is wrong"].')
        asked = self.ask(Rng(0))
        if not (self.title and self.text and self.explanation):
            raise ValueError(f"{self.name} needs a title, a text and an explanation.")
        if not isinstance(asked.answer, str) and len(asked.answer) != len(self.asks):
            raise ValueError(f"{self.name} needs a label in `asks` for each number that it gives.")
        if isinstance(asked.answer, str) and asked.answer not in self.options:
            raise ValueError(f"{self.name} gives {asked.answer!r}, which is none of its options.")
        for text in (self.text, self.alt, self.explanation):
            asked.filled(text)

    def _work(self, numbers: Numbers, edits: Mapping[str, str] | None = None) -> Numbers | None:
        """The named values of a run of the solution. None if it divides by 0, or the like."""
        run = _reporting(self.solution, tuple((edits or {}).items()))
        # A mistake may take the root of a negative number. The solution's own error is reported.
        undefined = (ArithmeticError, ValueError) if edits else ArithmeticError
        try:
            with np.errstate(all="ignore"):
                answer, named = run(**copy.deepcopy(numbers))
        except undefined:
            return None
        if not isinstance(answer, str):
            answer = flat(answer)
            if answer is None or not np.isfinite(answer).all():
                return None
        return {**named, **numbers, "answer": answer}

    def _wrong(self, numbers: Numbers, right: Any, tolerance: float) -> list[Mistake]:
        """What each mistake gives on these numbers, unless that could pass for right."""
        runs = ((mistake, self._work(numbers, mistake.answer)) for mistake in self.mistakes)
        return [
            replace(mistake, answer=values["answer"])
            for mistake, values in runs
            if values and not same(values["answer"], right, 2 * tolerance)
        ]


@cache
def _reporting(solution: Any, edits: tuple[tuple[str, str], ...]) -> Callable[..., Any]:
    """The edited solution, made to return its named values too."""
    text = source.replaced(source.plain_source(solution, "solution"), dict(edits))
    tree = source.parsed(text)
    _, *helpers = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    for node in set(ast.walk(tree)).difference(*map(ast.walk, helpers)):
        if isinstance(node, ast.Return):
            node.value = ast.parse(f"({ast.unparse(node)[7:]}), locals()", mode="eval").body
    return source.rebuilt(tree, solution)


def _unambiguous(mistakes: Sequence[Mistake], right: Any, tolerance: float) -> list[Mistake]:
    """Where two messages could fit one answer, neither is given.

    A wrong fraction shows its cause whatever follows it. A whole number could match by chance,
    and a right number in the wrong place does not yet show a swap.
    """
    kept = []
    for mistake in mistakes:
        wrong = mistake.answer
        rivals = [other.answer for other in mistakes if other.message != mistake.message]
        is_shared = np.abs(np.reshape(rivals, (-1, len(wrong))) - wrong) <= 2 * tolerance
        first = int(np.argmax(np.abs(wrong - right) > 2 * tolerance))
        is_telling = wrong[first].round(6) % 1 and not np.isclose(wrong[first], right).any()
        for count in (first + 1, len(wrong)) if is_telling else (len(wrong),):
            if not is_shared[:, :count].all(axis=1).any():
                telling = [*wrong[:count].tolist(), *[...] * (len(wrong) - count)]
                kept.append(replace(mistake, answer=telling))
                break
    return kept


@dataclass(frozen=True)
class Asked:
    """One question. Its words come in the language that is set when they are asked for."""

    kind: Drawn
    values: Numbers
    mistakes: Sequence[Mistake]

    @property
    def answer(self) -> Any:
        return self.values["answer"]

    def filled(self, text: str) -> str:
        def worded(key: str) -> str:
            return self.filled(self.kind.words[key]) if key in self.kind.words else key

        try:
            return say(text, **{name: Field(value, worded) for name, value in self.values.items()})
        except LookupError as error:
            known = ", ".join(self.values)
            raise ValueError(f"{self.kind.name} cannot fill in {error}. It has {known}.") from None

    def html(self) -> str:
        """The question and its picture, without the options or the places for an answer."""
        text = paragraphs(self.filled(self.kind.text))
        if self.kind.picture:
            panel = self.kind.picture(SimpleNamespace(**self.values))
            text += as_svg(panel, self.filled(self.kind.alt))
        if self.kind.asks and self.kind.decimals:
            rounding = say("Round to the nearest {unit}.", unit=f"{self.kind.tolerance:g}")
            text += paragraphs(rounding)
        return text

    def labels(self) -> list[str]:
        """One for each number to give."""
        return [self.filled(label) for label in self.kind.asks]

    def options(self) -> dict[str, str]:
        return {key: self.filled(text) for key, (text, _) in self.kind.options.items()}

    def reply(self, option: str) -> str:
        """Why this option is wrong. Nothing for the right one."""
        return "" if option == self.answer else self.filled(self.kind.options[option][1])

    def answer_text(self) -> str:
        if self.kind.options:
            return self.options()[self.answer]
        numbers = map(self.kind.written, self.answer)
        return "; ".join(map(" = ".join, zip(self.labels(), numbers, strict=True)))

    def solution_html(self) -> str:
        answer = f"<p><strong>{as_html(self.answer_text())}</strong></p>"
        return paragraphs(self.filled(self.kind.explanation)) + answer

    def check(self, typed: Sequence[str]) -> Feedback:
        """Judge an option's key, or the numbers as they were typed."""
        if self.kind.options:
            if len(typed) != 1 or typed[0] not in self.kind.options:
                return Feedback("not attempted", "Choose one of the options.")
            return Feedback("correct" if typed[0] == self.answer else "wrong", self.reply(typed[0]))
        given = [typed_number(text, whole=not self.kind.decimals) for text in typed]
        if len(given) != len(self.answer) or None in given:
            return Feedback("not attempted", "Type a number in each box, such as −0.25 or 3/8.")
        kind = self.kind
        exercise = ByHand(
            name=kind.name, solution=self.answer, tolerance=kind.tolerance, mistakes=self.mistakes
        )
        feedback = exercise.check(given)
        if feedback.status == "wrong" and feedback.cause is None and len(given) > 1:
            for label, theirs, ours in zip(self.labels(), given, self.answer, strict=True):
                if not same(theirs, ours, kind.tolerance, by_hand=True):
                    return Feedback("wrong", say("Look again at “{box}”.", box=label))
        return replace(feedback, message=feedback.reason)
