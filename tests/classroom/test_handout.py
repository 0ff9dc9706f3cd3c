"""What a handout holds, what it leaves out, and the zips that it travels in."""

import re
import shutil
import stat
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom.copies import cell, exercise, retype, said, write
from nbformat.v4 import new_markdown_cell
from publish.notebooks import contents, text

from coursekit.lessons import lesson_paths, lessons_folder
from coursekit.tools.publish.cells import tagged
from coursekit.tools.workspace.archive import unpack

TEACHING, OUT, MINE = Path("my-teaching"), Path("out"), Path("my-course")
PUBLIC = {
    *("01_a.ipynb", "01b_c.ipynb", "extra/b.ipynb", "homework_1.ipynb", "glossary.md", "mine.py"),
    *("data/é 图.csv", "data/up.csv", "helpers/deep.py", "data/deep.csv", "run.py", "a (1).png"),
    *("figures/b c.svg", "read me.md", "figures/in a page.png", "share/week 1/class.csv"),
}


def put(name, content):
    (TEACHING / name).parent.mkdir(parents=True, exist_ok=True)
    (TEACHING / name).write_text(content, encoding="utf-8")


def sheet(name, student):
    student_id = cell("id", f'student_id = "{student}"', "input:student_id")
    cells = (student_id, exercise("q", "'SECRET'"))
    write(TEACHING / name, *cells, coursekit={"sheet": "homework_1", "format": 1})


@pytest.fixture
def private(coursekit):
    """Fills an instructor's folder, and returns the names that must be left out."""
    lesson = [
        cell("files", "%run run.py\nimport mine\nread('./data/é 图.csv')  # read('marks.xlsx')"),
        cell("refused", "['private/exam.pdf', '.env', 'quiz.ipynb', '../up.csv', 'data']"),
        text('![](a (1).png "One") <img src="figures/b%20c.svg"> [More](extra/b.ipynb#Top)'),
        text("[Read](<read me.md>), not class.csv. <!-- ![](rubric.png) -->"),
        exercise("size", "open('answer.txt').read() or 'SECRET'"),
        text("SECRET ![](rubric.png)", "notes"),
    ]
    write(TEACHING / "01_a.ipynb", *lesson)
    write(TEACHING / "01b_c.ipynb", cell("c"))
    notes = new_markdown_cell("**Speaker notes.** SECRET")
    write(TEACHING / "extra/b.ipynb", cell("b", "read('../data/up.csv')"), notes)
    sheet("homework_1.ipynb", "SECRET")
    put("mine.py", "from helpers import deep")
    put("helpers/deep.py", "read('data/deep.csv')")
    put("read me.md", "![](figures/in%20a%20page.png)")
    for name in PUBLIC - contents(TEACHING).keys():
        put(name, "id,name\n")
    write(TEACHING / "quiz.ipynb", cell("q", "import cases  # SECRET", "points:3"))
    write(TEACHING / "02_exam.ipynb", cell("q", "### BEGIN SOLUTION\nSECRET"))
    write(TEACHING / "share/own.ipynb", cell("q", "### BEGIN SOLUTION\nSECRET"))
    write(TEACHING / "scratch.ipynb", cell("q", "SECRET"))
    sheet("03_S01.ipynb", "S01")
    sheet("inbox/S02/homework_1.ipynb", "S02")
    files = [
        *("class.csv", "marks.xlsx", "rubric.png", "answer.txt", "cases.py", "data/marks.csv"),
        *("private/exam.pdf", "share/private", ".env", "helpers/key.py", "01_a.yours-0a1b2c.ipynb"),
    ]
    for name in (*files, "feedback/S01.html", "hw1/.coursekit-assign.json", "../up.csv"):
        put(name, "SECRET")
    notebooks = ("quiz", "02_exam", "share/own", "scratch", "03_S01")
    return [*files, *(f"{name}.ipynb" for name in notebooks), "inbox", "feedback", "hw1"]


@pytest.mark.parametrize(
    "words", [("handout", TEACHING, "--out", OUT), ("lab", OUT, "--from", TEACHING)]
)
def test_nothing_private_reaches_students_and_all_of_it_is_named(coursekit, private, words):
    left_out = coursekit(*words).partition("eft out:")[2]
    files = {name: data for name, data in contents(OUT).items() if name[0] != "."}
    assert files.keys() == PUBLIC
    assert [name for name, data in files.items() if b"SECRET" in data] == []
    assert [name for name in private if not re.search(f"    {name}[:\n]", left_out)] == []


def test_a_link_is_not_followed_out_of_the_folder(coursekit, private):
    (TEACHING / "share/up.csv").symlink_to(Path("up.csv").resolve())
    assert "share/up.csv: a link" in coursekit("handout", TEACHING, "--out", OUT)
    assert not (OUT / "share/up.csv").exists()


def test_a_marking_folder_stays_out_of_share(coursekit, private):
    for name in ("share/hw2/.coursekit-assign.json", "share/hw2/marks.csv"):
        put(name, "SECRET")
    assert "share/hw2: a working copy or a marking" in coursekit("handout", TEACHING, "--out", OUT)
    assert not (OUT / "share/hw2").exists()


def test_a_working_copy_inside_its_edition_is_not_copied_into_itself(coursekit):
    write(Path("01_a.ipynb"), cell("a"), coursekit_handout={"format": 1})
    for _ in range(2):
        coursekit("lab", "--from", ".")
    assert list(MINE.rglob("*.ipynb")) == [MINE / "01_a.ipynb"]


def test_what_only_a_private_page_names_stays_out(coursekit):
    write(TEACHING / "01_a.ipynb", text("[For me](private/key.md)"))
    put("private/key.md", "![](../key.png)")
    put("key.png", "SECRET")
    coursekit("handout", TEACHING, "--out", OUT)
    assert not (OUT / "key.png").exists()


def test_a_pasted_image_goes_only_with_the_text_that_shows_it(coursekit):
    pasted = {name: {"image/png": "AAAA"} for name in ("my plot.png", "proof.png")}
    answer = text("![](attachment:proof.png)", attachments=pasted)
    answer.metadata.tags = ["answer:proof"]
    write(
        TEACHING / "01_a.ipynb", text("![](attachment:my%20plot.png)", attachments=pasted), answer
    )
    coursekit("handout", TEACHING, "--out", OUT)
    cells = nbformat.read(OUT / "01_a.ipynb", 4).cells
    assert [list(each.attachments) for each in cells] == [["my plot.png"], []]


@pytest.mark.parametrize("twin", ["É.csv", "e\u0301.csv"])
def test_no_zip_has_two_names_that_a_student_cannot_tell_apart(coursekit, twin):
    write(TEACHING / "01_a.ipynb", cell("a", f"read('{twin}'), read('é.csv')"))
    for name in (twin, "é.csv"):
        put(name, "the same")
    coursekit("handout", TEACHING, "--out", "edition.zip")
    coursekit("lab", "--from", "edition.zip")
    assert len(list(MINE.glob("*.csv"))) == 1
    put(twin, "another")
    if not (TEACHING / twin).samefile(TEACHING / "é.csv"):
        assert "Rename one" in coursekit("handout", TEACHING, "--out", "edition.zip", status=1)


def test_a_translated_glossary_and_an_instructors_own_lines_stay_as_they_are(coursekit):
    write(TEACHING / "01_a.ipynb", cell("a"))
    own = "\n|x| is the size of x.\n\n| p | q |\n| --- | --- |\n| 1 | 2 |\n"
    put("glossary.md", (lessons_folder() / "glossary.md").read_text("utf-8") + own)
    coursekit("handout", TEACHING, "--out", OUT, "--lang", "fr")
    coursekit("lab", "--from", OUT, "--lang", "fr")
    given, got = ((folder / "glossary.md").read_text("utf-8") for folder in (OUT, MINE))
    assert got == given and given.endswith(own) and given.startswith("# Glossaire")


def test_a_colleague_gets_the_files_of_the_speaker_notes(coursekit, private):
    coursekit("teach", OUT, "--from", TEACHING)
    assert {name for name in contents(OUT) if name[0] != "."} == PUBLIC | {"rubric.png"}


def test_a_student_gets_all_of_a_handout_whichever_version_chose_its_files(coursekit):
    write(OUT / "week one.ipynb", cell("a"), coursekit_handout={"format": 1})
    (OUT / "unnamed.csv").write_bytes(b"1")
    coursekit("lab", "--from", OUT)
    assert {"week one.ipynb", "unnamed.csv"} < contents(MINE).keys()


def test_a_second_handout_drops_what_was_withdrawn_and_may_lie_inside(coursekit, private):
    out = TEACHING / "students"
    coursekit("handout", TEACHING, "--out", out)
    (TEACHING / "run.py").unlink()
    (out / "stray.txt").write_bytes(b"")
    assert "stray.txt is not part" in coursekit("handout", TEACHING, "--out", out)
    assert contents(out).keys() == PUBLIC ^ {"run.py", "stray.txt", ".coursekit-handout.json"}


def test_a_name_that_ends_in_zip_gives_a_zip_and_spares_one_of_your_own(coursekit, private):
    for _ in range(2):
        coursekit("handout", TEACHING, "--out", "out/edition.zip")
    coursekit("lab", "student", "--from", "out/edition.zip")
    with zipfile.ZipFile("out/edition.zip", "a") as archive:
        assert set(archive.namelist()) == PUBLIC <= contents(Path("student")).keys()
        assert not any(b"SECRET" in archive.read(name) for name in PUBLIC)
        archive.writestr("timetable.txt", "Monday")
    before = Path("out/edition.zip").read_bytes()
    assert "changed since" in coursekit("handout", TEACHING, "--out", "out/edition.zip", status=1)
    assert Path("out/edition.zip").read_bytes() == before


def test_a_source_that_is_no_edition_gets_a_remedy(coursekit, private):
    put("05_a.ipynb", "{")
    write(Path("wrapped/private/01_a.ipynb"), cell("a"))
    for source, message in [
        ("wrapped", "no lessons"),
        ("nowhere", "no folder or zip"),
        (TEACHING / "mine.py", "cannot be read as a zip"),
        (TEACHING / "extra", "no lessons"),
        (TEACHING / "hw1", "marking folder"),
        (TEACHING, "a.ipynb is damaged"),
    ]:
        assert message in coursekit("handout", source, "--out", OUT, status=1)
    assert "another folder" in coursekit("handout", TEACHING, "--out", ".", status=1)
    assert "another --out" in coursekit("handout", TEACHING, "--out", TEACHING / "share", status=1)
    assert not OUT.exists()


@pytest.mark.slow
def test_a_term_with_the_courses_own_lessons(coursekit):
    lesson = lesson_paths()[0].name
    coursekit("teach")
    coursekit("lab")
    retype(MINE / lesson, "first_dot_product = ...", "first_dot_product = 'student'")
    retype(TEACHING / lesson, "first_dot_product = ...", "first_dot_product = 'SECRET'")
    for version in ("# Week 1", "# Week 2"):
        notebook = nbformat.read(TEACHING / lesson, 4)
        notebook.cells[0].source = version
        nbformat.write(notebook, TEACHING / lesson)
        coursekit("handout", TEACHING, "--out", OUT)
        shutil.make_archive("edition", "zip", ".", OUT)
        printed = coursekit("lab", "--update", *["--from", "edition.zip"] * (version[-1] == "1"))
        assert [path.name for path in lesson_paths() if path.name in printed] == [lesson]
        assert said(MINE / lesson)[0] == version and "!" not in said(MINE / lesson)
    cells = nbformat.read(MINE / lesson, 4).cells
    assert "'student'" in next(c.source for c in cells if tagged(c, "exercise"))
    everything = b"".join([*contents(OUT).values(), *contents(MINE).values()])
    assert b"SECRET" not in everything and b"Speaker notes" not in everything


def zip_of(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("top", ["", "course/", "course 2026/out/", "course\\"])
def test_zips_as_people_make_them(coursekit, top):
    write(Path("a.ipynb"), cell("a"))
    members = [(f"{top}01_a.ipynb", Path("a.ipynb").read_bytes()), (f"{top}share/XXX.csv", b"1")]
    members += [(f"__MACOSX/{top}._01_a.ipynb", b"\0"), (".DS_Store", b""), (f"{top}share/", b"")]
    path = zip_of(Path("edition.zip"), members)
    # macOS writes e and its accent apart, in UTF-8, and does not say so.
    path.write_bytes(path.read_bytes().replace(b"XXX", "e\u0301".encode()))
    coursekit("lab", "--from", path)
    assert contents(MINE).keys() - {".coursekit.lock"} == {
        ".coursekit.json",
        "01_a.ipynb",
        "share/\u00e9.csv",
    }


def link():
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("../beside", b"", "outside"),
        ("a\\..\\..\\beside", b"", "outside"),
        ("C:beside", b"", "outside"),
        (link(), b"good", "link"),
        ("GOOD", b"", "two files"),
        ("large", bytes(2000), "more than 0.001 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsafe_zip_is_refused_whole(tmp_path, name, content, message):
    path = zip_of(tmp_path / "a.zip", [("good", b"1"), (name, content)])
    with pytest.raises(ValueError, match=message):
        unpack(path, tmp_path / "in" / "out", 1000)
    assert list(tmp_path.iterdir()) == [path]
