"""The text of the site by section, for templates/site/static/search.js."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coursekit.language import say

_PASSAGES = "p, tr, pre, li:not(:has(p))"
# No excerpt may give a quiz's answer away.
_NO_TEXT = ".headerlink, .ck-desk, .ck-needs-jupyter, .cell_output, div.math"


def write_search_index(pages: Iterable[Path], built: Path) -> None:
    sections = [section for page in pages for section in sections_of(page, built)]
    index = {"sections": sections, "summary": say("Sections found: {count}.", count="{count}")}
    script = f"const SECTIONS = {json.dumps(index, ensure_ascii=False)};\n"
    (built / "_static" / "sections.js").write_text(script, encoding="utf-8")


def sections_of(page: Path, built: Path) -> Iterator[dict[str, Any]]:
    from bs4 import BeautifulSoup

    article: Any = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").article
    for part in article.select(_NO_TEXT):
        part.extract()
    address = quote(page.relative_to(built).as_posix())
    title = _text(article.h1) if article.h1 else page.stem
    section: dict[str, Any] = {"passages": []}
    for part in article.select(f"section > :is(h1, h2, h3, h4), dt.sig[id], {_PASSAGES}"):
        if part.name.startswith("h") or part.name == "dt":
            anchor = part["id"] if part.name == "dt" else part.parent["id"]
            section = {"address": f"{address}#{anchor}", "page": title, "passages": []}
            section["title"] = anchor if part.name == "dt" else _text(part)
            section["isReference"] = page.parent == built
            yield section
        elif part.name == "pre":
            section["passages"] += filter(None, map(str.strip, part.text.splitlines()))
        elif part.name == "tr":
            section["passages"].append(" · ".join(map(_text, part.select("th, td"))))
        elif not part.find_parent("tr"):
            section["passages"].append(_text(part))


def _text(part: Any) -> str:
    return " ".join(part.text.split())
