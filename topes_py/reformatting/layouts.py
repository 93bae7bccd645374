"""Finds the ways to deal a value's letters and digits out to a shape's parts, in their order.

A layout has the shape's separators in place of the value's, and the case that each part asks for.
It is only a proposal, and may well say something else: "1.2" is a layout of "1/2".
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topes_py.model.characters import DIGITS, LETTERS
from topes_py.model.format import Part, Shape
from topes_py.reformatting.casing import casings, is_code_length, is_same_but_for_case
from topes_py.reformatting.notations import is_known_code
from topes_py.reformatting.punctuation import SIGNS

_MOST_LAYOUTS = 200  # A code has a handful at any one part. This bounds the time for other values.


class TooManyLayouts(Exception):
    """The search gave up, so no layout can be known to be the only one."""


class Layout(NamedTuple):
    text: str = ""
    parts: tuple[str, ...] = ()
    used: int = 0  # How many of the value's characters it accounts for.


def layouts(shape: Shape, value: str) -> list[Layout]:
    """There are none for a shape that repeats a part without end: that is a phrase or an amount."""
    if any(part.count.high is None for part in shape.parts):
        return []
    reached = [Layout()]
    for part in shape.parts:
        reached = _distinct(
            [*_with_part(reached, part, value), *(reached if part.optional else [])]
        )
    return [layout for layout in reached if layout.used == len(value)]


def _distinct(found: Iterable[Layout]) -> list[Layout]:
    distinct: dict[Layout, None] = {}
    for layout in found:
        distinct[layout] = None
        if len(distinct) > _MOST_LAYOUTS:
            raise TooManyLayouts
    return list(distinct)


def _with_part(starts: list[Layout], part: Part, value: str) -> list[Layout]:
    starts = _distinct(_with_separator(starts, part.before.flawless, value))
    finished: list[Layout] = []
    count = 0
    while starts and count != part.count.high:
        count += 1
        ends = _distinct(end for start in starts for end in _with_text(start, part, value))
        finished += ends if count in part.count else []
        starts = _distinct(_with_separator(ends, part.between, value))
    return _distinct(_with_separator(finished, part.after.flawless, value))


def _with_separator(
    starts: list[Layout], separators: tuple[str, ...], value: str
) -> Iterator[Layout]:
    """Each separator, in place of any number of the value's signs."""
    for start in starts:
        for separator in separators:
            if (at := _past_letters(separator, value, start.used)) is not None:
                for end in range(at, _past_signs(value, at) + 1):
                    yield Layout(start.text + separator, start.parts, end)


def _past_letters(separator: str, value: str, at: int) -> int | None:
    """Where the separator's letters and digits end in the value. One such as " kg" has some."""
    for character in separator:
        if character not in SIGNS:
            at = _past_signs(value, at) + 1
            if not is_same_but_for_case(value[at - 1 : at], character):
                return None
    return at


def _past_signs(value: str, at: int) -> int:
    return len(value) - len(value[at:].lstrip(SIGNS))


def _with_text(start: Layout, part: Part, value: str) -> Iterator[Layout]:
    """Each stretch of the value that can be the part.

    Only a part whose length shows where it ends may cut a run of digits or letters, or join two.
    Any part may in a number to dial or a known code, whose notation shows that it is one thing.
    """
    pattern = part.pattern
    may_regroup = is_code_length(pattern.length) or start.text == "+" or is_known_code(value)
    text = ""
    for end, character in enumerate(value[start.used :], start.used + 1):
        if character in SIGNS and character not in pattern.characters:
            if text and may_regroup:
                continue
            return
        text += character
        if len(text) > pattern.length.cap(len(text)):
            return
        if len(text) in pattern.length and (may_regroup or not _cuts_a_run(value, end)):
            for cased in casings(text, part, value):
                yield Layout(start.text + cased, (*start.parts, cased), end)


def _cuts_a_run(value: str, at: int) -> bool:
    pair = value[at - 1 : at + 1]
    return at < len(value) and (DIGITS.mask(pair) == "11" or LETTERS.mask(pair) == "11")
