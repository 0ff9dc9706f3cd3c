"""What holds for every exercise and quiz of every lesson."""

import ast
import dataclasses

import numpy as np
import pytest

from coursekit import exercises
from coursekit.exercises import ByHand, Challenge, Code, Mistake, catalogue
from coursekit.exercises.catalogue import lesson_modules

LESSONS = lesson_modules()
EXERCISES = {
    f"{lesson}.{exercise.name}": exercise
    for lesson, module in LESSONS.items()
    for exercise in module.EXERCISES
}


def every(*kinds):
    chosen = {name: exercise for name, exercise in EXERCISES.items() if isinstance(exercise, kinds)}
    return pytest.mark.parametrize("exercise", chosen.values(), ids=chosen)


every_exercise = every(ByHand, Code, Challenge)


def test_names_are_unique():
    assert len({exercise.name for exercise in EXERCISES.values()}) == len(EXERCISES)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_solutions_pass_as_they_are_shown(lesson):
    namespace = {"np": np}
    for exercise in LESSONS[lesson].EXERCISES:
        exercise.validate()
        exec(exercise.solution_code(), namespace)
        assert exercise.check(namespace[exercise.name]).status == "correct", exercise.name


@every(Code)
def test_the_solution_passes_on_the_cases_of_other_seeds(exercise):
    assert exercise.draw is not None
    for seed in (1, 2):
        assert dataclasses.replace(exercise, seed=seed).accepts(exercise.solution)


@every(Code)
def test_a_table_of_the_listed_cases_fails(exercise):
    table = {repr(case): exercise.solution(*case) for case in exercise.cases}
    usual = exercise.solution(*exercise.all_cases()[0])
    assert not exercise.accepts(lambda *case: table.get(repr(case), usual))


@every_exercise
def test_each_known_mistake_gets_its_own_diagnosis(exercise):
    assert len(exercise.mistakes) >= 2
    for mistake in exercise.mistakes:
        assert mistake.cause != Mistake.cause, mistake.message
        answer = exercise.wrong_function(mistake) if isinstance(exercise, Code) else mistake.answer
        if isinstance(answer, list):
            answer = [-123.4 if item is ... else item for item in answer]
        feedback = exercise.check(answer)
        assert (feedback.status, feedback.cause) == ("wrong", mistake.cause), mistake.message
        assert mistake.message in feedback.reason


@every_exercise
def test_there_are_graded_hints(exercise):
    assert len(exercise.hints) >= 2


NONSENSE = {
    "text": "what?",
    "None": None,
    "empty": [],
    "ragged": [[1, 2], [3]],
    "dict": {"a": 1},
    "nan": np.nan,
    "inf": [np.inf, 1],
    "huge": -(10**5000),
    "complex": 5 + 5j,
    "set": {-7.5, "x"},
}


@every_exercise
def test_nonsense_gets_feedback_and_no_traceback(exercise, monkeypatch):
    monkeypatch.setattr("coursekit.exercises.diagnosis.search.SEARCH_TIME", 0.1)
    for name, nonsense in NONSENSE.items():
        assert exercise.check(nonsense).status == "wrong", name
    assert exercise.check(len).status == "wrong"


@every(Code)
def test_a_function_that_returns_nonsense_gets_feedback_and_no_traceback(exercise, monkeypatch):
    monkeypatch.setattr("coursekit.exercises.diagnosis.search.SEARCH_TIME", 0)
    for name, nonsense in NONSENSE.items():
        assert exercise.check(lambda *args, it=nonsense: it).status == "wrong", name


@every(ByHand, Challenge)
def test_an_imaginary_part_spoils_a_right_answer(exercise):
    if np.asarray(exercise.solution).dtype.kind in "if":
        assert exercise.check(np.asarray(exercise.solution) + 5j).cause == "complex-number"
    else:
        assert exercise.check([exercise.solution, 5j]).status == "wrong"


@pytest.mark.parametrize("lesson", sorted(set(LESSONS) - {"start_here"}))
def test_a_lesson_has_exercises_of_all_three_kinds(lesson):
    assert {type(exercise) for exercise in LESSONS[lesson].EXERCISES} == {ByHand, Code, Challenge}


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_question_has_one_right_option_and_explains_them_all(lesson):
    for question in LESSONS[lesson].QUIZ.questions:
        assert sum(option.right for option in question.options) == 1
        assert len({option.why for option in question.options}) == len(question.options) >= 3


def fills(outline, whole):
    """Whether the two are the same code, but where the outline has `...`."""
    if isinstance(outline, ast.Constant) and outline.value is ...:
        return True
    if isinstance(outline, ast.Expr) and ast.unparse(outline) == "...":
        return True
    if isinstance(outline, list):
        return len(outline) == len(whole) and all(map(fills, outline, whole))
    if isinstance(outline, ast.AST) and type(outline) is type(whole):
        return all(fills(getattr(outline, f), getattr(whole, f)) for f in outline._fields)
    return outline == whole


def test_the_last_hint_can_be_a_skeleton(monkeypatch):
    monkeypatch.setattr(catalogue, "_added_exercises", {})
    monkeypatch.setattr(exercises, "_hints_shown", {})
    outline = "doubled = 2 * ...  # <b>"
    exercises.add(ByHand(name="doubled", solution=4, hints=["Twice."], skeleton=outline))
    first, last = exercises.hint("doubled"), exercises.hint("doubled")
    assert not first.code and "stronger" in first.message
    assert last.code == outline and "# &lt;b&gt;</pre>" in last._repr_html_()


def test_each_skeleton_is_its_solution_with_gaps():
    def body(code):
        function = ast.parse(code).body[-1]
        return function.body[ast.get_docstring(function) is not None :]

    for exercise in (exercise for exercise in EXERCISES.values() if exercise.skeleton):
        assert "..." in exercise.skeleton, exercise.name
        assert fills(body(exercise.skeleton), body(exercise.solution_code())), exercise.name
