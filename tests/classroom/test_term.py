"""The term of docs/instructor/teaching.md, with a real JupyterLab and a real form."""

import base64
import io
import shutil
import zipfile

import nbformat
import pytest
from jupyter_driver import command, jupyter_lab, run_all
from matplotlib.image import imsave
from playwright.sync_api import expect
from submissions import cell, filled, read_csv, worksheet, write_zip

from coursekit.tools.marking.sheet import tags

LESSON, SHEET = "01_linear_separator.ipynb", "homework_1.ipynb"
ANSWER = (
    "The margin falls by $\\varepsilon \\sum_j |w_j|$ if $a<b$.\n\n![page](attachment:page.png)\n\n"
    "<script>window.ran = true</script> <img src=x onerror='window.ran = true'>"
)


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def photograph():
    png = io.BytesIO()
    imsave(png, [[0, 1] * 20] * 30)
    return {"page.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 900}) as context:
        context.set_default_timeout(120_000)
        yield context.new_page()


@pytest.mark.slow
def test_a_term(tmp_path, coursekit, page):
    teacher, student, marking = tmp_path / "my-teaching", tmp_path / "my-course", tmp_path / "hw1"
    coursekit("teach")
    coursekit("handout", teacher, "--out", "edition")
    coursekit("lab", "--from", "edition")

    # The student answers an exercise, while the lecturer corrects that lesson and sets homework.
    def answer(notebook):
        part = cell(notebook, "three_labels")
        part.source = part.source.replace("...", "[1, -1, -1]", 1)

    def correct(notebook):
        notebook.cells[0].source += "\n\nThe class moves to room 2."

    edit(student / LESSON, answer)
    edit(teacher / LESSON, correct)
    coursekit("assign", 1, "--out", marking)
    shutil.copy(marking / "handout" / SHEET, teacher)
    coursekit("handout", teacher, "--out", "edition")
    coursekit("lab", "--update")
    lesson = (student / LESSON).read_text(encoding="utf-8")
    assert "room 2" in lesson and "[1, -1, -1]" in lesson and "Speaker notes" not in lesson
    assert not any(b"SOLUTION" in p.read_bytes() for p in student.rglob("*") if p.is_file())

    def work(notebook):
        model = {done.id: done for done in filled(marking, "s01").cells}
        for own in notebook.cells:
            own.source = model[own.id].source if tags(own) else own.source
        part = cell(notebook, "count_safe")
        part.source = part.source.replace("theta[1:]", "theta")
        cell(notebook, "worst_errors").update(source=ANSWER, attachments=photograph())

    edit(student / SHEET, work)
    with jupyter_lab(tmp_path, ("coursekit", "lab")) as url:
        page.goto(url(f"lab/tree/{SHEET}"))
        run_all(page)
        page.locator(".jp-OutputArea-output", has_text="20% flipped").wait_for(state="attached")
        assert page.locator(".ck-unmarked").count() == 6
        assert page.locator(".ck-wrong").count() == 1
        assert page.get_by_text("Nbgrader").count() == page.get_by_text("Validate").count() == 0
        assert page.request.get(url("formgrader/api/assignments")).status == 404
        command(page, "docmanager:save")
        page.goto("about:blank")

    handed_in = {
        f"Student 01_901_assignsubmission_file/{SHEET}": (student / SHEET).read_text("utf-8"),
        f"Student 02_902_assignsubmission_file/{SHEET}": filled(marking, "s02"),
    }
    roster = worksheet(tmp_path / "worksheet.csv", ["Student 01", "Student 02", "Student 03"])
    grade = ["grade", marking, write_zip(tmp_path / "all.zip", handed_in), "--roster", roster]
    coursekit(*grade, "--jobs", 1)
    rows = [(row["points"], row["status"]) for row in read_csv(marking / "grades.csv")]
    assert rows == [("50.5", "to mark"), ("58", "marked"), ("", "missing")]

    with jupyter_lab(tmp_path, ("coursekit", "mark", str(marking))) as url:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(url("formgrader/gradebook/homework_1/homework_1"))
        row = page.locator("tbody tr", has=page.locator(".needs-manual-grade .glyphicon"))
        row.locator("a").first.click()
        panel = page.locator(".nbgrader_cell", has=page.locator("#worst_errors"))
        panel.locator("mjx-container").first.wait_for()
        assert panel.locator("img").evaluate("image => image.naturalWidth") == 40
        assert "<script>" in panel.inner_text() and page.evaluate("window.ran") is None
        expect(page.get_by_text("bounds each term")).to_be_visible()
        page.locator("#worst_errors.needs_manual_grade").wait_for()
        for field, text in (
            ("#worst_errors", "7.5"),
            ("#worst_errors-comment", "Item 3 is missing."),
        ):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
        assert all(address.startswith(url("").partition("?")[0]) for address in requested)
        page.goto("about:blank")

    assert "Marking 0 submission(s); 2 unchanged." in coursekit(*grade)
    uploaded = read_csv(marking / "moodle.csv")
    assert [
        (row["Identifier"], row["Grade"], row["Last modified (grade)"]) for row in uploaded
    ] == [
        ("Participant 901", "58", "-"),
        ("Participant 902", "58", "-"),
        ("Participant 903", "", "-"),
    ]
    with zipfile.ZipFile(marking / "feedback.zip") as archive:
        feedback = archive.read("Student 01_901_assignsubmission_file_feedback.html").decode()
    assert "Item 3 is missing." in feedback and "the bias adds none" in feedback
    assert "bias-included" in (marking / "report.html").read_text(encoding="utf-8")
