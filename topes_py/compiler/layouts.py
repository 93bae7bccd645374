"""Conditions without a regex, for shapes whose parts always stand in the same place.

PostgreSQL builds a regex's automaton anew for each row, which costs more than the match. LIKE and
the functions on bytes have no such cost. These conditions are exact for ASCII values.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topes_py import limits
from topes_py.compiler import syntax
from topes_py.compiler.alphabets import ASCII
from topes_py.compiler.numbers import allowed_ranges
from topes_py.compiler.syntax import BYTES, SIZE, TEXT, all_of, any_of, bytes_literal, literal
from topes_py.model.characters import ANY, DIGITS, Characters
from topes_py.model.constraints import (
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Place,
    Substring,
    choices,
)
from topes_py.model.format import Part, Shape

_WIDEST = 200
_LIKE = {Place.START: "{}%", Place.END: "%{}", Place.ANYWHERE: "%{}%"}
# Trimming tries each character of a class in turn, so past this many a regex is quicker.
_MOST_TRIMMED = 16
_MOST_COMPARED = 3  # For so few bytes, comparing each with a range beats slicing and trimming.


class _Field(NamedTuple):
    part: Part
    start: int
    width: int

    @property
    def sql(self) -> str:
        return f"substr({BYTES}, {self.start + 1}, {self.width})"


class Layout(NamedTuple):
    """A value has the shape's one reading if it fits the frame. Each test must then pass."""

    frame: str
    tests: list[tuple[Constraint, str]]

    @property
    def flawless(self) -> str:
        return all_of([self.frame, *(condition for _, condition in self.tests)])


def layout_of(shape: Shape) -> Layout | None:
    """The shape's layout, or None if it takes a regex."""
    lone = _lone_part(shape)
    return Layout(lone, []) if lone else _fixed(shape)


def _lone_part(shape: Shape) -> str | None:
    part, *others = shape.parts
    if others or part.repeat or (part.before.flawless, part.after.flawless) != (("",), ("",)):
        return None
    if (texts := choices((part.pattern, *part.tests))) is not None:
        return syntax.is_among(BYTES, filter(str.isascii, texts))
    if part.tests:
        return None
    characters, length = part.pattern.characters, part.pattern.length
    size = f"{SIZE} BETWEEN {length.low} AND {length.cap(limits.VALUE_LENGTH.most)}"
    if characters == ANY and length.low == 1:
        return size
    return all_of([f"{SIZE} = {length.low}" if length.is_fixed else size, _only(characters)])


def _fixed(shape: Shape) -> Layout | None:
    laid_out = _lay_out(shape)
    if laid_out is None:
        return None
    fields, gaps = laid_out
    tests = []
    for field in fields:
        for test in field.part.tests:
            if (condition := _unbroken(test, field)) is None:
                return None
            tests.append((test, condition))
    template = "".join(
        syntax.like_escape(gap) + "_" * width
        for gap, width in zip(gaps, [*(field.width for field in fields), 0], strict=True)
    )
    classes = _classes(fields, "".join(gaps))
    return Layout(all_of([f"{BYTES} LIKE {bytes_literal(template)}", *classes]), tests)


def _lay_out(shape: Shape) -> tuple[list[_Field], list[str]] | None:
    """The fields, and the fixed text before, between and after them."""
    fields: list[_Field] = []
    gaps = [""]
    for part in shape.parts:
        length, count = part.pattern.length, part.count
        separators = (part.before.flawless, part.between or ("",), part.after.flawless)
        if part.optional or not length.is_fixed or not count.is_fixed:
            return None
        if any(len(options) != 1 or not options[0].isascii() for options in separators):
            return None
        (before,), (between,), (after,) = separators
        for occurrence in range(count.low):
            gaps[-1] += between if occurrence else before
            start = len(gaps[-1]) + (fields[-1].start + fields[-1].width if fields else 0)
            if start + length.low > _WIDEST:
                return None
            fields.append(_Field(part, start, length.low))
            gaps.append("")
        gaps[-1] += after
    return fields, gaps


def _classes(fields: Sequence[_Field], separators: str) -> Iterator[str]:
    """That each field holds only its own characters."""
    classes = {field.part.pattern.characters for field in fields}
    characters = Characters.union(classes)
    if len(classes) == 1 and not characters & Characters.of(separators):
        # One pass serves for all, given that no field holds a separator.
        yield _only(characters | Characters.of(separators))
        for separator, count in Counter(separators).items():
            too_many = f"%{syntax.like_escape(separator)}" * (count + 1) + "%"
            yield f"{BYTES} NOT LIKE {bytes_literal(too_many)}"
    else:
        for field in fields:
            if not isinstance(field.part.constraints[0], Literal):  # Else its list says more.
                yield _field_has_only(field, field.part.pattern.characters)


def _unbroken(test: Constraint, field: _Field) -> str | None:
    match test:
        case Pattern(characters, length):
            holds = _field_has_only(field, characters) if field.width in length else syntax.FALSE
        case Literal(texts):
            fitting = [t for t in texts if t.isascii() and field.part.pattern.holds(t)]
            holds = syntax.is_among(field.sql, fitting)
        case Substring(texts, place):
            likes = (_LIKE[place].format(syntax.like_escape(t)) for t in texts if t.isascii())
            holds = any_of(f"{field.sql} LIKE {bytes_literal(like)}" for like in likes)
        case Numeric() if field.part.pattern.characters == DIGITS:
            return any_of(
                f"{field.sql} BETWEEN {bytes_literal(first)} AND {bytes_literal(last)}"
                for first, last in allowed_ranges([test], field.width)
            )
        case _:
            return None
    return holds if test.is_expected else syntax.negation(holds)


def _only(characters: Characters) -> str:
    members = _ascii_members(characters)
    if len(members) <= _MOST_TRIMMED:
        return f"ltrim({BYTES}, {bytes_literal(members)}) = ''"
    return f"{TEXT} !~ {literal(str(ASCII.bracket(characters, negated=True)))}"


def _field_has_only(field: _Field, characters: Characters) -> str:
    members = _ascii_members(characters)
    if (
        field.width <= _MOST_COMPARED
        and members
        and ord(members[-1]) - ord(members[0]) < len(members)
    ):
        # The frame's LIKE comes first, so these bytes exist.
        return all_of(
            f"get_byte({BYTES}, {place}) BETWEEN {ord(members[0])} AND {ord(members[-1])}"
            for place in range(field.start, field.start + field.width)
        )
    return f"ltrim({field.sql}, {bytes_literal(members)}) = ''"


def _ascii_members(characters: Characters) -> str:
    return "".join(sorted(c for c in characters.listed if ASCII.spells(c)))
