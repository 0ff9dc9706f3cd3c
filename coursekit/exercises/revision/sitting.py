"""One run of questions. A host gives it each event with the stored record, and shows its frame."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from coursekit.exercises.drawn import Asked, Drawn, Rng
from coursekit.exercises.feedback import Feedback
from coursekit.exercises.revision import markup
from coursekit.exercises.revision.record import Record
from coursekit.exercises.revision.syllabus import Lesson, up_to
from coursekit.language import say

OPENING = 3
Event = Mapping[str, Any]


def shuffled(kind: Drawn, rng: Rng) -> Asked:
    """A question with its options in any order, so that a place gives no answer away."""
    options = {key: kind.options[key] for key in rng.permutation([*kind.options]).tolist()}
    return replace(kind, options=options).ask(rng)


class Sitting:
    """With `earlier`, it opens a lesson and asks about those. Otherwise the record says how far."""

    def __init__(self, lessons: Sequence[Lesson], earlier: Sequence[Lesson] | None) -> None:
        self.lessons, self.earlier, self.rng = lessons, earlier, Rng()
        self.asked: list[str] = []
        self.question: Asked | None = None
        self.link = self.reply = ""
        self.is_counted = self.is_over = False

    def answer(self, event: Event, stored: str | None, now: float) -> dict[str, Any]:
        """The `frame`; the record to `store`, if it changed; and whether the old one is `damaged`.

        The record is read anew each time, since another notebook or tab may have added to it.
        """
        try:
            record, damaged = Record.read(stored), False
        except ValueError:
            record, damaged = Record(), True
        before = record.text()
        self._handle(event, record, now)
        store = record.text() if damaged or record.text() != before else None
        return {"frame": self._frame(record, now), "store": store, "damaged": damaged}

    def _handle(self, event: Event, record: Record, now: float) -> None:
        question = None if self.is_over else self.question
        match event["do"]:
            case "check" if question:
                feedback = question.check(event["typed"])
                if feedback.status != "not attempted":
                    self._count(feedback.status == "correct", record, now)
                self.is_over = feedback.status == "correct"
                self.reply = markup.reply(question, feedback, self.link)
            case "solve" if question:
                self._count(False, record, now)
                self.is_over = True
                self.reply = markup.reply(question, Feedback("solution", ""), self.link)
            case "reach":
                record.reached = event["lesson"]
                self._ask(record, now)
            case "erase":
                record.reached, record.kinds = "", {}
                self._ask(record, now)
            case "load":
                loaded = Record.read(event["record"])
                record.merge(loaded)
                self._advance(record, loaded.reached)
                self._ask(record, now)
            case action if not self.question or (action == "next" and self.is_over):
                self._ask(record, now)

    def _count(self, right: bool, record: Record, now: float) -> None:
        if not self.is_counted:
            self.is_counted = True
            record.note(self.asked[-1], right, now)
            if self.earlier:
                self._advance(record, self.earlier[-1].names[-1])

    def _advance(self, record: Record, lesson: str) -> None:
        record.reached = max(record.reached, lesson, key=lambda n: len(up_to(self.lessons, n)))

    def _reached(self, record: Record) -> Sequence[Lesson]:
        if self.earlier is not None:
            return self.earlier
        first = next((lesson.names[0] for lesson in self.lessons if lesson.kinds()), "")
        return max(up_to(self.lessons, record.reached), up_to(self.lessons, first), key=len)

    def _kinds(self, record: Record) -> dict[str, tuple[Lesson, Drawn]]:
        pairs = ((lesson, kind) for lesson in self._reached(record) for kind in lesson.kinds())
        return {f"{kind.lesson}/{kind.name}": (lesson, kind) for lesson, kind in pairs}

    def _ask(self, record: Record, now: float) -> None:
        if kinds := self._kinds(record):
            asked = self.asked if self.is_counted else self.asked[:-1]  # left for other lessons
            name = record.choose(self.rng.permutation([*kinds]).tolist(), asked, now)
            lesson, kind = kinds[name]
            self.question = shuffled(kind, self.rng)  # first, since an instructor's draw may fail
            self.asked, self.link = [*asked, name], markup.reread(lesson, kind)
            self.reply, self.is_counted, self.is_over = "", False, False

    def _frame(self, record: Record, now: float) -> dict[str, str]:
        """HTML for each part of static/view.js."""
        if not self.question:
            return {"question": markup.on_paper([])}
        number, is_opening = len(self.asked), self.earlier is not None
        place = say("Question {number}", number=number)
        if is_opening and number <= OPENING:
            place = say("Question {number} of {count}", number=number, count=OPENING)
        frame = {
            "question": markup.unbroken(markup.question(self.question, place)),
            "buttons": markup.buttons(self.is_over, is_opening and number >= OPENING),
            "reply": markup.unbroken(self.reply),
        }
        if not is_opening:
            frame["menu"] = markup.menu(self.lessons, self._reached(record)[-1])
            frame["ideas"] = markup.ideas(self._kinds(record), record, now)
        return frame
