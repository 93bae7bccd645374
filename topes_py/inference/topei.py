"""The second phase of the Topei paper's inference (section 4.2): constraints for each part."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import accumulate, starmap, takewhile
from typing import TypeVar

from topes_py import limits
from topes_py.inference import privacy
from topes_py.inference.auto.nets import FREE_TEXT
from topes_py.inference.column import Column
from topes_py.inference.signatures import Alignment, align, class_of
from topes_py.interrupts import checkpoint
from topes_py.model.constraints import (
    OFTEN,
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Place,
    Side,
    Span,
    Substring,
    Wrapped,
)
from topes_py.model.format import Format, Part, Shape
from topes_py.model.text import bases_of

T = TypeVar("T", int, str)

# The paper's own figures.
COVERAGE_PERCENT = 95
MOST_LITERALS = 3
SOFT = OFTEN  # The confidence of every constraint but Pattern.

_LONGEST_NUMBER = limits.NUMBER_LENGTH.most

_Witnesses = Callable[[Callable[[str], bool]], set[str]]


def infer(column: Column) -> Format:
    """The primary format."""
    return format_of(align(column)[0])


def format_of(alignment: Alignment) -> Format:
    if not alignment.separators:
        return FREE_TEXT
    leading, *trailing = alignment.separators
    if not trailing:  # The value has no letter or digit.
        return Format((Shape((Part((Literal((leading,)),)),)),))
    needed = -(-alignment.count * COVERAGE_PERCENT // 100)
    parts = []
    for index, (texts, separator) in enumerate(zip(alignment.parts(), trailing, strict=True)):
        pattern = Pattern(class_of(texts), _lengths(texts, needed))
        constraints = [pattern, *_rules(texts, needed, partial(alignment.witnesses, index))]
        if index == 0 and leading:
            constraints.append(Wrapped((leading,), Side.BEFORE, confidence=SOFT))
        if separator:
            constraints.append(Wrapped((separator,), Side.AFTER, confidence=SOFT))
        parts.append(Part(tuple(constraints)))
    return Format((Shape(tuple(parts)),))


def _lengths(texts: list[str], needed: int) -> Span:
    lengths = _most_common(Counter(map(len, map(bases_of, texts))), needed)
    return Span(min(lengths), max(lengths))


def _rules(texts: list[str], needed: int, witnesses: _Witnesses) -> Iterator[Constraint]:
    """The paper's rules, less any that would quote someone's own value."""

    def may_quote(*pieces: str) -> bool:
        return privacy.may_quote({piece: witnesses(piece.__eq__) for piece in pieces})

    def may_quote_end(piece: str, has: Callable[[str, str], bool]) -> bool:
        return bool(piece) and privacy.may_quote({piece: witnesses(lambda t: has(t, piece))})

    texts.sort()
    checkpoint()
    numbers = [text for text in texts if text.isdecimal() and len(text) <= _LONGEST_NUMBER]
    if (literals := _literals(texts, needed)) and may_quote(*literals):
        yield Literal(literals, confidence=SOFT)
    elif ends := _narrowest_range(numbers, needed):
        low, high = (
            (int(end), int(end)) if may_quote(end) else _rounded(int(end), numbers) for end in ends
        )
        yield Numeric(Decimal(low[0]), Decimal(high[1]), confidence=SOFT)
    else:
        if may_quote_end(prefix := _longest_prefix(texts, needed), str.startswith):
            yield Substring((prefix,), Place.START, confidence=SOFT)
        for index, text in enumerate(texts):  # In place, to need no more memory.
            texts[index] = text[::-1]
        texts.sort()
        if may_quote_end(suffix := _longest_prefix(texts, needed)[::-1], str.endswith):
            yield Substring((suffix,), Place.END, confidence=SOFT)


def _most_common(histogram: Counter[T], needed: int) -> list[T]:
    """The fewest keys that together count as many as needed, or none if all of them do not."""
    ranked = sorted(histogram, key=lambda key: (-histogram[key], key))
    enough = bisect_left(list(accumulate(histogram[key] for key in ranked)), needed) + 1
    return ranked[:enough] if enough <= len(ranked) else []


def _literals(ordered: list[str], needed: int) -> tuple[str, ...]:
    histogram: Counter[str] = Counter()
    start = 0
    # With more distinct texts than this, no three of them can cover enough.
    while start < len(ordered) and len(histogram) < MOST_LITERALS + len(ordered) - needed:
        end = bisect_right(ordered, ordered[start], start)
        histogram[ordered[start]], start = end - start, end
    literals = _most_common(histogram, needed) if start == len(ordered) else []
    return tuple(literals) if len(literals) <= MOST_LITERALS else ()


def _narrowest_range(numbers: list[str], needed: int) -> tuple[str, str] | None:
    numbers.sort(key=int)
    return min(_windows(numbers, needed), key=lambda e: int(e[1]) - int(e[0]), default=None)


def _rounded(number: int, ordered: list[str]) -> tuple[int, int]:
    """Round numbers on either side, with enough others between: 52000 and 52999 for 52417."""
    step = 10
    while True:
        low = number - number % step
        start, end = (bisect_left(ordered, bound, key=int) for bound in (low, low + step))
        if len(set(ordered[start:end])) >= privacy.WITNESSES or step >= 10 ** len(ordered[-1]):
            return low, low + step - 1
        step *= 10


def _longest_prefix(ordered: list[str], needed: int) -> str:
    """Sorted texts that share a prefix stand together, so the ends of a window tell its prefix."""
    windows = (ends for ends in _windows(ordered, needed) if ends[0][0] == ends[1][0])
    return max(starmap(_shared_prefix, windows), key=len, default="")


def _shared_prefix(first: str, last: str) -> str:
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return "".join(character for character, _ in alike)


def _windows(ordered: list[T], size: int) -> Iterator[tuple[T, T]]:
    """The first and last of each run of so many neighbours."""
    return zip(ordered, ordered[size - 1 :], strict=False)
