"""Typing on a live slide, keys that must do no harm, the notes, and an instructor's images."""

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_notebook
from PIL import Image
from publish.notebooks import code, text
from publish.slides_driver import (
    SHOWN,
    check_slideshow,
    has_ink,
    open_notes,
    place,
    present,
    shades,
    teaching,
    turn_to,
)

from coursekit.lessons import lesson_paths


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher") / "my-teaching"
    folder.mkdir()
    Image.new("RGB", (2000, 2000), "teal").save(folder / "large.png")
    cells = [
        text("# 03 · Title", "slide"),
        code("a, b = 20, 22\na"),
        text(r"**Speaker notes (3 min).** Ask about $\theta$.", "notes"),
        text("## Image\n\nWords.\n\n![a](large.png)\n\nMore words.", "slide"),
        text("## Slow", "slide"),
        code("import time"),
        text("The end.", "skip"),
    ]
    settings = nbformat.read(lesson_paths()[0], 4).metadata
    nbformat.write(new_notebook(cells=cells, metadata=settings), folder / "55_mine.ipynb")
    return folder / "55_mine.ipynb"


@pytest.fixture(scope="module")
def page(browser, lesson):
    with teaching(browser, lesson.parents[1], lesson.name) as page:
        page.get_by_title("Present as slides (Alt+R)").first.click()
        yield page


def contents(page):
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    return [(cell["cell_type"], cell["source"]) for cell in cells]


def test_the_title_slide_has_the_files_number_and_the_cell_keeps_its_own(page):
    assert turn_to(page, "h1").inner_text().startswith("55 · Title")
    assert ("markdown", "# 03 · Title") in contents(page)


def test_typing_goes_on_after_a_run_and_is_saved_with_its_output(page, lesson):
    turn_to(page, ".cm-line:visible >> nth=1").click()
    page.keyboard.press("End")
    for words, result in [("", "20"), (" + b", "42"), (" / 2 # s.f", "31.0")]:
        page.keyboard.type(words)
        page.keyboard.press("Control+Enter")
        page.locator(SHOWN).locator(".jp-OutputArea", has_text=result).wait_for()
    with page.expect_response(lambda r: r.request.method == "PUT" and lesson.name in r.url):
        page.keyboard.press("Control+s")
    cell = nbformat.read(lesson, 4).cells[1]
    assert (
        cell.source.endswith("\na + b / 2 # s.f") and cell.outputs[0].data["text/plain"] == "31.0"
    )


def test_no_key_changes_the_notebook_unseen(page):
    before = contents(page)
    editor = turn_to(page, ".cm-content:visible")
    for key in [*"ddxmab1v", "Shift+M", "Enter", "Control+Shift+ArrowDown", "Control+Shift+d"]:
        page.keyboard.press(key)
    editor.click()
    for key in ["Control+Shift+Minus", "Alt+w", "Control+b", *["ArrowDown"] * 3, *["ArrowUp"] * 3]:
        page.keyboard.press(key)
    page.wait_for_timeout(600)  # undo joins edits that are closer in time than this
    page.keyboard.type("#")
    page.keyboard.press("Control+z")
    assert contents(page) == before and place(page)[0] == 1 and has_ink(page, editor)


def test_a_result_that_arrives_late_shows(page):
    turn_to(page, ".cm-line:has-text('import time')").click()
    page.keyboard.press("End")
    page.keyboard.type("; time.sleep(1); 6 * 7")
    for key in ("Shift+Enter", "PageUp", "PageDown"):
        page.keyboard.press(key)
    result = page.locator(SHOWN).locator(".jp-OutputArea pre", has_text="42")
    result.wait_for()
    assert has_ink(page, result)


def test_a_large_image_shrinks_to_the_room_that_the_text_leaves(page):
    assert check_slideshow(page) == []
    turn_to(page, "img")
    rows, columns = np.nonzero(shades(page)[::4, ::4] == 90)  # teal
    side = np.bincount(rows).max()
    assert side == pytest.approx(np.bincount(columns).max(), abs=4) and side > 100


def test_the_notes_have_a_timer_and_the_next_slide_and_turn_the_page(page):
    turn_to(page, "h1")
    notes = open_notes(page)
    assert notes.locator("main mjx-container").bounding_box()["width"] > 0
    assert notes.locator("main").inner_text().count("Ask about") == 1
    notes.get_by_text("planned to end at 3 min").wait_for()
    notes.wait_for_function("document.querySelector('.ck-next img').naturalWidth")
    assert np.mean(shades(notes, notes.locator(".ck-next")) == 90) > 0.1
    notes.locator(".ck-timer").click()
    notes.get_by_text("0:00:0").wait_for()
    started = notes.locator(".ck-timer").inner_text()
    notes.locator(".ck-timer", has_not_text=started).wait_for()
    notes.keyboard.press("PageDown")
    assert place(page) == (2, 3) and "Slow" in notes.locator(".ck-next").inner_text()
    notes.close()


def test_escape_gives_the_notebook_back_and_alt_r_goes_on_from_there(page):
    turn_to(page, "img")
    page.keyboard.press("Escape")
    assert has_ink(page, page.locator(".lm-MenuBar"))
    page.wait_for_function("document.activeElement.matches('.jp-Cell')")
    page.keyboard.press("b")  # JupyterLab's own keys work again
    assert len(contents(page)) == 8
    page.keyboard.type("dd")
    page.locator(".jp-RenderedMarkdown h2", has_text="Image").click()
    present(page)
    assert place(page) == (2, 3)
