"""Lesson 03 presented in place, from the copy that `coursekit teach` makes."""

import os

import numpy as np
import pytest
from jupyter_driver import LabDriver
from publish.slides_driver import (
    SHOWN,
    check_slideshow,
    has_ink,
    place,
    present,
    shades,
    teaching,
    turn_to,
)

from coursekit.lessons import lesson_paths

LESSON = "03_perceptron.ipynb"
OTHERS = [path.name for path in lesson_paths() if path.name != LESSON]


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with teaching(browser, tmp_path_factory.mktemp("teacher"), LESSON) as page:
        present(page)
        yield page


def test_after_run_all_the_first_slide_fills_the_screen_and_the_keys_work(page):
    page.wait_for_function("document.fullscreenElement")
    screen = shades(page)
    assert np.mean(screen == 255) > 0.85 and screen[:20].min() == screen[:, :40].min() == 255
    assert place(page)[0] == 1 and has_ink(page, page.locator(SHOWN).locator("h1"))
    for key, number in [("Space", 2), ("PageUp", 1), ("ArrowRight", 2), ("Shift+Space", 1)]:
        page.keyboard.press(key)
        assert place(page)[0] == number


def test_no_notice_or_frame_of_jupyters_own_is_on_a_slide(page):
    assert page.locator(".Toastify__toast").all_inner_texts() == []
    framed = """text => {
        const cell = text.closest(".jp-Cell"), was = cell.classList.contains("jp-mod-active");
        cell.classList.add("jp-mod-active");
        const color = getComputedStyle(text).borderTopColor;
        cell.classList.toggle("jp-mod-active", was);
        return color;
    }"""
    text = page.locator(SHOWN).locator(".jp-MarkdownOutput").first
    assert text.evaluate(framed) == "rgba(0, 0, 0, 0)"


def test_dragging_a_point_on_a_slide_moves_the_boundary(page):
    lab = LabDriver(turn_to(page, ".ck-lab"))
    assert not page.locator(SHOWN).locator(".cm-editor").last.is_visible()
    for xy in ([3, 2], [1.8, 2]):
        boundary, pixels = lab.marks("Line"), shades(page, lab.canvas)
        lab.drag(1, xy)
        assert lab.marks("Points")[0]["xy"][1] == pytest.approx(xy, abs=0.05)
        assert lab.marks("Line") != boundary and (shades(page, lab.canvas) != pixels).any()
    page.keyboard.press("ArrowRight")
    lab.settle()
    assert lab.marks("Points")[0]["xy"][1][0] > 1.85
    page.keyboard.press("Escape")  # leaves the lab, and not the slides
    page.keyboard.press("ArrowRight")
    assert not lab.canvas.count() and page.locator(".ck-slides").count()


def test_a_slider_keeps_the_arrow_keys_and_leaves_those_that_turn_the_page(page):
    for key in ("PageDown", "PageUp", "Space"):
        slider = turn_to(page, ".ck-lab").get_by_role("slider").first.element_handle()
        here, before = place(page), int(slider.input_value())
        slider.press("ArrowLeft")
        assert place(page) == here and int(slider.input_value()) == before - 1
        page.keyboard.press(key)
        assert place(page) != here and int(slider.input_value()) == before - 1


def test_a_fragment_waits_for_its_key(page):
    turn_to(page, "h1")
    while not (waiting := page.locator("[data-ck=later] .jp-RenderedImage")).count():
        page.keyboard.press("PageDown")
    picture = waiting.first.element_handle()
    assert not has_ink(page, picture)
    while waiting.count():
        page.keyboard.press("ArrowRight")
    assert has_ink(page, picture)


def test_a_wrong_answer_is_run_corrected_and_run_again(page):
    turn_to(page, ".cm-line:has-text('never_stops = ')").click()
    here, verdict = place(page), page.locator(SHOWN).locator(".ck-feedback")
    page.keyboard.press("End")
    for _ in "...":
        page.keyboard.press("Backspace")
    page.keyboard.type("[[0, 0, 1], [1, 1, -1], [2, 2, -1]]")
    page.keyboard.press("Control+Enter")
    verdict.get_by_text("Not yet").wait_for()
    assert has_ink(page, verdict)
    for key in ["ArrowLeft"] * 3 + ["Backspace", "+", "Control+Enter"]:
        page.keyboard.press(key)
    verdict.get_by_text("Correct").wait_for()
    assert place(page) == here and has_ink(page, verdict)
    page.keyboard.press("PageDown")
    assert place(page)[0] == here[0] + 1


def test_every_slide_is_sound(page):
    assert check_slideshow(page) == []


@pytest.mark.skipif(not os.environ.get("COURSEKIT_ALL_DECKS"), reason="needs COURSEKIT_ALL_DECKS")
@pytest.mark.parametrize("name", OTHERS)
def test_every_slide_of_another_lesson_is_sound(browser, tmp_path, name):
    with teaching(browser, tmp_path, name) as page:
        present(page)
        assert check_slideshow(page) == []
