"""Kinds of mistake are recognised in exercises that list no wrong answers at all."""

import dataclasses
import itertools
import linecache

import numpy as np
import pytest

from coursekit.exercises import ByHand, Code, Diagnosis, Mistake
from coursekit.exercises.catalogue import find_exercise
from coursekit.student import calls
from coursekit.student.errors import StudentError

_cells = itertools.count()


def run_cell(text, namespace=None, keep_source=True):
    """Define things as a notebook does, and return the last function."""
    namespace = {"np": np} if namespace is None else namespace
    name = f"<test cell {next(_cells)}>"
    if keep_source:
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec"), namespace)
    return namespace["f"]


def exercise(solution, draw, **options):
    return Code(name="f", solution=run_cell(solution), draw=draw, **options)


def table(rng):
    return rng.normal(size=(rng.integers(5, 9), rng.integers(2, 5))).round(1)


def labels(rng):
    m = rng.integers(6, 12)
    return rng.choice([2, 5, 7], m), rng.choice([2, 5, 7], m)


SCORES = exercise("def f(X, w): return X @ w", lambda rng: (X := table(rng), X[0] + 1))
SHARE = exercise("def f(v, t): return np.mean(v > t)", lambda rng: (v := table(rng)[:, 0], v[1]))
RATIO = exercise("def f(a, r): return (a - r) / (1 - r)", lambda rng: tuple(rng.random(2)))
CENTRE = exercise("def f(X): return X - X.mean(axis=1, keepdims=True)", lambda rng: (table(rng),))
WINNER = exercise("def f(X): return X.argmax(axis=1)", lambda rng: (table(rng),))
SQUARES = exercise("def f(v): return np.sum(v ** 2)", lambda rng: (table(rng)[0],))
LUCK = exercise(
    "def f(y, z): return sum(np.mean(y == c) * np.mean(z == c) for c in np.unique(y))", labels
)
LOOP = "def f(v):\n  total = 0\n  for i in range({}):\n    total {} v[i] ** 2\n{}return total"

KINDS = [
    (SHARE, "def f(v, t): return 100 * np.mean(v > t)", "percentage"),
    (SHARE, "def f(v, t): return np.sum(v > t)", "sum-for-mean"),
    (SHARE, "def f(v, t): return np.mean(v >= t)", "ties"),
    (SHARE, "def f(v, t): return np.sum(v > t) / 6", "fixed-size"),
    (SHARE, "def f(v, t): return np.sum(v > t) // len(v)", "whole-division"),
    (SHARE, "def f(v, t): return np.mean(v > 0)", "fixed-constant"),
    (SHARE, "def f(v, t): print(np.mean(v > t))", "no-return"),
    (RATIO, "def f(a, r): return a - r / (1 - r)", "brackets"),
    (RATIO, "def f(a, r): return a - r / 1 - r", "brackets"),
    (RATIO, "def f(a, r): return round((a - r) / (1 - r), 2)", "rounding"),
    (RATIO, "def f(a, r): return (a - r) / (1 - a)", "wrong-name"),
    (RATIO, "def f(a, r): return 0.4321", "unused-argument"),
    (RATIO, "def f(a, r): return (a - r)(1 - r) ** -1", "not-a-function"),
    (CENTRE, "def f(X): return X - X.mean(axis=0, keepdims=True)", "axis"),
    (CENTRE, "def f(X): return X - X.mean(axis=1)", "keepdims"),
    (CENTRE, "def f(X): return X.T - X.mean(axis=1)", "rows-for-columns"),
    (WINNER, "def f(X): return X.argmax(axis=1) + 1", "off-by-one"),
    (WINNER, "def f(X): return X.max(axis=1)", "value-for-position"),
    (SCORES, "def f(X, w): return w @ X", "rows-for-columns"),
    (SCORES, "def f(X, w): return X * w", "entrywise-product"),
    (SCORES, "def f(X, w): return (X @ w)[:, None]", "wrong-form"),
    (SCORES, "def f(X, w):\n  for x in X:\n    return x @ w", "return-in-loop"),
    (SQUARES, LOOP.format("len(v)", "+=", "    "), "return-in-loop"),
    (SQUARES, LOOP.format("len(v)", "=", "  "), "overwritten"),
    (SQUARES, LOOP.format("len(v) - 1", "+=", "  "), "off-by-one"),
    (SQUARES, LOOP.format("1, len(v)", "+=", "  "), "off-by-one"),
    (SQUARES, LOOP.format("len(v) + 1", "+=", "  "), "off-by-one"),
    (SQUARES, LOOP.format("3", "+=", "  "), "fixed-size"),
    (SQUARES, "def f(v): return v[0] ** 2 + v[1] ** 2 + v[2] ** 2", "fixed-size"),
    (SQUARES, "def f(v): return np.sum(v ^ 2)", "power-sign"),
    (SQUARES, "def f(v): return np.sum(v) ** 2", "brackets"),
    (SQUARES, "def f(v): return v ** 2", "not-added-up"),
    (
        LUCK,
        "def f(y, z): return sum(np.mean(y == c) * np.mean(z == c) for c in range(3))",
        "assumed-labels",
    ),
]


@pytest.mark.parametrize(("problem", "answer", "cause"), KINDS, ids=[kind[1] for kind in KINDS])
def test_a_kind_of_mistake_is_named(problem, answer, cause):
    feedback = problem.check(run_cell(answer))
    assert (feedback.status, feedback.cause) == ("wrong", cause)


@pytest.mark.parametrize(
    "kind", [KINDS[i] for i in (0, 1, 2, 7, 9, 13, 16, 22, 23, 24, 25, 27)], ids=lambda k: k[1]
)
def test_the_commonest_kinds_are_named_from_behaviour_alone(kind):
    problem, answer, cause = kind
    assert problem.check(run_cell(answer, keep_source=False)).cause == cause


def test_a_repair_points_at_its_line_and_does_not_give_the_mended_code():
    reason = SQUARES.check(run_cell(LOOP.format("len(v) - 1", "+=", "  "))).reason
    assert "`for i in range(len(v) - 1):`" in reason and "range(len(v))" not in reason


def test_an_unrelated_function_is_given_no_cause():
    feedback = RATIO.check(run_cell("def f(a, r): return np.sin(a) + np.cos(3 * r)"))
    assert (feedback.status, feedback.cause) == ("wrong", None)
    assert "expected" in feedback.message and "expected" not in feedback.reason


def test_a_shape_error_is_told_in_the_students_own_names():
    answer = run_cell("def f(rows, weights): return np.ones(17) * rows + weights[99]")
    feedback = SCORES.check(answer)
    m, n = SCORES.all_cases()[0][0].shape
    assert feedback.cause == "shapes-differ"
    assert f"`rows` has shape ({m}, {n})" in feedback.message
    assert f"`weights` has shape ({n},)" in feedback.message


def test_a_wrong_earlier_step_is_blamed_and_not_the_function_that_calls_it():
    caller = "def f(v): return np.sum(square(v))"
    problem = exercise(f"def square(v): return v ** 2\n{caller}", SQUARES.draw)
    feedback = problem.check(run_cell(f"def square(v): ...\n{caller}"))
    assert feedback.cause == "earlier-step" and "`square`" in feedback.reason


def test_of_several_results_the_wrong_one_is_named():
    problem = exercise("def f(v): return v[v > 0], np.sum(v > 0)", SQUARES.draw)
    feedback = problem.check(run_cell("def f(v): return v[v > 0], len([7, *v[v > 0]])"))
    assert feedback.cause == "off-by-one" and "result number 2" in feedback.reason


def test_a_loose_stopping_test_is_not_blamed_on_whichever_change_tightens_it():
    problem = find_exercise("dual_centre")
    loose = problem.solution_code().replace("1e-12 * t", "0.05 * t") + "\nf = dual_centre"
    assert (
        problem.check(run_cell(loose, dict(problem.solution.__globals__))).cause == "stopped-early"
    )


def test_a_judge_accepts_any_right_result():
    def judge(root, square):
        return None if np.isclose(root**2, square) else Diagnosis("no-root", "Square it.")

    problem = exercise("def f(x): return x ** 0.5", lambda rng: (rng.random(),), judge=judge)
    assert problem.check(run_cell("def f(x): return -np.sqrt(x)")).status == "correct"
    assert problem.check(run_cell("def f(x): return np.cos(x) + 9")).cause == "no-root"


@pytest.mark.parametrize(
    ("solution", "answer", "cause"),
    [
        (0.731, 73, "percentage"),
        (0.731, 0.27, "complement"),
        (0.731, 0.7, "rounding"),
        (0.731, (0, 73), "decimal-comma"),
        (0.731, "0.73", "text-for-number"),
        (0.731, [0.731], "wrong-form"),
        (0.731, 0.5, None),
        ([0.62, 0.47], [0.62, 47], "percentage"),
        ([0.62, 0.47], [0.47, 0.62], "reversed-order"),
        ([0.62, 0.47], {0.47, 0.62}, "wrong-form"),
        ([[1, 2], [3, 4]], [[1, 3], [2, 4]], "rows-for-columns"),
        (1911, 1910, "off-by-one"),
        (1911, 1900, None),
        (1911, 10**400, "too-large"),
        (5, 5 + 5j, "complex-number"),
        ({2, 4}, [1, 3], "off-by-one"),
        ({2, 4}, {2}, "missing-item"),
        ({2, 4}, (2, 4, 5), "extra-item"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_kind_of_wrong_value_is_named(solution, answer, cause):
    tolerance = 0.006 if "." in repr(solution) else 1e-6
    feedback = ByHand(name="x", solution=solution, tolerance=tolerance).check(answer)
    assert (feedback.status, feedback.cause) == ("wrong", cause)
    assert ("more decimals" in feedback.message) == (cause == "rounding")


@pytest.mark.parametrize("answer", [{4, 2}, [4, 2], (2.0, 4.0), np.array([4, 2])])
def test_any_order_will_do_for_a_set(answer):
    assert ByHand(name="x", solution={2, 4}).accepts(answer)


def test_two_unlisted_slips_are_both_named():
    feedback = SQUARES.check(run_cell(LOOP.format("1, len(v)", "-=", "  ")))
    assert "off by one" in feedback.reason and "sign" in feedback.reason and feedback.has_more


def test_a_repair_that_fits_only_the_checked_cases_is_no_cause():
    drawn = itertools.count()  # the sixteen cases of a check all have three entries

    def draw(rng):
        return (rng.random(3 if next(drawn) < 16 else 4),)

    sizes = exercise("def f(v): return v.mean()", draw)
    feedback = sizes.check(run_cell("def f(v): return v.sum() / 3 + 1"))
    assert feedback.cause is None or feedback.has_more  # dropping the 1 passes, and is not enough


def test_a_loop_is_blamed_only_where_there_is_one():
    feedback = SQUARES.check(run_cell("def f(v): return v[0] * v[0]"))
    assert "first row or entry" in feedback.reason and "loop" not in feedback.reason


def test_the_first_step_that_differs_is_shown():
    solution = "def f(v):\n  a = np.exp(v)\n  b = np.sin(a)\n  return np.cos(b)"
    answer = run_cell("def f(v): return np.cos(np.tanh(np.exp(v)))")
    feedback = exercise(solution, SQUARES.draw).check(answer)
    assert feedback.cause is None and "as far as `a`. We work out `b = " in feedback.message


def test_a_warning_is_passed_on():
    assert "divide by zero" in SQUARES.check(run_cell("def f(v): return np.log(v * 0)")).message


def test_a_function_that_cuts_integers_off_is_refused_unless_they_make_no_sense():
    text = "def f(X):\n  Z = np.zeros_like(X)\n  Z[:] = X - X.mean(axis=1)[:, None]\n  return Z"
    assert CENTRE.check(run_cell(text)).cause == "integer-array"
    assert CENTRE.accepts(run_cell(text.replace("like(X)", "like(X, float)")))
    assert dataclasses.replace(CENTRE, integers=False).accepts(run_cell(text))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return v.copy().sort()[0]", "none-used"),
        ("return sum(range(print()))", "none-used"),
        ("return v.sum[0]", "function-not-called"),
        ("return np.sum[v]", "function-not-called"),
        ("return np.exp[v]", "function-not-called"),
        ("return sum(range(...))", "unfinished"),
        ("return list(v) @ list(v)", "list-for-array"),
        ("return np.eye(2).tolist()[0, 1]", "list-for-array"),
        ("return sum(range(v.shape))", "list-for-array"),
        ("return list(v)[len(v) / 2]", "fractional-index"),
        ("return float(v[0])[0]", "too-many-indices"),
        ("return zip(v, v)[0]", None),
        ("return broadcast", "undefined-name"),
    ],
)
def test_an_error_is_blamed_on_the_value_that_caused_it(body, cause):
    with pytest.raises(StudentError) as raised:
        calls.call(run_cell(f"def f(v): {body}"), np.ones(3))
    assert raised.value.cause == cause


@pytest.mark.parametrize(
    ("solution", "answer"),
    [(0, 0.5), ([0.9, 0], [0.9, 0.3]), ([3, 0], [3, 1]), (0.08, 0), (150.5, 0)],
)
def test_no_relation_is_seen_in_what_is_only_a_small_number(solution, answer):
    assert ByHand(name="x", solution=solution, tolerance=0.01).check(answer).cause is None


def test_a_result_that_is_always_zero_has_not_lost_its_decimals():
    assert SHARE.check(run_cell("def f(v, t): return 0")).cause == "unused-argument"


def test_labels_that_are_floats_are_not_taken_for_ties():
    problem = exercise(
        "def f(y, z): return np.mean(y == z)", lambda rng: tuple(1.0 * y for y in labels(rng))
    )
    answer = run_cell("def f(y, z): return np.tanh(np.dot(y == 2, z == 2) / 7)")
    assert problem.check(answer).cause is None


def test_a_seed_alone_is_no_use_of_chance():
    answer = run_cell("def f(v):\n  np.random.seed(0)\n  return np.mean(v ** 2) + v[0]")
    assert SQUARES.check(answer).cause != "needless-chance"


@pytest.mark.parametrize(
    ("solution", "answer", "options"),
    [
        (
            "def f(v, t=2): return np.sum(v ** t)",
            "def f(v, t=2): return np.sin(v + t).sum()",
            {"cases": [(np.ones(2), 3)]},
        ),
        (
            "def g(x): return x ** 2\ndef f(v): return sum(map(g, v))",
            "def g(x): return x ** 2\ndef f(v): return np.sin(np.cos(np.tanh(g(v)) + 7)).prod()",
            {},
        ),
        (
            "def f(v): return v.max()",
            "def f(v): return np.linspace(-9, -8, retstep=True)[0][len(v)]",
            {"judge": lambda result, v: "Too low." if result < v.max() else None},
        ),
    ],
)
def test_any_style_of_solution_or_answer_gets_feedback(solution, answer, options):
    feedback = exercise(solution, SQUARES.draw, **options).check(run_cell(answer))
    assert feedback.status == "wrong"


def test_a_mistake_keeps_the_solutions_defaults():
    problem = exercise("def f(v, *, power=2): return v ** power", SQUARES.draw)
    assert problem.wrong_function(Mistake({"v **": "-v **"}))(3) == -9


def test_a_large_count_is_exact():
    orders = ByHand(name="x", solution=3628800)
    assert orders.accepts(3628800.0) and orders.check(3628801).cause == "off-by-one"
    assert "number 2 of 2" in ByHand(name="x", solution=[1, 10**7]).check([1, 10**7 + 3]).reason


def test_capitals_matter_in_a_functions_result_and_not_in_a_word_that_is_typed():
    words = exercise("def f(texts): return [t.lower() for t in texts]", lambda rng: ([" Win"],))
    assert words.accepts(words.solution) and not words.accepts(lambda texts: list(texts))
    assert ByHand(name="x", solution={"spam", "Ham"}).accepts([" ham", "SPAM"])
