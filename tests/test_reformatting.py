import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from topes_py import builtins
from topes_py.matching.matcher import score
from topes_py.model.characters import ASCII_CAPITALS, ASCII_LOWERCASE, DIGITS
from topes_py.model.constraints import Pattern, Side, Span, Wrapped
from topes_py.model.format import Format, Part, Shape
from topes_py.model.text import normalize
from topes_py.notation.parser import from_english
from topes_py.reformatting import reformat

NAMED_DATE = """
Usually: The year is 4 digits, followed by "-". The month is 2 digits, followed by "-".
  The day is 2 digits.
Sometimes: The day is 2 digits, followed by "/". The month is 2 digits, at most 12, followed by "/".
  The year is 4 digits.
"""
MONTH_FIRST = """Sometimes: The month is 2 digits, at most 12, followed by "/".
  The day is 2 digits, followed by "/". The year is 4 digits."""
EITHER_DATE = NAMED_DATE + MONTH_FIRST
UNPADDED_DATE = """
Usually: The year is 4 digits. The month is 1 to 2 digits. The day is 1 to 2 digits.
Sometimes: The day is 1 to 2 digits, followed by "/". The month is 1 to 2 digits, followed by "/".
  The year is 4 digits."""
YEAR_DAY_MONTH = """The year is 4 digits, followed by "/". The day is 2 digits, followed by "/".
  The month is 2 digits."""
NAMED_PERSON = """
Usually: The first is 1 or more letters, followed by a space. The last is 1 or more letters.
Sometimes: The last is 1 or more letters, followed by ", ". The first is 1 or more letters."""
NAMED_AMOUNT = """
Usually: The whole is 1 or more digits, followed by ".". The cents is 2 digits.
Sometimes: The whole is 1 or more digits, preceded by "(", followed by ".".
  The cents is 2 digits, followed by ")".
Sometimes: The whole is 1 or more digits, followed by "/". The cents is 2 digits."""
WORDS = '1 or more letters, digits or ".", repeated 1 or more times with a space in between'
AMOUNT = '1 to 3 digits, repeated 1 or more times with "," in between'
LEARNED_POSTCODE = """2 capital letters. 1 or more digits, followed by a space. 1 digit.
  2 capital letters."""
POWER = '1 or more digits, followed by a space. "kW" or "MW"'


def named(english):
    return builtins.load(english) if english in builtins.names() else from_english(english)


def like(example):
    """A format with the example's signs, and the lengths and cases of its letters and digits."""
    parts = []
    for before, run, after in re.findall(r"(^[\W_]*)?([0-9]+|[a-z]+|[A-Z]+)([\W_]*)", example):
        characters = next(c for c in (DIGITS, ASCII_LOWERCASE, ASCII_CAPITALS) if run[0] in c)
        sides = [(before, Side.BEFORE), (after, Side.AFTER)]
        signs = [Wrapped((sign,), side) for sign, side in sides if sign]
        parts.append(Part((Pattern(characters, Span(len(run), len(run))), *signs)))
    fmt = Format((Shape(tuple(parts)),))
    assert score(fmt, example) == 1
    return fmt


@pytest.mark.parametrize(
    ("value", "mended"),
    [
        ("\ufeff KD-2041\u00a0\n", "KD-2041"),
        ("KD\u2011\u200b2041", "KD-2041"),
        ("\u202d415-555-0123\u202c", "415-555-0123"),
        ("Fort  Morgan", "Fort Morgan"),
        ("Reno,NV", "Reno, NV"),
        ("2 %", "2%"),
        ("$ 5", "$5"),
        ("\u22125", "-5"),
        ("kd 2041", "KD-2041"),
        ("Kd2041", "KD-2041"),
        ("KD - 2041", "KD-2041"),
        ("KD 2041", "KD2041"),
        ("ms-2041", "MS-2041"),
        ("ord 2024 0017", "ORD-2024-0017"),
        ("ca", "CA"),
        ("en-us", "en-US"),
        ("5mW", "5 mW"),
        ("1234ab", "1234 AB"),
        ("t4r-2b7", "T4R 2B7"),
        ("(415) 555-0123", "4155550123"),
        ("415.555.0123", "(415) 555-0123"),
        ("415 - 555 - 0123", "415-555-0123"),
        ("123456789", "123-45-6789"),
        ("978-0-306-40615-7", "9780306406157"),
        ("gb29nwbk60161331926819", "GB29 NWBK 6016 1331 9268 19"),
        ("00-1b-63-84-45-e6", "00:1B:63:84:45:E6"),
        ("3-24-2020", "3/24/2020"),
        ("05.05.2020", "05/05/2020"),
        ("11/172014", "11/17/2014"),
        ("4 MAR 2020", "4-MAR-2020"),
        ("2020/03/04 09:30", "2020-03-04 09:30"),
    ],
)
def test_another_way_to_write_the_same_is_mended(value, mended):
    assert reformat(like(mended), value) == mended


# Each pair is one or two small steps apart, and may say two things.
TWINS = {
    "signs": ["(1,500)|1,500", "-5|5", "5-|5", "+5|5", "- 5|-5", "\u20145|-5", "b-|b", "<5|5"],
    "inner minus": ["UTC-5|UTC5", "UTC 5|UTC-5", "1e5|1e-5", "x 2.5|x-2.5", "5 - 3|5 -3"],
    "decimals": ["1,500|1.500", "1,500|1500", "1, 500|1,500", ".5|5", "415555.0123|4155550123"],
    "long amounts": ["123.456.789|123456789", "123,456,789|123-456-789", "98011.1234|98011-1234"],
    "ranges": ["1-2|1/2", "1-2|12", "25/2|25 2", "1 1/2|11/2", "10000-20000|1000020000"],
    "years": ["2006-2008|20062008", "2006/2008|20/06/2008", "20062008|20-06-2008"],
    "groups": ["1 23|12 3", "1 23|123", "1\u200b23|123", "1.2.34|12.3.4", "A1-2|A12"],
    "long groups": ["1234-5678-90|12345-678-90", "1-2-3456789|123456789"],
    "dates": ["03.04.2020|03/04/2020", "03042020|03-04-2020", "20121011|20-12-1011"],
    "unpadded dates": ["2020-1-11|2020111", "1/13/2020|1132020", "10-11-12|10/11/12"],
    "times": ["1:30|1.30", "130|1:30", "3:33|3 33", "2020/03/04 1:30|2020-03-04 1.30"],
    "units": ["5 mW|5 MW", "5 mw|5 MW", "8 Mb|8 MB", "Mb|MB", "5m|5M", "max 5 mg|MAX 5 MG"],
    "more units": ["10-20 nm|10-20 NM", "5m30s|5M30S", "8 mb/s|8 MB/S", "10-K|10K", "Co|CO"],
    "identifiers": ["dQw4w9|DQW4W9", "aB12|AB12", "a_b|a-b", "notes.txt|NOTES.TXT"],
    "chosen case": ["POINT (7 w41)|POINT (7 W41)", "KD-20-ab|KD-20-AB"],
    "addresses": ["ANN@X.ORG|ann@x.org", "ann lee@x.org|ann.lee@x.org", "x.org/AB1|x.org/ab1"],
    "links": ["x.org/a\u2013b|x.org/a-b", "x.org/a 1|x.org/a-1", "/a  b|/a b"],
    "networks": ["10.0.0/8|10.0.0.8", "10.0.0:80|10.0.0.80", "192168100200|192.168.100.200"],
    "versions": ["1.10|11.0", "1.2.3|1.2-3", "v1.2|v12", "1.2.3|123"],
    "zeros": ["007|7", "2020-3-4|2020-03-04"],
    "brackets": ["(A)|A", "Ale (2010)|Ale (2010", "Main St|Main St.", "Road,|Road"],
    "marks": [
        "5%|5",
        "$5|5",
        "$5|\u00a35",
        "#5|5",
        "we'll|well",
        "5'|5",
        "r\u00e9sum\u00e9|resume",
    ],
    "words": ["no table|notable", "re-sign|resign", "12A Elm|12 A Elm", "polish|Polish"],
    "lines": ["LLR\nLLR|LLR LLR", "1\t2|1 2"],
}


@pytest.mark.parametrize("pair", [pair for pairs in TWINS.values() for pair in pairs])
def test_a_value_never_becomes_one_that_may_say_something_else(pair):
    value, twin = pair.split("|")
    assert reformat(like(twin), value) is None


@pytest.mark.parametrize(
    ("english", "value", "expected"),
    [
        ("ca_postal", "t4r2b7", "T4R 2B7"),
        ("ca_postal", "T4R 2B", None),
        ("us_postal", "98 011", "98011"),
        ("email", "ann@example .org", "ann@example.org"),
        ("email", "ann@example.org. Thanks", None),
        ("uk_postal", "m11ae", "M1 1AE"),
        ("uk_postal", "sw1a 1pa", "SW1A 1PA"),
        ("us_phone", "(415) 555\u20130123", "415-555-0123"),
        ("us_phone", "415.555.0123", "415-555-0123"),
        ("us_phone", "4155550123", "415-555-0123"),
        ("us_phone", "41 55 55 01 23", None),
        ("us_phone", "1-415-555-0123", None),
        ("e164_phone", "4155550123", None),
        ("e164_phone", "+1 (415) 555-0123", "+14155550123"),
        ("e164_phone", "+44 (0)20 7946 0018", None),
        ("us_postal", "980111234", "98011-1234"),
        ("us_postal", "9801", None),
        ("uuid", "123e4567e89b42d3a456426614174000", "123e4567-e89b-42d3-a456-426614174000"),
        ("ipv4", "10.0.0/8", None),
        ("ipv4", "1234", None),
        ("email", " ann@example.org\n", "ann@example.org"),
        ("email", "ann lee@example.org", None),
        ("iso_date", "2020/02/29", "2020-02-29"),
        ("iso_date", "20200304", "2020-03-04"),
        ("iso_date", "03/04/1011", None),
        (WORDS, "Ldc Unit 25/2", None),
        (WORDS, "Wright Institute (The)", None),
        (AMOUNT, "(1,500)", None),
        (LEARNED_POSTCODE, "sw111aa", "SW11 1AA"),
        (POWER, "5MW", "5 MW"),
        (POWER, "5 mW", None),
        ("1 or more digits", "100 200 300", None),
        ("1 or more capital letters", "us", None),
        ("7 capital letters", "stra\u00dfe", None),
        ("2 capital letters", "\u0131t", None),
        ('"Open" or "On hold"', "ON  HOLD", "On hold"),
        ('"Open" or "On hold"', "On Hold", "On hold"),
        ('"Yes" or "No"', "NO", "No"),
        ('"Polish" or "polish"', "POLISH", None),
        ('1 capital letter, followed by "-" or "+". 2 digits', "T 05", None),
        ('2 capital letters, followed by "-" or a space. 2 digits', "kd 20", "KD 20"),
        ('1 to 2 capital letters. 1 to 2 digits, followed by "-". 1 to 2 digits', "A123", None),
        (NAMED_DATE, "03/04/2020", "2020-04-03"),
        (EITHER_DATE, "03/04/2020", None),
        (EITHER_DATE, "23/04/2020", "2020-04-23"),
        (EITHER_DATE + ' The era, if present, is "AD".', "03/04/2020", None),
        (UNPADDED_DATE, "11/1/2020", None),
        (YEAR_DAY_MONTH, "2020-03-04", None),
        (NAMED_PERSON, "Lee, Ann", "Ann Lee"),
        (NAMED_AMOUNT, "(15.00)", None),
        (NAMED_AMOUNT, "1/16", None),
    ],
)
def test_the_format_decides_what_takes_a_guess(english, value, expected):
    assert reformat(named(english), value) == expected


def test_the_search_gives_up_where_there_are_countless_layouts():
    fmt = from_english('1 to 5 digits, repeated 1 to 60 times with "-" or a space in between')
    assert reformat(fmt, "1234567890" * 15) is None


@given(case=strategies.with_values(10))
def test_a_result_is_valid_is_final_and_keeps_all_but_separators_and_case(case):
    def content(text):
        return sorted(re.sub(r"[-\s_./:,]", "", normalize(text).lower()))

    fmt, values = case
    for value in values:
        for typed in (value, f" {value.lower()}", value.upper().replace("-", " ")):
            if (result := reformat(fmt, typed)) is not None:
                assert score(fmt, result) == 1
                assert reformat(fmt, result) == result
                assert content(result) == content(typed)


@st.composite
def punctuated(draw, characters):
    """The characters, with signs drawn for before, between and after them."""
    inner = st.sampled_from(["", "", "", *" -.,/:"])
    text = "".join(draw(inner) + character for character in characters[1:])
    return draw(st.sampled_from(["{}"] * 5 + ["-{}", "({})", ".{}", "${}", "{}%"])).format(
        characters[0] + text
    )


@given(data=st.data(), digits=st.text("0123459", min_size=1, max_size=5))
def test_no_sign_of_a_short_number_changes(data, digits):
    """Any of them may be an amount, a range, a fraction, a time or a version."""
    value, twin = data.draw(punctuated(digits)), data.draw(punctuated(digits))
    assert reformat(like(twin), value) == (value if value == twin else None)


@given(data=st.data(), letters=st.text("abe", min_size=2, max_size=6))
def test_no_words_are_split_or_joined(data, letters):
    value, twin = data.draw(punctuated(letters)), data.draw(punctuated(letters))
    assert reformat(like(twin), value) == (value if value == twin else None)


@given(
    code=st.from_regex(r"[A-Z]{2,3}-[0-9]{2,6}", fullmatch=True),
    separator=st.sampled_from(["", " ", "-", "_", " - ", "\u2013"]),
    case=st.sampled_from([str.lower, str.upper, str.capitalize]),
    padding=st.text(" \u00a0\u200b\n", max_size=2),
)
def test_a_code_typed_carelessly_is_mended(code, separator, case, padding):
    typed = padding + case(code.replace("-", separator)) + padding
    is_offset = code.startswith(("UTC", "GMT"))
    assert is_offset or reformat(like(code), typed) == code
