"""A working copy of an edition. Only an update changes a file, and it keeps the earlier one."""

import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from coursekit.language import language
from coursekit.support.files import write_whole
from coursekit.tools.notebook_files import as_bytes
from coursekit.tools.publish.cells import (
    is_sheet,
    is_update_note,
    language_of,
    remove_speaker_notes,
)
from coursekit.tools.translation.notebook import set_language_in
from coursekit.tools.workspace.arrangement import arrange
from coursekit.tools.workspace.backup import Backup
from coursekit.tools.workspace.base import BASE_KEY, Base
from coursekit.tools.workspace.edition import Edition
from coursekit.tools.workspace.lesson_copy import LessonCopy
from coursekit.tools.workspace.merge import across_languages, merge
from coursekit.tools.workspace.record import Record, fingerprint, trust


@dataclass
class Report:
    """What was found and done, as names of files in the working folder."""

    copied: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    # Unlike the edition's version, with no record of which of the two changed.
    different: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    cut: list[str] = field(default_factory=list)
    busy: list[str] = field(default_factory=list)
    backups: Path | None = None


class Workspace:
    def __init__(self, folder: Path, record: Record, edition: Edition, keep_notes: bool) -> None:
        self.folder, self.record, self.in_language = folder, record, cache(edition.translated)
        self.keep_notes, self.report, self.backup = keep_notes, Report(), Backup(folder)
        self.edition = self.in_language(language())
        self.found = arrange(folder, record, self.edition, keep_notes)
        self.names = self.found.names

    def prepare(self, update: bool) -> Report:
        """Copy the files that the folder lacks. Judge the others, or with `update` renew them."""
        self.record.write(self.folder)
        for old in self.found.renamed_in_edition:
            if update:
                self._rename(old)
            else:
                self.report.outdated.append(old)
        copies = {}
        for name in self.names:
            if not (self.folder / name).exists():
                self._create(name, self._fresh(name))
            if lesson := LessonCopy.read(name, (self.folder / name).read_bytes()):
                copies[name] = lesson
                self.record.files[self.names[name]] = ""
            else:
                self._plain_file(name, self._fresh(name), update)
        for name, content in self.edition.others.items():
            if name not in self.found.cut:
                self._plain_file(name, content, update)
        for name in self.found.cut:
            self.record.files.setdefault(name, "")
        if update:
            self._update(copies)
            self.report.cut = self.found.cut
        else:
            for lesson in copies.values():
                self._judge(lesson)
        self.record.write(self.folder)
        self.report.backups = self.backup.folder if self.backup.folder.exists() else None
        return self.report

    def _rename(self, old: str) -> None:
        new = self.names.pop(old)
        (self.folder / new).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / old).rename(self.folder / new)
        self.names[new] = new
        self.report.renamed.append(f"{old} -> {new}")

    def _version(self, name: str, mine: LessonCopy | None = None) -> NotebookNode:
        """The edition's notebook. A copy that has the speaker notes goes on having them."""
        notebook = copy.copy(self.edition.notebooks[self.names[name]])
        if not (self.keep_notes or (mine and mine.has_notes)):
            remove_speaker_notes(notebook)
        return notebook

    def _fresh(self, name: str) -> bytes:
        notebook = self._version(name)
        notebook.metadata = notebook.metadata | {BASE_KEY: Base.of(notebook).stored()}
        return as_bytes(notebook)

    def _judge(self, lesson: LessonCopy) -> None:
        new = Base.of(self._version(lesson.name, lesson))
        as_given = new.same_version(Base.of(lesson.notebook))
        if not (as_given or lesson.base.cells):
            self.report.different.append(lesson.name)
            return
        if lesson.edited and not as_given:
            self.report.edited.append(lesson.name)
        if not (as_given or new.same_version(lesson.base)):
            self.report.outdated.append(lesson.name)

    def _update(self, copies: dict[str, LessonCopy]) -> None:
        names = {*self.edition.notebooks, *self.edition.others}
        gone = self.record.files.keys() - names
        contents = {n: (self.folder / n).read_bytes() for n in gone if (self.folder / n).is_file()}
        left = {n: LessonCopy.read(n, contents[n]) for n in contents if n.endswith(".ipynb")}
        homes = self._carry_answers(copies, [lesson for lesson in left.values() if lesson])
        # First those that took an answer in: once its old lesson is merged, it is not sought again.
        for lesson in sorted(copies.values(), key=lambda lesson: not lesson.received):
            self._merge(lesson, homes)
        for name, content in sorted(contents.items()):
            old, given = left.get(name), self.record.files[name]
            if old.edited if old else fingerprint(name, content) != given:
                self.report.withdrawn.append(name)
            else:
                self.backup.remove(name)
                self.report.removed.append(name)
        self.record.files = {n: given for n, given in self.record.files.items() if n not in gone}

    def _carry_answers(
        self, copies: dict[str, LessonCopy], withdrawn: list[LessonCopy]
    ) -> dict[str, str]:
        """An answer follows its exercise to another lesson. Returns each exercise's lesson."""
        notebooks = {own: self.edition.notebooks[name] for own, name in self.names.items()}
        tasks = {
            name: {t.task for t in Base.of(notebook).cells if t.task.startswith("exercise:")}
            for name, notebook in notebooks.items()
        }
        lessons = [name for name in copies if not is_sheet(notebooks[name])]
        homes = {task: name for name in reversed(lessons) for task in tasks[name]}
        for lesson in [*copies.values(), *withdrawn]:
            leaving = lesson.tasks_done() - tasks.get(lesson.name, set())
            for task in sorted(leaving & homes.keys()):
                copies[homes[task]].take_work(lesson, [task])
        return homes

    def _merge(self, lesson: LessonCopy, homes: dict[str, str]) -> None:
        name, new = lesson.name, self._version(lesson.name, lesson)
        if Base.of(new).same_version(lesson.base) and not lesson.received:
            self._judge(lesson)
            return
        base, was, now = lesson.base, language_of(lesson.notebook), language_of(new)
        if was != now:
            old = self.in_language(was).notebooks[self.names[name]]
            base = across_languages(base, lesson.notebook, old, new)
        merged = merge(base, lesson.notebook, new, homes, self.found.teaching)
        if was != now:  # the reader may have edited the cell that chooses the language
            set_language_in(merged, now)
        content = as_bytes(merged)
        if not self._replace(name, lesson.content, content):
            return
        trust(content, like=lesson.content if lesson.edited else None)
        (self.report.merged if lesson.edited else self.report.replaced).append(name)
        if any(map(is_update_note, merged.cells)):
            self.report.marked.append(name)

    def _plain_file(self, name: str, content: bytes, update: bool) -> None:
        """A file that cannot be merged. If both sides changed it, the reader's is renamed."""
        path, latest = self.folder / name, fingerprint(name, content)
        if not path.exists():
            self._create(name, content)
        earlier = path.read_bytes()
        mine, given = fingerprint(name, earlier), self.record.files.get(name)
        if mine == latest:
            self.record.files[name] = latest
        elif given == latest and path.suffix != ".ipynb":
            self.report.edited.append(name)
        elif not update:
            known = given and path.suffix != ".ipynb"
            (self.report.outdated if known else self.report.different).append(name)
        else:
            if mine != given:
                beside = path.with_stem(f"{path.stem}.yours-{mine[:6]}")
                write_whole(beside, earlier)
                self.report.set_aside.append(beside.relative_to(self.folder).as_posix())
            if self._replace(name, earlier, content):
                self.record.files[name] = latest
                self.report.replaced.append(name)
                if name.endswith(".ipynb"):
                    trust(content)

    def _create(self, name: str, content: bytes) -> None:
        write_whole(self.folder / name, content)
        if name.endswith(".ipynb"):
            trust(content)
        self.record.files[name] = ""
        self.report.copied.append(name)

    def _replace(self, name: str, earlier: bytes, content: bytes) -> bool:
        if not (replaced := self.backup.replace(name, earlier, content)):
            self.report.busy.append(name)
        return replaced
