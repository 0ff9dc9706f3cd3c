"""`coursekit questions`, as a lecturer uses it."""

import base64
import html
import re
import shlex
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coursekit.exercises import Drawn, Mistake, catalogue
from coursekit.exercises.drawn import Asked
from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.named_files import is_exam
from coursekit.tools.publish.live.own_files import files_beside
from coursekit.tools.questions.bank import chosen_kinds, kinds_by_lesson
from coursekit.tools.questions.moodle import wrong_numbers
from coursekit.tools.questions.papers import Exam, papers_of

MANUAL = (Path(__file__).parents[2] / "docs/instructor/questions.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
OWN = EXAMPLE.replace('"perceptron"', '"birds"')
ODD = r"<b>a</b> & ]]> {1:SA:=x} ~ # \} (y)"
TWO_NUMBERS = f"""
from coursekit import exercises, labs

def third_and_rest(n):
    return n / 3, 1 - n

odd = {ODD!r}
field = odd.replace("{{", "{{{{").replace("}}", "}}}}")
exercises.add(exercises.Drawn(
    solution=third_and_rest, draw=lambda rng: dict(n=rng.randint(2, 90)), lesson="birds",
    title="a/b " + odd, text="n is {{n}}. " + field, asks=[field, "rest"], explanation=field,
    picture=lambda v: labs.Panel((0, 1), (0, 1), "x", "y"), alt=field,
    mistakes=[exercises.Mistake({{"n / 3": "n * 3"}}, odd),
              exercises.Mistake({{"1 - n": "n + 1"}}, "Subtract.")],
))
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "_added_questions", {})
    yield
    sys.modules.pop("my_kinds", None)


def questions(words):
    return main(["questions", "--out", "test", "--variants", "3", *words.split()])


def lesson(*cells, path="mine/05b_birds.ipynb"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell("# Birds"), *map(new_code_cell, cells)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def read(name):
    return Path("test", name).read_text(encoding="utf-8")


def written():
    return {path.name: path.read_bytes() for path in Path("test").glob("[!.]*")}


def in_moodle(kind):
    return ElementTree.parse("test/moodle.xml").findall(f"question[@type='{kind}']")


def shown(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def test_a_drawn_seed_is_printed_and_the_command_in_the_key_writes_the_same_files(capsys):
    assert questions("6") == 0
    seed = re.search(r"The seed is (\w{16})\.", capsys.readouterr().out)[1]
    first = written()
    assert [name for name in first if seed.encode() in first[name]] == ["key.html"]
    assert len(set(first.values())) == 6
    command = html.unescape(re.search("<code>coursekit (.*?)</code>", read("key.html"))[1])
    shutil.rmtree("test")
    assert main(shlex.split(command)) == 0
    assert written() == first
    for kind in catalogue.questions("pure_accuracy"):
        assert kind.name not in read("paper-1.html") and kind.title not in read("paper-1.html")


@pytest.mark.slow
def test_versions_have_the_same_kinds_and_neighbours_other_answers():
    bank = kinds_by_lesson(lesson_paths())
    first, second = papers_of(Exam(bank, "seed", 2, sum(map(len, bank.values())), 1, ""))
    for mine, theirs in zip(first, second, strict=True):
        assert mine.asked.kind is theirs.asked.kind
        assert mine.asked.answer_text() != theirs.asked.answer_text()
        if mine.letters:
            assert mine.letters[mine.asked.answer] != theirs.letters[theirs.asked.answer]
            continue
        # The ends of the key's range are right for the checker, and one unit further is wrong.
        kind, rows = mine.asked.kind, mine.accepted()
        for end, outward in ((2, -1), (3, 1)) if kind.decimals else ():
            assert mine.asked.check([row[end] for row in rows]).status == "correct"
            beyond = float(rows[0][end].replace("−", "-")) + outward * kind.tolerance
            assert mine.asked.check([str(beyond), *(r[1] for r in rows[1:])]).status == "wrong"
    assert [name for name, _ in chosen_kinds(bank, len(bank), "seed")] == list(bank)


def test_the_key_answers_the_paper_of_the_manuals_example():
    assert questions(f"{lesson('import no_such_library', '%time 1 / 0', OWN)} --versions 3") == 0
    tables = re.findall(r"<table>.*?<b>(.*?)</b>", read("key.html"), re.DOTALL)
    for version, answer in enumerate(tables, start=1):
        paper = read(f"paper-{version}.html")
        alpha, x, w = re.search(r"α = (\S+) .* is (\d), and its weight is (\d)", paper).groups()
        assert float(answer.replace("−", "-")) == pytest.approx(int(w) - float(alpha) * int(x))
    assert len(set(tables)) == 3
    for question in in_moodle("numerical"):
        text = question.findtext("questiontext/text")
        assert all(text.partition("</p>")[0] not in read(f"paper-{n}.html") for n in (1, 2, 3))
        alpha, x, w = map(float, re.search(r"α = (\S+) .* is (\d), .* is (\d)", text).groups())
        answers = question.findall("answer")
        assert [a.get("fraction") for a in answers] == ["100", "0", "0"]
        values = [float(a.findtext("text")) for a in answers]
        assert values == pytest.approx([w - alpha * x, w + alpha * x, w - x])
        assert answers[2].findtext("feedback/text").endswith("Multiply the step by α.")
    assert len(in_moodle("numerical")) == 3


def test_a_kind_in_a_module_joins_those_of_the_lesson_and_can_be_left_out():
    path = lesson("import my_kinds", path="mine/private/more.ipynb")
    source = EXAMPLE.replace('"perceptron"', '"pure_accuracy"')
    Path("mine/private/my_kinds.py").write_text(source, encoding="utf-8")
    assert questions(f"pure_accuracy {path} --without above_luck") == 0
    paths = [question.findtext("category/text") for question in in_moodle("category")]
    assert "top/Linear classification/06_pure_accuracy/One weight after a mistake" in paths
    assert len(paths) == len(catalogue.questions("pure_accuracy")) - 1
    assert "<code>above_luck" not in read("key.html")


def test_an_instructors_text_stays_text_and_a_picture_becomes_a_file():
    assert questions(lesson(TWO_NUMBERS)) == 0
    assert shown(read("paper-1.html")).count(ODD) == 2 and "<b>a" not in read("key.html")
    assert "/05b_birds/a//b " in in_moodle("category")[0].findtext("category/text")
    question = in_moodle("cloze")[0]
    text = question.findtext("questiontext/text")
    n = int(re.search(r"n is (\d+)", text)[1])
    boxes = re.findall(r"\{1:NUMERICAL:=([-.\d]+):0\.01~([-.\d]+):0\.01#([^~}\\]*)\}", text)
    assert text.count("{") == len(boxes) == 2
    numbers = [float(number) for box in boxes for number in box[:2]]
    assert numbers == pytest.approx([n / 3, n * 3, 1 - n, n + 1])
    assert shown(html.unescape(boxes[0][2])) == f"A likely cause: {ODD}"
    assert shown(text).count(ODD) == 2 and "<svg" not in text
    outside_cdata = re.sub(r"(?s)<!\[CDATA\[.*?\]\]>", "", read("moodle.xml"))
    assert "&" not in outside_cdata, "Moodle drops a space between two entities"
    file = question.find("questiontext/file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in text
    assert ElementTree.fromstring(base64.b64decode(file.text)).get("aria-label") == ODD


def test_a_box_names_no_cause_that_its_own_number_does_not_show():
    def at(box, *mistakes):
        listed = [Mistake(answer, f"Cause {n}.") for n, answer in enumerate(mistakes)]
        kind = Drawn(solution=max, draw=dict, decimals=0)
        return list(wrong_numbers(Asked(kind, {"answer": np.array([1.0, 5.0])}, listed), box))

    assert at(0, [-1, 5], [7, 6], [1, 8]) == ["-1", "7"]
    assert at(1, [-1, 5], [7, 6], [1, 8]) == ["8"]
    assert at(0, [-1, -5]) == at(0, [5, 1]) == at(0, [7, 6], [7, 9]) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('lesson="birds",', "", "name of a notebook"),
        ("{alpha}", "{rate}", "cell 2: ValueError: updated_weight cannot fill in 'rate'"),
        ('{"alpha * ": ""}', "3", "A mistake of updated_weight is"),
        ('{"alpha * ": ""}', '{"beta": ""}', "has no `beta`"),
        ('asks=["w"]', 'asks=["w", "b"]', "a label in `asks` for each number"),
        ('asks=["w"]', 'options={"a": "Yes."}', "An option of updated_weight is"),
        ("solution=updated_weight", "solution=lambda **_: 1", "with `def`"),
        ("draw=numbers,", "draw=numbers", "cell 2 has a syntax error"),
        ("Add αyx =", "Add \\beta =", "not LaTeX"),
        ('"y": -1', '"y": [-1][rng.randint(9) // 8]', "fails on some draws: IndexError"),
    ],
)
def test_a_faulty_kind_is_explained(old, new, said, capsys):
    assert questions(f"{lesson(OWN.replace(old, new))} --seed 1") == 1
    assert said in capsys.readouterr().err and not Path("test").exists()


@pytest.mark.parametrize(
    ("words", "said"),
    [("6 --length 99", "Lower --length"), ("6 --without x", "no kind 'x'"), ("99", "no lesson")],
)
def test_bad_options_are_explained(words, said, capsys):
    assert questions(words) == 1
    assert said in capsys.readouterr().err


def test_no_key_is_lost_and_no_stale_paper_stays(capsys):
    path = lesson(OWN)
    assert questions(f"{path} --seed a&b --versions 7") == 0
    first = written()
    assert questions(path) == questions(f"{path} --seed other") == 1
    assert "--seed a&b" in capsys.readouterr().err and written() == first
    Path("test/paper-7.pdf").write_bytes(b"printed by hand")
    assert questions(f"{path} --seed a&b --versions 2") == 1
    Path("test/paper-7.pdf").unlink()
    assert questions(f"{path} --seed a&b --versions 2") == 0
    assert sorted(written()) == ["key.html", "moodle.xml", "paper-1.html", "paper-2.html"]
    assert written()["paper-2.html"] == first["paper-2.html"]


def test_nothing_reaches_students_under_any_name(capsys):
    reading = 'open("a.txt"), open("plain.txt")'
    assert questions(f"{lesson(OWN, reading)} --out mine/share/test") == 0
    shutil.copy("mine/share/test/key.html", "mine/a.txt")
    Path("mine/plain.txt").write_text("Run coursekit questions.", encoding="utf-8")
    assert main(["handout", "mine", "--out", "students"]) == 0
    assert "a.txt: a test or its answers" in capsys.readouterr().out
    handed_out = {path.name for path in Path("students").rglob("[!.]*")}
    assert handed_out == {"05b_birds.ipynb", "plain.txt"}
    cells = [{"number": 0, "role": "exercise", "source": reading}]
    assert list(files_beside(cells, [0], Path("mine"))) == ["plain.txt"]

    assert questions("mine --out students/test") == 1
    assert "is for students" in capsys.readouterr().err
    shutil.copy("mine/share/test/moodle.xml", "students/notes")
    for command in ("handout", "site"):
        assert main([command, "mine", "--out", "students"]) == 1
        assert "notes is a test or its answers" in capsys.readouterr().err


@pytest.mark.slow
def test_the_whole_bank_prints_with_no_question_split_and_the_pdfs_are_marked():
    from pypdf import PdfReader

    bank = kinds_by_lesson(lesson_paths())
    count = sum(map(len, bank.values()))
    numbers = " ".join(stem.partition("_")[0] for stem in bank)
    assert questions(f"{numbers} --length {count} --versions 1 --seed 1 --pdf") == 0
    assert is_exam(Path("test/key.pdf")) and is_exam(Path("test/paper-1.pdf"))
    pages = [page.extract_text() for page in PdfReader("test/paper-1.pdf").pages]
    assert all("Version 1" in page for page in pages)
    for page in pages[1:]:
        assert re.sub(r"Version 1|\d+ / \d+", "", page).strip().startswith("Question")
    assert len(in_moodle("category")) == count
    for question in in_moodle("multichoice"):
        assert [answer.get("fraction") for answer in question.iter("answer")].count("100") == 1


@pytest.mark.slow
def test_a_chinese_paper_brings_its_font():
    from pypdf import PdfReader

    assert questions(f"{lesson(OWN)} --versions 1 --lang zh --pdf") == 0
    assert "线性分类" in PdfReader("test/paper-1.pdf").pages[0].extract_text()
