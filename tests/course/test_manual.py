"""The READMEs and the manual lead where they say."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).parents[2]
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [*MANUAL, *ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", ROOT / "homework/README.md"]
MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)  # GitHub's anchors


def rendered(page):
    return BeautifulSoup(MARKDOWN.render(page.read_text(encoding="utf-8")), "html.parser")


def links(page):
    """The file and the anchor of each relative link or image."""
    for tag in rendered(page).select("a, img"):
        url = urlsplit(tag.get("href") or tag["src"])
        if not url.scheme:
            yield (page.parent / unquote(url.path or page.name)).resolve(), unquote(url.fragment)


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_exists(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and not rendered(path).find(id=anchor))
    ]
    assert broken == []


def test_the_readme_is_the_index_of_the_manual():
    assert {page.resolve() for page in MANUAL} <= {path for path, _ in links(ROOT / "README.md")}


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "LICENSE", ROOT / "CITATION.cff", *ROOT.glob("homework/*.ipynb")]
    files += [*ROOT.glob("coursekit/**/*.py"), *ROOT.glob("coursekit/**/*.toml")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert named and {name for name in named if not (ROOT / name).is_file()} == set()
