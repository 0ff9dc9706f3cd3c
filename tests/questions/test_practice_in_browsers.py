"""Practice in JupyterLab and on the site, in a folder that an instructor has rearranged."""

import json
import shutil

import pytest
from jupyter_driver import command, jupyter_lab, run_all, wait_for_kernel
from playwright.sync_api import expect
from publish.accessibility import accessibility_faults
from publish.live_pages import download, erase, load, require_runtime
from publish.notebooks import code, save, text
from publish.page_checks import watched_page
from questions.practice_driver import OWN_KIND, WAIT, Student

from coursekit.exercises.revision.widget import RECORD
from coursekit.lessons import PRACTICE, lessons_folder
from coursekit.tools.notebook_files import read_notebook, write_notebook
from coursekit.tools.publish.site import write_site

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my course"
    folder.mkdir()
    filler = [text("Words.\n\n" * 20) for _ in range(12)]
    heading = text("## What's a share?")
    save(folder / "01_mine.ipynb", text("# 01 · Mine"), *filler[:6], heading, *filler[6:])
    setup = "import own_kind\nfrom coursekit import exercises\n\n"
    for name in ("02_next", "03_last"):
        opening = code(f'{setup}exercises.practice(before="{name[3:]}")')
        save(folder / f"{name}.ipynb", text(f"# {name}"), opening)
    (folder / "own_kind.py").write_text(OWN_KIND, encoding="utf-8")
    notebook = read_notebook(lessons_folder() / PRACTICE)
    notebook.cells[1].source = f"{setup}exercises.practice()"
    write_notebook(notebook, folder / PRACTICE)
    for path in folder.glob("0*.ipynb"):
        lesson = read_notebook(path)
        lesson.metadata = notebook.metadata  # which names the kernel
        write_notebook(lesson, path)
    return folder


def test_in_jupyterlab(browser, folder, tmp_path):
    with jupyter_lab(tmp_path, ("coursekit", "lab", "--from", folder), windowed=True) as url:
        record = tmp_path / "my-course" / RECORD
        page = browser.new_page()
        page.set_default_timeout(WAIT["timeout"])
        page.goto(url(f"lab/tree/{PRACTICE}"))
        run_all(page)
        student = Student(page)
        assert not record.exists()
        student.miss_and_mend()
        expect(student.root.get_by_role("textbox")).to_be_focused()
        student.press("Show the solution")
        student.reply.get_by_role("link", name="What's a share?").click()
        expect(page.locator("h2", has_text="a share?")).to_be_in_viewport(**WAIT)

        command(page, "docmanager:open", path="03_last.ipynb")
        run_all(page)
        student.root.get_by_role("textbox").click()
        student.enter(f"-{student.fraction()}")
        kept = json.loads(record.read_bytes())
        assert (kept["reached"], kept["kinds"]["mine/share"]["level"]) == ("next", 1)

        command(page, "docmanager:open", path=PRACTICE)
        student.press("Next question")
        assert "1 of 3 days" in student.ideas()
        command(page, "docmanager:save-all")
        command(page, "kernelmenu:shutdown")
        page.goto(url(f"lab/tree/{PRACTICE}") + "&reset")
        expect(page.locator(".ck-recall:visible")).to_contain_text("Show the solution", **WAIT)
        wait_for_kernel(page)
        run_all(page)
        expect(student.root.get_by_role("combobox")).to_have_value("next", **WAIT)
        student.root.locator("summary").click()
        for answer in ("dismiss", "accept"):
            assert "1 of 3 days" in student.ideas()
            page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
            student.press("Erase my record")
        assert json.loads(record.read_bytes())["kinds"] == {}
        page.close()


def test_on_a_phone(browser, folder, tmp_path):
    (folder / RECORD).write_text("SECRET", encoding="utf-8")
    site = tmp_path / "site"
    require_runtime(site, write_site(sorted(folder.glob("0*.ipynb")), site))
    assert not list(site.rglob("*coursekit-practice*"))
    page, complaints = watched_page(browser, "file://", **PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Practise what you have learnt").tap()
    student, address = Student(page), (site / "notebooks/practice.html").as_uri()
    student.miss_and_mend()
    expect(student.asked).to_be_focused()
    for target in student.root.locator("input, select, summary, button:visible").all():
        assert target.bounding_box()["height"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    student.press("Show the solution")
    student.root.locator("summary").tap()
    assert accessibility_faults(page) == []
    with page.expect_popup() as opened:
        student.reply.get_by_role("link").tap()
    other = opened.value
    expect(other.locator("h2", has_text="a share?")).to_be_in_viewport(**WAIT)

    other.goto((site / "notebooks/03_last.html").as_uri())
    other.get_by_role("button", name="Answer here, with fresh numbers").tap()
    in_a_lesson = Student(other)
    assert "Question 1 of 3" in in_a_lesson.asked.inner_text()
    in_a_lesson.root.get_by_role("textbox").tap()
    in_a_lesson.enter(f"-{in_a_lesson.fraction()}")
    other.close()
    page.reload()
    assert "1 of 3 days" in Student(page).ideas()
    expect(student.root.get_by_role("combobox")).to_have_value("next")

    saved = shutil.move(download(page, tmp_path), tmp_path / "saved.ipynb")
    erase(page)
    assert "not asked yet" in Student(page).ideas()
    expect(load(page, saved)).to_contain_text("has been added", **WAIT)
    assert "1 of 3 days" in student.ideas()

    key = "Object.keys(localStorage).find((key) => key.includes('record'))"
    page.evaluate(f"localStorage[{key}] = JSON.stringify({{source: 'torn'}})")
    page.goto(address)
    expect(page.locator("article")).to_contain_text("could not be read", **WAIT)
    assert "torn" in page.evaluate("Object.values(localStorage).join()")
    page.context.close()
    assert complaints == []
