"""An edition: the files that a working copy gets, from the course or from an instructor."""

import copy
import html
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from coursekit.language import ENGLISH, say
from coursekit.lessons import APPENDICES, lessons_folder
from coursekit.support.files import write_whole
from coursekit.tools.notebook_files import as_bytes
from coursekit.tools.publish.answers import remove_answers
from coursekit.tools.publish.cells import (
    is_practice,
    remove_speaker_notes,
    remove_traces_of_updates,
    visible_cells,
)
from coursekit.tools.publish.destination import staging
from coursekit.tools.publish.images import attach_images
from coursekit.tools.translation.glossary import translate_glossary
from coursekit.tools.translation.notebook import translate_notebook, translator
from coursekit.tools.workspace.archive import pack, unpack
from coursekit.tools.workspace.contents import MARKING_RECORD, SHARE, Contents, gather, unwrapped
from coursekit.tools.workspace.matching import same_lesson
from coursekit.tools.workspace.migration import migrate_notebook, migrate_script
from coursekit.tools.workspace.navigation import (
    Navigation,
    course_lessons,
    given_cells,
    restore_first_wording,
)

_LARGEST_ZIP = 500_000_000
# Marks a handout's notebook. Blanking it again, by a student's version of the course, could
# change it.
_HANDED_OUT = "coursekit_handout"


@dataclass
class Edition(Contents):
    """The notebooks still have their speaker notes."""

    warnings: list[str] = field(default_factory=list)

    def translated(self, language: str) -> "Edition":
        if language == ENGLISH:
            return self
        notebooks, others = copy.deepcopy(self.notebooks), dict(self.others)
        mended = {name: restore_first_wording(notebook) for name, notebook in notebooks.items()}
        for name, notebook in notebooks.items():
            in_the_course = same_lesson(name, notebook, course_lessons())
            translate_notebook(notebook, in_the_course or name, language)
        navigation = Navigation(notebooks, others)
        for name in filter(mended.get, notebooks):
            navigation.mend(name, notebooks[name], mended[name])
        for name in filter(others.get, APPENDICES):
            text = others[name].decode(errors="replace").replace("\r\n", "\n")
            others[name] = translate_glossary(text, translator(name, language), language).encode()
        return replace(self, notebooks=notebooks, others=others)


def read_edition(source: Path, *, blank: bool | None = None, notes: bool = False) -> Edition:
    """Read a folder or a zip. By default, it is treated as `handout` would, unless it is a handout.

    With `notes`, the files that only speaker notes name belong to it too.
    """
    if source.is_dir():
        return _read_folder(source, source, blank, notes)
    if not source.is_file() or source.suffix == ".ipynb":
        raise ValueError(say("There is no folder or zip at {path}.", path=source))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        unpack(source, Path(scratch), _LARGEST_ZIP)
        return _read_folder(Path(scratch), source, blank, notes)


def write_handout(source: Path, out: Path, language: str = ENGLISH) -> Edition:
    if source.resolve().is_relative_to(out.resolve()):
        raise ValueError(f"{out} holds your own notebooks. Name another folder after --out.")
    if out.resolve().is_relative_to(source.resolve() / SHARE):
        raise ValueError(f"{SHARE} is for files that go with the lessons. Name another --out.")
    edition = read_edition(source, blank=True).translated(language)
    files = dict(edition.others)
    for name, notebook in edition.notebooks.items():
        remove_speaker_notes(notebook)
        notebook.metadata[_HANDED_OUT] = {"format": 1}
        files[name] = as_bytes(notebook)
    if out.suffix.lower() == ".zip" and not out.is_dir():
        pack(files, out)
        return edition
    with staging(out, "handout", complete=True) as folder:
        for name, content in files.items():
            write_whole(folder / name, content)
    present = (path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())
    edition.warnings += [
        f"{out / name} is not part of this handout. Remove it before you share the folder."
        for name in present
        if name not in files and name != ".coursekit-handout.json"
    ]
    return edition


def _read_folder(folder: Path, source: Path, blank: bool | None, notes: bool) -> Edition:
    if (folder / MARKING_RECORD).exists():
        raise ValueError(f"{source} is a marking folder. Students get {source / 'handout'} only.")
    folder, warnings = unwrapped(folder), []
    given: dict[str, set[str]] = {}

    def visible(name: str, notebook: NotebookNode) -> list[NotebookNode]:
        migrate_notebook(notebook)
        handed_out = notebook.metadata.pop(_HANDED_OUT, None)
        if blank or (blank is None and not handed_out):
            given[name] = given_cells(name, notebook) | restore_first_wording(notebook)
            warnings.extend(remove_answers(notebook, name))
            warnings.extend(_bring_images(notebook, name, (folder / name).parent))
            warnings.extend(remove_traces_of_updates(notebook, name))
        return notebook.cells if notes else visible_cells(notebook)

    found = gather(folder, visible, blank is False or (blank is None and _is_handout(folder)))
    if all("/" in name for name in found.notebooks):
        raise ValueError(
            say(
                "There are no lessons in {path}. Name the folder that holds them, or a zip of it. "
                "A lesson's name begins with its number, as in 01_lines.ipynb.",
                path=source,
            )
        )
    scripts = {n: migrate_script(code) for n, code in found.others.items() if n.endswith(".py")}
    edition = Edition(found.notebooks, found.others | scripts, found.left_out, warnings)
    if given:
        _mend_navigation(edition, given)
    return edition


def _is_handout(folder: Path) -> bool:
    return any(f'"{_HANDED_OUT}"'.encode() in path.read_bytes() for path in folder.glob("*.ipynb"))


def _mend_navigation(edition: Edition, given: dict[str, set[str]]) -> None:
    navigation = Navigation(edition.notebooks, edition.others)
    for name, cells in given.items():
        navigation.mend(name, edition.notebooks[name], cells)
        if navigation.is_rearranged:  # saved questions may be on a lesson that is cut or moved
            for cell in filter(is_practice, edition.notebooks[name].cells):
                cell.outputs, cell.execution_count = [], None
    for name in filter(edition.others.get, APPENDICES):
        content = edition.others[name]
        as_given = content == (lessons_folder() / name).read_bytes()
        text = navigation.mend_prose(content.decode(errors="surrogateescape"), name, as_given)
        edition.others[name] = text.encode(errors="surrogateescape")
    edition.warnings += navigation.warnings()


def _bring_images(notebook: NotebookNode, name: str, folder: Path) -> list[str]:
    """An image beside the notebook travels as a file. One from further up goes into its cell."""
    warnings = []
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "markdown":
            missing = attach_images(cell if "../" in cell.source else copy.deepcopy(cell), folder)
            warnings += [f"{name}, cell {number}: the image {m} is missing." for m in missing]
            # A pasted image outlives the text that showed it, and it may be an answer.
            text = cell.source + unquote(html.unescape(cell.source))
            for unused in [image for image in cell.get("attachments", {}) if image not in text]:
                del cell.attachments[unused]
    return warnings
