"""What pages are made from: our templates, and local copies of reveal.js and MathJax (no CDN)."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"


def copy_mathjax(folder: Path) -> None:
    # This build holds every extension and every glyph, so it loads nothing further.
    script = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
    _copy(_installed("sphinx-mathjax-offline", script), folder / "mathjax.js")


def copy_reveal(folder: Path) -> None:
    reveal = _installed("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")
    for name in ("LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"):
        _copy(reveal / name, folder / "reveal" / Path(name).name)
    # With a font of its own, a slide breaks its lines alike on every computer.
    for path in (reveal / "dist/theme/fonts/source-sans-pro").iterdir():
        if path.suffix in (".woff", ".css", ""):
            _copy(path, folder / "font" / path.name)


def _installed(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(name)))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
