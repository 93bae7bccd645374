import math

import pytest
from hypothesis import given

from tests import strategies
from topes_py.errors import LimitExceeded
from topes_py.matching.matcher import score
from topes_py.model.text import Text
from topes_py.notation.parser import from_english

PHONE = """
Usually:
  The area code is 3 digits, followed by "-".
  The area code is often between 200 and 999.
  The area code never ends with "11".
  Part 2 is 4 digits.
  Part 2 rarely starts with "0".
Sometimes:
  Part 1 is 7 digits.
"""
IPV4 = 'The octet is a number from 0 to 255, repeated 4 times with "." in between.'


@pytest.mark.parametrize(
    ("english", "scores"),
    [
        (PHONE, {"415-1234": 1, "115-1234": 0.4, "415-0234": 0.1, "115-0234": 0.04}),
        (PHONE, {"4151234": 0.5, "411-1234": 0, "415 1234": 0, "": 0}),
        (IPV4, {"0.10.255.007": 1, "1.2.3.256": 0, "1.2.3": 0, "1.2.3.4.5": 0, "1.2.3.-4": 0}),
        ("The day is never more than 31", {"31": 1, "32": 0, "NaN": 0, "1_0": 0}),
        ("a number from -1.5 to 1.5", {"-1.25": 1, "1.51": 0, "1.": 0, "--1": 0}),
        ('2 letters, often followed by "-". 1 digit', {"ab-1": 1, "ab1": 0.4, "ab+1": 0}),
        ('1 digit. Part 2, if present, is "x", preceded by "/"', {"1": 1, "1/x": 1, "1/": 0}),
        ("4 digits", {"41\u00b27": 0, "\u0661\u0662\u0663\u0664": 0, "1234\n": 0}),
        ("4 digits of any script", {"\u0661\u0662\u0663\u0664": 1, "41\u00b27": 0}),
        ("5 letters", {"Ren\u00e9e": 1, "Rene\u0301e": 1, "Req\u0303ee": 1, "Req\u0303e": 0}),
        ("2 capital letters", {"\u0416\u00c9": 1, "Q\u0301": 0, "\u4e2d\u6587": 0}),
        ("1 digit. The value may be empty", {"": 1}),
        ("1 digit. The value is rarely empty", {"": 0.1}),
        ("1 digit, optional", {"": 0}),
    ],
)
def test_scores(english, scores):
    fmt = from_english(english)
    assert {value: score(fmt, value) for value in scores} == scores


def test_the_best_reading_wins():
    fmt = from_english("1 to 3 digits. Part 1 is often more than 100. 1 to 3 digits.")
    assert score(fmt, "1234") == 1


def test_many_soft_lapses_never_reach_zero():
    fmt = from_english('1 digit, repeated 1 or more times with "," in between, rarely "1"')
    assert 0 < score(fmt, ",".join("1" * 5000)) < 1e-50


@pytest.mark.parametrize(
    "english",
    [
        "1 or more letters.\n" * 12,
        '1 or more letters, repeated 1 or more times with "a" in between',
    ],
)
def test_ambiguous_formats_stay_within_the_step_limit(english):
    assert score(from_english(english), "a" * 20_000 + "!") == 0


def test_a_hopeless_search_is_refused():
    fmt = from_english('1 or more letters, often "b".\n' * 3)
    with pytest.raises(LimitExceeded, match="steps"):
        score(fmt, "a" * 20_000)


def by_brute_force(fmt, value):
    """Tries every way to cut the value, straight from the definition of a score."""
    text = Text(value)

    def factor(constraints, found):
        broken = (c for c in constraints if c.holds(found) != (c.confidence >= 50))
        return math.prod(min(c.confidence, 100 - c.confidence) / 100 for c in broken)

    def pieces(start):
        return ((end, text.between(start, end)) for end in range(start, len(text) + 1))

    def wrapped(wrapping, start):
        named = {"", *(separator for c in wrapping.constraints for separator in c.texts)}
        return ((end, factor(wrapping.constraints, s)) for end, s in pieces(start) if s in named)

    def occurrences(part, start, count):
        for end, found in pieces(start):
            if own := factor((part.pattern, *part.tests), found):
                if count in part.count:
                    yield end, own
                for again in (at for at, s in pieces(end) if s in part.between):
                    yield from ((e, own * f) for e, f in occurrences(part, again, count + 1))

    def rest(parts, start):
        if not parts:
            return float(start == len(text))
        part, *others = parts
        readings = [
            a * b * c * rest(others, end)
            for opened, a in wrapped(part.before, start)
            for closed, b in occurrences(part, opened, 1)
            for end, c in wrapped(part.after, closed)
        ]
        return max([*readings, rest(others, start) if part.optional else 0])

    return max(shape.score * rest(shape.parts, 0) for shape in fmt.shapes)


@given(strategies.with_values(12))
def test_agrees_with_brute_force(case):
    fmt, values = case
    for value in (value for value in values if 0 < len(value) <= 16):
        assert score(fmt, value) == pytest.approx(by_brute_force(fmt, value), rel=1e-9, abs=0), (
            value
        )
