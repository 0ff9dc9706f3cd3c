"""The course as a static website that works from a folder, with no network."""

import base64
import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from coursekit.lessons import lessons_folder
from coursekit.publish import assets
from coursekit.publish.cells import HIDDEN_ALT_TEXT, NOT_ATTEMPTED, html_of, remove_speaker_notes
from coursekit.publish.destination import staging
from coursekit.publish.edition import read_for_publishing
from coursekit.publish.execute import WIDGET, write_notebook
from coursekit.publish.images import detach_images, outside_code
from coursekit.publish.reference import reference_pages

_SKELETON = assets.TEMPLATES / "site"
_RELATIVE_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\((?!\w+:|#)([^)#\s]+)(#[^)\s]*)?\)")


def write_site(lessons: Sequence[Path], out: Path) -> list[str]:
    """Build the site from the lessons' stored outputs. Returns warnings."""
    missing = [name for name in ("sphinx", "myst_nb", "furo") if find_spec(name) is None]
    if missing:
        raise ValueError(
            f"The site needs {' and '.join(missing)}, from the `site` extra. In the course's "
            'folder, use `python run.py site --out DIR`, or `pip install -e ".[site]"`.'
        )
    with (
        staging(out, "site", complete=True) as built,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        source = Path(scratch, "source").resolve()
        shutil.copytree(_SKELETON, source, ignore=shutil.ignore_patterns("__pycache__"))
        assets.copy_mathjax(source / "static")
        return _write_pages(lessons, source, built) + _run_sphinx(source, built)


def _write_pages(lessons: Sequence[Path], source: Path, built: Path) -> list[str]:
    """The pages keep the layout of the repository, so that their links to each other hold."""
    glossary = list(lessons_folder().glob("glossary.md"))
    # A checkout has the manual; a wheel has not.
    manual = sorted((lessons_folder().parent / "docs").glob("*.md"))
    places = {path: source / "notebooks" / path.name for path in [*lessons, *glossary]}
    places |= {path: source / "docs" / path.name for path in manual}
    pages = set(places.values())
    (built / "notebooks").mkdir()
    warnings = []

    def save_image(name: str, mime: str, encoded: str) -> str:
        # Sphinx looks for a Markdown image among its sources, and leaves an <img> to the browser.
        for root in (source, built):
            (root / "notebooks" / "images").mkdir(exist_ok=True)
            (root / "notebooks" / "images" / name).write_bytes(base64.b64decode(encoded))
        return f"images/{name}"

    for path, place in places.items():
        place.parent.mkdir(exist_ok=True)
        if path.suffix == ".md":
            text = _relink(path.read_text(encoding="utf-8"), path, place, pages)
            place.write_text(text, encoding="utf-8")
            continue
        notebook, faults = read_for_publishing(path)
        warnings += faults
        remove_speaker_notes(notebook)
        write_notebook(notebook, built / "notebooks" / path.name)
        _as_page(notebook, path, place, pages)
        for cell in notebook.cells:
            detach_images(cell, save_image)
        write_notebook(notebook, place)
    reference = reference_pages()
    for name, text in reference.items():
        (source / f"{name}.rst").write_text(text, encoding="utf-8")
    with (source / "index.md").open("a", encoding="utf-8") as index:
        for caption, names in (
            ("Lessons", [f"notebooks/{path.stem}" for path in [*lessons, *glossary]]),
            ("Reference", list(reference)),
            ("Manual", [f"docs/{path.stem}" for path in manual]),
        ):
            if names:
                options = ["```{toctree}", f":caption: {caption}", ":maxdepth: 1", ""]
                print("", *options, *names, "```", sep="\n", file=index)
    return warnings


def _as_page(notebook: NotebookNode, path: Path, place: Path, pages: Collection[Path]) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _relink(cell.source, path, place, pages)
        elif cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if HIDDEN_ALT_TEXT not in html_of(output) and NOT_ATTEMPTED not in html_of(output)
            ]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)  # which leaves the lab's picture
                if picture := output.get("metadata", {}).get("image/png"):
                    options = {key: str(picture[key]) for key in ("alt", "width") if key in picture}
                    cell.metadata["mystnb"] = {"image": options}
    download = (
        f'<p class="ck-download"><a href="{quote(path.name)}" download>Download '
        f"{html.escape(path.name)}</a> to do the exercises and move the labs, "
        "which are pictures here.</p>"
    )
    notebook.cells.insert(1, new_markdown_cell(download))


def _relink(text: str, path: Path, place: Path, pages: Collection[Path]) -> str:
    """Bring images along, and turn a link to a file that the site lacks into its own words."""

    def mend(link: re.Match[str]) -> str:
        is_image, words, name, _ = link.groups()
        if not is_image:
            return link[0] if (place.parent / name).resolve() in pages else words
        if not (path.parent / name).is_file():
            return link[0]  # for Sphinx to warn about
        folder = Path(tempfile.mkdtemp(dir=place.parent))
        copy = Path(shutil.copy(path.parent / name, folder))
        return f"![{words}]({folder.name}/{copy.name})"

    return outside_code(text, lambda prose: _RELATIVE_LINK.sub(mend, prose))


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
