"""reveal.js decks that work from a folder, with no network."""

import html
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pygments.formatters import HtmlFormatter

from coursekit.language import ENGLISH, language
from coursekit.support.pages import template_environment
from coursekit.tools.publish import assets
from coursekit.tools.publish.accessible import mend_for_screen_readers
from coursekit.tools.publish.borrowed_words import translate_speaker_view
from coursekit.tools.publish.deck import read_deck
from coursekit.tools.publish.destination import own_files, staging
from coursekit.tools.publish.fonts import write_font
from coursekit.tools.publish.live.notebook import is_lab, prepare_labs
from coursekit.tools.publish.live.runtime import try_runtime
from coursekit.tools.publish.live.words import script_words
from coursekit.tools.publish.pdf import print_decks

_TEMPLATES = template_environment("coursekit.tools.publish")


def write_slides(lessons: Sequence[Path], out: Path, *, pdf: bool = False) -> list[str]:
    """Write a deck for each lesson, and an index that keeps earlier decks. Returns warnings."""
    names = [lesson.stem for lesson in lessons]
    if "index" in map(str.casefold, names):
        raise ValueError(
            "A deck cannot be called index, like the list of decks. Rename the notebook."
        )
    earlier = own_files(out, "slides")
    titles = {
        Path(name).stem: _title(out / name)
        for name in earlier
        if name.endswith(".html") and name != "index.html"
    }
    with_pdf = {Path(name).stem for name in earlier if name.endswith(".pdf")}
    with staging(out, "slides", complete=False) as folder:
        _copy_assets(folder / "assets")
        decks = {lesson: read_deck(lesson, {*titles, *names}) for lesson in lessons}
        has_labs = any(is_lab(cell) for deck in decks.values() for cell in deck.notebook.cells)
        version, warnings = try_runtime(folder, "deck") if has_labs else ("", [])
        for lesson, deck in decks.items():
            live, faults = prepare_labs(deck.notebook, lesson) if version else (None, [])
            page = folder / f"{lesson.stem}.html"
            data = {"words": script_words(language()), "notebook": live.as_json()} if live else {}
            _fill("deck.html", page, deck=deck, data=data, version=version)
            titles[lesson.stem] = deck.title
            warnings += deck.warnings + faults
        if pdf:
            with_pdf.update(names)
        else:
            for name in sorted(with_pdf.intersection(names)):
                warnings.append(f"{name}.pdf is from an earlier run. Add --pdf to renew it.")
        _fill("decks.html", folder / "index.html", titles=sorted(titles.items()), with_pdf=with_pdf)
        _add_font(folder, [out / name for name in earlier if not (folder / name).exists()])
        if pdf:
            print_decks([folder / f"{name}.html" for name in names])
    return warnings


def _copy_assets(folder: Path) -> None:
    assets.copy_reveal(folder)
    assets.copy_mathjax(folder)
    if language() != ENGLISH:
        script = translate_speaker_view((folder / "reveal/notes.js").read_text(encoding="utf-8"))
        (folder / f"reveal/notes-{language()}.js").write_text(script, encoding="utf-8")
    for name in ("deck.css", "deck.js"):
        shutil.copyfile(assets.TEMPLATES / name, folder / name)
    colours = HtmlFormatter(style="default").get_token_style_defs(".highlight")
    (folder / "code.css").write_text("\n".join(colours), encoding="utf-8")


def _add_font(folder: Path, earlier: Sequence[Path]) -> None:
    """One font serves the new decks and those that stay."""
    paths = [*earlier, *folder.glob("*.html"), *folder.glob("assets/reveal/notes-*.js")]
    pages = (path for path in paths if path.suffix == ".html" or path.stem.startswith("notes-"))
    if not write_font((path.read_text(encoding="utf-8") for path in pages), folder / "assets/font"):
        (folder / "assets/font/chinese.css").touch()


def _fill(template: str, path: Path, **context: Any) -> None:
    page = _TEMPLATES.get_template(template).render(context)
    path.write_text(mend_for_screen_readers(page), encoding="utf-8")


def _title(deck: Path) -> str:
    found = re.search("<title>(.*?)</title>", deck.read_text(encoding="utf-8"))
    return html.unescape(found[1]) if found else deck.stem
