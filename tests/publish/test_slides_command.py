"""What goes on a slide, which lessons are chosen, and which files are left alone."""

import json
import mimetypes
import sys
from importlib.metadata import PackageNotFoundError

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_output
from publish.notebooks import code, contents, save, text

from coursekit import exercises
from coursekit.lessons import lesson_paths, lessons_folder
from coursekit.tools.cli import main
from coursekit.tools.publish import assets
from coursekit.tools.publish.choose import choose_lessons
from coursekit.tools.publish.destination import staging


def slides(*words):
    return main(["slides", *map(str, words)])


def shown(tmp_path, *cells):
    notebook = save(tmp_path / "a.ipynb", text("# A", "slide"), *cells)
    assert slides(notebook, "--out", tmp_path / "out") == 0
    return (tmp_path / "out" / "a.html").read_text(encoding="utf-8")


def result(data):
    return new_output("display_data", data=data)


def test_code_shows_unless_its_output_is_a_picture_or_a_table(tmp_path):
    blank = exercises.check("largest_alpha", ...)._repr_html_()
    page = shown(
        tmp_path,
        code("draws", result({"image/png": "AAAA"})),
        code("tabulates", result({"text/html": pd.DataFrame({"column": [1]}).to_html()})),
        code("prints", new_output("stream", text="<b>1 < 2")),
        code("stub", result({"text/html": blank})),
        text("Long prose.", "skip"),
    )
    for wanted in ("base64,AAAA", "column", "prints", "&lt;b&gt;1 &lt; 2", "stub"):
        assert wanted in page
    for unwanted in ("draws", "tabulates", "Not attempted", "Long prose"):
        assert unwanted not in page


def test_a_renumbered_lesson_has_the_number_of_its_file(tmp_path):
    assert slides(save(tmp_path / "05_a.ipynb", text("# 03 · A", "slide")), "--out", tmp_path) == 0
    page = (tmp_path / "05_a.html").read_text(encoding="utf-8")
    assert "05 · A" in page and "03 · A" not in page


def test_an_edited_copy_keeps_its_images_and_is_warned_about(tmp_path, capsys):
    (tmp_path / "here.png").write_bytes(b"abc")
    page = shown(
        tmp_path,
        text("![](here.png) ![](attachment:b.png)", attachments={"b.png": {"image/png": "BBBB"}}),
        text("![](gone.png) <kbd>Esc</kbd> [next](b.ipynb) [top](a.ipynb)"),
        new_code_cell("1 + 1"),
    )
    assert "base64,YWJj" in page and "base64,BBBB" in page and "<kbd>Esc</kbd>" in page
    assert 'href="a.html"' in page and 'href="b.' not in page
    warnings = capsys.readouterr().err
    assert "cell 3: the image gone.png" in warnings and "cell 4: it has not been run" in warnings


@pytest.mark.parametrize("word", ["3", "03", "perceptron", "03_perceptron", "03_perceptron.ipynb"])
def test_a_lesson_goes_by_its_number_or_name(word):
    assert choose_lessons([word, "3"]) == [lessons_folder() / "03_perceptron.ipynb"]


def test_a_folder_means_its_lessons_and_nothing_means_the_course():
    assert choose_lessons([str(lessons_folder())]) == choose_lessons([]) == lesson_paths()


def test_bad_input_gets_a_remedy_and_writes_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    good = save(tmp_path / "03_perceptron.ipynb", text("# A", "slide"))
    (tmp_path / "damaged.ipynb").write_text("{", encoding="utf-8")
    for words, message in [
        (["42"], "03_perceptron"),
        ([good, "3"], "the same name"),
        ([tmp_path / "damaged.ipynb"], "not a notebook"),
        ([save(tmp_path / "plain.ipynb", text("Prose"))], "Slide Type"),
        ([save(tmp_path / "index.ipynb", text("# A", "slide"))], "Rename"),
        ([good, "--pdf"], "needs Chromium"),
    ]:
        assert slides(*words, "--out", tmp_path / "out") == 1
        assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_index_keeps_earlier_decks_and_their_titles_stay_text(tmp_path):
    for name, title in [("a", "x < y & z"), ("b", "Second")]:
        notebook = save(tmp_path / f"{name}.ipynb", text(f"# {title}", "slide"))
        assert slides(notebook, "--out", tmp_path / "out") == 0
    index = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert '"a.html">x &lt; y &amp; z<' in index and '"b.html">Second<' in index


def publish(out, **files):
    with staging(out, "test", complete=True) as folder:
        for name, content in files.items():
            (folder / name).write_bytes(content)


def test_only_an_editions_own_files_are_replaced_or_removed(tmp_path):
    publish(tmp_path, renewed=b"1", stale=b"1", edited=b"1")
    (tmp_path / "edited").write_bytes(b"mine")
    (tmp_path / "foreign").write_bytes(b"mine")
    before = contents(tmp_path)
    for name in ("edited", "foreign"):
        with pytest.raises(ValueError, match=f"Nothing was written.*{name}"):
            publish(tmp_path, renewed=b"2", **{name: b"2"})
        assert contents(tmp_path) == before
    publish(tmp_path, renewed=b"2")
    after = contents(tmp_path)
    del after[".coursekit-test.json"]
    assert after == {"renewed": b"2", "edited": b"mine", "foreign": b"mine"}


def test_a_file_that_is_renamed_only_in_its_case_stays(tmp_path):
    publish(tmp_path, lesson=b"1")
    if not (tmp_path / "Lesson").exists():
        (tmp_path / "Lesson").symlink_to("lesson")  # as if case were ignored
    publish(tmp_path, Lesson=b"1")
    assert (tmp_path / "Lesson").read_bytes() == b"1"


def test_a_webp_image_is_known_whatever_the_system_knows(tmp_path, monkeypatch):
    monkeypatch.setattr(mimetypes, "_db", mimetypes.MimeTypes())  # Python's own table alone
    (tmp_path / "a.webp").write_bytes(b"abc")
    assert "data:image/webp;base64,YWJj" in shown(tmp_path, text("![](a.webp)"))


def test_a_record_cannot_claim_a_file_outside_its_folder(tmp_path):
    publish(tmp_path / "out", own=b"1")
    (tmp_path / "neighbour").write_bytes(b"1")
    path = tmp_path / "out" / ".coursekit-test.json"
    record = json.loads(path.read_bytes())
    record["files"]["../neighbour"] = record["files"]["own"]
    path.write_text(json.dumps(record), encoding="utf-8")
    publish(tmp_path / "out")
    assert (tmp_path / "neighbour").exists()


@pytest.mark.parametrize("command", ["slides", "site", "solved", "figures"])
def test_every_command_names_its_source(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("COURSEKIT_HOME", str(tmp_path))
    monkeypatch.setattr(f"coursekit.tools.publish.{command}.write_{command}", lambda *_, **__: [])
    mine = save(tmp_path / "my-teaching" / "02_least_squares.ipynb", text("# Mine", "slide"))
    save(mine.with_name("extra.ipynb"), text("# Extra"))
    assert main([command, "2", "--out", str(tmp_path / "out")]) == 0
    said = capsys.readouterr().out
    assert f"course's own version: {lessons_folder() / mine.name}" in said
    assert f"name it: {mine}" in said
    assert main([command, str(mine.parent), "--out", str(tmp_path / "out")]) == 0
    said = capsys.readouterr().out
    assert f"Reading {mine}" in said and "Left out extra.ipynb" in said
    assert "own version" not in said


def test_without_the_extra_teach_slides_name_the_remedy(tmp_path, monkeypatch, capsys):
    def missing(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(assets, "distribution", missing)
    assert main(["slides", "0", "--out", str(tmp_path / "out")]) == 1
    assert 'pip install ".[teach]"' in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.html"))
