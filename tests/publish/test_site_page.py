"""What a student meets on a live page, in an instructor's own small course."""

import re
import shutil
import string

import pytest
from jupyter_driver import LabDriver
from publish.live_pages import Box, Cell, python_state
from publish.notebooks import contents
from publish.page_checks import watched_page
from publish.slides_driver import has_ink
from publish.small_course import DOUBLE, RIGHT

LESSON = "notebooks/01_my lesson.html"


@pytest.fixture
def visit(browser, small_site):
    opened = []

    def visit(site=small_site, **options):
        opened.append(watched_page(browser, site.as_uri() + "/", **options))
        return opened[-1][0], (site / LESSON).as_uri()

    yield visit
    for page, complaints in opened:
        page.context.close()
        assert [text for text in complaints if "ERR_FILE_NOT_FOUND" not in text] == []


def test_only_the_files_that_live_cells_need_are_published(built_small_site):
    out, warnings = built_small_site
    assert [line for line in warnings if not line.startswith("docs/")] == [
        "01_my lesson.ipynb uses data/points.txt, extras.py, so that is published too."
    ]
    assert [name for name in contents(out) if "private" in name or "solutions" in name] == []
    assert not re.search(rb'(private.csv|solutions.py)": ', (out / LESSON).read_bytes())


def test_an_exercise_has_diagnoses_help_and_the_lessons_names(visit):
    page, address = visit()
    page.goto(address)
    double, total = Box(page, "double"), Box(page, "total")
    assert double.text == DOUBLE and double.verdict() == "not-attempted"
    assert "Press Hint or Solution" in double.output().inner_text()
    said = double.check("def double(x):\n    print('<b>got', x)\n    return x + 2").inner_text()
    assert "<b>got 1" in said and "That adds 2." in said
    assert "Multiply." in double.ask("Hint") and "return 2 * x" in double.ask("Solution")
    assert "line 2, return 2 *" in double.check("def double(x):\n    return 2 *").inner_text()
    assert double.verdict(f"{RIGHT}\n\nexercises.check(double)") == "correct"

    lab = LabDriver(page.locator(".ck-lab"))
    lab.root.locator("dd", has_text="6").wait_for()
    assert Cell(page, 4).run() == "8"
    assert page.get_by_text("This lab needs more than NumPy").count() == 1

    assert total.verdict("total = double(points.sum() + 2)") == "correct"
    assert "table, which needs a library" in total.verdict("total = len(table)")
    assert "scipy, which needs a library" in total.verdict("import scipy\ntotal = 12")
    # Modules that are not in the snapshot, one of them compiled.
    others = "import statistics\ntotal = np.fft.fft([6, 6])[0].real + statistics.mean([0])"
    assert total.verdict(f"{others}\nnp.testing.assert_equal(total, 12)") == "correct"
    for bad in ("total = 1 / 0", "exit()", "total = input()", "def f(): f()\nf()"):
        assert total.verdict(bad) == "wrong"
    flood = total.check("for i in range(10**5): print(i)\ntotal = 12").inner_text()
    assert "left out" in flood and "Correct." in flood and len(flood) < 21_000

    double.button("Reset").click()
    assert double.text == DOUBLE
    lab.root.locator("dd", has_text="None").wait_for()
    double.button("Undo").click()
    assert double.text.startswith(RIGHT) and double.root.get_by_text("Solved").is_visible()


def test_a_lab_keeps_what_was_done_to_it_and_its_cell_can_be_changed(visit):
    page, address = visit()
    page.goto(address)
    lab, cell = LabDriver(page.locator(".ck-lab")), Cell(page, 6)
    lab.root.get_by_role("slider").press("End")
    lab.drag(0, (0, 0))
    moved = lab.readouts()["sum"]
    assert moved != "4.00" and Box(page, "double").verdict(RIGHT) == "correct"
    lab.root.locator("dd", has_text="18").wait_for()
    assert lab.readouts() == {"x": "9", "f(x)": "18", "sum": moved}
    lab.press("Start over")
    assert lab.readouts() == {"x": "3", "f(x)": "6", "sum": "4.00"}

    assert "NameError" in cell.run("extras.times(triple, points)") and not lab.root.count()
    cell.run("extras.times(lambda x: 7 * x, points)")
    lab.root.locator("dd", has_text="21").wait_for()
    page.reload()
    lab.root.locator("dd", has_text="21").wait_for()
    cell.button("Reset").click()
    lab.root.locator("dd", has_text="6").wait_for()


def test_every_key_reaches_the_editor(visit):
    page, address = visit()
    page.goto(address)
    total = Box(page, "total")
    total.fill("#")
    keys = string.punctuation + string.digits + string.ascii_letters + " "
    page.keyboard.type(f"{keys}\ntotal = 24 / 3")
    for key in ("ArrowLeft", "Delete", "Home", "ArrowRight", "End", "2", "Shift+Enter"):
        page.keyboard.press(key)
    assert total.text == f"#{keys}\ntotal = 24 / 2"
    assert "Correct." in total.output().inner_text()


def test_what_is_done_before_python_is_ready_is_not_lost(visit):
    page, address = visit()
    held = []
    page.route("**/stdlib-0.js*", lambda route: held.append(route))
    page.goto(address, wait_until="domcontentloaded")
    total = Box(page, "total")
    total.fill("total = 1")
    page.keyboard.type("2")
    page.keyboard.press("Shift+Enter")
    lab = LabDriver(page.locator(".ck-lab"))
    for _ in range(3):
        lab.root.get_by_role("slider").press("ArrowRight")
    assert "as soon as Python has started" in total.root.inner_text()
    page.wait_for_function("document.querySelector('.ck-status progress').value > 0.5")
    assert page.get_by_text("Starting Python…").is_visible()
    held[0].continue_()
    assert "Correct." in total.output().inner_text()
    lab.settle()
    assert lab.readouts()["x"] == "6"

    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    LabDriver(lab.root).drag(0, (0, 0))
    assert lab.readouts()["x"] == "7" and lab.readouts()["sum"] != "4.00"


def test_an_endless_loop_is_stopped_and_the_page_goes_on(visit):
    page, address = visit()
    page.clock.install()
    page.goto(address)
    double, total, lab = Box(page, "double"), Box(page, "total"), LabDriver(page.locator(".ck-lab"))
    lab.root.get_by_role("slider").press("End")
    lab.settle()

    # No Python line runs inside this call, so only ending the worker can stop it.
    total.fill("total = sum(range(10**15))")
    total.button("Check").click()
    page.get_by_role("button", name="Stop").click()
    assert "The code was stopped" in total.output().inner_text()
    LabDriver(lab.root).drag(0, (0, 0))
    assert lab.readouts()["x"] == "9" and float(lab.readouts()["sum"]) == pytest.approx(5, abs=0.2)

    # The loop is in an earlier answer, which was never checked.
    endless = f"{RIGHT}\nwhile True:\n    double = double"
    double.fill(endless)
    total.fill("total = double(6) or 12")
    total.button("Check").click()
    page.get_by_role("button", name="Stop").wait_for()
    page.clock.fast_forward(10_000)
    assert "Correct." in total.output().inner_text()
    assert "stopped after 10 seconds" in double.root.inner_text()
    page.reload()
    assert total.verdict() == "correct" and double.text == endless
    assert "Does every loop end?" in double.check("def double(x):\n    while 1: pass").inner_text()


def test_if_python_cannot_start_the_pictures_stay_and_the_page_says_why(
    visit, small_site, tmp_path
):
    site = shutil.copytree(small_site, tmp_path / "site")
    piece = site / "runtime" / "wasm-1.js"
    whole = piece.read_text(encoding="utf-8")
    piece.unlink()
    page, address = visit(site)
    page.goto(address)
    assert python_state(page) == "failed"
    assert "wasm-1.js is missing" in page.locator(".ck-corner").inner_text()
    assert page.get_by_alt_text("Points.").first.is_visible() and not page.locator("canvas").count()
    assert "Python could not start" in Box(page, "total").verdict("total = 12")

    piece.write_text(whole, encoding="utf-8")
    page.locator(".ck-corner").get_by_role("button", name="Try again").click()
    assert Box(page, "total").verdict() == "correct"
    page.locator(".ck-lab").wait_for()

    piece.write_text(whole[:5000] + whole[9000:], encoding="utf-8")
    page.reload()
    assert python_state(page) == "failed" and page.get_by_alt_text("Points.").first.is_visible()


def test_a_finger_drags_a_point_and_elsewhere_scrolls_the_page(visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    page, address = visit(**phone)
    page.goto(address)
    page.add_style_tag(content="html { scroll-behavior: auto !important }")
    assert python_state(page) == "ready"
    lab, screen = LabDriver(page.locator(".ck-lab")), page.context.new_cdp_session(page)

    def swipe_up(x, y):
        before = page.evaluate("scrollY")
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
            points = [] if kind == "touchEnd" else [{"x": x, "y": y - 10 * step}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        lab.settle()
        return before

    before = swipe_up(*lab.where(0))
    moved = lab.readouts()["sum"]
    assert float(moved) > 4.5 and page.evaluate("scrollY") == before
    page.wait_for_function("before => scrollY > before", arg=swipe_up(*lab.at((0, -4))))
    assert lab.readouts()["sum"] == moved
    page.locator("div.math.ck-more-right").wait_for()


@pytest.mark.parametrize("width", [360, 1100, 1440])
def test_the_note_that_python_is_starting_shows_and_covers_no_part_of_the_lesson(visit, width):
    page, address = visit(viewport={"width": width, "height": 700})
    held = []
    page.route("**/stdlib-0.js*", lambda route: held.append(route))
    page.goto(address, wait_until="domcontentloaded")
    page.get_by_text("Starting Python…").wait_for()
    page.locator(".ck-lab").scroll_into_view_if_needed()
    note, lesson = (page.locator(part).bounding_box() for part in (".ck-passing", "article"))
    header = page.locator(".mobile-header").bounding_box() or {"height": 0}
    assert (
        note["x"] + note["width"] <= lesson["x"] or note["y"] + note["height"] <= header["height"]
    )
    assert has_ink(page, page.locator(".ck-passing progress"))
    page.unroute_all(behavior="ignoreErrors")
