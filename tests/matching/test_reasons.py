import pytest
from hypothesis import given

from tests import strategies
from topes_py.matching.matcher import score
from topes_py.matching.reasons import explain, faults
from topes_py.notation.parser import from_english

SKU = '2 capital letters, followed by "-". 3 digits.'
HOST = 'The label is 1 or more letters, repeated 2 to 3 times with "." in between.'
POSTAL = "Usually like 12345: 5 digits. Sometimes like 1234: 4 digits."


@pytest.mark.parametrize(
    ("english", "value", "reason"),
    [
        (SKU, "KD-204", None),
        (SKU, "KD-20", "Part 2 has 2 digits; it must have 3."),
        (SKU, "KD-", "Part 2 is missing; it must be 3 digits."),
        (SKU, "KD", 'Part 1 is followed by nothing; it must be followed by "-".'),
        (SKU, "KD_204", 'Part 1 is followed by "_"; it must be followed by "-".'),
        (SKU, "Kd-204", 'Part 1 has "d" in it; it must be 2 capital letters.'),
        (SKU, " KD-204", "Part 1 starts with a space; it must be 2 capital letters."),
        (SKU, "KD-204\n", "Part 2 is followed by a line break; the value must end there."),
        (SKU, "", "The value is empty; it must not be."),
        (HOST, "a..b", 'The label has "." after "."; it must go on with letters.'),
        (HOST, "a.b.", 'The label has nothing after "."; it must go on with letters.'),
        (HOST, "a", "The label appears once; it must appear 2 to 3 times."),
        (HOST, "a.b.c.d", "The label appears 4 times; it must appear 2 to 3 times."),
        ('The symbol is "$". 2 digits', "12", 'The symbol is missing; it must be "$".'),
        ("The value is rarely empty. 1 digit", "", "The value is empty; it rarely is."),
        ('"com" or "edu"', "org", 'Part 1 is "org"; it must be "com" or "edu".'),
        (
            "The day is never more than 31",
            "32",
            'The day is "32"; it must not be more than 31.',
        ),
        (
            '3 digits, preceded by "("',
            "202",
            'Part 1 has "2" where its separator should be; it must be preceded by "(".',
        ),
        (
            '2 digits, often followed by "-". 2 digits, rarely "00"',
            "1200",
            'Part 1 is followed by no separator; it is often followed by "-". '
            'Part 2 is "00"; it is rarely "00".',
        ),
        (
            '2 digits, often followed by "-". 2 digits',
            "12/34",
            'Part 1 is followed by "/"; it is often followed by "-".',
        ),
        (POSTAL, "123", "To be like 12345: part 1 has 3 digits; it must have 5."),
        (
            POSTAL,
            "9801",
            "The value has an unusual shape. "
            "To be like 12345: part 1 has 4 digits; it must have 5.",
        ),
    ],
)
def test_reasons(english, value, reason):
    assert explain(from_english(english), value) == reason


@pytest.mark.parametrize(
    ("english", "value", "stretch"),
    [
        (SKU, "KD-20", (3, 5)),
        (SKU, "KD_204", (2, 3)),
        (SKU, "KD-", (3, 3)),
        ('1 letter. 2 digits, rarely "00"', "q\u030300", (2, 4)),
    ],
)
def test_a_fault_says_where_it_is(english, value, stretch):
    assert [fault[1:] for fault in faults(from_english(english), value)] == [stretch]


@given(strategies.with_values(20))
def test_every_score_below_one_has_a_reason(case):
    fmt, values = case
    for value in values:
        assert (explain(fmt, value) is None) == (score(fmt, value) == 1), value
        assert explain(fmt, value) != ""
