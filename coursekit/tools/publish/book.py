"""The site's lessons and appendices as one tagged PDF."""

import html
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from bs4 import BeautifulSoup

from coursekit import exercises
from coursekit.exercises.catalogue import lesson_modules
from coursekit.language import say
from coursekit.lessons import lessons_folder
from coursekit.tools.publish import assets
from coursekit.tools.publish.fonts import write_font
from coursekit.tools.publish.lesson_page import TEMPLATES
from coursekit.tools.publish.pdf import chromium_page

_SCREEN_ONLY = (
    "script, style:not(svg *), .headerlink, .ck-desk, .ck-needs-jupyter, .ck-note, .ck-ask, "
    ".ck-quiz > br, details.hide > summary, .ck-recall summary, "
    ".cell:has(.ck-predict, .ck-quiz) > .cell_input"
)
_EXERCISE = "tag_exercise:"


def printer() -> AbstractContextManager[Any]:
    return chromium_page("site", "Or leave out --pdf, and print each lesson from its page.")


def write_book(sources: Sequence[Path], pages: Path, out: Path) -> None:
    """Print the page that each of the `sources` has in the folder `pages`."""
    prefixes = {f"{path.stem}.html": f"page{number}" for number, path in enumerate(sources)}
    chapters = [_Chapter(path, pages, prefixes) for path in sources]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, printer() as page:
        from pypdf import PdfReader

        source = Path(scratch, "book.html")
        text = TEMPLATES.get_template("book.html").render(
            chapters=chapters,
            font=assets.slide_font().as_uri(),
            static=(pages.parent / "_static").as_uri(),
        )
        source.write_text(text, encoding="utf-8")
        write_font([text], source.parent)
        page.emulate_media(media="print")
        page.goto(source.as_uri())
        page.evaluate("typeset()")
        # Chromium has no target-counter(), so a first printing tells where everything falls.
        page.pdf(path=out, prefer_css_page_size=True)
        draft = PdfReader(out)
        numbers = {
            name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
            for name, place in draft.named_destinations.items()
        }
        page.evaluate("numbers => fillInPageNumbers(numbers)", numbers)
        page.pdf(
            path=out, prefer_css_page_size=True, print_background=True, tagged=True, outline=True
        )


class _Chapter:
    """A page's article, made ready for paper: all that was folded goes to a list of answers."""

    def __init__(self, source: Path, pages: Path, prefixes: dict[str, str]) -> None:
        page = pages / f"{source.stem}.html"
        self.id = prefixes[page.name]
        self.is_appendix = source.suffix == ".md"
        self.article = _parsed(page.read_text("utf-8")).article
        for part in self.article.select(_SCREEN_ONLY):
            part.extract()
        for collapsed_code in self.article.select("details.hide"):
            collapsed_code.unwrap()
        self._relink(page, prefixes)
        self.title = self.article.h1.text if self.article.h1 else source.stem
        self.sections = self.article.select("h2")
        for number, heading in enumerate(self.sections):
            heading["id"] = f"{self.id}.section{number}"
        # In another folder, an exercise of the same name may have another solution.
        is_ours = source.resolve().parent == lessons_folder().resolve()
        self.answers = list(self._take_answers(is_ours))

    def _relink(self, page: Path, prefixes: dict[str, str]) -> None:
        for line in self.article.select("section > p:has(> a)"):
            if line.text.startswith("←") or line.text.endswith("→"):
                line.extract()  # it leads to the lessons before and after
        for part in self.article.select("[id]:not(svg *)"):
            part["id"] = f"{self.id}-{part['id']}"
        for image in self.article.select("img[src]"):
            image["src"] = urljoin(page.as_uri(), image["src"])
        for link in self.article.select("a[href]"):
            address = urlsplit(link["href"])
            if address.scheme:
                continue
            if prefix := prefixes.get(unquote(address.path) or page.name):
                link["href"] = f"#{prefix}-{address.fragment}".removesuffix("-")
            else:
                link.unwrap()

    def _take_answers(self, with_solutions: bool) -> Iterator[str]:
        """Each answer as HTML. A pointer to it takes its place."""
        macros: Any = TEMPLATES.get_template("book_answers.html").module
        lessons = lesson_modules().values() if with_solutions else ()
        solved = {exercise.name for lesson in lessons for exercise in lesson.EXERCISES}
        number = 0
        for part in self.article.select(f'details:not(details *), [class*="{_EXERCISE}"]'):
            label = html.escape(say("Answer"))
            if part.name != "details":
                name = next(c for c in part["class"] if _EXERCISE in c).removeprefix(_EXERCISE)
                if name not in solved:
                    continue
                place, answer = part, macros.solution(exercises.solution(name))
            elif part.parent is None:  # an option, taken with the first of its question
                continue
            elif {"ck-quiz", "ck-predict"} & set(part.parent.get("class", ())):
                part.insert_before(place := _parsed("<div></div>"))
                options = _options_from(part)
                place.append(_parsed(macros.options(options)))
                answer = macros.replies(options)
            else:
                part.insert_before(place := _parsed("<div></div>"))
                label = part.summary.extract().decode_contents() if part.summary else label
                answer = part.extract().decode_contents()
            number += 1
            place.append(_parsed(macros.pointer(self.id, number, label)))
            yield answer


def _options_from(first: Any) -> list[tuple[str, str, str]]:
    """Take a question's options out of the page: each one's letter, text and reply."""
    others = takewhile(lambda part: part.name == "details", first.find_next_siblings())
    options = []
    for letter, option in zip(ascii_uppercase, [first, *others], strict=False):
        text = option.extract().summary.decode_contents().removeprefix(f"{letter}. ")
        options.append((letter, text, option.p.decode_contents()))
    return options


def _parsed(text: str) -> Any:
    return BeautifulSoup(text, "html.parser").find()
