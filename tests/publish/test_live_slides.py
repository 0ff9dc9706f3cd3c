"""Lesson 03 presented through RISE, from the copy that `coursekit teach` makes."""

import io

import nbformat
import pytest
from jupyter_driver import LabDriver, jupyter_lab
from PIL import Image
from publish.page_checks import watched_page
from publish.rise_driver import check_slideshow, go_to, present_in_full_screen

from coursekit.lessons import lesson_paths, lessons_folder

LESSON = "03_perceptron.ipynb"


@pytest.fixture(scope="module")
def slides(browser, tmp_path_factory):
    pytest.importorskip("jupyterlab_rise")
    home = tmp_path_factory.mktemp("teacher")
    with jupyter_lab(home, ("coursekit", "teach")) as url:
        # As in a working copy from the first release, whose rise.css sets no background.
        look = home / "my-teaching" / "rise.css"
        look.write_bytes(look.read_bytes().replace(b"{ background: #fff; }", b"{}"))
        page, complaints = watched_page(browser, url("").partition("?")[0])
        page.set_default_timeout(120_000)
        # Not the slides' own size, so that the mouse has to allow for the scaling.
        page.set_viewport_size({"width": 1600, "height": 900})
        yield present_in_full_screen(page, url, LESSON)
        page.context.close()
    assert [line for line in complaints if line.startswith("outside request")] == []


def slide_with(slides, selector):
    first = slides.locator(f".slides > section > section:has({selector})").first
    return go_to(slides, int(first.get_attribute("id").split("-")[1]))


def test_every_lesson_has_the_settings_that_are_tested_here():
    tested = nbformat.read(lessons_folder() / LESSON, 4).metadata.rise
    assert [
        p.name for p in lesson_paths() if nbformat.read(p, 4).metadata.get("rise") != tested
    ] == []


def test_full_screen_is_white_and_the_keys_work_without_a_click(slides):
    screen = Image.open(io.BytesIO(slides.page.screenshot())).convert("L")
    assert max(screen.getcolors())[1] == 255  # the commonest shade
    for key, index in [("Space", 1), ("PageUp", 0), ("ArrowRight", 1)]:
        slides.page.keyboard.press(key)
        slides.wait_for_selector(f"#slide-{index}-0.present")


def test_dragging_a_point_on_a_slide_moves_the_boundary(slides):
    slide = slide_with(slides, ".ck-lab")
    assert not slide.locator(".jp-CodeCell .cm-editor").is_visible()
    lab = LabDriver(slide.locator(".ck-lab"))
    for xy in ([3, 2], [1.8, 2]):
        boundary, pixels = lab.marks("Line"), lab.pixels()
        lab.drag(1, xy)
        assert lab.marks("Points")[0]["xy"][1] == pytest.approx(xy, abs=0.05)
        assert lab.marks("Line") != boundary and lab.pixels() != pixels
    slides.page.keyboard.press("ArrowRight")
    lab.settle()
    assert lab.marks("Points")[0]["xy"][1][0] > 1.85


def test_a_slider_keeps_the_arrow_keys_and_leaves_those_that_turn_the_page(slides):
    for key in ("PageDown", "PageUp", "Space"):
        slider = slide_with(slides, ".ck-lab").get_by_role("slider").first.element_handle()
        slides.wait_for_timeout(600)  # RISE selects the slide's code cell after 450 ms
        here, before = slides.url, int(slider.input_value())
        slider.press("ArrowLeft")
        assert slides.url == here and int(slider.input_value()) == before - 1
        slides.page.keyboard.press(key)
        slides.wait_for_function("here => location.href != here", arg=here)
        assert int(slider.input_value()) == before - 1


def test_an_answer_waits_for_its_key_and_then_stays(slides):
    slide = slide_with(slides, ".fragment .jp-RenderedImage")
    slide.locator("h2, h3").first.click()
    answer = slide.locator(".fragment img")
    for key, shown in [("ArrowLeft", False), ("ArrowRight", True)]:
        slides.page.keyboard.press(key)
        slides.wait_for_timeout(600)
        assert answer.is_visible() == shown


def test_every_slide_is_sound(slides):
    assert check_slideshow(slides) == []
