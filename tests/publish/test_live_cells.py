"""Which earlier statements a page runs for a cell, and the rule that this sets for the lessons."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from publish.notebooks import code, save, text
from publish.small_course import lab_output

from coursekit.exercises.catalogue import find_exercise
from coursekit.lessons import lesson_paths
from coursekit.tools.publish.cells import remove_speaker_notes
from coursekit.tools.publish.live.kernel.session import Session
from coursekit.tools.publish.live.kernel.wording import ON_A_PAGE
from coursekit.tools.publish.live.notebook import describe, prepare
from coursekit.tools.translation.sources import parts

# Ways in which a lesson makes and changes its data.
STATEMENTS = [
    "a = a + [len(b)]",
    "b = [2 * x for x in a]",
    "a = [1]",
    "a.append(sum(b))",
    "b[0] = scale",
    "a.sort()",
    "scale = len([b.append(4)])",
    "b += [3]",
    "scale, unused = len(a), 0",
    "for x in range(2):\n    scale = scale + x",
    "if len(a) > 2:\n    b = [7]",
    "def f(a):\n    return [scale * x for x in a]",
    "def f(b):\n    return [len(a), *b]",
    "g = f",
    "b = f(b)",
    "a = g(b)",
    "a = sorted(a, key=lambda x: -x * scale)",
    "rng = np.random.default_rng(1)",
    "rng = np.random.RandomState(2); rng = np.random.default_rng(rng.randint(9))",
    "np.random.rand()",
    "scale = int(np.random.randint(9))",
    "print(rng.normal())",
    "b = [draw()]",
    "scale = int(rng.integers(9))",
]
START = """import numpy as np
np.random.seed(0)
a, b, scale = [1, 2], [3], 2
rng = np.random.default_rng(0)
f = g = list
def draw():
    return int(rng.integers(99))"""


@pytest.fixture(autouse=True, scope="module")
def in_an_empty_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("empty"))
        patch.syspath_prepend(Path.cwd())  # so that the sessions' entries are undone
        yield


def run_last(*sources, ran=None):
    cells = [{"number": n, "role": "code", "source": source} for n, source in enumerate(sources)]
    heard = [] if ran is None else ran
    return Session(cells, lambda number, typed: heard.append(number)).run(len(cells) - 1, {})


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(STATEMENTS), min_size=4, max_size=14),
    st.sampled_from(["a", "b", "scale", "f([1])", "g([1])", "draw()"]),
)
def test_a_cell_sees_what_it_would_after_run_all(statements, question):
    namespace = {}
    exec("\n".join([START, *statements]), namespace)
    expected = repr(eval(question, namespace))
    assert run_last(START, *statements, question)["text"] == expected


def test_what_a_cell_does_not_need_is_not_run():
    ran = []
    cells = [
        "x = 1 / 0",
        "import absent, math",
        "x = 4",
        "y = absent.fit(x)",
        "%time 1",
        "print(x)",
    ]
    assert run_last(*cells, "math.sqrt(x)", ran=ran)["text"] == "2.0" and ran == [1, 2, 6]


def test_a_name_that_needs_a_missing_library_never_has_an_older_value():
    reply = run_last("x = 1", "import absent\nx = absent.load()", "def f():\n    return x", "f()")
    assert reply["needsJupyter"] and "`x`" in reply["problem"]
    assert "ZeroDivisionError" in run_last("x = 1", "x = 1 / 0", "x")["problem"]


def test_a_cell_runs_without_the_imports_that_it_does_not_use():
    assert run_last("import absent, math\nmath.sqrt(4)")["text"] == "2.0"
    assert run_last("import absent\nabsent.f()")["needsJupyter"]
    assert run_last("%timeit 1")["needsJupyter"]


def test_a_page_has_its_own_words_for_each_message_that_names_a_call_for_help():
    messages = {s.text for part in parts() if not part.document for s in part.sources()}
    assert {text for text in messages if re.search(r"exercises\.(hint|solution)\(", text)} == set(
        ON_A_PAGE
    )


def test_the_build_names_an_exercise_or_a_lab_that_cannot_work(tmp_path):
    path = save(
        tmp_path / "a.ipynb",
        text("# A"),
        code("from coursekit import exercises\nfrom sklearn.datasets import load_iris"),
        code('x = load_iris() or ...\nexercises.check("x", x)', tags=["exercise:x"]),
        code('y = ...\nexercises.check("y", z)', tags=["exercise:y"]),
        code("undefined()", lab_output()),
    )
    first, second, third = prepare(nbformat.read(path, 4), path)[1]
    assert "exercise x will not work" in first and "`load_iris`" in first
    assert "NameError" in second and "a lab will not work" in third


def test_a_speakers_cell_stays_off_the_page_when_cells_have_no_ids(tmp_path):
    path = save(tmp_path / "a.ipynb", code("'SECRET'", kind="notes"), code("1 + 1"))
    stored = json.loads(path.read_bytes()) | {"nbformat_minor": 4}
    for cell in stored["cells"]:
        del cell["id"]
    path.write_text(json.dumps(stored), encoding="utf-8")
    remove_speaker_notes(notebook := nbformat.read(path, 4))
    assert [cell["blanks"] for cell in prepare(notebook, path)[0].fields] == [["1 + 1"]]


@pytest.mark.parametrize("lesson", lesson_paths(), ids=lambda path: path.stem)
def test_every_solution_and_lab_needs_only_numpy(lesson):
    live = describe(nbformat.read(lesson, 4), lesson)
    exercises = [cell for cell in live.cells if cell["role"] == "exercise"]
    answers = {cell["number"]: find_exercise(cell["name"]).solution_code() for cell in exercises}
    labs = [cell for cell in live.cells if cell["role"] == "lab"]
    replies = live.replies_to([(cell["number"], answers) for cell in [*exercises, *labs]])
    assert [r for r in replies[: len(exercises)] if r.get("status") != "correct"] == []
    for lab, reply in zip(labs, replies[len(exercises) :], strict=True):
        shows_a_table = lab["source"].startswith(("labs.explore(", "labs.two_columns("))
        if not (reply.get("needsJupyter") and shows_a_table):
            assert "problem" not in reply and not reply["frame"]["problem"]
