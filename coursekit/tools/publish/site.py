"""The course as a static website that works from a folder, with no network."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from babel import Locale
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from coursekit.language import ENGLISH, language, say, speaking
from coursekit.lessons import PRACTICE, lessons_folder
from coursekit.support.files import write_whole
from coursekit.tools.notebook_files import write_notebook
from coursekit.tools.publish import assets
from coursekit.tools.publish.accessible import mend_for_screen_readers
from coursekit.tools.publish.book import printer, write_book
from coursekit.tools.publish.borrowed_words import translate_theme
from coursekit.tools.publish.cells import remove_speaker_notes
from coursekit.tools.publish.choose import appendices, with_practice
from coursekit.tools.publish.destination import staging
from coursekit.tools.publish.edition import read_appendix, read_for_publishing
from coursekit.tools.publish.fonts import write_font
from coursekit.tools.publish.front_page import FrontPage, toctree
from coursekit.tools.publish.images import attach_images, detach_images, outside_code
from coursekit.tools.publish.lesson_page import add_scripts, lay_out, write_downloads
from coursekit.tools.publish.live.notebook import LiveNotebook, prepare
from coursekit.tools.publish.live.practice import link_to_pages, site_syllabus
from coursekit.tools.publish.live.runtime import try_runtime
from coursekit.tools.publish.reference import reference_pages
from coursekit.tools.publish.search import write_search_index

_READERS = ("student", "instructor", "contributor", "reference")  # the folders of docs/
_SKELETON = assets.TEMPLATES / "site"
_RELATIVE_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\((?!\w+:|#)([^)#\s]+)(?:#[^)\s]*)?\)")


def write_site(
    lessons: Sequence[Path], out: Path, languages: Sequence[str] = (ENGLISH,), *, pdf: bool = False
) -> list[str]:
    """Build the first language in `out`, and each other in a subfolder. Returns warnings."""
    missing = [name for name in ("sphinx", "myst_nb", "furo") if find_spec(name) is None]
    if missing:
        raise ValueError(
            f"The site needs {' and '.join(missing)}, from the `site` extra. In the course's "
            'folder, use `python run.py site --out DIR`, or `pip install -e ".[site]"`.'
        )
    if pdf:
        with printer():  # so that a missing Chromium is named before the long build
            pass
    with staging(out, "site", complete=True) as built:
        version, warnings = try_runtime(built, "site")
        for code in languages:
            with speaking(code), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                site = _Site(lessons, Path(scratch, "source").resolve(), built, languages, version)
                warnings += site.build(pdf)
    return list(dict.fromkeys(warnings))


class _Site:
    """The pages of one language. They keep the repository's layout, so that their links hold."""

    def __init__(
        self,
        lessons: Sequence[Path],
        source: Path,
        top: Path,
        languages: Sequence[str],
        version: str,
    ) -> None:
        self.lessons, self.source, self.version = with_practice(lessons), source, version
        self.folders = {code: f"{code}/" for code in languages} | {languages[0]: ""}
        self.built = top / self.folders[language()]
        self.to_top = "../" if self.folders[language()] else ""
        self.appendices = appendices(lessons)
        # A checkout has the manual; a wheel has not.
        root = lessons_folder().parent
        self.manual = [p for name in _READERS for p in sorted(root.glob(f"docs/{name}/*.md"))]
        self.places = {p: source / "notebooks" / p.name for p in [*self.lessons, *self.appendices]}
        self.places |= {path: source / path.relative_to(root) for path in self.manual}
        self.warnings: list[str] = []
        self.front = FrontPage(self.built)
        self.syllabus = site_syllabus(self.lessons)
        self.live: list[LiveNotebook] = []

    def build(self, pdf: bool) -> list[str]:
        shutil.copytree(_SKELETON, self.source, ignore=shutil.ignore_patterns("__pycache__"))
        assets.copy_mathjax(self.source / "static")
        self._write_settings()
        self._write_sources(pdf)
        self.warnings += _run_sphinx(self.source, self.built)
        pages = [*self.built.glob("notebooks/*.html"), *self.built.glob("coursekit*.html")]
        write_search_index(sorted(pages), self.built)
        (self.built / "searchindex.js").unlink()  # Sphinx's own
        self._bring_to_life()
        self._finish_pages()
        if pdf:
            print(f"Printing the book in {language()}.", flush=True)
            sources = [p for p in [*self.lessons, *self.appendices] if p.name != PRACTICE]
            write_book(sources, self.built / "notebooks", self.built / "book.pdf")
        return self.warnings

    def _write_settings(self) -> None:
        languages = [
            {
                "code": code,
                "name": (Locale.parse(code).get_language_name() or code).capitalize(),
                "root": self.to_top + folder,
                "is_current": code == language(),
            }
            for code, folder in self.folders.items()
        ]
        switch = {"label": say("Language"), "languages": languages}
        settings = {"title": say("Linear classification"), "language": language(), "switch": switch}
        settings["folded_code"] = [say("Show the code"), say("Hide the code")]
        (self.source / "settings.json").write_text(json.dumps(settings), encoding="utf-8")

    def _write_sources(self, has_book: bool) -> None:
        for path in self.lessons:
            self._write_lesson(path)
        for path in [*self.appendices, *self.manual]:
            text = read_appendix(path) if path in self.appendices else path.read_text("utf-8")
            attach_images(page := new_markdown_cell(text), path.parent)
            self._relink(page, path)
            write_whole(self.places[path], page.source)
        reference = reference_pages()
        for name, text in reference.items():
            (self.source / f"{name}.rst").write_text(text, encoding="utf-8")
        contents = {
            say("Lessons"): [f"notebooks/{p.stem}" for p in [*self.lessons, *self.appendices]],
            _in_english(say("Reference")): list(reference),
        }
        if self.manual:  # an orphan, so that it stays out of the student's sidebar
            pages = "\n\n".join(
                toctree([f"docs/{name}/*"], ":glob:", ":maxdepth: 1", f":caption: {name.title()}")
                for name in _READERS
            )
            manual = f"---\norphan: true\n---\n\n# {_in_english(say('Manual'))}\n\n{pages}\n"
            (self.source / "manual.md").write_text(manual, encoding="utf-8")
        index = self.front.markdown(
            contents, is_live=bool(self.version), has_manual=bool(self.manual), has_book=has_book
        )
        (self.source / "index.md").write_text(index, encoding="utf-8")

    def _bring_to_life(self) -> None:
        if self.version:
            link_to_pages(self.syllabus, self.built)
            for live in self.live:
                page = self.built / "notebooks" / f"{live.name}.html"
                data = {"notebook": live.as_json(), "homes": self.front.homes()}
                add_scripts(page, f"../{self.to_top}", self.version, data)
            add_scripts(self.built / "index.html", self.to_top, self.version, self.front.data())

    def _finish_pages(self) -> None:
        """Mend and translate what the theme wrote, and add a font if any page has Chinese."""
        pages = [*self.built.glob("*.html"), *self.built.glob("notebooks/*.html")]
        pages += self.built.glob("docs/*/*.html")
        texts = {path: mend_for_screen_readers(path.read_text("utf-8")) for path in pages}
        if language() != ENGLISH:
            texts = {path: translate_theme(text) for path, text in texts.items()}
        scripts = [path.read_text("utf-8") for path in self.built.glob("_static/translations.js")]
        has_font = write_font([*texts.values(), *scripts], self.built / "_static")
        for path, text in texts.items():
            root = "../" * len(path.parent.relative_to(self.built).parts)
            link = f'<link rel="stylesheet" href="{root}_static/chinese.css">\n' if has_font else ""
            if path.is_relative_to(self.built / "docs") or path.stem.startswith("coursekit"):
                text = text.replace("<article ", f'<article lang="{ENGLISH}" ', 1)
            path.write_text(text.replace("</head>", f"{link}</head>", 1), encoding="utf-8")

    def _write_lesson(self, path: Path) -> None:
        notebook, warnings = read_for_publishing(path)
        remove_speaker_notes(notebook)
        live, faults = prepare(notebook, path, self.syllabus) if self.version else (None, [])
        self.warnings += warnings + faults
        write_downloads(notebook, live, self.built / "notebooks" / path.name)
        if live and live.needs_python:
            self.live.append(live)
        self.front.add(path, notebook, live)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                self._relink(cell, path)
        lay_out(notebook, path, live)
        write_notebook(notebook, self.places[path])

    def _relink(self, cell: NotebookNode, path: Path) -> None:
        """Bring images along, and turn a link to a file that the site lacks into its own words."""
        folder = self.places[path].parent

        def mend(link: re.Match[str]) -> str:
            is_page = (folder / unquote(link[2])).resolve() in self.places.values()
            return link[0] if is_page else link[1]

        def save(name: str, mime: str, encoded: str) -> str:
            # Sphinx looks for a Markdown image in its sources, and leaves an <img> to the browser.
            for place in (folder, self.built / folder.relative_to(self.source)):
                write_whole(place / "images" / name, base64.b64decode(encoded))
            return f"images/{name}"

        cell.source = outside_code(cell.source, lambda prose: _RELATIVE_LINK.sub(mend, prose))
        detach_images(cell, save)


def _in_english(caption: str) -> str:
    return caption if language() == ENGLISH else say("{caption} (in English)", caption=caption)


def _run_sphinx(source: Path, built: Path) -> list[str]:
    # myst-nb writes beside the output folder, so that is in the scratch folder too.
    pages = source.with_name("html")
    options = ["-q", "--no-color", "-d", str(source.with_name("doctrees"))]
    run = subprocess.run(
        [sys.executable, "-m", "sphinx", *options, str(source), str(pages)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONUTF8": "1"},
    )
    report = run.stderr.replace(f"{source}{os.sep}", "")
    if run.returncode:
        raise ValueError(f"Sphinx could not build the site.\n{report}")
    shutil.copytree(pages, built, dirs_exist_ok=True)
    return [line for line in report.splitlines() if line.strip()]
