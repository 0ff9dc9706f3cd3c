"""Write the versions of a paper, their key and the bank for Moodle into a folder."""

import html
import math
import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from coursekit.exercises.drawn import Asked
from coursekit.exercises.feedback import as_html
from coursekit.exercises.homework import plain_id, rng_for
from coursekit.language import translated
from coursekit.support.pages import template_environment
from coursekit.tools.named_files import EXAM_MARK
from coursekit.tools.publish.destination import own_files, staging
from coursekit.tools.publish.fonts import write_font
from coursekit.tools.publish.pdf import chromium_page
from coursekit.tools.questions import moodle
from coursekit.tools.questions.bank import Bank, chosen_kinds, variants_of, versions_of

_FOR_STUDENTS = ("handout", "site", "slides", "solved")


@dataclass(frozen=True)
class Exam:
    bank: Bank
    seed: str
    versions: int
    length: int
    variants: int
    command: str


@dataclass(frozen=True)
class Item:
    """A question as one version prints it."""

    lesson: str
    asked: Asked
    letters: dict[str, str]  # of the options, by their keys and in order

    @property
    def points(self) -> int:
        return len(self.asked.kind.asks) or 1

    def accepted(self) -> list[list[str]]:
        """For each number: its label, its value, and the least and greatest that are right."""
        unit, rows = self.asked.kind.tolerance, []
        for label, value in zip(self.asked.labels(), self.asked.answer, strict=True):
            units = round(value / unit, 6)
            numbers = value, math.ceil(units - 1) * unit, math.floor(units + 1) * unit
            rows.append([label, *map(self.asked.kind.written, numbers)])
        return rows

    def wrong_answers(self) -> dict[str, list[str]]:
        """The answers that each cause leads to."""
        found: dict[str, list[str]] = {}
        for key in (key for key in self.letters if key != self.asked.answer):
            found.setdefault(self.asked.reply(key), []).append(f"({self.letters[key]})")
        written = self.asked.kind.written
        for mistake in self.asked.mistakes:
            numbers = "; ".join("…" if x is ... else written(x) for x in mistake.answer)
            shown = f"({numbers})" if len(mistake.answer) > 1 else numbers
            found.setdefault(translated(mistake.message), []).append(shown)
        return found


def papers_of(exam: Exam) -> list[list[Item]]:
    """From one version to the next, the right option moves to another letter."""
    papers: list[list[Item]] = [[] for _ in range(exam.versions)]
    for lesson, kind in chosen_kinds(exam.bank, exam.length, exam.seed):
        rng = rng_for(exam.seed, f"{kind.name}, the order of the options")
        places = rng.permutation(len(kind.options))
        for version, asked in enumerate(versions_of(kind, exam.versions, exam.seed)):
            keys = [key for key in kind.options if key != asked.answer]
            if kind.options:
                rng.shuffle(keys)
                keys.insert(places[version % len(places)], asked.answer)
            letters = dict(zip(keys, ascii_lowercase, strict=False))
            papers[version].append(Item(lesson, asked, letters))
    return papers


def write_exam(exam: Exam, out: Path, pdf: bool) -> None:
    _refuse_folder(out, exam.seed)
    pages = template_environment(__package__)
    pages.filters.update(as_html=as_html, translated=translated, cdata=moodle.cdata)
    pages.globals.update(mark=EXAM_MARK, exam=exam, moodle=moodle)
    papers = papers_of(exam)
    files = {"key.html": pages.get_template("key.html").render(papers=papers)}
    for version, items in enumerate(papers, start=1):
        paper = pages.get_template("paper.html").render(version=version, items=items)
        files[f"paper-{version}.html"] = paper
    categories = []
    for lesson, kinds in exam.bank.items():
        for kind in kinds:
            used = [item.asked for items in papers for item in items if item.asked.kind is kind]
            categories.append((lesson, kind, variants_of(kind, exam.variants, exam.seed, used)))
    files["moodle.xml"] = pages.get_template("moodle.xml").render(categories=categories)
    with staging(out, "questions", complete=True) as folder:
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
        write_font(files.values(), folder)
        if pdf:
            without = "Or leave out --pdf, and print the pages from a browser."
            with chromium_page("questions", without) as page:
                for path in sorted(folder.glob("*.html")):
                    page.goto(path.as_uri())
                    page.pdf(path=path.with_suffix(".pdf"), format="A4", tagged=True)


def _refuse_folder(out: Path, seed: str) -> None:
    for folder in (out.resolve(), *out.resolve().parents):
        if any((folder / f".coursekit-{edition}.json").exists() for edition in _FOR_STUDENTS):
            raise ValueError(f"{folder} is for students. Name a folder outside it after --out.")
    key = out / "key.html"
    old = key.is_file() and re.search(r'id="seed">(.*?)<', key.read_text("utf-8", "replace"))
    if old and plain_id(html.unescape(old[1])) != plain_id(seed):
        raise ValueError(
            f"{key} is the key of other papers, which may be in use. Name another folder after "
            f"--out, or replace those papers by giving their seed: --seed {html.unescape(old[1])}"
        )
    present = {path.name for name in ("paper-*", "key.*") for path in out.glob(name)}
    if others := sorted(present - own_files(out, "questions").keys()):
        raise ValueError(
            f"{out} holds {', '.join(others)}, which you wrote or changed, and which might not "
            "match a new key. Move that away, or name another folder after --out."
        )
