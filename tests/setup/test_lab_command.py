import json
import os
import signal
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.tools.cli import main
from coursekit.tools.commands import lab

FIRST, SECOND = "00_start.ipynb", "01_line.ipynb"
NEWER, KEPT = "newer version of", "changes are kept"


def write_lesson(path, text="θ = 1", note="Ask the room."):
    notes = new_markdown_cell(note, metadata={"slideshow": {"slide_type": "notes"}})
    nbformat.write(new_notebook(cells=[new_code_cell(text), notes]), path)


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def edit(path, **changes):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].update(changes)
    nbformat.write(notebook, path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    source = tmp_path / "source"
    source.mkdir()
    write_lesson(source / FIRST)
    write_lesson(source / SECOND)
    (source / "look.css").write_text("p {}\n", encoding="utf-8")
    monkeypatch.setattr(lab, "lessons_folder", lambda: source)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter" / "data"))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter" / "config"))
    monkeypatch.delenv("COURSEKIT_HOME", raising=False)
    monkeypatch.chdir(tmp_path)
    return source


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr(lab, "_start_jupyterlab", calls.append)
    return calls


@pytest.fixture
def command(course, launches, capsys):
    def run(*words):
        assert main(words) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def mine(command, tmp_path):
    command("lab")
    return tmp_path.resolve() / "my-course"


def test_a_first_run_copies_without_notes_and_opens_the_first_lesson(mine, launches):
    assert sorted(path.name for path in mine.glob("[!.]*")) == [FIRST, SECOND, "look.css"]
    assert sources(mine / FIRST) == ["θ = 1"]
    assert launches == [[f"--ServerApp.root_dir={mine}", f"--LabApp.default_url=/lab/tree/{FIRST}"]]


def test_copies_are_trusted(mine):
    notary = NotebookNotary()
    assert notary.check_signature(nbformat.read(mine / FIRST, 4))
    notary.store.close()


def test_teach_keeps_the_notes(command, tmp_path):
    command("teach")
    assert sources(tmp_path / "my-teaching" / FIRST) == ["θ = 1", "Ask the room."]


def test_outputs_and_notes_are_not_changes(command, course, mine):
    edit(mine / FIRST, outputs=[new_output("stream", text="1")], execution_count=1)
    write_lesson(course / SECOND, note="A better note.")
    said = command("lab")
    assert FIRST not in said and SECOND not in said


@pytest.mark.parametrize(("edited", "revised"), [(True, False), (False, True), (True, True)])
def test_an_edit_is_told_from_a_new_version(command, course, mine, edited, revised):
    if edited:
        edit(mine / SECOND, source="my answer")
    if revised:
        write_lesson(course / SECOND, "θ = 2")
    before = (mine / SECOND).read_bytes()
    for _ in range(2):
        said = command("lab")
        assert (KEPT in said, NEWER in said, "--update" in said) == (edited, revised, revised)
    assert (mine / SECOND).read_bytes() == before


@pytest.mark.parametrize(
    "record", [None, b"", b"\xff{", b"[]", b'{"format": 9}', b'{"format": 1, "files": {"a": 1}}']
)
def test_a_lost_record_loses_no_work(command, mine, record):
    edit(mine / SECOND, source="my answer")
    (mine / ".coursekit.json").unlink()
    if record is not None:
        (mine / ".coursekit.json").write_bytes(record)
    said = command("lab")
    assert KEPT in said and SECOND in said and FIRST not in said and NEWER not in said
    command("lab", "--update")
    assert sources(mine / SECOND) == ["my answer"]


def test_a_damaged_lesson_is_kept_and_a_deleted_one_comes_back(command, mine):
    (mine / FIRST).write_bytes(b"{ half a noteb")
    (mine / SECOND).unlink()
    command("lab")
    assert (mine / FIRST).read_bytes() == b"{ half a noteb"
    assert sources(mine / SECOND) == ["θ = 1"]
    said = command("lab", "--update")
    (aside,) = mine.glob("00_start.yours-*.ipynb")
    assert aside.name in said and aside.read_bytes() == b"{ half a noteb"
    assert sources(mine / FIRST) == ["θ = 1"]


def test_the_course_folder_itself_is_left_alone(command, course):
    command("lab", str(course), "--update")
    assert len(list(course.iterdir())) == 3


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        (["--port", "9999"], "my-course", ["--port", "9999"]),
        (["mon cours/é", "--port", "9999"], "mon cours/é", ["--port", "9999"]),
        (["--port", "9999", "work"], "work", ["--port", "9999"]),
        (["--port=9999", "work"], "work", ["--port=9999"]),
        (["--no-browser", "work"], "work", ["--no-browser"]),
        (["--update", "work", "--up"], "work", ["--up"]),
        (["--IdentityProvider.token", ""], "my-course", ["--IdentityProvider.token", ""]),
    ],
)
def test_other_options_pass_on(command, launches, tmp_path, words, folder, options):
    command("lab", *words)
    assert launches[0][0] == f"--ServerApp.root_dir={(tmp_path / folder).resolve()}"
    assert launches[0][2:] == options


def test_the_default_folder_can_be_anchored(command, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSEKIT_HOME", str(tmp_path / "clone"))
    command("lab")
    assert (tmp_path / "clone" / "my-course" / FIRST).is_file()


@pytest.mark.parametrize(
    ("words", "message"), [(["source/look.css"], "is a file"), (["my", "work"], "one folder")]
)
def test_a_bad_folder_gets_a_message(course, launches, capsys, words, message):
    assert main(["lab", *words]) == 1
    assert message in capsys.readouterr().err
    assert not launches


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["--updat"], "--update"),
        (["--upgrade"], "--update"),
        (["update"], "--update"),
        (["--form", "edition.zip"], "--from"),
        (["--language=fr"], "--lang"),
        (["--nostart"], "--no-start"),
    ],
)
def test_a_mistyped_option_is_named_before_anything_is_copied(
    course, launches, capsys, tmp_path, words, meant
):
    before = set(tmp_path.iterdir())
    assert main(["lab", *words]) == 1
    assert f"Did you mean {meant!r}?" in capsys.readouterr().err
    assert not launches and set(tmp_path.iterdir()) == before


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a POSIX signal")
def test_jupyterlab_serves_the_copy_and_stops_on_ctrl_c(course, tmp_path):
    script = (
        "import sys, pathlib; from coursekit.tools import cli;"
        "from coursekit.tools.commands import lab;"
        "lab.lessons_folder = lambda: pathlib.Path('source'); sys.exit(cli.main())"
    )
    options = ["--no-browser", "--allow-root", "-y", "--ip", "127.0.0.1", "--port", "0"]
    runtime = tmp_path / "runtime"
    keyboard, terminal = os.openpty()  # JupyterLab handles Ctrl-C only at a terminal
    server = subprocess.Popen(
        [sys.executable, "-c", script, "lab", *options],
        env={**os.environ, "JUPYTER_RUNTIME_DIR": str(runtime)},
        stdin=terminal,
    )
    try:
        deadline = time.monotonic() + 120
        while not any(runtime.glob("jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        info = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"{info['url']}api/contents/{FIRST}?token={info['token']}"
        with direct.open(url, timeout=60) as reply:
            (cell,) = json.load(reply)["content"]["cells"]
        assert cell["source"] == "θ = 1"
        opener = next(runtime.glob("jpserver-*-open.html")).read_text(encoding="utf-8")
        assert f"/lab/tree/{FIRST}" in opener
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        assert not any(runtime.glob("jpserver-*"))
    finally:
        server.kill()
        server.wait()
        os.close(keyboard)
        os.close(terminal)
