"""The three kinds of exercise."""

import copy
import inspect
import warnings
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.compare import refuse_odd_numbers, same, shown
from coursekit.exercises.diagnosis import functions, values
from coursekit.exercises.feedback import Diagnosis, Feedback
from coursekit.exercises.trial import Case, Trial, as_diagnosis
from coursekit.language import say, translated
from coursekit.student import calls
from coursekit.student.errors import StudentError

DRAWN_CASES, FRESH_CASES = 16, 32


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer, what to tell whoever gives it, and a short name for its cause.

    In a list of values, `...` stands for anything. For `Code`, the answer is a function, or a
    dict of replacements to make in the solution's text, such as `{"<= 0": "< 0"}`.
    """

    answer: Any
    message: str = ""
    cause: str = "known-mistake"


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """`hints` go from gentle to strong. `explanation` follows a correct answer or the solution.

    `skeleton` is the solution with `...` in its gaps, and comes after the last hint.
    In homework, `credit` gives a mistake's cause its share of the points, and an answer that uses
    a module in `forbidden` is flagged.
    """

    name: str
    solution: Any
    explanation: str = ""
    hints: Sequence[str] = ()
    skeleton: str = ""
    mistakes: Sequence[Mistake] = ()
    credit: Mapping[str, float] = field(default_factory=dict)
    forbidden: Sequence[str] = ()

    def check(self, answer: Any) -> Feedback:
        if is_blank(answer):
            sentence = (
                "Replace `...` with your answer and run the cell again. Stuck? Run "
                '`exercises.hint("{name}")` or `exercises.solution("{name}")`.'
            )
            return Feedback("not attempted", say(sentence, name=self.name))
        found = self._objection(answer, explain=True)
        if found is None:
            return Feedback("correct", self.explanation)
        message = f"{translated(found.message)}\n{found.evidence}".strip()
        return Feedback("wrong", message, "", found.cause, found.message, found.has_more)

    def accepts(self, answer: Any) -> bool:
        """The verdict alone, which is quicker than a search for the cause."""
        return not is_blank(answer) and self._objection(answer, explain=False) is None

    def solution_code(self) -> str:
        """Python that can stand in for the stub."""
        if inspect.isfunction(self.solution):
            return source.plain_source(self.solution, self.name)
        plain = isinstance(self.solution, np.ndarray | np.generic)
        return f"{self.name} = {self.solution.tolist() if plain else self.solution!r}"

    def validate(self) -> None:
        """Refuse an exercise that no student could pass."""
        if not str(self.name).isidentifier():
            raise ValueError(f"{self.name!r} cannot name a variable. Use letters, digits and _.")
        if isinstance(self.hints, str):
            raise ValueError(f'Give the hints of {self.name} as a list: ["first", "second"].')
        if not self.accepts(self.solution):
            why = self.check(self.solution).message
            raise ValueError(f"The solution of {self.name} does not pass its own check. {why}")

    def _objection(self, answer: Any, explain: bool) -> Diagnosis | None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an overflow is reported by its effect
            try:
                return self._diagnose(answer, explain)
            except StudentError as error:
                return Diagnosis(error.cause, error.reason, error.evidence)

    @abstractmethod
    def _diagnose(self, answer: Any, explain: bool) -> Diagnosis | None:
        """What is wrong with the answer, or None if it is right."""


def is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple | set):
        return any(is_blank(item) for item in answer)
    return answer is ... or calls.is_stub(answer)


@dataclass(frozen=True, kw_only=True)
class ByHand(Exercise):
    """One right value: a number, a list, a word, or a set where the order does not matter.

    Say in the lesson how many decimals to give, and set `tolerance` to match.
    """

    tolerance: float = 1e-6

    def _diagnose(self, answer: Any, explain: bool) -> Diagnosis | None:
        if same(answer, self.solution, self.tolerance, by_hand=True):
            return None
        for mistake in self.mistakes:
            if same(answer, mistake.answer, self.tolerance, by_hand=True):
                return Diagnosis(mistake.cause, mistake.message)
        refuse_odd_numbers(answer)
        sentence = 'You gave `{answer}`. For help: `exercises.hint("{name}")`.'
        evidence = say(sentence, answer=shown(answer), name=self.name)
        return values.diagnose(answer, self.solution, self.tolerance)._replace(evidence=evidence)


@dataclass(frozen=True, kw_only=True)
class Challenge(Exercise):
    """Many right answers, as in "make it fail". `judge` says why an answer fails, or gives None.

    Each mistake is an example of a wrong answer, with the cause that the judge should find.
    """

    judge: Callable[[Any], Diagnosis | str | None]

    def _diagnose(self, answer: Any, explain: bool) -> Diagnosis | None:
        refuse_odd_numbers(answer)
        return as_diagnosis(self.judge(answer))


@dataclass(frozen=True, kw_only=True)
class Code(Exercise):
    """A function that must behave like `solution`.

    `cases` are argument tuples, from small to large. `draw(rng)` makes one more at random; it is
    called 16 times, from `seed`. Where several results are right, `judge(result, *arguments)`
    decides, as for a Challenge. The solution is shown and pasted into notebooks, so it may use
    only `np`, its arguments and the lesson's earlier answers. Unless `integers` is False, the
    result must not change when arrays of whole numbers come as integers.

    In homework, each of `kinds` tests a case's arguments, and `weights` share out the points.
    """

    cases: Sequence[Case] = ()
    draw: Callable[[np.random.Generator], Case] | None = None
    seed: int = 0
    judge: Callable[..., Diagnosis | str | None] | None = None
    tolerance: float = 1e-6
    integers: bool = True
    kinds: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)

    def all_cases(self) -> list[Case]:
        return [*self.cases, *self._drawn(DRAWN_CASES)]

    def fresh_examples(self) -> list[tuple[Case, Any]]:
        """Cases that no check uses, to confirm a diagnosis."""
        return self._examples(self._drawn(FRESH_CASES, 1))

    def _drawn(self, count: int, *stream: int) -> list[Case]:
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), self.seed, *stream])
        return [self.draw(rng) for _ in range(count) if self.draw]

    def _examples(self, cases: Sequence[Case]) -> list[tuple[Case, Any]]:
        return [(case, self.solution(*copy.deepcopy(case))) for case in cases]

    def trial(self, answer: Any, show_printed: bool = False) -> Trial:
        """The answer, run on every case. Raises StudentError for a fault that ends the run."""
        parameters = list(inspect.signature(self.solution).parameters)
        trial = Trial(
            answer, parameters, self._examples(self.all_cases()), self.tolerance, self.judge
        )
        trial.run(self.name, show_printed)
        return trial

    def wrong_function(self, mistake: Mistake) -> Callable[..., Any]:
        if callable(mistake.answer):
            return mistake.answer
        text = source.replaced(self.solution_code(), mistake.answer)
        return source.rebuilt(source.parsed(text), self.solution)

    def validate(self) -> None:
        cases = self.all_cases()
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise ValueError(
                f"{self.name} needs `cases` or `draw`, with a tuple of arguments for each case. "
                "A single argument is written `(x,)`."
            )
        super().validate()
        for mistake in self.mistakes:
            self.wrong_function(mistake)

    def _diagnose(self, answer: Any, explain: bool) -> Diagnosis | None:
        trial = self.trial(answer, show_printed=explain)
        if not trial.wrong:
            return functions.cut_to_integers(trial, self.solution) if self.integers else None
        return functions.diagnose(trial, self) if explain else Diagnosis(None, "")
