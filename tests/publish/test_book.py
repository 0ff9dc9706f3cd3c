"""The printed book, of a lesson of the course and one of an instructor's own."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_output
from publish.notebooks import code, save, text
from pypdf import PdfReader

from coursekit import exercises
from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.publish.cells import visible_cells

TITLE = "13 · A “long” title, with </style> & so many words that it needs a second line"
WIDE = " ".join(f"column{number}" for number in range(30))
MINE = [
    text(f"# {TITLE.replace('<', '&lt;')}"),
    text("## Which $\\lambda$?\n\nSee [the start](00_start_here.ipynb), in **bold**."),
    text("Why?\n\n<details><summary>A hint</summary>\n\nBecause of $x^2$, folded.\n\n</details>"),
    code("length = ...", tags=["exercise:length"]),
    code(f'print("{WIDE} typed")', new_output("stream", text=f"{WIDE} printed\n")),
    text("**Speaker notes (1 min).** Secret.", "notes"),
]


def squeezed(words):
    return "".join(words.split())


@pytest.fixture(scope="module")
def out(tmp_path_factory, chromium_path):
    pytest.importorskip("myst_nb")
    folder = tmp_path_factory.mktemp("book")
    mine = save(folder / "13_my lesson.ipynb", *MINE)
    words = ["site", "0", str(mine), "--pdf", "--out", str(folder / "out")]
    # In a thread, as this one may already hold the `browser` fixture's Playwright.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(main, words).result() == 0
    return folder / "out"


@pytest.fixture(scope="module")
def book(out):
    return PdfReader(out / "book.pdf")


@pytest.fixture(scope="module")
def pages(book):
    """The text of each page without its spaces, by its number."""
    return {number: squeezed(page.extract_text()) for number, page in enumerate(book.pages, 1)}


def flat(outline):
    for entry in outline:
        yield from flat(entry) if isinstance(entry, list) else [entry]


def tags(part):
    part = part.get_object()
    if isinstance(part, list):
        for child in part:
            yield from tags(child)
    elif isinstance(part, dict) and "/K" in part:
        yield part
        yield from tags(part["/K"])


def test_the_front_page_links_to_it(out):
    assert 'href="book.pdf"' in (out / "index.html").read_text(encoding="utf-8")


def test_it_has_a_title_a_language_and_tags_with_text_for_every_figure_and_formula(book):
    assert (book.metadata.title, book.root_object["/Lang"]) == ("Linear classification", "en")
    found = list(tags(book.root_object["/StructTreeRoot"]["/K"]))
    kinds = {tag["/S"] for tag in found}
    assert kinds >= {"/H1", "/H2", "/P", "/L", "/Table", "/TH"} and not kinds & {"/Strong", "/Em"}
    described = [tag.get("/Alt") for tag in found if tag["/S"] == "/Figure"]
    cells = visible_cells(nbformat.read(lesson_paths()[0], 4))
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    pictures = {o.metadata["image/png"].alt for o in outputs if "image/png" in o.get("data", {})}
    assert all(described) and pictures and pictures | {"x^2"} <= set(described)


def test_the_contents_and_the_outline_give_the_page_of_each_heading(book, pages):
    outline = {e.title: book.get_destination_page_number(e) + 1 for e in flat(book.outline)}
    assert "Which λ?" in outline
    for title in ("00 · Start here", "The dot product", TITLE, "Formula sheet", "Glossary"):
        assert squeezed(title) in pages[outline[title]]
        assert f"{squeezed(title)}{outline[title]}" in pages[2]


def test_it_has_every_word_of_the_prose_and_of_long_lines_and_no_notes(pages):
    printed = "".join(pages.values())
    cells = visible_cells(nbformat.read(lesson_paths()[0], 4))
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)\$.*?\$|<span.*?</span>|<.*?>|\]\(.*?\)", " ", prose)
    assert [word for word in re.findall(r"[a-z]{4,}", prose) if word not in printed] == []
    assert squeezed(f"{WIDE} typed") in printed and squeezed(f"{WIDE} printed") in printed
    assert "Secret" not in printed


def test_an_answer_is_on_a_later_page_to_which_its_question_points(pages):
    def page_of(words):
        (number,) = (number for number, page in pages.items() if squeezed(words) in page)
        return number

    option = exercises.quiz("start_here").questions[0].options[0]
    for question, answer in [
        (option.text, option.why),
        (
            "Neither: the totals are equal.",
            exercises.prediction("word_order").question.options[1].why,
        ),
        ("first_dot_product = ...", exercises.solution("first_dot_product").code),
        ("A hint", ", folded."),
    ]:
        asked, answered = page_of(question), page_of(answer.replace("`", ""))
        assert asked < answered
        assert f"onpage{answered}" in pages[asked] and f"frompage{asked}" in pages[answered]


def test_an_instructors_exercise_does_not_get_the_solution_of_its_namesake(pages):
    assert "".join(pages.values()).count(squeezed(exercises.solution("length").code)) == 1


def test_no_link_leads_to_a_file_of_this_computer(book):
    links = [note.get_object() for page in book.pages for note in page.get("/Annots", [])]
    assert links and all(link["/Dest"] in book.named_destinations for link in links)


def test_without_playwright_it_says_so_before_it_builds(tmp_path, capsys, monkeypatch):
    pytest.importorskip("myst_nb")
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert main(["site", "--pdf", "--out", str(tmp_path / "out")]) == 1
    assert "python run.py site --pdf" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
