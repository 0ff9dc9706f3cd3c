"""Every exercise and lab of the course, on the site."""

import ast
import inspect
import json
import linecache
import os
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from publish.live_pages import Box, Cell, python_state, work_the_lab
from publish.page_checks import BROKEN_IMAGES, RAW_TEX, faults_of, watched_page

from coursekit import language
from coursekit.exercises.catalogue import find_exercise
from coursekit.lessons import lesson_paths
from coursekit.tools.publish.cells import tagged
from coursekit.tools.publish.live.kernel.wording import ON_A_PAGE
from coursekit.tools.publish.live.notebook import is_lab

PHONE = {"width": 390, "height": 800}
LABS_NEED_JUPYTER = ("08", "09")
# Training in a browser is slow, so only these also get wrong answers and run their own cells.
IN_FULL = lesson_paths() if os.environ.get("COURSEKIT_ALL_PAGES") else lesson_paths()[:3]
CUT_WITH_NO_SIGN = """() => [...document.querySelectorAll("div.math, .table-wrapper")]
    .filter((box) => box.scrollWidth > box.clientWidth + 2 && !box.matches(".ck-more-right"))
    .map((box) => box.textContent.slice(0, 40))"""


@pytest.fixture(autouse=True)
def in_a_pages_words(monkeypatch):
    monkeypatch.setattr(language, "reworded", ON_A_PAGE)


def wrong_answer(exercise):
    if inspect.isfunction(exercise.solution):
        parameters = ", ".join(inspect.signature(exercise.solution).parameters)
        return f"def {exercise.name}({parameters}):\n    return 7.5"
    known = [m.answer for m in exercise.mistakes if isinstance(m.answer, int | float | str | list)]
    known = [answer for answer in known if "Ellipsis" not in repr(answer)]  # those are patterns
    return f"{exercise.name} = {(known or [7.5])[0]!r}"


def words(text):
    return re.sub(r"\s+", "", text)


def answers_in_cpython(lesson, statuses):
    """For each exercise, a wrong answer and the right one, with what CPython says to them.

    The lesson's imports and functions are in scope, and nothing of the site's own code is used.
    """
    namespace = {"__name__": "__main__"}
    for cell in (cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"):
        if not (name := tagged(cell, "exercise")):
            for node in ast.parse(cell.source).body:
                is_definition = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
                if is_definition or "= exercises.use(" in ast.unparse(node):
                    exec(ast.unparse(node), namespace)
            continue
        exercise = find_exercise(name)
        answers = {"wrong": wrong_answer(exercise), "correct": exercise.solution_code()}
        for answer in map(answers.get, statuses):
            filename = f"<cell {name} {len(answer)}>"
            linecache.cache[filename] = (len(answer), None, answer.splitlines(True), filename)
            exec(compile(answer, filename, "exec"), namespace)
            feedback = eval(cell.source.rstrip().rpartition("\n")[2], namespace)
            said = BeautifulSoup(feedback._repr_html_(), "html.parser").text
            yield name, answer, feedback.status, said
        assert feedback.status == "correct"


def unfold(page):
    """Make each prediction, and open the code that is collapsed."""
    for summary in page.locator(
        ".ck-predict details:first-of-type > summary, .hide > summary"
    ).all():
        summary.dispatch_event("click")


def run_the_lessons_own_cells(page):
    """Each either says that it needs Jupyter, or prints what it printed there."""
    assert python_state(page) == "ready"
    cells = json.loads(page.locator("#ck-notebook").text_content())["cells"]
    own = [cell for cell in cells if cell["role"] == "code"]
    assert page.locator(".ck-needs-jupyter").count() == sum("needsJupyter" in c for c in own)
    for cell in (Cell(page, c["number"]) for c in own if "needsJupyter" not in c):
        saved = cell.root.locator(".cell_output").all_inner_texts()
        cell.button("Run").dispatch_event("click")
        assert words(cell.output().inner_text()) == words("".join(saved)), cell.text


def work_through(page, lesson, statuses, controls):
    assert python_state(page) == "ready"
    count = sum(map(is_lab, nbformat.read(lesson, 4).cells))
    labs = page.locator(".ck-lab")
    if lesson.stem.startswith(LABS_NEED_JUPYTER):
        count -= page.get_by_text("This lab needs more than NumPy").count()
    assert labs.count() == count
    for lab in labs.all():
        in_cpython, in_the_browser = work_the_lab(lab, controls)
        assert in_the_browser == in_cpython
    for name, answer, status, said in answers_in_cpython(lesson, statuses):
        box = Box(page, name)
        assert box.verdict(answer) == status, f"{name}: {box.output().inner_text()}"
        assert words(box.output().locator(".ck-feedback").inner_text()) == words(said)
    # The labs have been made anew meanwhile, with the student's functions.
    for lab in labs.all():
        lab.locator("button", has_text="Start over").dispatch_event("click")
    page.wait_for_function(
        "[...document.querySelectorAll('.ck-lab')].every((lab) => !lab.labView.outbox.busy)"
    )
    assert labs.count() == count and not page.locator(".ck-lab .ck-problem").count()
    assert not page.locator(".ck-field[id^=exercise-]:not(.ck-solved)").count()


def assert_fits_a_phone(page):
    page.evaluate("async () => { await window.MathJax?.startup.promise }")
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
    assert faults_of(page.locator("article"), RAW_TEX, BROKEN_IMAGES) == []
    assert page.evaluate(CUT_WITH_NO_SIGN) == []


@pytest.mark.parametrize("lesson", lesson_paths(), ids=lambda path: path.stem)
def test_from_disk_all_is_as_in_cpython_and_fits_a_phone(browser, site, lesson):
    page, complaints = watched_page(browser, site.as_uri() + "/")
    with page.context:
        page.goto((site / "notebooks" / f"{lesson.stem}.html").as_uri())
        unfold(page)
        if lesson in IN_FULL:
            run_the_lessons_own_cells(page)
        statuses = ("wrong", "correct") if lesson in IN_FULL else ("correct",)
        work_through(page, lesson, statuses, controls=None)
        page.set_viewport_size(PHONE)
        page.evaluate("() => new Promise((drawn) => requestAnimationFrame(drawn))")
        assert_fits_a_phone(page)
    assert complaints == []


def test_over_http_on_a_phone_all_works(browser, served_site):
    lesson = lesson_paths()[1]
    page, complaints = watched_page(browser, served_site, viewport=PHONE)
    with page.context:
        page.goto(f"{served_site}notebooks/{lesson.stem}.html")
        unfold(page)
        work_through(page, lesson, ("correct",), controls=1)
        assert_fits_a_phone(page)
    assert complaints == []
