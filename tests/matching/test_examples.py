import pytest
from hypothesis import given

from tests import strategies
from topes_py.matching.examples import valid_example
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english


@pytest.mark.parametrize(
    ("english", "example"),
    [
        ("5 digits", "12345"),
        ('2 capital letters, followed by "-". 3 digits', "AB-123"),
        ('2 digits, from 1 to 12, followed by "/". "x" or "y"', "06/x"),
        ('6 letters, starts with "Mc"', "McAbcd"),
        ("Usually like 90210: 5 digits", "90210"),
        ("Usually like 90210: 3 digits", "123"),
        ('1 digit, is "x"', None),
    ],
)
def test_examples(english, example):
    assert valid_example(from_english(english)) == example


@given(strategies.formats)
def test_an_example_is_always_valid(fmt):
    example = valid_example(fmt)
    assert example is None or score(fmt, example) == 1
