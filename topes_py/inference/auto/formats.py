"""Puts a format together: its shapes, a net if they are unsure, placeholders and empties."""

import re
from dataclasses import replace

from topes_py.inference import privacy
from topes_py.inference.auto import categories, nets, placeholders, structure
from topes_py.inference.auto.evidence import (
    ENOUGH_ROWS,
    MANY_ROWS,
    MEANT_SHARE,
    NEARLY_ALL,
    SLIP_SHARE,
)
from topes_py.inference.sample import LONGEST_READ
from topes_py.inference.tally import Tally, grouped, rows, share, summed, where, without
from topes_py.matching.matcher import score
from topes_py.model.characters import SPACE
from topes_py.model.constraints import ALWAYS, RARELY, Literal, Pattern
from topes_py.model.format import Format, Part, Shape

_ENOUGH_VALUES = 10  # Fewer can agree by chance, unless many rows repeat them.
_SENTENCE_WORDS = 6
_PADDED_NUMBER = re.compile(r" +[^\w\s]{0,2}\d")

_TOO_FEW = "There are too few examples to be sure, so this format refuses little."


def infer(sample: Tally, empties: float) -> Format:
    if listed := categories.fit(sample):
        fmt = Format((listed,))
    else:
        found = where(sample, placeholders.is_likely)
        values = without(sample, found) or sample
        fmt = _flagging(found, _right_aligned(values) or _open(values), sample)
    if empties:
        meant = empties >= MEANT_SHARE * (empties + rows(sample))
        fmt = replace(fmt, empty=ALWAYS if meant else RARELY)
    return fmt


def _right_aligned(values: Tally) -> Format | None:
    """The format of numbers that spaces in front bring to one length, as " -14.5" and "   9.0"."""
    _, aligned = grouped(values, len)[0]
    padded = where(aligned, _PADDED_NUMBER.match)
    if rows(aligned) < NEARLY_ALL * rows(values) or rows(padded) < rows(values) / 2:
        return None
    fmt = _open(summed((value.lstrip(" ") or value, count) for value, count in values.items()))
    padding = Part((Pattern(SPACE),), "padding", optional=True)
    shapes = (replace(shape, parts=(padding, *shape.parts)) for shape in fmt.shapes)
    return fmt if fmt is nets.FREE_TEXT else replace(fmt, shapes=tuple(shapes))


def _open(values: Tally) -> Format:
    short = where(values, lambda value: len(value) <= LONGEST_READ)
    if rows(short) < rows(values) / 2 or share(short, _is_sentence) >= 0.5:
        return nets.FREE_TEXT
    keywords = _keywords(short)
    short = without(short, keywords)
    found, is_certain = structure.shapes_of(short)
    if not found:
        return nets.FREE_TEXT
    if keywords:
        found.append(Shape((Part((Literal(tuple(keywords)),)),)))
    if len(values) < _ENOUGH_VALUES and rows(values) < ENOUGH_ROWS:
        return Format((*found, nets.anything_like(values)), notes=(_TOO_FEW,))
    if any(map(structure.is_word, found[0].parts)):
        found.append(nets.other_words(found[0], values))
    elif not is_certain:
        found.append(nets.anything_like(values))
    return Format(tuple(found))


def _is_sentence(value: str) -> bool:
    return value.count(" ") >= _SENTENCE_WORDS - 1 and sum(map(str.isalpha, value)) > len(value) / 2


def _keywords(values: Tally) -> Tally:
    """Words such as "unlimited" that many rows of a numeric column share, and so must mean."""
    needed = max(MANY_ROWS, MEANT_SHARE * rows(values))
    found = {v: n for v, n in values.items() if n >= needed and v.isalpha() and len(set(v)) > 2}
    is_numeric = found and share(values, lambda value: value[0].isdecimal()) >= 0.5
    return found if is_numeric and privacy.may_list(found) else {}


def _flagging(found: Tally, fmt: Format, sample: Tally) -> Format:
    """Forbid by name the placeholders that would pass for a word."""
    (first, *other_parts), other_shapes = fmt.shapes[0].parts, fmt.shapes[1:]
    if any(isinstance(constraint, Literal) for constraint in first.constraints):
        return fmt
    # Among codes, a rare "NA" is more likely Namibia.
    needed = max(MANY_ROWS, SLIP_SHARE * rows(sample)) if first.pattern.length.is_fixed else 1
    common = (value for value in found if found[value] >= needed and len(value) <= LONGEST_READ)
    passing = [value for value in common if score(fmt, value) == 1]
    if not passing or len(found) == len(sample):
        return fmt
    forbidden = Literal(tuple(passing), confidence=RARELY)
    first = replace(first, constraints=(*first.constraints, forbidden))
    return replace(fmt, shapes=(replace(fmt.shapes[0], parts=(first, *other_parts)), *other_shapes))
