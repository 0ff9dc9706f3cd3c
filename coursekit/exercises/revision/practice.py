"""What `exercises.practice` returns: a widget in Jupyter, and three fixed questions elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursekit.exercises.homework import rng_for
from coursekit.exercises.revision import markup
from coursekit.exercises.revision.sitting import Sitting, shuffled
from coursekit.exercises.revision.syllabus import Lesson, syllabus, up_to
from coursekit.language import say
from coursekit.support.notebook_names import lesson_paths


@dataclass(frozen=True, repr=False)
class Practice:
    before: str | None = None
    up_to: str | None = None

    def earlier(self, lessons: Sequence[Lesson]) -> list[Lesson] | None:
        """The lessons that an opening asks about. None where the student chooses."""
        if self.before is None:
            return None if self.up_to is None else up_to(lessons, self.up_to)
        earlier = up_to(lessons, self.before)[:-1]
        return up_to(earlier, self.up_to or "") or earlier

    def sitting(self, lessons: Sequence[Lesson]) -> Sitting:
        return Sitting(lessons, self.earlier(lessons))

    def on_paper(self, lessons: Sequence[Lesson]) -> str:
        """The first kind of the last lesson, the second of the one before, and the third of the
        fourth last. So a kind that is added at the end of a lesson's list changes no saved output.
        """
        earlier = self.earlier(lessons)
        among = lessons[:2] if earlier is None else earlier
        groups = [kinds for lesson in among if (kinds := lesson.kinds())]
        chosen = [groups[max(len(groups) - back, 0)] for back in (1, 2, 4) if groups]
        kinds = [group[place % len(group)] for place, group in enumerate(chosen)]
        seeds = (rng_for("practice", f"{self.before} {place}") for place in range(3))
        return markup.on_paper(
            [shuffled(kind, rng) for kind, rng in zip(kinds, seeds, strict=False)]
        )

    def __repr__(self) -> str:
        return say("Practice: questions with fresh numbers")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from coursekit.exercises.revision.widget import PracticeWidget

        lessons = syllabus(lesson_paths(Path.cwd()))
        widget = PracticeWidget(self.sitting(lessons), Path.cwd())
        live, _ = widget._repr_mimebundle_(**options) or ({}, {})
        return {**live, "text/html": self.on_paper(lessons), "text/plain": repr(self)}
