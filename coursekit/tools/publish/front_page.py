"""The site's front page: a lab to touch, and a card for each lesson."""

import base64
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from coursekit.language import say
from coursekit.lessons import PRACTICE
from coursekit.support.files import write_whole
from coursekit.tools.publish.cells import is_sheet, tagged, title_of
from coursekit.tools.publish.lesson_page import TEMPLATES, raw_html
from coursekit.tools.publish.live.notebook import LiveNotebook, is_lab
from coursekit.tools.publish.timing import lesson_minutes

# The plain paragraph under the title. It may begin with a bold word, but not with a label.
_QUESTION = re.compile(r"(?m)^# .*\n\s*\n((?:\w|\*\*[^*:：]+\*\*(?![:：]))[^\n$\[<]*)$")


@dataclass(frozen=True)
class Image:
    address: str
    alt: str


@dataclass(frozen=True)
class Card:
    name: str
    number: str
    title: str
    question: str
    minutes: str
    image: Image | None
    is_homework: bool
    fields: list[dict[str, Any]]


def toctree(names: Sequence[str], *options: str) -> str:
    return "\n".join(["```{toctree}", *options, "", *names, "```"])


class FrontPage:
    def __init__(self, built: Path) -> None:
        self.built = built
        self.cards: list[Card] = []
        self.lab_image: Image | None = None
        self.lab = LiveNotebook("", [], [])
        self.has_practice = False

    def add(self, path: Path, notebook: NotebookNode, live: LiveNotebook | None) -> None:
        if path.name == PRACTICE:
            self.has_practice = True
            return
        prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        number, _, title = title_of(notebook, path.stem).rpartition(" · ")
        question = _QUESTION.search(prose)
        labs = [cell for cell in notebook.cells if is_lab(cell)]
        figures = [cell for cell in notebook.cells if tagged(cell, "figure") and not is_lab(cell)]
        fields = live.fields if live else []
        keys = ("field", "role")
        self.cards.append(
            Card(
                path.stem,
                number,
                title,
                re.sub("[*`]", "", question[1]) if question else "",
                lesson_minutes(prose),
                self._first_image([*figures, *notebook.cells], f"card-{len(self.cards)}"),
                is_sheet(notebook),
                [
                    {key: cell[key] for key in keys}
                    | {"blanks": cell["blanks"][:1] if "name" in cell else []}
                    for cell in fields
                ],
            )
        )
        if not self.lab_image:
            self._choose_lab(notebook, live, labs)

    def markdown(
        self,
        contents: Mapping[str, Sequence[str]],
        *,
        is_live: bool,
        has_manual: bool,
        has_book: bool,
    ) -> str:
        page = TEMPLATES.get_template("front.html").render(
            cards=self.cards,
            lab_image=self.lab_image,
            lab_number=self.lab.cells[-1]["number"] if self.lab.cells else None,
            has_practice=self.has_practice,
            is_live=is_live,
            has_manual=has_manual,
            has_book=has_book,
        )
        trees = [toctree(names, f":caption: {key}", ":hidden:") for key, names in contents.items()]
        title = say("Linear classification")
        parts = ["---\nhide-toc: true\n---", f"# {title}", raw_html(page), *trees]
        return "\n\n".join(parts) + "\n"

    def data(self) -> dict[str, Any]:
        lessons = [
            {"name": c.name, "title": c.title, "isHomework": c.is_homework, "fields": c.fields}
            for c in self.cards
        ]
        return {"notebook": self.lab.as_json(), "lessons": lessons, "homes": self.homes()}

    def homes(self) -> dict[str, str]:
        """The lesson of each exercise that the site has once, so that its answer can follow it."""
        places = [
            (c["field"], card)
            for card in self.cards
            for c in card.fields
            if c["role"] == "exercise"
        ]
        count = Counter(field for field, _ in places)
        return {
            field: card.name for field, card in places if count[field] == 1 and not card.is_homework
        }

    def _choose_lab(
        self, notebook: NotebookNode, live: LiveNotebook | None, labs: Sequence[NotebookNode]
    ) -> None:
        """The first lab that runs, with the cells before it. With no runtime, its picture."""
        if live:
            lab = next((cell for cell in live.cells if "frame" in cell), None)
            if lab is None:
                return
            self.lab = replace(live, cells=live.cells[: live.cells.index(lab) + 1], written=[])
            labs = [notebook.cells[lab["number"]]]
        self.lab_image = self._first_image(labs, "lab")

    def _first_image(self, cells: Sequence[NotebookNode], name: str) -> Image | None:
        for output in (output for cell in cells for output in cell.get("outputs", [])):
            if encoded := output.get("data", {}).get("image/png"):
                write_whole(self.built / "front" / f"{name}.png", base64.b64decode(encoded))
                alt = output.metadata.get("image/png", {}).get("alt", "")
                return Image(f"front/{name}.png", alt)
        return None
