import pytest
from hypothesis import given

from tests import strategies
from tests.inference.columns import column, email
from topes_py.inference.methods import infer
from topes_py.inference.widening import widen
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english


@pytest.mark.parametrize(
    ("english", "example", "sentences"),
    [
        ("5 digits", "12345", ["Part 1 is 5 digits."]),
        ("5 digits", "1234", ["Part 1 is 4 to 5 digits."]),
        ("5 digits", "", ["Part 1 is 5 digits.", "The value may be empty."]),
        ("3 digits", "12A", ["Part 1 is 3 capital letters or digits."]),
        ('"yes" or "no"', "maybe", ['Part 1 is "yes", "no" or "maybe".']),
        ("a number from 1 to 12", "13", ["Part 1 is a number from 1 to 13."]),
        ('2 digits, never "00" or "99"', "00", ["Part 1 is 2 digits.", 'Part 1 is never "99".']),
        (
            '1 digit, repeated 2 times with "." in between',
            "1.2.3",
            ['Part 1 is 1 digit, repeated 2 to 3 times with "." in between.'],
        ),
        (
            "5 digits",
            "12345-6789",
            ["Part 1 is 5 digits.", 'Part 1 is 5 digits, followed by "-".', "Part 2 is 4 digits."],
        ),
        (
            "Usually: 5 digits. Sometimes: 2 letters",
            "ab",
            ["Part 1 is 5 digits.", "Part 1 is 2 letters."],
        ),
    ],
)
def test_the_least_change(english, example, sentences):
    lines = to_english(widen(from_english(english), [example, None])).splitlines()
    assert [line.strip() for line in lines if not line.startswith("Usually")] == sentences


def test_one_address_with_a_plus_sign_lets_in_others_and_no_more():
    fmt = infer(column(email, 200))
    assert 0 < score(fmt, "mira+shop@example.org") < 1
    wider = widen(fmt, ["mira+shop@example.org"])
    assert len(wider.shapes) == len(fmt.shapes)
    assert score(wider, "jo+news@example.com") == 1
    assert score(wider, "jo#news@example.com") < 1


@given(strategies.with_values(12))
def test_the_examples_become_valid_and_no_score_falls(case):
    fmt, values = case
    wider = from_english(to_english(widen(fmt, values[:3])))
    assert {score(wider, value) for value in values[:3]} == {1}
    assert [v for v in values if score(wider, v) < score(fmt, v)] == []
