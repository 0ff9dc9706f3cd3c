"""Make an edition's links, headings and course map follow the lessons that it has.

A cell of the course that is changed here keeps its first wording in its metadata: a student's
language is looked up by that wording.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from coursekit.lessons import lesson_name, lesson_number, lesson_paths
from coursekit.support.notebook_names import with_number_of
from coursekit.tools.publish.cells import is_sheet, title_of, visible_cells
from coursekit.tools.publish.images import outside_code
from coursekit.tools.workspace.base import Base, base_of, digest, parse
from coursekit.tools.workspace.matching import same_lesson

_FIRST_WORDING = "coursekit_first_wording"
_NUMBER = r"\d\d[a-z]?"
_LINK = re.compile(r"\[([^\[\]\n]*)\]\((?:\./)?([^()/:#\n]+\.(?:ipynb|md))(#[^()\n]*)?\)")
_ARROWS = re.compile(r"^(?=.*(\[←|→\]))(?:[^\[\]\n]{0,20}\[.*\.(ipynb|md)\))$", re.MULTILINE)
_MAP_ENTRY = re.compile(rf"^(?:\d+\.|-) {_LINK.pattern}(.*)$", re.MULTILINE)
_MAP_ROW = re.compile(rf"^(\|.*\| )(({_NUMBER})(?: \S+ ({_NUMBER}))?)( \|.*\n?)", re.MULTILINE)
_NOT_PROSE = re.compile(rf"(?ms)\$\$.*?\$\$|\$.*?\$|`.*?`|\[[^\]]*\]\(.*?\)|^# {_NUMBER} · ")
# "Lesson 5", in the course's languages, or a number that is written as only a lesson's is.
_MENTION = re.compile(
    r"(?i)(?:(?:lessons?|leçons?|第) ?|(?<![\w.:/-])(?=0))(\d\d?[a-z]?)(?![\w%]|[.,:/-]\d)",
    re.ASCII,
)


@cache
def course_lessons() -> dict[str, NotebookNode]:
    return {path.name: parse(path.read_bytes()) for path in lesson_paths()}


def given_cells(name: str, notebook: NotebookNode) -> set[str]:
    """The ids of the cells that the instructor has not changed."""
    course = course_lessons().get(same_lesson(name, notebook, course_lessons()) or "")
    given = {t.said for t in base_of(notebook).cells + (Base.of(course).cells if course else [])}
    return {trace.id for trace in Base.of(notebook).cells if trace.said in given}


def restore_first_wording(notebook: NotebookNode) -> set[str]:
    """Undo `Navigation.mend`, in each cell that nobody has edited since. Returns their ids."""
    restored = set()
    for cell in notebook.cells:
        first, fingerprint = cell.metadata.pop(_FIRST_WORDING, ("", ""))
        if fingerprint == digest(cell.source):
            cell.source = first
            restored.add(cell.id)
    return restored


class Navigation:
    def __init__(self, notebooks: dict[str, NotebookNode], others: Collection[str]) -> None:
        self.files = {*notebooks, *others}
        self.lessons = {
            n: notebooks[n] for n in sorted(notebooks) if lesson_number(n) and "/" not in n
        }
        course = course_lessons()
        self.is_rearranged = list(self.lessons) != list(course)
        self._new_names = {n: lesson for n, lesson in self.lessons.items() if n not in course}
        # Where each lesson of the course is now, or None.
        self.homes = {
            name: name if name in self.lessons else same_lesson(name, lesson, self._new_names)
            for name, lesson in course.items()
        }
        self._stale: dict[str, list[str]] = defaultdict(list)  # references, by what they refer to

    def mend(self, name: str, notebook: NotebookNode, given: set[str]) -> None:
        if "/" in name or is_sheet(notebook):
            return
        has_arrows = self.is_rearranged and name in self.lessons
        is_map = has_arrows and name == next(iter(self.homes.values()))
        if has_arrows and name not in self.homes.values() and any(self.homes.values()):
            given = given | _add_arrows(notebook)
        visible = {cell.id for cell in visible_cells(notebook) if cell.cell_type == "markdown"}
        for number, cell in enumerate(notebook.cells, start=1):
            if cell.id not in visible:
                continue
            text, as_given = cell.source, cell.id in given
            if has_arrows:
                text = with_number_of(name, text)
                text = _ARROWS.sub(partial(self._arrows, name), text)
            if is_map and as_given:
                text = self._map_list(text, name)
            is_table = is_map and as_given and _MAP_ROW.search(text)
            if is_table:
                text = _MAP_ROW.sub(self._map_row, text)
            else:
                text = self.mend_prose(text, f"{name}, cell {number}", as_given)
            if as_given and text != cell.source:
                cell.metadata[_FIRST_WORDING] = [cell.source, digest(text)]
            cell.source = text

    def mend_prose(self, text: str, where: str, as_given: bool) -> str:
        """Links are mended. A mention is only noted: its sentence may need more than a number."""
        prose, numbers = _NOT_PROSE.sub("…", text), set(map(lesson_number, self.lessons))
        for name, home in self.homes.items():
            old = lesson_number(name)
            # In their own words, an instructor means their own lesson of that number.
            if lesson_number(home or "") != old and (as_given or old not in numbers):
                found = next((m for m in _MENTION.finditer(prose) if m[1].zfill(2) == old), None)
                if found:
                    before = re.findall(r"\S+\s*", prose[: found.start()])[-4:]
                    words = ("".join(before)[-40:] + found[0]).split()
                    self._stale[name].append(f'{where}: "{" ".join(words)}"')
        return outside_code(text, partial(_LINK.sub, partial(self._link, where)))

    def warnings(self) -> Iterator[str]:
        for name, places in sorted(self._stale.items()):
            fate = f"is now {home}" if (home := self.homes.get(name)) else "is not in this edition"
            yield "\n    ".join([f"{name} {fate}, but the text refers to it:", *places])
        kept = {name: lesson for name, lesson in self.lessons.items() if name in self.homes}
        for name, lesson in self._new_names.items():
            if twin := same_lesson(name, lesson, kept):
                yield f"{name} and {twin} seem to be one lesson. Students get both."

    def _home(self, link: re.Match[str]) -> str | None:
        name = unquote(link[2])
        if name in self.files:
            return name
        renumbered = (n for n in self.lessons if lesson_name(n) == lesson_name(name))
        return self.homes.get(name) or next(renumbered, None)

    def _link(self, where: str, link: re.Match[str]) -> str:
        home, old = self._home(link), lesson_number(link[2])
        if home is None:
            self._stale[unquote(link[2])].append(f'{where}: "{link[1]}", which was a link')
            return link[1]
        if home == unquote(link[2]):
            return link[0]
        label = re.sub(rf"(?<!\d){old}(?!\d)", lesson_number(home), link[1]) if old else link[1]
        return f"[{label}]({quote(home)}{link[3] or ''})"

    def _label(self, name: str) -> str:
        title = title_of(self.lessons[name], lesson_name(name)).rpartition(" · ")[2]
        return f"{lesson_number(name)} {title}".replace("[", "(").replace("]", ")")

    def _arrows(self, name: str, line: re.Match[str]) -> str:
        """The line of links to the lessons before and after, less those that lead nowhere."""
        order = ["", *self.lessons, ""]
        before, _, after = order[order.index(name) - 1 : order.index(name) + 2]
        items = [f"[← {self._label(before)}]({quote(before)})"] if before else []
        for item in line[0].split(" · "):
            if not re.search(r"\[←|→\]", item) and all(map(self._home, _LINK.finditer(item))):
                items.append(item)
        items += [f"[{self._label(after)} →]({quote(after)})"] if after else []
        return " · ".join(items)

    def _map_list(self, text: str, own_name: str) -> str:
        """One list of all the lessons, each with what the course's lists said of it."""
        entries = [entry for entry in _MAP_ENTRY.finditer(text) if lesson_number(entry[2])]
        if not entries:
            return text
        said = {self._home(entry): entry for entry in entries}
        lines = []
        for name in (name for name in self.lessons if name != own_name):
            label, entry = self._label(name), said.get(name)
            if entry and lesson_name(entry[2]) == lesson_name(name):
                label = f"{lesson_number(name)} {re.sub(f'^{_NUMBER} ', '', entry[1])}"
            lines.append(f"- [{label}]({quote(name)}){entry[4] if entry else ''}")
        return text[: entries[0].start()] + "\n".join(lines) + text[entries[-1].end() :]

    def _map_row(self, row: re.Match[str]) -> str:
        """A row for "02 to 05" gets the numbers that those lessons have now."""
        meant = [n for n in self.homes if row[3] <= lesson_number(n) <= (row[4] or row[3])]
        numbers = sorted(lesson_number(home) for name in meant if (home := self.homes[name]))
        if numbers == list(map(lesson_number, meant)):
            return row[0]
        return row[1] + ", ".join(numbers) + row[5] if numbers else ""


def _add_arrows(notebook: NotebookNode) -> set[str]:
    """An instructor's own lesson gets a line for them at its end. Returns the id of that cell."""
    if any(_ARROWS.search(cell.source) for cell in notebook.cells):
        return set()
    metadata = {"slideshow": {"slide_type": "skip"}}
    notebook.cells.append(new_markdown_cell("[←](.ipynb)", id="navigation", metadata=metadata))
    return {"navigation"}
