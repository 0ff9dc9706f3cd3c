"""Look for the few slips that lie between the student's function and the solution.

Two families grow: the student's code with repairs, and the solution with mistakes. Where one of
each gives the same results, their changes explain the fault. So n runs on each side try n² pairs.
A change that makes the two sides work out more of the same numbers is built on first.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from coursekit.exercises import source
from coursekit.exercises.compare import flat, same
from coursekit.exercises.diagnosis import slips
from coursekit.exercises.diagnosis.confined import helpers_of
from coursekit.exercises.diagnosis.runs import Run
from coursekit.exercises.diagnosis.versions import Change, Version
from coursekit.exercises.trial import Case, Function, Trial

SEARCH_TIME = 2.5  # seconds for all of one search
MOST_CHANGES = 3
THEIRS, OURS = 0, 1

Story = tuple[Change, ...]


class CodeExercise(Protocol):
    """What a diagnosis needs of a `Code`, whose module imports this one."""

    @property
    def name(self) -> str: ...
    @property
    def solution(self) -> Any: ...
    @property
    def hints(self) -> Sequence[str]: ...
    @property
    def mistakes(self) -> Sequence[Any]: ...
    @property
    def cases(self) -> Sequence[Case]: ...
    def fresh_examples(self) -> list[tuple[Case, Any]]: ...
    def solution_code(self) -> str: ...
    def wrong_function(self, mistake: Any) -> Function: ...


class Search:
    """`stories` explain every case. `near_stories` explain all but some of the hand-picked ones."""

    def __init__(
        self, trial: Trial, exercise: CodeExercise, clock: Callable[[], float] = time.process_time
    ) -> None:
        self.trial, self.exercise = trial, exercise
        self._clock, self._deadline = clock, clock() + SEARCH_TIME
        self.stories: list[Story] = []
        self.near_stories: list[Story] = []
        self.probes = self._probes()
        self.case = trial.cases[self.probes[0]]
        self.theirs, self.ours = self._roots = _theirs(trial, exercise), _ours(exercise)
        runs = [Run(root.function, root.trees, self.case) for root in self._roots]
        self._allowance = 20_000 + 4 * max(run.spent for run in runs)
        self._numbers = [run.numbers for run in runs]
        self.theirs.shared = self.ours.shared = len(runs[THEIRS].numbers & runs[OURS].numbers)
        self.theirs.work = runs[THEIRS].spent
        self._half_right: list[Version] = []
        self._alive: dict[Version, float] = {}
        self.versions: tuple[list[Version], list[Version]] = [], []
        self._alike: list[dict[Any, list[Version]]] = [defaultdict(list), defaultdict(list)]
        for side, root in enumerate(self._roots):
            self._alike[side][self._digest(root)].append(root)

    def quick(self) -> list[Story]:
        """Try each listed mistake, each repair that tells its cause, and one of each together."""
        clear = slips.SENTENCES.keys() - slips.VAGUE
        self._grow(OURS, self.ours, self.ours.with_listed(self.exercise.mistakes))
        self._grow(OURS, self.ours, self.ours.with_misread_argument(self.case))
        self._grow(THEIRS, self.theirs, self.theirs.with_repair(self.case, clear))
        return [story for story in self.stories if len(story) == 1]

    def thorough(self) -> list[Story]:
        """Every single change of the student's code is tried before a longer story is believed."""
        self._grow(THEIRS, self.theirs, self.theirs.with_repair(self.case, slips.VAGUE))
        if not self.has_time():  # on a slow machine, believe only what the numbers bear out
            for stories in (self.stories, self.near_stories):
                stories[:] = [s for s in stories if len(s) == 1 or any(c.gain > 0 for c in s)]
        for side, parent, children in self._wider():
            if self.stories or not self.has_time():
                break
            self._grow(side, parent, children)
        return self.stories

    def among(self, repairs: Iterable[slips.Changed]) -> list[Story]:
        """Try repairs that were made elsewhere. Each function need last only until the next."""
        for cause, line, function in repairs:
            if self.stories or not self.has_time():
                break
            change = Change(cause, slips.SENTENCES[cause], line)
            self._weigh(Version(function, {}, (change,)), self.ours)
        return self.stories

    def has_time(self) -> bool:
        return self._clock() < self._deadline

    def _wider(self) -> Iterator[tuple[int, Version, Iterator[Version]]]:
        ours, case, listed = self.ours, self.case, self.exercise.mistakes
        singles = [version for version in self._hopeful(OURS, least_gain=0) if version.text]
        yield from ((OURS, version, version.with_listed(listed)) for version in singles)
        yield OURS, ours, ours.with_slip(case)
        pairs = [v for v in self._hopeful(OURS) if v.text and len(v.changes) == 2]
        yield from ((OURS, version, version.with_listed(listed)) for version in pairs[:3])
        done: set[Version] = set()
        for side in (THEIRS, OURS) * 3:
            for best in [version for version in self._hopeful(side) if version not in done][:1]:
                done.add(best)
                if side == THEIRS:
                    yield side, best, best.with_repair(case, slips.SENTENCES)
                else:
                    yield side, best, best.with_misread_argument(case)
                    yield side, best, best.with_slip(case)

    def _hopeful(self, side: int, least_gain: int = 1) -> list[Version]:
        found = [
            version
            for version in self.versions[side]
            if len(version.changes) < MOST_CHANGES
            and (version.shared >= self.ours.shared + least_gain or version in self._half_right)
            and version.changes[-1].gain >= 0
        ]
        return sorted(found, key=lambda version: (-version.shared, len(version.changes)))

    def _probes(self) -> list[int]:
        """Failing cases to try every change on. Random ones leave the least room for chance."""

        def rank(index: int) -> tuple[bool, bool]:
            numbers = flat(self.trial.results[index])
            is_broken = numbers is None or not np.isfinite(numbers).all()
            return is_broken, index < len(self.exercise.cases)

        ranked = sorted(self.trial.wrong, key=rank)
        right = flat(self.trial.expected[ranked[0]])
        return ranked[: 1 if right is not None and (right.size > 3 or (right % 1).any()) else 3]

    def _grow(self, side: int, parent: Version, children: Iterator[Version]) -> None:
        before = self._digest(parent)
        for child in children:
            if not self.has_time():
                break
            run = Run(child.function, child.trees, self.case, self._allowance)
            if isinstance(run.result, BaseException):
                continue
            child.results[self.probes[0]] = run.result
            child.shared, child.work = len(run.numbers & self._numbers[1 - side]), run.spent
            gain = child.shared - parent.shared
            if side == THEIRS and not gain and child.work < 0.7 * parent.work:
                gain = -1  # it has switched a part of the code off
            child.changes = (*parent.changes, child.changes[-1]._replace(gain=gain))
            digest = self._digest(child)
            others = list(self._alike[1 - side][digest]) if digest else []
            # A judge accepts other results than ours, and a digest may fall either way.
            if side == THEIRS and self.ours not in others:
                others.insert(0, self.ours)
            if digest is None or digest != before or child.changes[-1].is_listed:
                self.versions[side].append(child)
                self._alike[side][digest].append(child)
            else:  # it changes next to nothing, so it can only finish a story
                others = [other for other in others if not other.changes]
            for other in others:
                self._weigh(*((child, other) if side == THEIRS else (other, child)))

    def _digest(self, version: Version) -> tuple[int, int] | None:
        """Results within the tolerance of each other nearly always have the same digest."""
        results = [flat(self._result(version, index)) for index in self.probes]
        if any(numbers is None for numbers in results):
            return None
        numbers = np.fmin(np.concatenate(results), 1e9).clip(-1e9)
        mix = numbers @ np.sin(np.arange(numbers.size) + 1) / (numbers.size + 1)
        return numbers.size, round(mix / max(self.trial.tolerance, 1e-6) / 10)

    def _weigh(self, theirs: Version, ours: Version) -> None:
        story = ours.changes + theirs.changes
        if len(story) > min([MOST_CHANGES, *map(len, self.stories)]) or not self.has_time():
            return
        if not self._is_credible(theirs.changes, ours.changes):
            return

        def agree(indices: Iterable[int]) -> bool:
            return all(self._agree(theirs, ours, index) for index in indices)

        picked, count = len(self.exercise.cases), len(self.trial.cases)
        if not agree(self.probes):
            return
        if not agree(range(picked, count)):
            if len(story) == 1:  # the second fault may show only in other cases
                self._half_right.append(theirs if theirs.changes else ours)
            return
        is_whole = agree(range(picked))
        if not is_whole and (
            sum(index >= picked for index in self.trial.wrong) < 4
            or len(story) == MOST_CHANGES
            or (len(story) > 1 and all(change.gain <= 0 for change in story))
            or any(len(other) <= len(story) for other in self.near_stories)
        ):
            return
        if theirs.changes and ours.changes and self._is_spoilt(theirs, ours):
            return
        if agree(range(count, count + len(self._fresh.cases))):
            (self.stories if is_whole else self.near_stories).append(story)

    def _is_credible(self, repairs: Story, mistakes: Story) -> bool:
        """A change that fits by accident tends to leave the two sides fewer numbers in common."""
        if len(repairs + mistakes) == 1 and not self.trial.judge:
            return True
        if any(change.gain < -self.ours.shared / 10 for change in repairs + mistakes):
            return False
        if len(repairs + mistakes) == 1:
            return True
        if {change.cause for change in repairs} & {change.cause for change in mistakes}:
            return False
        if any(not change.is_listed and change.gain < 2 for change in mistakes):
            return False
        loose = set(slips.LOOSE)
        if mistakes and all(change.gain > 0 for change in mistakes):
            loose.remove("extra-step")  # a last step that is dropped can bring no numbers
        return all(change.gain >= (change.cause in loose) for change in repairs)

    def _is_spoilt(self, theirs: Version, ours: Version) -> bool:
        """Two sides also agree once both have the same new slip, or have lost the part at fault."""
        passed = [index for index in range(len(self.trial.cases)) if index not in self.trial.wrong]
        if sum(not self._agree(ours, self.ours, index) for index in passed) > 1 + len(passed) / 3:
            return True
        if all(change.gain > 0 for change in theirs.changes):
            return False
        if isinstance(self.trial.results[self.probes[0]], Exception):
            return True  # any change that stops the error might make up the rest
        pairs = zip((theirs, ours), self._roots, strict=True)
        return any(self._share_alive(new) < 0.6 * self._share_alive(old) for new, old in pairs)

    def _share_alive(self, version: Version) -> float:
        """How much of the code bears on the result: the share of changes that alter it."""
        if version not in self._alive:
            changed = list(version.with_repair(self.case, slips.MADE))
            digests = [self._digest(other) for other in changed[:: len(changed) // 30 + 1]]
            alters = [digest != self._digest(version) for digest in digests if digest]
            self._alive[version] = sum(alters) / max(len(alters), 1)
        return self._alive[version]

    @cached_property
    def _fresh(self) -> Trial:
        return self.trial.on(self.exercise.fresh_examples())

    def _example(self, index: int) -> tuple[Trial, int]:
        """The fresh cases are numbered on from the trial's."""
        count = len(self.trial.cases)
        return (self.trial, index) if index < count else (self._fresh, index - count)

    def _result(self, version: Version, index: int) -> Any:
        if index not in version.results:
            trial, place = self._example(index)
            case, allowance = trial.cases[place], 25 * self._allowance
            if version is self.ours:
                return trial.expected[place]
            if version.trees:
                version.results[index] = Run(
                    version.function, version.trees, case, allowance
                ).result
            else:
                version.results[index] = self.trial.outcome(version.function, case)
        return version.results[index]

    def _agree(self, theirs: Version, ours: Version, index: int) -> bool:
        got, (trial, place) = self._result(theirs, index), self._example(index)
        if isinstance(got, BaseException):
            return False
        if ours is self.ours and trial.judge:
            return trial.is_right(place, got)
        wanted = self._result(ours, index)
        if (numbers := flat(wanted)) is None:
            return same(got, wanted, trial.tolerance)
        return same(flat(got), numbers, trial.tolerance)


def _theirs(trial: Trial, exercise: CodeExercise) -> Version:
    """The answer and its helpers. Not the lesson's earlier steps: they have their own checks."""
    answer, steps = trial.answer, exercise.solution.__globals__
    functions = helpers_of(answer) if source.definition(answer) else []
    own = (f for f in functions if f is answer or f.__name__ not in steps)
    trees = {function: tree for function in own if (tree := source.definition(function))}
    return Version(answer, trees, results=dict(enumerate(trial.results)))


def _ours(exercise: CodeExercise) -> Version:
    if not source.definition(exercise.solution):
        return Version(exercise.solution, {})
    text = exercise.solution_code()
    return Version(exercise.solution, {exercise.solution: source.parsed(text)}, text=text)
