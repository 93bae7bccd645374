"""Changes a format as little as it can, so that some more values are valid.

To see what stands in a value's way, every constraint of a shape is made soft. The matcher's best
reading then breaks the fewest, and just those are stretched. A value that would need much of that
gets a shape of its own. So does one that would have to be quoted, if it may be someone's own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from topes_py import limits
from topes_py.inference import privacy
from topes_py.inference.auto import codes
from topes_py.inference.tally import mask_of
from topes_py.interrupts import checkpoint
from topes_py.matching import matcher
from topes_py.matching.examples import illustrate
from topes_py.matching.verdicts import Judge
from topes_py.model.characters import ANY, CAPITALS, CASELESS, DIGITS, LOWERCASE, Characters
from topes_py.model.constraints import (
    ALWAYS,
    OFTEN,
    SOMETIMES,
    Constraint,
    Listed,
    Literal,
    Numeric,
    Pattern,
    Place,
    Span,
    Substring,
    Wrapped,
    ascii_digits,
    is_number,
)
from topes_py.model.format import Format, Part, Shape
from topes_py.model.text import bases_of, normalize

_MOST_CHANGES = 2
_MOST_QUOTED = 250  # More new values than this are not the missing members of a list.
# With every rule soft, the matcher tries each part at each place in the value.
_LONGEST_READ_CLOSELY = 200
_MOST_PARTS_READ_CLOSELY = 24
_FAMILIES = (DIGITS, LOWERCASE, CAPITALS, CASELESS)


def widen(fmt: Format, examples: Iterable[str | None]) -> Format:
    """A format that gives each example 1, and no value less than before."""
    fmt = illustrate(fmt)
    judge = Judge(fmt)

    def is_misfit(example: str) -> bool:
        checkpoint()
        return judge.score(example) < 1

    distinct = {normalize(example) for example in examples if example is not None}
    misfits = sorted(filter(is_misfit, distinct), key=_by_shape)
    quoting = len(misfits) <= _MOST_QUOTED and privacy.may_list(list(filter(None, misfits)))
    for example in misfits:
        if not example:
            fmt = replace(fmt, empty=ALWAYS)
        elif is_misfit(example):
            options = (replace(fmt, shapes=s) for s in _options(fmt.shapes, example, quoting))
            fmt = next(option for option in options if matcher.score(option, example) == 1)
            judge = Judge(fmt)
    return illustrate(fmt)


def _by_shape(value: str) -> tuple[str, str]:
    """An order in which the result depends on the examples' shapes, and not on what they say."""
    return mask_of(value[:_LONGEST_READ_CLOSELY]), value


def _options(shapes: tuple[Shape, ...], value: str, quoting: bool) -> Iterator[tuple[Shape, ...]]:
    """Changes that may make the value valid, the least first. The last always does."""

    def swapped(old: Shape, new: Shape) -> tuple[Shape, ...]:
        return tuple(new if shape is old else shape for shape in shapes)

    usual = [shape for shape in shapes if shape.usual]
    # A loose shape that also takes the usual values is a safety net, and must stay unusual.
    unusual = [
        shape
        for shape in shapes
        if not shape.usual and not any(_accepts(shape, other.example) for other in usual)
    ]
    yield from (swapped(shape, replace(shape, usual=True)) for shape in unusual)
    if len(value) <= _LONGEST_READ_CLOSELY:
        small = (s for s in usual + unusual if len(s.parts) <= _MOST_PARTS_READ_CLOSELY)
        stretched = [(s, found) for s in small if (found := _stretched(s, value, quoting))]
        for shape, (_, wider) in sorted(stretched, key=lambda pair: pair[1][0]):
            yield swapped(shape, replace(wider, usual=True))
        if len(codes.separators_of(value)) > 1:
            own = codes.fit({value: 1}).parts
            yield (*shapes, Shape(tuple(replace(part, name=None) for part in own)))
    yield (*shapes, Shape((Part((_as_a_whole(value),)),)))


def _as_a_whole(value: str) -> Constraint:
    """A rule for a value that is not read as parts: a long text, or one such as "--"."""
    text = bases_of(value)
    if len(text) > _LONGEST_READ_CLOSELY:
        return Pattern(ANY, Span(_LONGEST_READ_CLOSELY + 1))
    if len(codes.separators_of(value)) == 1 and privacy.may_list([value]):
        return Literal((value,))
    return Pattern(Characters.union(map(_family, set(text))), Span(len(text), len(text)))


def _accepts(shape: Shape, value: str | None) -> bool:
    return bool(value and matcher.score(Format((shape,)), value))


def _stretched(shape: Shape, value: str, quoting: bool) -> tuple[int, Shape] | None:
    """How many changes the shape needs to take the value, and the changed shape."""
    softened = Format((Shape(tuple(map(_softened, shape.parts))),))
    match = matcher.best_match(softened, matcher.read(value))
    if match is None:
        return None
    lapses = match.reading.lapses()
    parts = list(shape.parts)
    for index, _, found, _ in lapses:
        part = parts[index]
        if not _is_near(part, found):
            return None
        rules = (_taking(constraint, found, quoting) for constraint in part.constraints)
        parts[index] = replace(part, constraints=tuple(filter(None, rules)))
    changes = len({(lapse.part, lapse.constraint) for lapse in lapses})
    wider = replace(shape, parts=tuple(parts))
    for variant in (wider, *_with_other_counts(wider)):
        if changes <= _MOST_CHANGES and _accepts(variant, value):
            return changes + (variant is not wider), variant
    return None


def _softened(part: Part) -> Part:
    pattern = part.pattern
    rules = list(part.tests)
    if not isinstance(part.constraints[0], Literal):  # Else its pattern is only that of its list.
        rules += [Pattern(pattern.characters), Pattern(ANY, pattern.length)]
    soft = (replace(rule, confidence=OFTEN if rule.is_expected else SOMETIMES) for rule in rules)
    wrapped = (c for c in part.constraints if isinstance(c, Wrapped) and c.is_expected)
    sides = (replace(constraint, confidence=ALWAYS) for constraint in wrapped)
    repeat = part.repeat and replace(part.repeat, count=Span())
    return Part((Pattern(ANY), *soft, *sides), optional=part.optional, repeat=repeat)


def _is_near(part: Part, found: str) -> bool:
    """Whether the text is still the same kind of thing as the part."""
    pattern, text = part.pattern, bases_of(found)
    if isinstance(part.constraints[0], Literal):
        return found.isalpha() == part.constraints[0].texts[0].isalpha()
    strangers = pattern.characters.mask(text).count("0")
    return not strangers or (len(text) in pattern.length and strangers <= len(text) / 2)


def _taking(constraint: Constraint, found: str, quoting: bool) -> Constraint | None:
    """The constraint stretched so that the text does not break it, or None if it must go."""
    if isinstance(constraint, Wrapped) or not constraint.is_broken_by(found):
        return constraint
    if not constraint.is_expected:
        if not isinstance(constraint, Listed):
            return None
        others = [t for t in constraint.texts if not replace(constraint, texts=(t,)).holds(found)]
        return replace(constraint, texts=tuple(others)) if others else None
    match constraint:
        case Pattern(characters, length):
            text = bases_of(found)
            added = Characters.union(_family(c) for c in text if c not in characters)
            return replace(
                constraint, characters=characters | added, length=_with(length, len(text))
            )
        case Listed() if not quoting:
            return constraint
        case Literal(texts):
            return replace(constraint, texts=(*texts, found))
        case Substring(texts, place):
            size = len(texts[0])
            return replace(
                constraint, texts=(*texts, found[-size:] if place is Place.END else found[:size])
            )
        case Numeric(low, high) if is_number(found) and len(found) < limits.NUMBER_LENGTH.most:
            number = Decimal(ascii_digits(found))
            below, above = (number, number) if quoting else _powers_around(number)
            low = below if low is not None and number < low else low
            high = above if high is not None and number > high else high
            return replace(constraint, low=low, high=high, strict=False)
    return None


def _powers_around(number: Decimal) -> list[Decimal]:
    """10000 and 100000 for 52417."""
    power = (Decimal(10) ** number.adjusted()).copy_sign(number) if number else number
    return sorted((power, 10 * power))


def _family(character: str) -> Characters:
    return next((family for family in _FAMILIES if character in family), Characters.of(character))


def _with(span: Span, count: int) -> Span:
    return Span(min(span.low, count), None if span.high is None else max(span.high, count))


def _with_other_counts(shape: Shape) -> Iterator[Shape]:
    """The shape with one part allowed a few more or fewer repeats, the fewest first."""
    for distance in range(1, 5):
        for index, part in enumerate(shape.parts):
            if part.repeat is None:
                continue
            for count in (max(part.count.low - distance, 1), (part.count.high or 1) + distance):
                wider = replace(part, repeat=replace(part.repeat, count=_with(part.count, count)))
                yield replace(shape, parts=(*shape.parts[:index], wider, *shape.parts[index + 1 :]))
