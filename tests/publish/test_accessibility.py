"""axe-core finds no fault in the site or in a deck, as a student meets them."""

import nbformat
import pytest
from publish.accessibility import accessibility_faults
from publish.live_pages import Box, python_state, require_runtime
from publish.notebooks import text
from publish.page_checks import open_deck, watched_page
from publish.small_course import write_small_course

from coursekit.tools.cli import main

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def visit(browser):
    pages = []

    def visit(site, address, **options):
        page, _ = watched_page(browser, site.as_uri() + "/", **options)
        page.goto(f"{site.as_uri()}/{address}")
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.context.close()


def test_the_check_finds_a_fault_that_only_the_dark_theme_has(visit, small_site):
    page = visit(small_site, "search.html")
    page.add_style_tag(content="h1 { color: #222 }")
    assert [fault.split(" at ")[0] for fault in accessibility_faults(page)] == [
        "dark: color-contrast"
    ]


@pytest.mark.parametrize(
    ("address", "ready"),
    [
        ("index.html", ".ck-lab"),
        ("search.html?q=pocket", "#search-results li"),
        ("notebooks/glossary.html", "td"),
    ],
)
def test_a_page_beside_the_lessons(visit, site, address, ready):
    page = visit(site, address)
    page.locator(ready).first.wait_for()
    assert accessibility_faults(page) == []


def test_a_lesson_with_its_labs_verdicts_hints_and_open_answers(visit, site):
    page = visit(site, "notebooks/00_start_here.html")
    assert Box(page, "length").verdict("def length(v):\n    return (v @ v) ** 0.5") == "correct"
    by_hand = Box(page, "first_dot_product")
    answer = 'print("long " * 200)\nexercises.check("first_dot_product", 10)'
    assert by_hand.verdict(answer) == "wrong"
    assert by_hand.ask("Hint") and by_hand.ask("Solution")
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    assert page.locator(".ck-lab").count() > 1
    assert accessibility_faults(page) == []


def test_the_formula_sheet_on_a_phone_where_a_table_scrolls(visit, site):
    page = visit(site, "notebooks/formulas.html", viewport=PHONE)
    page.locator(".ck-more-right").first.wait_for()
    assert accessibility_faults(page, ["light"]) == []


def test_a_homework_sheet(visit, small_site):
    page = visit(small_site, "notebooks/homework_1.html")
    assert python_state(page) == "ready"
    Box(page, "student_id", "input").check('student_id = "Student 01"', "Run")
    page.locator(".ck-written").first.fill("Because $x^2$ grows.")
    assert accessibility_faults(page) == []


def test_a_deck_and_the_list_of_decks(browser, tmp_path, capsys):
    lesson, _ = write_small_course(tmp_path / "source")
    notebook = nbformat.read(lesson, 4)
    notebook.cells.append(text("## Table\n\n| | $x_1$ |\n|---|---|\n| first | 2 |", "slide"))
    nbformat.write(notebook, lesson)
    assert main(["slides", str(lesson), "--out", str(tmp_path / "out")]) == 0
    require_runtime(tmp_path / "out", capsys.readouterr().err)
    page, _ = open_deck(browser, tmp_path / "out" / f"{lesson.stem}.html")
    faults = []
    for shown in ("h1", ".ck-lab", "th svg"):
        page.locator(f"section.present {shown}").wait_for()
        faults += accessibility_faults(page, ["light"])
        page.keyboard.press("Space")
    page.goto((tmp_path / "out" / "index.html").as_uri())
    assert faults + accessibility_faults(page) == []
    page.context.close()
