"""Lesson 03 in a real JupyterLab, opened as a student opens it and worked in Chromium."""

import pytest
from jupyter_driver import LabDriver, command, jupyter_lab, run_all

NOTEBOOK = "jupyterapp.shell.currentWidget"


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("student"), ("coursekit", "lab")) as url:
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=2)
        page.set_default_timeout(120_000)
        page.goto(url("lab/tree/03_perceptron.ipynb"))
        run_all(page)
        yield page
        page.close()


@pytest.fixture
def lab(page):
    lab = LabDriver(page.locator(".ck-lab").first)
    lab.press("Start over")
    lab.press("Move")
    return lab


def run_cell(page, containing, source=None):
    page.evaluate(
        f"""async ([containing, source]) => {{
            const notebook = {NOTEBOOK}.content;
            const found = ({{model}}) => model.sharedModel.getSource().includes(containing);
            notebook.activeCellIndex = notebook.widgets.findIndex(found);
            notebook.deselectAll();
            if (source) notebook.activeCell.model.sharedModel.setSource(source);
        }}""",
        [containing, source],
    )
    command(page, "notebook:run-cell")


def ask_kernel(page, expression):
    return page.evaluate(
        f"""async (value) => {{
            const request = {{code: "", silent: true, user_expressions: {{value}}}};
            const kernel = {NOTEBOOK}.sessionContext.session.kernel;
            const reply = await kernel.requestExecute(request).done;
            return reply.content.user_expressions.value.data["text/plain"];
        }}""",
        expression,
    )


def points(lab):
    return lab.marks("Points")[0]


def test_dragging_a_point_moves_the_boundary(lab):
    for xy in ([3, 2], [1.8, 2]):
        boundary, pixels = lab.marks("Line"), lab.pixels()
        lab.drag(1, xy)
        assert points(lab)["xy"][1] == pytest.approx(xy, abs=0.05)
        assert lab.marks("Line") != boundary and lab.pixels() != pixels


def test_points_can_be_added_relabelled_and_removed(lab):
    count = len(points(lab)["xy"])
    for tool, classes in [("Add ▲", [1]), ("Relabel", [0]), ("Remove", [])]:
        lab.press(tool)
        lab.page.mouse.click(*lab.at((-3, -3)))
        lab.settle()
        assert points(lab)["classes"][count:] == classes


def test_step_play_and_reset(lab):
    last = lab.view("view.frame.lastStep")
    for button, step in [("Reset", 0), ("Step", 1), ("Play", last)]:
        lab.press(button)
        assert lab.readouts()["update"] == f"{step} of {last}"
    assert lab.readouts()["mistakes"] == "0"


def test_the_keyboard_does_it_all_and_the_notebook_ignores_it(lab):
    before, cells = points(lab), f"{NOTEBOOK}.content.widgets.map(cell => cell.model.type)"
    notebook = lab.page.evaluate(cells)
    lab.root.get_by_role("button", name="Start over").focus()
    for key in ("Tab", "n", "ArrowRight", "ArrowRight", "r", "2"):
        lab.page.keyboard.press(key)
        lab.settle()
    after = points(lab)
    assert after["xy"][0][0] > before["xy"][0][0] + 0.2
    assert after["classes"] == [1, *before["classes"][1:], 1]
    lab.page.keyboard.press("Delete")
    lab.settle()
    assert len(points(lab)["xy"]) == len(before["xy"])
    assert lab.page.evaluate(cells) == notebook


def test_a_burst_of_moves_leaves_no_backlog_and_the_page_holds_still(lab):
    box, frames = lab.root.bounding_box(), lab.view("view.frame.count")
    lab.view(
        """[...Array(100).keys()].forEach(i => view.gestures.moveTo(
            view.items()[1], view.boxes[0].toPixels([3 - 0.05 * (i + 1), 1])))"""
    )
    lab.settle()
    assert lab.view("view.frame.count") - frames == 2  # the first move and the last
    assert points(lab)["xy"][1] == pytest.approx([-2, 1])
    assert lab.root.bounding_box() == box


def test_it_is_sharp_on_a_dense_screen(lab):
    assert lab.view("canvas.width / canvas.clientWidth") == pytest.approx(2, abs=0.01)


def test_a_slider_redraws_its_lab(page):
    bowl = LabDriver(page.locator(".ck-lab").nth(1))
    bowl.root.get_by_role("slider").first.focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    bowl.root.get_by_text("α is above 2/L").wait_for()
    assert float(bowl.readouts()["loss"]) > 100


def test_a_students_error_shows_in_the_lab_and_a_rerun_leaks_nothing(page):
    widgets = "len(__import__('ipywidgets').widgets.widget._instances)"
    before = ask_kernel(page, widgets)
    run_cell(page, "def perceptron_step", "def perceptron_step(theta, x, y, alpha):\n    return tx")
    run_cell(page, "labs.updates(")
    message = page.locator(".ck-message.ck-problem").inner_text()
    assert "NameError at the line return tx" in message
    assert ask_kernel(page, widgets) == before


def test_the_dark_theme_gets_light_ink(page):
    lab = LabDriver(page.locator(".ck-lab").nth(1))
    brightest = """canvas.getContext('2d').getImageData(0, 0, 60, canvas.height).data
        .reduce((most, red, i, all) => i % 4 || all[i + 3] < 200 ? most : Math.max(most, red), 0)"""
    assert lab.view(brightest) < 130
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    page.locator('body[data-jp-theme-light="false"]').wait_for(state="attached")
    page.wait_for_timeout(500)
    assert lab.view(brightest) > 200
