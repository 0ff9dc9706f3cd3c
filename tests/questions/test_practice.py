"""The schedule of practice, its record, and how it follows a folder of lessons."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit import exercises, language
from coursekit.exercises.drawn import Rng
from coursekit.exercises.revision.markup import unbroken
from coursekit.exercises.revision.record import DAY, FIRM, Record, Standing
from coursekit.exercises.revision.syllabus import heading, plain, syllabus
from coursekit.exercises.revision.widget import RECORD, PracticeWidget
from coursekit.lessons import PRACTICE, lesson_name, lesson_number, lesson_paths, lessons_folder
from coursekit.tools.cli import main
from coursekit.tools.notebook_files import read_notebook, write_notebook
from coursekit.tools.publish.cells import is_practice
from coursekit.tools.publish.live.words import python_words
from coursekit.tools.translation.notebook import in_language

COURSE = syllabus(lesson_paths())
FORMAT_1 = (
    '{"format": 1, "reached": "perceptron", "kinds": {"a/b": {"level": 2, "due": 9, "seen": 5}}}'
)


def right_answer(sitting):
    answer = sitting.question.answer
    return {"do": "check", "typed": [answer] if isinstance(answer, str) else [*map(str, answer)]}


def opened(folder, **options):
    sitting = exercises.practice(**options).sitting(COURSE)
    return sitting, PracticeWidget(sitting, folder)


def kept(folder):
    return Record.read((folder / RECORD).read_text(encoding="utf-8"))


def test_a_kind_that_is_known_comes_back_at_growing_intervals_until_it_is_missed():
    record, days = Record(), []
    for day in range(140):
        if record.is_due("a", day * DAY):
            record.note("a", True, day * DAY)
            days.append(day)
    assert days == [0, 1, 4, 11, 27, 62, 137]
    record.note("a", False, 140 * DAY)
    assert record.kinds["a"].level == 0 and record.is_due("a", 140 * DAY)


@given(st.lists(st.tuples(st.integers(0, 3 * DAY), st.booleans()), max_size=40))
def test_no_run_of_answers_within_three_days_makes_an_idea_firm(answers):
    record = Record()
    for now, right in sorted(answers):
        record.note("a", right, now)
        assert record.kinds["a"].level < FIRM


def sit(record, names, count, misses=(), now=0):
    asked = []
    for turn in range(count):
        asked.append(record.choose(names, asked, now + turn))
        record.note(asked[-1], turn not in misses, now + turn)
    return "".join(asked)


def test_a_miss_returns_in_the_sitting_and_what_is_due_goes_before_what_is_new():
    record = Record()
    assert sit(record, "abcdefgh", 6, misses=[0]) == "abcdae"
    assert sit(record, "abcdefgh", 9, now=DAY) == "bcdaefghb"


def test_it_never_runs_out_and_hard_kinds_do_not_shut_out_the_rest():
    assert sit(Record(), "a", 3) == "aaa" and sit(Record(), "ab", 4, misses=[0]) == "abab"
    assert set(sit(Record(), "abcdefghij", 20, misses=range(20))) == set("abcdefghij")


def test_a_record_of_format_1_opens_and_the_later_standing_wins_a_merge():
    record = Record.read(FORMAT_1)
    assert record.text() == FORMAT_1
    record.merge(Record("", {"a/b": Standing(0, 4, 4), "c": Standing(1, 8, 7)}))
    assert record.kinds == {"a/b": Standing(2, 9, 5), "c": Standing(1, 8, 7)}


def test_only_the_first_readable_try_counts(tmp_path):
    sitting, widget = opened(tmp_path)
    widget.handle({"do": "check", "typed": ["?"]})
    widget.handle({"do": "next"})
    assert len(sitting.asked) == 1 and not (tmp_path / RECORD).exists()
    for event in (right_answer(sitting), {"do": "solve"}, {"do": "next"}, {"do": "solve"}):
        widget.handle(event)
    widget.handle(right_answer(sitting))
    assert [kept(tmp_path).kinds[name].level for name in sitting.asked] == [1, 0]


def test_an_opening_moves_the_menu_forward_only_and_skips_what_an_optional_lesson_may(tmp_path):
    for options, reached in [
        ({"before": "perceptron"}, "new_examples"),
        ({"before": "least_squares"}, "new_examples"),
        ({"before": "faster_descent", "up_to": "logistic_softmax"}, "logistic_softmax"),
    ]:
        opened(tmp_path, **options)[1].handle({"do": "solve"})
        assert kept(tmp_path).reached == reached


def test_notebooks_that_answer_at_once_lose_nothing(tmp_path):
    pairs = [opened(tmp_path, up_to=COURSE[-1].names[0]) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda pair: pair[1].handle({"do": "solve"}), pairs))
    assert kept(tmp_path).kinds.keys() == {sitting.asked[0] for sitting, _ in pairs}


@pytest.mark.parametrize(
    "damage", ["", "[]", FORMAT_1[:50], FORMAT_1.replace("1", "2"), FORMAT_1.replace("9", "NaN")]
)
def test_a_damaged_record_is_set_aside_with_a_message(tmp_path, damage):
    (tmp_path / RECORD).write_text(damage, encoding="utf-8")
    _, widget = opened(tmp_path)
    (aside,) = tmp_path.glob("*damaged*")
    assert aside.read_text(encoding="utf-8") == damage and aside.name in widget.frame["notice"]
    assert kept(tmp_path) == Record()


def test_where_nothing_can_be_kept_it_says_so_and_goes_on(tmp_path):
    (tmp_path / RECORD).mkdir()
    sitting, widget = opened(tmp_path)
    widget.handle(right_answer(sitting))
    assert "Correct." in widget.frame["reply"] and "cannot be kept" in widget.frame["notice"]


def test_it_follows_a_folder_whose_lessons_are_cut_renamed_reordered_and_copied(tmp_path):
    course = {lesson_name(path): path for path in lesson_paths()}
    for name, file in [
        ("pure_accuracy", "01_luck"),
        ("linear_separator", "02_linear_separator"),
        ("linear_separator", "02_linear_separator-Copy1"),
        ("perceptron", "03_learning"),
    ]:
        shutil.copy(course[name], tmp_path / f"{file}.ipynb")
    (tmp_path / "04_torn.ipynb").write_text("{", encoding="utf-8")
    earlier = exercises.practice(before="perceptron").earlier(syllabus(lesson_paths(tmp_path)))
    assert [(one.address, one.kinds()[0].lesson) for one in earlier if one.kinds()] == [
        ("01_luck.ipynb", "pure_accuracy"),
        ("02_linear_separator.ipynb", "linear_separator"),
    ]


def test_labels_that_are_all_positive_are_not_taken_for_squares():
    (kind,) = (k for each in COURSE for k in each.kinds() if k.title == "From weights to labels")
    replies = {kind.ask(Rng(seed)).check(["1", "1", "1"]).message for seed in range(20)}
    assert any("minus signs" in reply for reply in replies)
    assert not any("square" in reply for reply in replies)


def test_a_line_does_not_end_inside_a_point():
    html = '<g transform="rotate(9, 1, 2)"></g><p>(4, −3), (1, 0.5, 2) (or 1, 2)</p>'
    assert unbroken(html).replace("\xa0", "~") == html.replace("4, −3", "4,~−3").replace(
        "1, 0.5, 2", "1,~0.5,~2"
    )


def test_every_kind_links_to_a_heading_of_its_lesson():
    for lesson in COURSE:
        assert [k.section for k in lesson.kinds() if plain(k.section) not in lesson.anchors] == []


@pytest.mark.slow
@pytest.mark.parametrize("code", language.languages()[1:])
def test_a_translated_section_is_a_heading_of_the_translated_lesson(code, tmp_path):
    for path in lesson_paths():
        write_notebook(in_language(read_notebook(path), path.name, code), tmp_path / path.name)
    with language.speaking(code):
        lost = [
            (lesson.file, kind.section, heading(kind))
            for lesson in syllabus(lesson_paths(tmp_path))
            for kind in lesson.kinds()
            if "#" not in lesson.link(kind)
        ]
    assert [each for each in lost if each[1] != each[2]] == []  # the rest await a translation


@pytest.mark.parametrize(
    "path", [*lesson_paths()[2:], lessons_folder() / PRACTICE], ids=lesson_name
)
def test_the_saved_questions_are_todays_also_in_a_notebook_that_is_alone(path):
    (cell,) = filter(is_practice, read_notebook(path).cells)
    practice = eval(cell.source.splitlines()[-1])
    assert (practice.before or "practice") == lesson_name(path)
    saved = cell.outputs[0].data["text/html"]
    assert saved.count("<details") == 3
    assert saved == practice.on_paper(syllabus([path])), f"Run `coursekit refresh {path}`."


@pytest.mark.parametrize("path", lesson_paths()[2:], ids=lesson_name)
def test_an_opening_asks_about_no_lesson_after_those_that_are_said_to_be_needed(path):
    cells = read_notebook(path).cells
    (needs,) = (cell.source for cell in cells if "**Prerequisites:**" in cell.source)
    needed = re.findall(
        r"\b[01]\d[a-z]?\b",
        re.sub(r"[^.]*(not need|Nothing from).*", "", needs[needs.index("**Prereq") :]),
    )
    (cell,) = filter(is_practice, cells)
    last = eval(cell.source.splitlines()[-1]).earlier(COURSE)[-1]
    assert lesson_number(last.file) <= max(needed)


@pytest.mark.slow
def test_a_handout_has_no_saved_questions_on_a_lesson_that_was_cut(tmp_path):
    source, out = tmp_path / "source", tmp_path / "out"
    shutil.copytree(lessons_folder(), source)

    def saved():
        assert main(["handout", str(source), "--out", str(out)]) == 0
        notebooks = map(read_notebook, [out / "03_perceptron.ipynb", out / PRACTICE])
        return [len(c.outputs) for nb in notebooks for c in filter(is_practice, nb.cells)]

    assert saved() == [1, 1]
    (source / "01_linear_separator.ipynb").unlink()
    assert saved() == [0, 0]


def test_a_translated_page_has_the_questions_of_other_lessons_and_no_more_of_them():
    lesson = next(lesson for lesson in COURSE if lesson.kinds())
    name, title = lesson.names[0], lesson.kinds()[0].title
    whole = language.catalogue(language.lesson_locale(name) / "fr.po")
    words = python_words([], "fr", [name])[f"lessons/{name}/locale/fr.po"]
    assert words.get(title) == whole.get(title) and len(words) < len(whole)


@pytest.mark.slow
def test_an_update_brings_the_notebook_and_keeps_the_record_and_no_handout_has_it(tmp_path):
    source, copy, out = (tmp_path / name for name in ("source", "copy", "out"))
    source.mkdir()
    shutil.copy(lesson_paths()[0], source)
    assert main(["lab", str(copy), "--from", str(source), "--no-start"]) == 0
    notebook = read_notebook(lessons_folder() / PRACTICE)
    notebook.metadata.coursekit_practice = FORMAT_1  # as in a download from the site
    write_notebook(notebook, source / PRACTICE)
    for folder in (source, copy):
        (folder / RECORD).write_text(FORMAT_1, encoding="utf-8")
    assert main(["lab", str(copy), "--update", "--no-start"]) == 0
    assert (copy / PRACTICE).is_file() and kept(copy).text() == FORMAT_1
    assert main(["handout", str(source), "--out", str(out)]) == 0
    assert not (out / RECORD).exists()
    assert "coursekit_practice" not in json.loads((out / PRACTICE).read_bytes())["metadata"]
