import pytest
from hypothesis import given

from tests import strategies
from topes_py import builtins
from topes_py.matching.matcher import score
from topes_py.model.text import normalize
from topes_py.notation.parser import from_english
from topes_py.reformatting import reformat

US_DATE = '2 digits, followed by "/". 2 digits, followed by "/". 4 digits'
NAMED_DATE = """
Usually: The year is 4 digits, followed by "-". The month is 2 digits, followed by "-".
  The day is 2 digits.
Sometimes: The day is 2 digits, followed by "/". The month is 2 digits, at most 12, followed by "/".
  The year is 4 digits.
"""
EITHER_DATE = f"""{NAMED_DATE}
Sometimes: The month is 2 digits, at most 12, followed by "/". The day is 2 digits, followed by "/".
  The year is 4 digits."""


@pytest.mark.parametrize(
    ("english", "value", "expected"),
    [
        ("ca_postal", "T4R2B7", "T4R 2B7"),
        ("ca_postal", "t4r 2b7", "T4R 2B7"),
        ("ca_postal", "\ufeff T4R\u00a02B7\u200b\n", "T4R 2B7"),
        ("ca_postal", "T4R 2B", None),
        ("uk_postal", "m11ae", "M1 1AE"),
        ("us_phone", "(415) 555\u20130123", "415-555-0123"),
        ("us_phone", "415.555.0123", "415-555-0123"),
        ("us_phone", "4155550123", "415-555-0123"),
        ("us_phone", "41 55 55 01 23", None),
        ("us_phone", "1-415-555-0123", None),
        ("e164_phone", "4155550123", None),
        ("e164_phone", "+1 415 555 0123", "+14155550123"),
        ("e164_phone", "+44 (0)20 7946 0018", None),
        ("us_postal", "980111234", "98011-1234"),
        ("us_postal", "98 011", "98011"),
        ("us_postal", "9801", None),
        ("us_postal", "980.11", None),
        ("us_postal", "-98011", None),
        ("us_postal", "$98011", None),
        ("ipv4", "1234", None),
        ("email", "ann lee@example.org", None),
        ("email", "ann@example .org", "ann@example.org"),
        ("iso_date", "2020/03/04", "2020-03-04"),
        ("iso_date", "20200304", "2020-03-04"),
        ("iso_date", "03/04/1011", None),
        ("iso_date", "2020-3-4", None),
        (US_DATE, "03.04.2020", None),
        (US_DATE, "03-24-2020", "03/24/2020"),
        (NAMED_DATE, "03/04/2020", "2020-04-03"),
        (EITHER_DATE, "03/04/2020", None),
        (EITHER_DATE, "23/04/2020", "2020-04-23"),
        ('1 or more digits, followed by ".". 2 digits', "1250", None),
        ("1 or more digits", "1,250", None),
        ("1 or more digits", "12-15", None),
        ('1 capital letter, followed by ". ". 1 or more letters', "Smith", None),
        ("1 or more capital letters", "stra\u00dfe", None),
        ('"Open" or "On hold"', "ON  HOLD", "On hold"),
    ],
)
def test_a_value_is_rewritten_only_without_a_guess(english, value, expected):
    fmt = builtins.load(english) if english in builtins.names() else from_english(english)
    assert reformat(fmt, value) == expected


@given(case=strategies.with_values(10))
def test_a_result_is_valid_and_has_the_same_letters_and_digits(case):
    def content(text):
        return sorted(c for c in normalize(text).lower() if c.isalnum())

    fmt, values = case
    for value in values:
        if (result := reformat(fmt, value)) is not None:
            assert (score(fmt, result), content(result)) == (1, content(value))
