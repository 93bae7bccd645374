"""Makes up a value for a shape, from the format alone, so that it gives away no one's data."""

import math
import string
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import cycle, islice

from topes_py.matching import matcher
from topes_py.model.characters import ANY, CAPITALS, LOWERCASE, Characters
from topes_py.model.constraints import Literal, Numeric, Pattern, Place, Substring, satisfies
from topes_py.model.format import Format, Part, Shape
from topes_py.model.unicode import lower

_LONGEST = 200
_USUAL_LENGTH = 4
_DIGITS = "1234567890"
_TO_CAPITAL = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
# Tried in order. The later ones give a class that has no ASCII something to show.
_ALPHABETS = (
    string.ascii_lowercase,
    string.ascii_uppercase,
    _DIGITS,
    "\u4e00\u4e8c\u4e09",
)


def illustrate(fmt: Format) -> Format:
    """Give each shape an example that fits it, keeping those that already do."""

    def illustrated(shape: Shape) -> Shape:
        candidates = (shape.example, _invent(shape))
        return replace(shape, example=next((c for c in candidates if _fits(shape, c)), None))

    return replace(fmt, shapes=tuple(map(illustrated, fmt.shapes)))


def valid_example(fmt: Format) -> str | None:
    return next((s.example for s in illustrate(fmt).shapes if s.usual and s.example), None)


def _fits(shape: Shape, example: str | None) -> bool:
    if not example or len(example) > _LONGEST:
        return False
    return matcher.score(Format((shape,)), example) == shape.score


def _invent(shape: Shape) -> str | None:
    shown = (p for p in shape.parts if not p.optional or (p.name or "").endswith("fraction"))
    parts = list(shown) or shape.parts[:1]
    if sum(part.pattern.length.low * part.count.low for part in parts) > _LONGEST:
        return None
    example = ""
    for part in parts:
        example += "".join(part.before.flawless[:1])
        for repeat in range(max(part.count.low, part.count.cap(2))):
            example += part.between[0] if repeat else ""
            sound = (
                c for c in _candidates(part, example) if satisfies(c, (part.pattern, *part.tests))
            )
            example += next(sound, "")
        example += "".join(part.after.flawless[:1])
    return example


def _candidates(part: Part, so_far: str) -> Iterator[str]:
    expected = [c for c in (part.pattern, *part.tests) if c.is_expected]
    for literal in (c for c in expected if isinstance(c, Literal)):
        yield from literal.texts
    if part.name == "year":
        yield from ("2031", "31")
    patterns = [c for c in expected if isinstance(c, Pattern)]
    characters = ANY
    for pattern in patterns:
        characters &= pattern.characters
    low = max(pattern.length.low for pattern in patterns)
    size = max(low, min(pattern.length.cap(_USUAL_LENGTH) for pattern in patterns))
    if size > _LONGEST:
        return
    head, middle, tail = (
        next((c.texts[0] for c in expected if isinstance(c, Substring) and c.place is place), "")
        for place in (Place.START, Place.ANYWHERE, Place.END)
    )
    room = size - len(head + middle + tail)
    yield from (f"{number:f}".zfill(low) for number in _numbers(part))
    for filler in _fillers(characters, max(room, 0), so_far):
        yield head + middle + filler + tail


def _fillers(characters: Characters, size: int, so_far: str) -> Iterator[str]:
    """Runs such as "Abcd" or "456", carrying on from the characters already used."""
    alphabets = ["".join(c for c in alphabet if c in characters) for alphabet in _ALPHABETS]
    lowercase, capitals, digits, _ = alphabets
    if digits and (letters := lowercase or capitals) and characters != ANY:
        alphabets.insert(0, "".join(map("".join, zip(letters, digits, strict=False))))
    for alphabet in filter(None, [*alphabets, "".join(sorted(characters.listed))]):
        used = sum(lower(c) in lower(alphabet) for c in so_far)
        for offset in range(used, used + 3):
            run = "".join(islice(cycle(alphabet), offset, offset + size))
            if characters >= CAPITALS | LOWERCASE:
                yield run[:1].translate(_TO_CAPITAL) + lower(run[1:])
            yield run


def _numbers(part: Part) -> Iterator[Decimal]:
    """The middle of each of the part's ranges, then the numbers at and around its bounds."""
    for bounds in (c.bounds for c in part.tests if isinstance(c, Numeric)):
        yield Decimal(math.floor(sum(bounds) / len(bounds)))
        yield from (bound + step for bound in bounds for step in (0, 1, -1))
