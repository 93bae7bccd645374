"""Reads numbers as people write them: with a sign, thousands, decimals, an exponent and a unit."""

import re
from dataclasses import replace

from topes_py.inference import privacy
from topes_py.inference.auto import lengths
from topes_py.inference.auto.evidence import MANY_ROWS, NEARLY_ALL, Fit, is_meant, wrapping
from topes_py.inference.tally import Tally, grouped, rows, summed, where, without
from topes_py.model.characters import DIGITS
from topes_py.model.constraints import (
    ALMOST_ALWAYS,
    Constraint,
    Literal,
    Pattern,
    Side,
    Span,
    Wrapped,
)
from topes_py.model.format import Part, Repeat

_CONVENTIONS = {
    (group, point): re.compile(
        rf"""(?P<early_sign> [+-] (?= [^\w\s.,+-] ) )?
             (?P<prefix> [^\w\s.,+-]{{0,2}} ) (?P<sign> [+-] )?
             (?P<whole> 0 | [1-9][0-9]{{0,2}} (?: [{group}] [0-9]{{3}} )+ | [1-9][0-9]* )
             (?: [{point}] (?P<decimals> [0-9]+ ) )?
             (?: (?P<power> [eE][+-] ) [0-9]+ )?
             (?P<unit> (?: [ ]? [^\d\s.,+-]{{1,4}} )? )""",
        re.VERBOSE,
    )
    for group, point in ((",", "."), (".", ","))
}
_Numbers = dict[str, re.Match[str]]


def fit(values: Tally) -> Fit | None:
    """The shape of most of the values, if they are numbers with more than digits to them."""
    readings = []
    for (group, point), regex in _CONVENTIONS.items():
        numbers = {value: found for value in values if (found := regex.fullmatch(value))}
        readings.append((rows(where(values, numbers.get)), group, point, numbers))
    count, group, point, numbers = max(readings, key=lambda reading: reading[0])
    if count < rows(values) / 2:
        return None
    (prefix, unit), kept = grouped(
        where(values, numbers.get), lambda value: numbers[value].group("prefix", "unit")
    )[0]

    def having(piece: str) -> Tally:
        return where(kept, lambda value: numbers[value][piece])

    stray, sign = sorted(("early_sign", "sign"), key=lambda piece: rows(having(piece)))
    kept = without(kept, having(stray))
    signed, fractional, raised = having(sign), having("decimals"), having("power")
    grouped_up = where(kept, lambda value: group in numbers[value]["whole"])
    wholes = summed((numbers[value]["whole"], count) for value, count in kept.items())
    has_groups, has_decimals = is_meant(grouped_up, kept), is_meant(fractional, kept)
    is_quantity = not has_groups and lengths.digit_width(where(wholes, str.isdecimal)) is None
    if not (has_groups or has_decimals or (is_quantity and (signed or fractional))):
        return None
    with_plus = where(signed, lambda value: numbers[value][sign] == "+")
    is_phone = rows(with_plus) >= NEARLY_ALL * rows(kept) and not fractional
    if is_phone or (unit and (rows(kept) < MANY_ROWS or not privacy.may_quote({unit: kept}))):
        return None

    parts = []
    if signed:
        signs = tuple(sorted({numbers[value][sign] for value in signed}))
        parts.append(Part((Literal(signs),), "sign", optional=True))
    parts += _whole_parts(group if has_groups else None)
    if has_groups:
        kept = where(kept, lambda v: v in grouped_up or len(numbers[v]["whole"]) <= 3)
    else:
        kept = without(kept, grouped_up)
    if fractional:
        parts.append(_decimals(fractional, numbers, point, among=kept))
        kept = kept if parts[-1].optional else where(kept, fractional.get)
    if is_meant(raised, kept):
        parts.append(_exponent({numbers[value]["power"][0] for value in raised}))
    else:
        kept = without(kept, raised)
    if prefix:
        parts.insert(sign == "early_sign", Part((Literal((prefix,)),), "symbol"))
    if unit:
        parts.append(Part((Literal((unit.strip(),)), *wrapping(" " * (" " in unit), "")), "unit"))
    return Fit(tuple(parts), kept)


def _whole_parts(group: str | None) -> list[Part]:
    if group is None:
        return [Part((Pattern(DIGITS),), "number")]
    thousands = Part((Pattern(DIGITS, Span(3, 3)), *wrapping(group, "")), "group", optional=True)
    return [
        Part((Pattern(DIGITS, Span(1, 3)),), "number"),
        replace(thousands, repeat=Repeat(Span(), (group,))),
    ]


def _exponent(letters: set[str]) -> Part:
    starts = tuple(letter + sign for letter in sorted(letters) for sign in "+-")
    return Part((Pattern(DIGITS), Wrapped(starts, Side.BEFORE)), "exponent", optional=True)


def _decimals(fractional: Tally, numbers: _Numbers, point: str, *, among: Tally) -> Part:
    """Where the number of decimals varies, none is one more length. Elsewhere it is odd."""
    places, agreeing = grouped(fractional, lambda value: len(numbers[value]["decimals"]))[0]
    constraints: list[Constraint] = [Pattern(DIGITS), *wrapping(point, "")]
    # A tenth of all decimals end in 0, so dropping those zeros leaves nine tenths agreeing.
    fixed = rows(agreeing) >= (NEARLY_ALL + 1) / 2 * rows(fractional)
    if fixed and len(fractional) >= MANY_ROWS:
        constraints.append(Pattern(DIGITS, Span(places, places), confidence=ALMOST_ALWAYS))
    optional = not fixed or rows(fractional) < 2 / 3 * rows(among)
    return Part(tuple(constraints), "fraction", optional)
