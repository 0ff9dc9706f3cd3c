"""Exercises' and quizzes' words, read from TOML as a teacher saves it."""

import re
from pathlib import Path

import numpy as np
import pytest

from coursekit.exercises import ByHand, Code, Mistake
from coursekit.exercises.catalogue import lesson_modules
from coursekit.exercises.words import Verdicts, WordsError, read_quiz, with_words

GUIDE = (Path(__file__).parents[2] / "docs/contributor/lessons.md").read_text(encoding="utf-8")
WORDS, QUIZ = re.findall(r"(?s)```toml\n(.*?)```", GUIDE)[:2]
WORDS = '[pair]\nhints = ["θ first."]\nmistakes = [["half", [2, "..."], "Half."]]\n\n' + WORDS


def perceptron_step(theta, x, y):
    return theta + y * x if y * (theta @ x) <= 0 else theta


def load(folder, text, solution=(2, 3), encoding="utf-8"):
    (folder / "exercises.toml").write_bytes(text.encode(encoding))
    cases = [(np.array([0.5]), np.ones(1), 1)]
    step = Code(name="perceptron_step", solution=perceptron_step, cases=cases)
    pair = ByHand(name="pair", solution=solution, mistakes=[Mistake(7, "Seven.", "seven")])
    return with_words(str(folder / "exercises.py"), [pair, step])


@pytest.mark.parametrize(
    ("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8")]
)
def test_the_words_reach_the_student(tmp_path, ending, encoding):
    pair, step = load(tmp_path, WORDS.replace("\n", ending), encoding=encoding)
    assert pair.hints == ["θ first."]
    assert [pair.check(answer).cause for answer in ([2, 9], 7)] == ["half", "seven"]
    feedback = step.check(lambda theta, x, y: theta + y * x if y * (theta @ x) < 1 else theta)
    assert feedback.cause == "margin-of-one"
    assert feedback.reason.endswith("with any margin above 0.")


def test_a_list_is_a_set_where_the_solution_is(tmp_path):
    pair, _ = load(tmp_path, WORDS.replace('"..."', "5"), solution={2, 3})
    assert pair.check([5, 2]).cause == "half"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('is not.",', 'is not."', r"\[perceptron_step\]: .*line 7.*missing comma"),
        ('"θ first."', "“θ first.”", r"\[pair\]: .*line 2"),
        ("θ first.", r"\theta \alpha", r"\[pair\]: .*line 2"),
        ('0."""],', "0.", r"\[perceptron_step\]: "),
        ('hints = ["θ', 'hint = ["θ', r"\[pair\]: `hint` is not understood"),
        ('["θ first."]', '"θ first."', r"\[pair\]: `hints` is not understood"),
        ('"half", ', "", r"\[pair\]: a mistake is"),
        ('{"<= 0" = "< 1"}', '"< 1"', r"\[perceptron_step\]: a mistake is .*old code"),
        ('"<= 0" = "< 1"', '"<=0" = "< 1"', r"\[perceptron_step\]: the solution has no `<=0`"),
        ("[pair]", "[pairs]", r"\[pair\]: this table is missing"),
        ("[pair]", "[old]\n[pair]", r"\[old\]: no exercise"),
    ],
)
def test_a_fault_names_the_file_and_the_exercise(tmp_path, old, new, said):
    with pytest.raises(WordsError, match=r"exercises\.toml, " + said):
        load(tmp_path, WORDS.replace(old, new))


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(WordsError, match="UTF-8"):
        load(tmp_path, WORDS, encoding="utf-16")


def test_verdicts_are_filled_in_and_joined(tmp_path):
    lines = ['"far/left" = "Go right."', 'other = "It is {gap:g}."', 'near = "Only {gapp}."']
    load(tmp_path, "\n".join([WORDS, "[pair.verdicts]", *lines]))
    verdict = Verdicts(str(tmp_path / "exercises.py"), "pair")
    assert verdict("other", "far/left", gap=2.0)[:2] == ("far", "It is 2. Go right.")
    assert verdict("other", gap=1).cause is None
    with pytest.raises(WordsError, match=r'\[pair.verdicts\]: "near" .*gapp.* may hold \{gap\}'):
        verdict("near", gap=1)
    with pytest.raises(WordsError, match='needs a sentence for "lost"'):
        verdict("lost")


@pytest.mark.parametrize("module", lesson_modules().values(), ids=lesson_modules())
def test_every_verdict_that_a_judge_names_has_its_sentence(module):
    code = "".join(p.read_text(encoding="utf-8") for p in Path(module.__file__).parent.glob("*.py"))
    for judge in code.split("\ndef "):
        for name in re.findall(r'Verdicts\(__file__, "(\w+)"\)', judge):
            keys = re.findall(r'(?:verdict\(|verdict\.text\(|cause = )\s*"([^"]+)"', judge)
            assert set(keys) <= Verdicts(module.__file__, name).table().keys()


def quiz(folder, text):
    (folder / "quiz.toml").write_text(text, encoding="utf-8")
    return read_quiz(str(folder / "exercises.py"))


def test_the_quiz_of_the_guide_is_read(tmp_path):
    (question,) = quiz(tmp_path, QUIZ).questions
    assert [option.text for option in question.options if option.right] == ["It is correct."]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('["right"', '["wrong"', 'no option is "right"'),
        ('["wrong"', '["false"', "an option is"),
        ("text =", "txt =", "write text ="),
        ('So?"', "So?", ".*line 8"),
    ],
)
def test_a_fault_in_a_quiz_names_the_question(tmp_path, old, new, said):
    with pytest.raises(WordsError, match=r"quiz\.toml, question 2: " + said):
        quiz(tmp_path, QUIZ + QUIZ.replace(old, new))
