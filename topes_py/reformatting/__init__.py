"""Rewrites a value into a format's usual shape, where that takes no guess.

Only separators, spaces and case change, and the order of parts that the format names. A result is
always valid, and has exactly the letters and digits of the value.
"""

import re
from collections.abc import Iterator

from topes_py.matching.matcher import score
from topes_py.model.format import Format, Shape
from topes_py.reformatting.layouts import Layout, layouts
from topes_py.reformatting.spacing import groups, tidy

_LONGEST = 200  # A longer value is prose, and only its spaces are tidied.
_DECIMAL_MARK = re.compile(r"(?<![^\W\d])[.,](?=\d)")
_MINUS = re.compile(r"-\.?\d|\(\d+(\.\d+)?\)$|\d+(\.\d+)?-$")
_DAY_OR_MONTH = re.compile(r"0?[1-9]|1[0-2]")


def reformat(fmt: Format, value: str) -> str | None:
    """The value as the format usually has it, or None if that takes a guess."""
    if score(fmt, value) == 1:
        return value
    value = tidy(value)
    if score(fmt, value) == 1:
        return value
    if not value or len(value) > _LONGEST:
        return None
    usual = [shape for shape in fmt.shapes if shape.usual]
    found = list(_by_names(fmt, usual, value)) or [
        layout
        for shape in usual
        for layout in layouts(shape, value)
        if _means_the_same(value, layout.text)
    ]
    least = min((layout.changes for layout in found), default=0)
    texts = [layout.text for layout in found if layout.changes == least]
    if len({tuple(groups(text.casefold())) for text in texts}) != 1:
        return None
    return texts[0] if score(fmt, texts[0]) == 1 else None


def _by_names(fmt: Format, usual: list[Shape], value: str) -> Iterator[Layout]:
    """The value rearranged from each known shape that it has, where both name the same parts."""
    for source in fmt.shapes:
        names = _names(source)
        if not names or not score(Format((source,)), value):
            continue
        for target in (shape for shape in usual if sorted(_names(shape)) == sorted(names)):
            for reading in layouts(source, value):
                texts = dict(zip(names, reading.parts, strict=True))
                yield from layouts(target, " ".join(texts[name] for name in _names(target)))


def _names(shape: Shape) -> list[str]:
    names = [p.name.casefold() for p in shape.parts if p.name and not (p.repeat or p.optional)]
    return names if len(names) == len(shape.parts) else []


def _means_the_same(value: str, rewritten: str) -> bool:
    if _as_number(value) != _as_number(rewritten):
        return False
    # Other separators often mean another order, as in 03.04.2020 and 03/04/2020.
    return not _could_swap_day_and_month(rewritten) or value.replace(" ", "") == rewritten


def _as_number(text: str) -> tuple[bool, list[tuple[str, int]]]:
    """What would make the text another number: its sign, and its decimal mark."""
    marks = [
        (mark[0], len("".join(groups(text[: mark.start()]))))
        for mark in _DECIMAL_MARK.finditer(text)
    ]
    only_dots = len(marks) > 1 and all(mark == "." for mark, _ in marks)  # As in 415.555.0123.
    return bool(_MINUS.match(text)), [] if only_dots else marks


def _could_swap_day_and_month(text: str) -> bool:
    match groups(text):
        case [first, second, year, *_] if year.isdigit() and len(year) in (2, 4):
            both = _DAY_OR_MONTH.fullmatch(first) and _DAY_OR_MONTH.fullmatch(second)
            return bool(both) and int(first) != int(second)
    return False
