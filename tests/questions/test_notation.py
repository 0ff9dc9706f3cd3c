"""How a drawn question writes its numbers, and reads those that are typed."""

import pytest

from coursekit.exercises.catalogue import questions
from coursekit.exercises.homework import rng_for
from coursekit.exercises.notation import Field, paragraphs, typed_number


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.625, ".2f", "0.63"),
        (-0.0625, "", "−0.063"),
        (0.1 + 0.2, "", "0.3"),
        (-1e-17, "", "0"),
        (1234567, "", "1234567"),
        (1234567, ".0f", "1234567"),
        (10**12, ".2f", "1000000000000.00"),
        (-2, "p", "(−2)"),
        (-2, "+", "− 2"),
        ([1, -2.5], "", "(1, −2.5)"),
        ([1, -2.5], "|", "1 | −2.5"),
    ],
)
def test_a_number_is_written_as_on_paper(value, form, shown):
    assert format(Field(value, str), form) == shown


@pytest.mark.parametrize("text", ["-0.375", " −0,375 ", "- .375", "-3/8", "3 / -8", "－０。３７５"])
def test_a_number_is_read_as_people_type_it(text):
    assert typed_number(text, whole=False) == -0.375


@pytest.mark.parametrize("text", ["1,200", "1 200", "1\u202f200"])
def test_a_whole_answer_may_have_its_thousands_set_apart(text):
    assert typed_number(text, whole=True) == 1200


@pytest.mark.parametrize("text", ["", "a half", "1/0", "nan", "1e999", "1, 2", "1/2/3", "5²"])
def test_anything_else_is_no_number(text):
    assert typed_number(text, whole=False) is None


def test_text_stays_text():
    assert "<b>" not in paragraphs("<b>\n\n| <b> | x |\n| y | <b> |")


def test_an_unknown_mistake_is_placed_in_its_box():
    (kind,) = (kind for kind in questions("pure_accuracy") if kind.name == "luck_and_skill")
    asked = kind.ask(rng_for(1, kind.name))
    assert asked.check([str(asked.answer[0]), "77"]).message == "Look again at “PA”."
