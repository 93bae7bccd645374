"""Decides when the case of a letter says nothing.

That takes two things. The format must have a code or a listed word at that place, since in a name
or a sentence "us" is not "US". And the value must look typed without regard to case: "t4r 2b7" and
"ON HOLD" do, but "dQw4w9" and "5 mW" do not.
"""

import re

from topes_py.model.characters import DIGITS
from topes_py.model.constraints import Literal, Pattern, Span, satisfies
from topes_py.model.format import Part
from topes_py.reformatting.notations import is_address, is_known_code
from topes_py.reformatting.punctuation import words

_LONGEST_ABBREVIATION = 5  # As a ticker symbol is. Past it, letters of no fixed length are a word.

# The units that are another unit in another case: milli and mega, pico and peta, bit and byte.
_UNIT = "(?:m(?:[abglmsvw]|[aw]h|hz|pa|ev|mol)|p[aw]|[kmgtp]?i?b(?:its?|ps|ytes?)?)"
# After a number there are more: 5 m and 5 M, 5 nm and 5 NM, 5 cal and 5 Cal.
_QUANTITY = rf"(?:\d+[dhmsx])*\d+(?:[- ]?{_UNIT}| ?(?:[a-z]|m[a-z]|p[fgs]|n[ms]|kn|cal)[23]?)"
_HAS_UNIT = re.compile(rf"^\W*{_UNIT}\W*$|\b{_QUANTITY}\b", re.ASCII | re.IGNORECASE)


def is_code_length(length: Span) -> bool:
    """Whether a part of this length is a piece of a code, and not a word or an amount."""
    return length.is_fixed or (length.high is not None and length.high <= _LONGEST_ABBREVIATION)


def casings(text: str, part: Part, value: str) -> list[str]:
    """This stretch of the value if it suits the part, or else the other cases of it that do."""
    rules = (part.pattern, *part.tests)
    if satisfies(text, rules):
        return [text]
    expected = [rule for rule in rules if rule.is_expected]
    others = [listed for rule in expected if isinstance(rule, Literal) for listed in rule.texts]
    lengths = [rule.length for rule in expected if isinstance(rule, Pattern)]
    if any(map(is_code_length, lengths)) and _may_be_code(text, value):
        others += [text.upper(), text.lower()]
    alike = (other for other in others if is_same_but_for_case(text, other))
    return [other for other in dict.fromkeys(alike) if satisfies(other, rules)]


def _may_be_code(text: str, value: str) -> bool:
    """With no digit in the value, only a whole word in one case is: "ca", but not cobalt's "Co"."""
    has_digit = "1" in DIGITS.mask(value)
    return has_digit or (text in words(value) and text in (text.upper(), text.lower()))


def is_same_but_for_case(text: str, other: str) -> bool:
    """Letter for letter, both ways: a sharp s is not "SS", nor a dotless i an "I"."""
    return len(text) == len(other) and (text.lower(), text.upper()) == (
        other.lower(),
        other.upper(),
    )


def is_safe(value: str, text: str) -> bool:
    """Whether the text's case says what the value's does."""
    typed = words(value)
    if "".join(typed) == "".join(words(text)):
        return True
    if is_known_code(value):
        return all(map(_is_in_plain_case, typed))
    if is_address(value) or _HAS_UNIT.search(value) or _HAS_UNIT.search(text):
        return False
    return _is_in_plain_case(value) or all(word == word.capitalize() for word in typed)


def _is_in_plain_case(text: str) -> bool:
    return text in (text.lower(), text.upper(), text.capitalize())
