"""Lesson 03 presented through RISE, from the copy that `coursekit teach` makes."""

import nbformat
import pytest
from jupyter_driver import LabDriver, jupyter_lab
from publish.page_checks import watched_page
from publish.rise_driver import CURRENT, check_slideshow, go_to, present

from coursekit.lessons import lesson_paths, lessons_folder

LESSON = "03_perceptron.ipynb"


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    pytest.importorskip("jupyterlab_rise")
    with jupyter_lab(tmp_path_factory.mktemp("teacher"), ("coursekit", "teach")) as url:
        page, complaints = watched_page(browser, url("").partition("?")[0])
        present(page, url, LESSON)
        # Not the slides' own size, so that the mouse has to allow for the scaling.
        page.set_viewport_size({"width": 1600, "height": 900})
        yield page
        page.context.close()
    assert [line for line in complaints if line.startswith("outside request")] == []


def slide_with(page, selector):
    first = page.locator(f".slides > section > section:has({selector})").first
    return go_to(page, int(first.get_attribute("id").split("-")[1]))


def test_every_lesson_has_the_settings_that_are_tested_here():
    tested = nbformat.read(lessons_folder() / LESSON, 4).metadata.rise
    assert [
        p.name for p in lesson_paths() if nbformat.read(p, 4).metadata.get("rise") != tested
    ] == []


def test_dragging_a_point_on_a_slide_moves_the_boundary(page):
    slide = slide_with(page, ".ck-lab")
    assert not slide.locator(".jp-CodeCell .cm-editor").is_visible()
    lab = LabDriver(slide.locator(".ck-lab"))
    for xy in ([3, 2], [1.8, 2]):
        boundary, pixels = lab.marks("Line"), lab.pixels()
        lab.drag(1, xy)
        assert lab.marks("Points")[0]["xy"][1] == pytest.approx(xy, abs=0.05)
        assert lab.marks("Line") != boundary and lab.pixels() != pixels
    page.keyboard.press("ArrowRight")
    lab.settle()
    assert lab.marks("Points")[0]["xy"][1][0] > 1.85


def test_a_slider_keeps_the_arrow_keys_and_space_still_turns_the_page(page):
    slide = slide_with(page, ".ck-slider")
    here, slider = slide.get_attribute("id"), slide.get_by_role("slider").first
    page.wait_for_timeout(600)  # RISE selects the slide's code cell after 450 ms
    before = float(slider.input_value())
    slider.focus()
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    assert page.locator(CURRENT).get_attribute("id") == here
    assert float(slider.input_value()) > before
    page.keyboard.press("Space")
    assert page.locator(CURRENT).get_attribute("id") != here


def test_an_answer_waits_for_its_key_and_then_stays(page):
    slide = slide_with(page, ".fragment .jp-RenderedImage")
    slide.locator("h2, h3").first.click()
    answer = slide.locator(".fragment img")
    for key, shown in [("ArrowLeft", False), ("ArrowRight", True)]:
        page.keyboard.press(key)
        page.wait_for_timeout(600)
        assert answer.is_visible() == shown


def test_every_slide_is_sound(page):
    assert check_slideshow(page) == []
