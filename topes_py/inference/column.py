"""Sorts a column's values by mask, without a Python loop over their characters.

A mask is a value with each letter and digit replaced: "KD-204" has the mask "ww-www". A column has
few masks, and a part stands at the same place in every value that shares one. Values with more
separators than a shape can have parts are free text, and are kept together under no mask.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from topes_py import limits
from topes_py.errors import NothingToLearn, TopesError
from topes_py.interrupts import batches, checkpoint
from topes_py.model.characters import LETTER_KINDS, Kind, Translation, kind_of
from topes_py.model.text import is_mark, normalize

MARK = "m"
WORD = re.compile(f"w[w{MARK}]*")
NO_MASK = ""

_BOUNDARY = "\0"
_CHARACTERS_AT_ONCE = 1_000_000  # Work in bulk makes several copies of its text.


def _symbol(character: str) -> str:
    if is_mark(character):
        return MARK
    return "w" if kind_of(character) in {Kind.DIGIT, *LETTER_KINDS} else character


_MASKING = Translation(_symbol)


@dataclass(frozen=True)
class Column:
    """The normalized values that are neither missing nor empty, by mask."""

    by_mask: dict[str, list[str]]
    size: int


def read_column(examples: Sequence[str | None]) -> Column:
    by_mask: dict[str, list[str]] = defaultdict(list)
    values = list(filter(None, examples))
    for portion in portions(values):
        for mask, value in _masked(portion):
            by_mask[mask].append(value)
    if not by_mask:
        raise nothing_to_learn(len(examples))
    return Column(dict(by_mask), len(values))


def nothing_to_learn(count: int) -> NothingToLearn:
    return NothingToLearn(
        "there is nothing to learn from",
        detail="Every example is NULL or empty." if count else "There are no examples.",
        hint="Give at least one value that is not empty.",
    )


def joined(values: Collection[str]) -> str:
    """The values with NUL between them, for work in bulk."""
    text = _BOUNDARY.join(values)
    if text.count(_BOUNDARY) >= len(values) > 0:
        raise TopesError("a value holds the NUL character", hint="Remove it: text cannot hold it.")
    return text


def longest_of(values: Iterable[str]) -> int:
    """The length of the longest value, which must be within the limit."""
    longest = max(map(len, values), default=0)
    limits.VALUE_LENGTH.enforce(longest)
    return longest


def portions(values: Sequence[str]) -> Iterator[Sequence[str]]:
    """The values in batches, which are the smaller the longer the values are."""
    for batch in batches(values):
        step = _CHARACTERS_AT_ONCE // (longest_of(batch) + 1)
        for start in range(0, len(batch), step):
            if start:
                checkpoint()
            yield batch[start : start + step]


def _masked(values: Sequence[str]) -> Iterable[tuple[str, str]]:
    text = joined(values)
    if (normal := normalize(text)) != text:
        text, values = normal, normal.split(_BOUNDARY)
    masks = text.translate(_MASKING).split(_BOUNDARY)
    most = limits.PARTS.most
    if max(map(len, masks)) >= most:
        masks = [mask if len(mask) - mask.count("w") < most else NO_MASK for mask in masks]
    return zip(masks, values, strict=True)
