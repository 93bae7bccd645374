import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from topes_py.errors import InvalidFormat, LimitExceeded, TopesError
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

PHONE = """\
Usually like 415-555-0123:
  The area code is 3 digits, followed by "-".
  The area code is often a number from 200 to 999.
  The area code never ends with "11".
  Part 2 is 3 digits, followed by "-".
  Part 3 is 4 digits.
Sometimes like 4155550123:
  Part 1 is 10 digits.
The value may be empty."""


@given(strategies.formats)
def test_printing_loses_nothing(fmt):
    assert from_english(to_english(fmt)) == fmt


@pytest.mark.parametrize(
    "retyped",
    [
        PHONE,
        PHONE.upper(),
        PHONE.lower(),
        PHONE.replace(" ", " \t "),
        PHONE.replace(" ", "\u00a0"),
        PHONE.replace(".\n", "\n"),
        PHONE.replace("\n", "\r\n\r\n"),
        PHONE.replace("\n", " "),
        PHONE.replace(", ", ",\n"),
        "\ufeff" + PHONE,
        re.sub('"(.*?)"', "\u201c\\1\u201d", PHONE),
    ],
)
def test_how_it_is_typed_makes_no_difference(retyped):
    assert to_english(from_english(retyped)) == PHONE


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("5 digits", "Part 1 is 5 digits."),
        ("The value is five digits", "Part 1 is 5 digits."),
        ("the day is never more than 31", "The day is never more than 31."),
        ("the day never is greater than 31", "The day is never more than 31."),
        ("Part 1 is between 2 and 4 capitals", "Part 1 is 2 to 4 capital letters."),
        ("up to 3 letters and digits", "Part 1 is 1 to 3 letters or digits."),
        ('one of "a", "b", or "c"', 'Part 1 is "a", "b" or "c".'),
        ("2-3 digits. Part 1 is optional", "Part 1, if present, is 2 to 3 digits."),
        (
            'The octet is between 0 and 255. The octet appears 4 times, separated by "."',
            'The octet is a number from 0 to 255, repeated 4 times with "." in between.',
        ),
        (
            '1 digit and is followed by "\u00a0" 75% of the time',
            'Part 1 is 1 digit, followed by "<U+00A0>" 75% of the time.',
        ),
    ],
)
def test_other_wordings(written, printed):
    assert to_english(from_english(written)) == f"Usually:\n  {printed}"


@pytest.mark.parametrize(
    ("english", "message", "advice"),
    [
        ("2 digits\n3 digts", 'line 2 of the format: cannot read "digts"', 'meant "digits"'),
        ('2 digits, folowed by "-"', 'cannot read "folowed"', 'meant "followed by"'),
        ("2 digits, followed by -", 'cannot read "-"', "text in double quotes"),
        ('2 digits, followed by "-', "not closed", "double quotes"),
        ("Part 1 is", "ends too soon", "a number"),
        ("", "no parts", "5 digits"),
        ("1 digit\nSometimes:", "line 2 of the format: a shape has no parts", "5 digits"),
        ("5 to 3 digits", "backwards", "smaller number first"),
        ("0 digits", "cannot be 0", "optional"),
        ("1 digit\nPart 3 is 1 digit", "line 2 of the format: part 3", "in order"),
        ('The day is 2 digits\nThe dya ends with "1"', 'the part "dya"', "spelling"),
        ('"<U+0000>"', "not a character", "code point"),
        ('""', "empty", "may be empty"),
        ('1 digit. 1 letter. The value is never "1a"', "several parts", "which part"),
    ],
)
def test_what_cannot_be_read_is_named(english, message, advice):
    with pytest.raises(InvalidFormat) as caught:
        from_english(english)
    assert message in caught.value.message
    assert advice in f"{caught.value.detail} {caught.value.hint}"


@pytest.mark.parametrize(
    "english",
    ["1 digit\n" * 251, "Usually: 1 digit\n" * 101, " " * 1_000_001, "9" * 5000 + " digits"],
    ids=["parts", "shapes", "length", "number"],
)
def test_limits(english):
    with pytest.raises(LimitExceeded):
        from_english(english)


@given(strategies.formats, st.randoms(use_true_random=False))
def test_damaged_english_gives_a_format_or_a_clean_error(fmt, rng):
    words = to_english(fmt).split(" ")
    words[rng.randrange(len(words))] = rng.choice([*words, "", '"', "\n"])
    try:
        damaged = from_english(" ".join(words))
    except TopesError:
        return
    assert from_english(to_english(damaged)) == damaged
