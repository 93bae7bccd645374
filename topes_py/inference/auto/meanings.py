"""Names the parts of dates, times and addresses, and gives them their true ranges.

No other number gets a range: the least and greatest in a sample are accidents of that sample.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from topes_py.inference.auto.evidence import MANY_ROWS, NEARLY_ALL, SLIP_SHARE
from topes_py.inference.tally import Tally, rows, share, summed
from topes_py.model.characters import DIGITS
from topes_py.model.constraints import ALMOST_ALWAYS, ALWAYS, Numeric, Pattern, Span, Wrapped
from topes_py.model.format import Part, Repeat


class _Meaning(NamedTuple):
    name: str | None
    low: int
    high: int
    confidence: int | None = ALWAYS  # None for a range that only serves to recognize the part.

    def fits(self, texts: Tally) -> bool:
        return share(texts, self.holds) >= NEARLY_ALL

    def holds(self, text: str) -> bool:
        return text.isdecimal() and len(text) <= 4 and self.low <= int(text) <= self.high


_YEAR = _Meaning("year", 1600, 2199, None)
_SHORT_YEAR = _Meaning("year", 0, 99, None)
_MONTH = _Meaning("month", 1, 12)
_DAY = _Meaning("day", 1, 31)
_DAY_OR_MONTH = _DAY._replace(name=None)
_HOUR = _Meaning("hour", 0, 23, ALMOST_ALWAYS)  # A duration can run past it.
_MINUTE = _Meaning("minute", 0, 59)
_SECOND = _Meaning("second", 0, 59, ALMOST_ALWAYS)  # There are leap seconds.
_OCTET = _Meaning("octet", 0, 255)

# Each part is one letter in an outline, followed by its separator: Y for four digits, n for other
# digits, M for a month's name, and x for the rest. The first reading that fits the rows is taken.
_READINGS: list[tuple[str, Sequence[_Meaning | None]]] = [
    (r"Y([-/.])n\1n", (_YEAR, _MONTH, _DAY)),
    (r"n([-/.])n\1Y", (_MONTH, _MONTH, _YEAR)),
    (r"n([-/.])n\1Y", (_DAY, _MONTH, _YEAR)),
    (r"n([-/.])n\1Y", (_MONTH, _DAY, _YEAR)),
    (r"n/n/n", (_MONTH, _MONTH, _SHORT_YEAR)),
    (r"n/n/n", (_DAY, _MONTH, _SHORT_YEAR)),
    (r"n/n/n", (_MONTH, _DAY, _SHORT_YEAR)),
    (r"n\W*M\W*Y", (_DAY, None, _YEAR)),
    (r"M\W*n\W+Y", (None, _DAY, _YEAR)),
    (r"n:n:n", (_HOUR, _MINUTE, _SECOND)),
    (r"n:n", (_HOUR, _MINUTE)),
]
_FULL_RANGES = (_Meaning(None, 0, 1), _MONTH, _HOUR, _DAY, _MINUTE, _OCTET)


def recognize(parts: Sequence[Part], columns: Sequence[Tally]) -> tuple[Part, ...]:
    """The parts with their meanings. `columns` has the texts of each."""
    outline = "".join(_letter(part) + _separator(part) for part in parts)
    if re.fullmatch(r"[nY](\.[nY]){3}", outline) and _is_address(columns):
        octet = Part((Pattern(DIGITS, Span(1, 3)), *parts[0].before.constraints))
        return (replace(_give(octet, _OCTET), repeat=Repeat(Span(4, 4), (".",))),)
    if parts == [Part((Pattern(DIGITS, Span(8, 8)),))] and (date := _compact_date(columns[0])):
        return date
    meant = list(parts)
    found = dict(_lone(outline, columns[0])) if len(parts) == 1 else {}
    for index, meaning in _read(outline, columns):
        found.setdefault(index, meaning)
    for index, meaning in found.items():
        meant[index] = _give(parts[index], meaning)
    return tuple(_named_once(meant))


def _named_once(parts: Sequence[Part]) -> Iterator[Part]:
    """No two parts may have one name, so in "1 May to 3 June" only the first is "the month"."""
    taken = set()
    for part in parts:
        yield replace(part, name=None) if part.name in taken else part
        taken.add(part.name)


def _letter(part: Part) -> str:
    if part.pattern.characters != DIGITS:
        return "M" if part.name == "month" else "x"
    return "Y" if part.pattern.length == Span(4, 4) else "n"


def _separator(part: Part) -> str:
    return re.sub(r"\w", "~", part.after.separators[0])


def _is_address(columns: Sequence[Tally]) -> bool:
    """Version numbers are also four small numbers, but never use the upper half of a byte."""
    high = _OCTET._replace(low=128)
    return all(map(_OCTET.fits, columns)) and any(share(c, high.holds) > 0.05 for c in columns)


def _compact_date(texts: Tally) -> tuple[Part, ...]:
    """The parts of 20311231, if the texts are such dates. They could still be serial numbers."""
    parts = []
    for meaning, start, end in ((_YEAR, 0, 4), (_MONTH, 4, 6), (_DAY, 6, 8)):
        pieces = summed((text[start:end], count) for text, count in texts.items())
        if not meaning.fits(pieces) or (meaning is _MONTH and len(pieces) == 1):
            return ()
        part = Part((Pattern(DIGITS, Span(end - start, end - start)),))
        parts.append(_give(part, meaning._replace(confidence=meaning.confidence and ALMOST_ALWAYS)))
    return tuple(parts)


def _lone(outline: str, texts: Tally) -> Iterator[tuple[int, _Meaning]]:
    if outline == "Y" and _YEAR._replace(low=1850, high=2100).fits(texts):
        yield 0, _YEAR
    for meaning in _FULL_RANGES if outline == "n" else ():
        size = meaning.high - meaning.low + 1
        seen = {int(text) for text in texts if meaning.holds(text)}
        fills = len(seen) == size and rows(texts) >= MANY_ROWS * size
        stops = texts.get(str(meaning.high + 1), 0) < texts.get(str(meaning.high), 0) / 10
        if fills and stops and share(texts, meaning.holds) >= 1 - SLIP_SHARE:
            yield 0, meaning._replace(name=None, confidence=ALMOST_ALWAYS)
            return


def _read(outline: str, columns: Sequence[Tally]) -> Iterator[tuple[int, _Meaning]]:
    for pattern, meanings in _READINGS:
        for found in re.finditer(pattern, outline):
            start = len(re.findall(r"\w", outline[: found.start()]))
            pairs = [(start + at, meaning) for at, meaning in enumerate(meanings) if meaning]
            if all(meaning.fits(columns[index]) for index, meaning in pairs):
                # With no day past the 12th, the day cannot be told from the month.
                unsure = meanings.count(_MONTH) == 2
                yield from ((i, _DAY_OR_MONTH if unsure and m is _MONTH else m) for i, m in pairs)


def _give(part: Part, meaning: _Meaning) -> Part:
    if meaning.confidence is None:
        return replace(part, name=meaning.name)
    length = part.pattern.length
    if length.low == 1:  # Without padding, a sample may lack the longer numbers.
        length = Span(1, len(str(meaning.high)))
    bounds = Numeric(Decimal(meaning.low), Decimal(meaning.high), confidence=meaning.confidence)
    sides = (constraint for constraint in part.constraints if isinstance(constraint, Wrapped))
    return Part((Pattern(DIGITS, length), bounds, *sides), meaning.name)
