"""The site, built once from the whole course and opened from file://."""

import re
import sys
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from publish.live_pages import work_the_lab
from publish.page_checks import RAW_TEX, faults_of, watched_page

import coursekit
from coursekit.lessons import lesson_number, lesson_paths, lessons_folder
from coursekit.tools.cli import main


@pytest.fixture(scope="module")
def pages(site):
    return {
        path.resolve(): BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.rglob("*.html")
    }


@pytest.fixture
def page(browser, site):
    page, complaints = watched_page(browser, site.as_uri() + "/")
    yield page
    page.context.close()
    assert complaints == []


def test_the_build_has_no_warning(built_site):
    assert built_site[1] == []


def test_no_link_is_broken_and_only_a_readers_click_leaves_the_site(site, pages):
    ids = {path: {tag["id"] for tag in soup.select("[id]")} for path, soup in pages.items()}
    faults = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            address = tag.get("href", tag.get("src"))
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme or url.netloc:
                sound = tag.name == "a" or url.scheme == "data"
            else:
                sound = target.is_file() and target.is_relative_to(site.resolve())
                sound &= not url.fragment or unquote(url.fragment) in ids.get(target, ())
            if not sound:
                faults.append(f"{path.name}: {address}")
    assert faults == []


def test_each_lesson_has_its_pictures_and_a_download_and_no_speaker_notes(site, pages):
    for lesson in lesson_paths():
        cells = nbformat.read(lesson, 4).cells
        download = site / "notebooks" / lesson.name
        soup = pages[download.with_suffix(".html").resolve()]
        assert soup.select_one("a[download]")["href"] == lesson.name
        kept = [cell for cell in cells if not cell.source.startswith("**Speaker notes")]
        kept = [cell for cell in kept if "slide-only" not in cell.metadata.get("tags", [])]
        assert nbformat.read(download, 4).cells == kept
        assert "Speaker notes" not in soup.text
        outputs = [output for cell in kept for output in cell.get("outputs", [])]
        pictures = [
            o.metadata["image/png"].alt for o in outputs if "image/png" in o.get("data", {})
        ]
        assert [image["alt"] for image in soup.select(".cell_output img")] == pictures


def test_the_front_page_leads_to_the_lessons_the_glossary_and_the_reference(site, pages):
    links = {tag["href"] for tag in pages[(site / "index.html").resolve()].select("article a")}
    wanted = [*lesson_paths(), *lessons_folder().glob("*.md")]
    assert {f"notebooks/{path.stem}.html" for path in wanted} | {"coursekit.html"} <= links
    documented = {tag["id"] for soup in pages.values() for tag in soup.select("[id]")}
    names = {"coursekit.PASVM.fit", "coursekit.Perceptron.predict", "coursekit.datasets.read"}
    assert names | {f"coursekit.metrics.{name}" for name in coursekit.metrics.__all__} <= documented


def test_the_manual_is_a_link_away_and_not_in_the_sidebar(site, pages):
    front, manual = (pages[(site / name).resolve()] for name in ("index.html", "manual.html"))
    assert front.select("article a[href='manual.html']")
    assert manual.select("article a[href='docs/instructor/site.html']")
    assert front.select(".sidebar-tree a[href^=notebooks]")
    assert not front.select(".sidebar-tree a[href*=docs], .sidebar-tree a[href*=manual]")


def test_no_page_names_a_menu_or_a_command_that_it_lacks(site, small_site):
    elsewhere = re.compile(
        r"Kernel →|Run All|run all its cells|JupyterLab|run\.py|coursekit (lab|study|report)"
        r"|exercises\.(hint|solution)|[Dd]ouble-click|data-site"
    )
    for path in [*site.glob("notebooks/*.html"), *small_site.glob("notebooks/homework*.html")]:
        text = path.read_text(encoding="utf-8").partition("<article")[2].partition("</article")[0]
        assert elsewhere.findall(text) == [], path.name


def test_one_runtime_of_at_most_30_mb_serves_every_page(site, pages):
    assert sum(path.stat().st_size for path in (site / "runtime").iterdir()) <= 30e6
    scripts = {
        (path.parent / urlsplit(tag["src"]).path).resolve()
        for path, soup in pages.items()
        for tag in soup.select("script[src*='live.js']")
    }
    assert scripts == {(site / "runtime" / "live.js").resolve()}


def test_the_front_page_gives_every_lessons_time_and_has_a_lab(site, pages, page):
    cards = pages[(site / "index.html").resolve()].select(".ck-card")
    assert len(cards) == len(lesson_paths())
    for card in cards:
        assert re.search(r"\d+ min", card.text) and card.select_one(".ck-question").text
    page.goto((site / "index.html").as_uri())
    work_the_lab(page.locator(".ck-lab"))


def test_the_glossary_fits_a_phone(site, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((site / "notebooks" / "glossary.html").as_uri())
    boxes = page.locator("article td").evaluate_all(
        "cells => cells.map(cell => cell.getBoundingClientRect().toJSON())"
    )
    assert boxes and all(box["right"] <= 390 and box["width"] > 300 for box in boxes)


def test_every_formula_of_the_sheet_is_typeset_and_names_a_lesson(site, page):
    page.goto((site / "notebooks" / "formulas.html").as_uri())
    page.wait_for_function("!document.querySelector('.math:not(:has(svg))')")
    assert faults_of(page.locator("article"), RAW_TEX) == []
    named = " ".join(page.locator("article td:last-child").all_inner_texts()).replace(",", "")
    assert {"01", "12"} <= set(named.split()) <= set(map(lesson_number, lesson_paths()))


def test_a_search_hit_has_an_excerpt_and_opens_at_its_section(site, page):
    page.goto((site / "index.html").as_uri())
    page.locator(".sidebar-search").fill("pockets mistake")
    page.keyboard.press("Enter")
    hit = page.locator("#search-results li:has(a[href*=_perceptron])").first
    hit.wait_for()
    assert "pocket" in hit.locator("p mark").all_inner_texts()
    title = hit.locator("a").inner_text()
    assert " › " in title and not page.locator("#search-results [href^=docs]").count()
    hit.locator("a").click()
    page.locator("body[data-python=ready]").wait_for()
    heading = page.get_by_role("heading", name=title.partition(" › ")[2])
    assert 0 <= heading.bounding_box()["y"] < 150 and page.evaluate("scrollY") > 2000
    option = page.locator(".ck-quiz details").first
    option.wait_for()
    assert not option.locator("p").is_visible()
    option.locator("summary").click()
    assert option.locator("p").is_visible()


def test_without_the_extra_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    assert main(["site", "--out", str(tmp_path / "out")]) == 1
    assert "python run.py site" in capsys.readouterr().err and not (tmp_path / "out").exists()
