"""The offline decks, opened from file:// as an instructor opens them."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import nbformat
import pytest
from jupyter_driver import LabDriver
from publish.live_pages import require_runtime
from publish.notebooks import save, text
from publish.page_checks import MISSING_GLYPHS, check_deck, faults_of, open_deck
from publish.small_course import write_small_course
from stale import assert_warns_of_stale_cells_only

from coursekit.language import languages, say, speaking
from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.publish.cells import is_prediction
from coursekit.tools.publish.live.notebook import is_lab


def deck_of(notebook, out, *options):
    assert main(["slides", str(notebook), "--out", str(out), *options]) == 0
    return out / f"{notebook.stem}.html"


@pytest.fixture
def small(tmp_path):
    return save(
        tmp_path / "my lesson.ipynb",
        text("# Title", "slide"),
        text("The answer is $x^2$.", "fragment"),
        text(r"**Speaker notes (2 min).** Ask about $\theta$.", "notes"),
        text("## Second", "slide"),
        text("## Third", "subslide"),
    )


# A translated lesson has to be run first, so only one is tried unless all are asked for.
TRANSLATED = lesson_paths() if os.environ.get("COURSEKIT_ALL_DECKS") else lesson_paths()[:1]
DECKS = [("en", lesson) for lesson in lesson_paths()] + list(product(languages()[1:], TRANSLATED))


@pytest.mark.parametrize(("language", "lesson"), DECKS, ids=lambda part: Path(part).stem)
def test_every_slide_is_sound(browser, language, lesson, tmp_path, capsys):
    visited, labs = [], []
    with speaking(language):
        start_over = say("Start over")

    def visit(page):
        visited.append(page)
        for lab in page.locator("section.present .ck-lab").all():
            lab.get_by_role("button", name=start_over).click()
            page.wait_for_function("lab => !lab.labView.outbox.busy", arg=lab.element_handle())
            labs.append(lab.evaluate("lab => !lab.labView.frame.problem"))

    deck, warnings = deck_of(lesson, tmp_path, "--lang", language), capsys.readouterr().err
    require_runtime(tmp_path, warnings)
    faults = check_deck(browser, deck, visit)
    assert not faults, "\n" + "\n".join(faults)
    assert_warns_of_stale_cells_only(warnings, lesson, language)
    cells = nbformat.read(lesson, 4).cells
    shown = [c for c in cells if is_lab(c) and c.metadata.slideshow.slide_type != "skip"]
    assert labs == [True] * len(shown) or lesson.stem.startswith(("08", "09"))
    timings = re.findall(r'data-timing="(\d+)"', deck.read_text(encoding="utf-8"))
    minutes = re.findall(r"Speaker notes \((\d+) min", "".join(cell.source for cell in cells))
    assert sum(map(int, timings)) == 60 * sum(map(int, minutes))
    kinds = [cell.metadata.slideshow.slide_type for cell in cells]
    asked = [c for c in cells if is_prediction(c) and c.metadata.slideshow.slide_type != "skip"]
    assert len(visited) == kinds.count("slide") + kinds.count("subslide") + len(asked)


def test_the_checker_catches_each_fault(browser, tmp_path):
    (tmp_path / "elsewhere.css").write_text("", encoding="utf-8")
    outside = (tmp_path / "elsewhere.css").as_uri()
    slides = {
        "Sound": r"$\theta^\top x$ costs \$5, and `\theta` is code.",
        "Sound at the edge": '<div align="right">\n\n$e^{-\\texttt{gamma}\\,|x - y|^2}$\n\n</div>',
        "Tall": "A line.\n\n" * 14,
        "Endless": "A line.\n\n" * 80,
        "Wide": "$$" + "x + " * 30 + "x$$",
        "Unclosed": r"$\theta",
        "Mistyped": r"$\thetaa$",
        "Image": '<img src="data:image/png;base64,AAAA">',
        "Glyph": "\u0379 is no character.",
        "Script": "<script>console.error('oops')</script>",
        "Request": f'<link rel="stylesheet" href="{outside}">',
    }
    cells = [
        cell
        for title, body in slides.items()
        for cell in (text(f"## {title}", "slide"), text(body, "fragment"))
    ]
    deck = deck_of(save(tmp_path / "faulty.ipynb", *cells), tmp_path / "out")
    report = "\n".join(check_deck(browser, deck))
    for expected in (
        r"faulty, slide 3 “Tall”: overflow: fits only .* [67]\d %",
        r"“Endless”: overflow: \d+ px too tall",
        "“Wide”: overflow",
        "“Unclosed”: raw TeX",
        "“Mistyped”: bad TeX",
        "“Image”: broken image",
        "“Glyph”: missing glyphs: \u0379",
        "console error: oops",
        "outside request: .*elsewhere.css",
    ):
        assert re.search(expected, report), report
    assert "Sound" not in report and not re.search("“Tall”.*px", report)


def test_a_fragment_waits_and_the_notes_are_in_the_speaker_view(browser, small, tmp_path):
    page, complaints = open_deck(browser, deck_of(small, tmp_path / "out"))
    answer = page.locator(".slides").get_by_text("The answer is")
    assert not answer.is_visible()
    page.keyboard.press("Space")
    answer.wait_for()
    assert not page.locator(".slides").get_by_text("Ask about").is_visible()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text("Ask about").locator("svg").wait_for()
    page.context.close()
    assert not complaints


def test_chinese_needs_no_installed_font_on_a_slide_or_in_the_speaker_view(browser, tmp_path):
    first = save(
        tmp_path / "first.ipynb",
        text(r"# 梯度 `代码` $\text{中文}$", "slide"),
        text("**讲者备注（2 分钟）。** 提问。", "notes"),
    )
    deck = deck_of(first, tmp_path / "out", "--lang", "zh")
    with browser.new_page() as index:
        index.goto(deck.with_name("index.html").as_uri())
        assert faults_of(index.locator("body"), MISSING_GLYPHS) == []
    # The folder's one font must go on serving the earlier deck.
    deck_of(save(tmp_path / "second.ipynb", text("# Second", "slide")), deck.parent)
    assert (deck.parent / "assets/font/chinese.woff").stat().st_size < 100_000
    page, complaints = open_deck(browser, deck)
    assert page.locator("html[lang=zh] section").get_attribute("data-timing") == "120"
    page.context.unroute_all()  # Playwright never answers a routed request of a written pop-up
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text("提问").wait_for()
    for window in (page, opened.value):
        assert faults_of(window.locator("body"), MISSING_GLYPHS) == []
    assert not re.search("[a-z]{3}", opened.value.locator("body").inner_text(), re.IGNORECASE)
    page.context.close()
    assert not complaints


def test_a_lab_is_live_in_full_screen_and_a_picture_in_print(browser, tmp_path, capsys):
    deck = deck_of(write_small_course(tmp_path / "source")[0], tmp_path / "out")
    require_runtime(deck.parent, capsys.readouterr().err)
    page, complaints = open_deck(browser, deck)
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    page.keyboard.press("Space")
    lab = LabDriver(page.locator("section.present .ck-lab"))
    lab.drag(0, (1, 1))
    lab.root.get_by_role("slider").press("ArrowLeft")
    lab.settle()
    assert lab.readouts()["x"] == "2" and float(lab.readouts()["sum"]) == pytest.approx(7, abs=0.1)
    page.keyboard.press("PageUp")
    assert page.evaluate("Reveal.getIndices().h") == 0

    page.goto(f"{deck.as_uri()}?print-pdf")
    page.get_by_alt_text("Points.").wait_for()
    assert not page.locator(".ck-lab, .ck-corner").count()
    page.context.close()
    assert not complaints


@pytest.mark.usefixtures("chromium_path")
def test_a_pdf_has_one_page_of_16_by_9_a_slide(small, tmp_path):
    # In a thread, as this one may already hold the `browser` fixture's Playwright.
    with ThreadPoolExecutor() as pool:
        deck = pool.submit(deck_of, small, tmp_path / "out", "--pdf").result()
    pages = re.findall(
        rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", deck.with_suffix(".pdf").read_bytes()
    )
    assert [float(w) / float(h) for w, h in pages] == pytest.approx([16 / 9] * 3, abs=0.01)
    assert "my%20lesson.pdf" in deck.with_name("index.html").read_text(encoding="utf-8")
