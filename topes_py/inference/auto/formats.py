"""Chooses among the readings of a column, and says how much of it is certain."""

import re
from dataclasses import replace

from topes_py.inference.auto import codes, placeholders, shapes, vocabulary, words
from topes_py.inference.auto.evidence import MANY_ROWS, NEARLY_ALL, SLIP_SHARE, Fit, digit_class
from topes_py.inference.tally import Tally, rows, share, where, without
from topes_py.matching.matcher import score
from topes_py.model.characters import ANY, DIGITS, LETTERS, SPACE, SYMBOLS, Characters
from topes_py.model.constraints import (
    ALMOST_ALWAYS,
    ALWAYS,
    NEVER,
    RARELY,
    Literal,
    Pattern,
    Side,
    Wrapped,
)
from topes_py.model.format import Format, Part, Shape

# Fewer distinct values than this can agree by chance, unless many rows repeat them.
_ENOUGH_VALUES = 10
_ENOUGH_ROWS = 30
_MEANT_SHARE = 0.05  # Of empty values, or of one word in a column of numbers or codes.
_MOST = 0.8  # With no shape in the majority, a few together must have this share.
_LONGEST_STRUCTURED = 300
_SENTENCE_WORDS = 6
_MANY_STEMS = 5  # More than a column of quantities has units.

_ANYTHING = Part((Pattern(ANY),))
_HAS_A_LETTER = Pattern(DIGITS | SYMBOLS | SPACE, confidence=NEVER)
_FREE_TEXT = "This is free text, with no shape in common."
_TOO_FEW = "There are too few examples to be sure, so this format refuses little."


def infer(sample: Tally, empties: float) -> Format:
    fmt = _closed(sample) or _open(without(sample, _placeholders(sample)) or sample)
    fmt = _flag_placeholders(fmt, sample)
    if empties:
        meant = empties >= _MEANT_SHARE * (empties + rows(sample))
        fmt = replace(fmt, empty=ALWAYS if meant else RARELY)
    return fmt


def _placeholders(sample: Tally) -> Tally:
    return where(sample, placeholders.is_likely)


def _closed(sample: Tally) -> Format | None:
    """A list of the values, if they are categories and not numbers or codes that recur."""
    values = without(sample, where(sample, placeholders.is_certain))
    if not values:
        return None
    _, members = vocabulary.calendar_set(values) or (None, vocabulary.closed_set(values))
    if not members or not _are_labels(members):
        return None
    if share(values, _has_letter) < NEARLY_ALL or all(map(placeholders.is_likely, members)):
        return None
    listed = Literal(tuple(members), confidence=ALMOST_ALWAYS)
    if all(map(str.isalpha, members)) and rows(values) >= _ENOUGH_ROWS:
        [part] = codes.fit(dict.fromkeys(members, MANY_ROWS)).parts
        if part.pattern.length.is_fixed and len(members) > 1:
            return Format((Shape((replace(part, constraints=(part.pattern, listed)),)),))
    [loose] = _any_text(values).parts
    return Format((Shape((replace(loose, constraints=(*loose.constraints, listed)),)),))


def _are_labels(members: list[str]) -> bool:
    """Whether it is their letters that tell the members apart, as it is not for "5 kg", "6 kg"."""
    stems = {re.sub(r"\d+", "", member) for member in members}
    text = "".join(members)
    mostly_letters = sum(map(str.isalpha, text)) > 2 * sum(map(str.isdecimal, text))
    return len(stems) > len(members) / 2 or (len(stems) >= _MANY_STEMS and mostly_letters)


def _open(values: Tally) -> Format:
    short = where(values, lambda value: len(value) <= _LONGEST_STRUCTURED)
    if rows(short) < rows(values) / 2 or share(short, _is_sentence) >= 0.5:
        return _free_text()
    keywords = _keywords(short)
    short = without(short, keywords)
    found, is_certain = _shapes_of(short)
    if not found:
        return _free_text()
    if keywords:
        found.append(Shape((Part((Literal(tuple(keywords)),)),)))
    if len(values) < _ENOUGH_VALUES and rows(values) < _ENOUGH_ROWS:
        return Format((*found, _anything_like(values)), notes=(_TOO_FEW,))
    if any(map(_is_word, found[0].parts)):
        found.append(_other_words(found[0], values))
    elif not is_certain:
        found.append(_anything_like(values))
    return Format(tuple(found))


def _shapes_of(values: Tally) -> tuple[list[Shape], bool]:
    """The best reading of the values, and whether a value that does not fit it is surely wrong."""
    total = rows(values)
    peeled = shapes.peel(values)
    main = next(peeled, Fit((), {}))
    if any(map(_is_word, main.parts)) and not _is_code(main):
        worded = words.fit(values)
        if worded and worded.rows >= total / 2:
            return [Shape(worded.parts)], False
    fits = sorted([main, *peeled], key=lambda fit: -fit.rows)[: shapes.MOST_SHAPES]
    if worded := _scattered_words(fits, values) or _joined_numbers(fits[0], values):
        return [Shape(worded.parts)], False
    if fits[0].rows < total / 2 and _covered(fits) < _MOST * total:
        return [], False
    found = shapes.ranked(fits, total)
    # Among three usual shapes, a value that has none is as likely a fourth as a mistake.
    is_varied = sum(shape.usual for shape in found) >= 3 and _covered(fits) < total
    return found, not is_varied and _explains_all(fits, values)


def _scattered_words(fits: list[Fit], values: Tally) -> Fit | None:
    """One reading as words, in place of many shapes of which none stands out."""
    total = rows(values)
    if fits[0].rows >= total / 2 or _covered(fits[:3]) >= (1 - SLIP_SHARE) * total:
        return None
    worded = words.fit(values)
    return worded if worded and worded.rows >= NEARLY_ALL * total else None


def _joined_numbers(main: Fit, values: Tally) -> Fit | None:
    """Any count of numbers with dots or dashes between, as in versions, if the count varies."""

    def is_numbers(fit: Fit) -> bool:
        return all(
            part.pattern == Pattern(DIGITS) and not part.name and {*part.between} <= {*".-"}
            for part in fit.parts
        )

    needed = main.rows + _MEANT_SHARE * rows(values)
    worded = words.fit(values) if is_numbers(main) and needed <= rows(values) else None
    return worded if worded and is_numbers(worded) and worded.rows >= needed else None


def _explains_all(fits: list[Fit], values: Tally) -> bool:
    """Whether the values that have none of the shapes are few, or are slips in the main one."""
    rest = where(values, lambda value: not any(value in fit.covered for fit in fits))
    tolerated = SLIP_SHARE * rows(values)
    return rows(rest) < tolerated or rows(rest) - rows(shapes.slips(rest, fits[0])) < tolerated


def _free_text() -> Format:
    return Format((Shape((_ANYTHING,)),), notes=(_FREE_TEXT,))


def _has_letter(value: str) -> bool:
    return any(map(str.isalpha, value))


def _is_sentence(value: str) -> bool:
    return value.count(" ") >= _SENTENCE_WORDS - 1 and sum(map(str.isalpha, value)) > len(value) / 2


def _keywords(values: Tally) -> Tally:
    """Words such as "unlimited" that many rows of a numeric column share, and so must mean."""
    needed = max(MANY_ROWS, _MEANT_SHARE * rows(values))
    found = {v: n for v, n in values.items() if n >= needed and v.isalpha() and len(set(v)) > 2}
    return found if found and share(values, lambda value: value[0].isdecimal()) >= 0.5 else {}


def _covered(fits: list[Fit]) -> float:
    return sum(fit.rows for fit in fits)


def _is_word(part: Part) -> bool:
    return part.pattern.length.high is None and bool(part.pattern.characters & LETTERS)


def _is_code(fit: Fit) -> bool:
    """Whether it has a fixed number of digits, and more than a word might trail by chance."""
    patterns = (part.pattern for part in fit.parts)
    return sum(p.length.low for p in patterns if p.length.is_fixed and p.characters >= DIGITS) > 2


def _any_text(values: Tally) -> Shape:
    certain = rows(values) >= _ENOUGH_ROWS and share(values, _has_letter) >= 1 - SLIP_SHARE
    return Shape((Part((Pattern(ANY), _HAS_A_LETTER)) if certain else _ANYTHING,), usual=False)


def _other_words(usual: Shape, values: Tally) -> Shape:
    """What is unusual, yet too likely to refuse: words have more forms than any sample shows."""
    separators = (s for part in usual.parts[:-1] for s in part.after.separators)
    divider = next((s for s in separators if s and s not in words.JOINERS), None)
    if divider is None or " " in divider:
        return _any_text(values)
    spaced = share(values, lambda value: " " in value) >= 0.5
    field = Pattern(ANY if spaced else LETTERS | DIGITS | SYMBOLS)
    return Shape((Part((field, Wrapped((divider,), Side.AFTER))), Part((field,))), usual=False)


def _anything_like(values: Tally) -> Shape:
    """A net for any value of plain characters, and of those that the examples have."""
    plain = LETTERS | digit_class(values) | SPACE | Characters.of("'()+,-./_")
    seen = Characters.of(c for c in set("".join(values)) if c.isprintable() and not c.isdecimal())
    return Shape((Part((Pattern(plain | seen),)),), usual=False)


def _flag_placeholders(fmt: Format, sample: Tally) -> Format:
    """Forbid by name the placeholders that would pass for a word."""
    (first, *other_parts), other_shapes = fmt.shapes[0].parts, fmt.shapes[1:]
    if any(isinstance(constraint, Literal) for constraint in first.constraints):
        return fmt
    found = _placeholders(sample)
    # Among codes, a rare "NA" is more likely Namibia.
    needed = max(MANY_ROWS, SLIP_SHARE * rows(sample)) if first.pattern.length.is_fixed else 1
    passing = [
        value for value, count in found.items() if count >= needed and score(fmt, value) == 1
    ]
    if not passing or len(found) == len(sample):
        return fmt
    forbidden = Literal(tuple(passing), confidence=RARELY)
    first = replace(first, constraints=(*first.constraints, forbidden))
    return replace(fmt, shapes=(replace(fmt.shapes[0], parts=(first, *other_parts)), *other_shapes))
