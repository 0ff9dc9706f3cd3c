"""The lessons of a folder, in its order, with the questions on each and links to its sections."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from coursekit.exercises.catalogue import questions
from coursekit.exercises.drawn import Drawn
from coursekit.language import catalogue, language, lesson_locale
from coursekit.support.notebook_names import lesson_name, lesson_paths

# By these, a lesson of the course is known after it has been renamed.
_OWN_NAME = re.compile(r"""exercises\.(?:quiz\(|practice\(before=)["'](\w+)""")
_HEADING = re.compile(r"(?m)^#{1,4} +(.+?) *$")


@dataclass(frozen=True)
class Lesson:
    """`names` has that of its file, then any that it had in the course."""

    file: str
    names: Sequence[str]
    title: str
    address: str = ""
    anchors: dict[str, str] = field(default_factory=dict)  # by `plain` heading

    def kinds(self) -> list[Drawn]:
        return [kind for name in self.names for kind in questions(name)]

    def link(self, kind: Drawn) -> str:
        """To the top, if the section has been cut. Nothing, if the lesson is not at hand."""
        found = self.anchors.get(plain(heading(kind))) or self.anchors.get(plain(kind.section))
        return f"{self.address}#{found}" if found else self.address


def heading(kind: Drawn) -> str:
    """From its own lesson's catalogue: another lesson may translate the same words otherwise."""
    words = catalogue(lesson_locale(kind.lesson) / f"{language()}.po")
    return words.get(kind.section, kind.section)


def plain(text: str) -> str:
    """What is the same in a heading's Markdown and on its page."""
    return re.sub(r"[\W_]", "", text)


def syllabus(paths: Sequence[Path]) -> list[Lesson]:
    """A notebook that is alone has the rest of the course round it."""
    lessons = [lesson for path in paths if (lesson := _read(path))]
    if len(lessons) < 2:
        here = {name for lesson in lessons for name in lesson.names}
        course = (_read(path) for path in lesson_paths() if lesson_name(path) not in here)
        lessons += [replace(lesson, address="", anchors={}) for lesson in course if lesson]
        lessons = sorted(lessons, key=lambda lesson: lesson.file)
    # A copy of a lesson does not bring its questions a second time.
    owners = {name: lesson for lesson in lessons[::-1] for name in lesson.names}
    owners |= {lesson.names[0]: lesson for lesson in lessons[::-1]}
    owned = ([name for name in lesson.names if owners[name] is lesson] for lesson in lessons)
    return [replace(one, names=names) for one, names in zip(lessons, owned, strict=True) if names]


def up_to(lessons: Sequence[Lesson], name: str) -> list[Lesson]:
    """The lessons as far as this one. None, if it is not among them."""
    count = next((i for i, lesson in enumerate(lessons, start=1) if name in lesson.names), 0)
    return list(lessons[:count])


def _read(path: Path) -> Lesson | None:
    names = [lesson_name(path)]
    headings: dict[str, str | None] = {}  # with the id of the cell
    try:
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code":
                names += _OWN_NAME.findall(source)
            else:
                for text in _HEADING.findall(source):
                    headings.setdefault(text, cell.get("id"))
    except (OSError, ValueError, KeyError, TypeError):  # Jupyter may be saving it just now
        return None
    anchors = {plain(text): f"cell-id={cell}" for text, cell in headings.items() if cell}
    title = next(iter(headings), path.stem)
    return Lesson(path.name, list(dict.fromkeys(names)), title, quote(path.name), anchors)
