"""Tell each cell of practice which lessons the site has, and where their sections are."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from urllib.parse import quote

from coursekit.exercises.revision.syllabus import Lesson, plain, syllabus
from coursekit.lessons import lesson_number
from coursekit.tools.publish.live.notebook import LiveNotebook
from coursekit.tools.publish.search import sections_of


def add_syllabus(pages: Sequence[LiveNotebook], paths: Sequence[Path], built: Path) -> None:
    cells = [cell for page in pages for cell in page.cells if cell["role"] == "practice"]
    if cells:
        lessons = syllabus([path for path in paths if lesson_number(path)])
        published = [asdict(_on_its_page(one, built) if one.address else one) for one in lessons]
        for cell in cells:
            cell["lessons"] = published


def _on_its_page(lesson: Lesson, built: Path) -> Lesson:
    """Sphinx makes the anchors, in each language in its own way, so they are read from the page."""
    page = (built / "notebooks" / lesson.file).with_suffix(".html")
    sections = list(sections_of(page, built))[::-1]
    anchors = {
        plain(section["title"]): section["address"].partition("#")[2] for section in sections
    }
    title = sections[0]["page"] if sections else lesson.title
    return replace(lesson, title=title, address=quote(page.name), anchors=anchors)
