"""Tell each cell of practice which lessons the site has, and where their sections are."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coursekit.exercises.revision.syllabus import plain, syllabus
from coursekit.lessons import lesson_number
from coursekit.tools.publish.search import sections_of


def site_syllabus(paths: Sequence[Path]) -> list[dict[str, Any]]:
    return [asdict(lesson) for lesson in syllabus([path for path in paths if lesson_number(path)])]


def link_to_pages(lessons: Sequence[dict[str, Any]], built: Path) -> None:
    """Sphinx makes the anchors, in each language in its own way, so they are read from a page."""
    for lesson in (lesson for lesson in lessons if lesson["address"]):
        page = (built / "notebooks" / lesson["file"]).with_suffix(".html")
        lesson |= {"address": quote(page.name), "anchors": {}}
        for section in sections_of(page, built):
            lesson["title"] = section["page"]
            anchor = section["address"].partition("#")[2]
            lesson["anchors"].setdefault(plain(section["title"]), anchor)
