"""Sorts a column's values by mask, without a Python loop over their characters.

A mask is a value with each letter and digit replaced: "KD-204" has the mask "ww-www". A column has
few masks, and a part stands at the same place in every value that shares one.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from topes_py import limits
from topes_py.errors import NothingToLearn, TopesError
from topes_py.interrupts import batches
from topes_py.model.characters import LETTER_KINDS, Kind, Translation, kind_of
from topes_py.model.text import is_mark, normalize

MARK = "m"
WORD = re.compile(f"w[w{MARK}]*")

_BOUNDARY = "\0"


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
    empties: int


def read_column(examples: Sequence[str | None]) -> Column:
    by_mask: dict[str, list[str]] = defaultdict(list)
    empties = 0
    for batch in batches(examples):
        empties += batch.count("")
        if values := list(filter(None, batch)):
            for mask, value in _masked(values):
                by_mask[mask].append(value)
    if not by_mask:
        raise nothing_to_learn(len(examples))
    return Column(dict(by_mask), sum(map(len, by_mask.values())), empties)


def nothing_to_learn(count: int) -> NothingToLearn:
    return NothingToLearn(
        "there is nothing to learn from",
        detail="Every example is NULL or empty." if count else "There are no examples.",
        hint="Give at least one value that is not empty.",
    )


def joined(values: Collection[str]) -> str:
    """The values with NUL between them, for work in bulk. Refuses any that cannot be examples."""
    text = _BOUNDARY.join(values)
    # A value past the limit would fill one of these stretches, and looking at them is quick.
    half = limits.VALUE_LENGTH.most // 2
    if any(text.find(_BOUNDARY, at, at + half) < 0 for at in range(0, len(text) - half + 1, half)):
        limits.VALUE_LENGTH.enforce(max(map(len, values)))
    if text.count(_BOUNDARY) >= len(values) > 0:
        raise TopesError("a value holds the NUL character", hint="Remove it: text cannot hold it.")
    return text


def _masked(values: list[str]) -> Iterable[tuple[str, str]]:
    text = joined(values)
    if not text.isascii():
        text = normalize(text)
        values = text.split(_BOUNDARY)
    return zip(text.translate(_MASKING).split(_BOUNDARY), values, strict=True)
