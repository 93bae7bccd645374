"""Cuts a column of any size down to a few thousand values that stand for all its rows.

A hash of each value decides whether it is kept, so the order of the rows does not matter. Values
that fill many rows are always kept. Values whose masks are rare are sampled apart and more closely,
so that a rare shape is not lost. Each pass works on a batch at a time, with no loop in Python over
its values.
"""

import string
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress, repeat
from operator import gt, le, not_
from typing import NamedTuple
from zlib import crc32

from topes_py.inference.column import joined, longest_of
from topes_py.inference.tally import Tally, summed
from topes_py.interrupts import batches
from topes_py.model.text import normalize

LONGEST_READ = 300  # A longer value is free text, whatever it holds.

_SIZE = 2_000  # Enough to tell a share of 1% from one of 2%.
_RARE_SIZE = 1_000
_COMMON = 8  # A mask with this many values in the first sample is known well enough.
_HASHES = 2**32

_MASKING = bytes.maketrans(
    string.digits.encode() + string.ascii_letters.encode() + bytes(range(128, 256)),
    b"0" * 10 + b"a" * 26 + b"A" * 26 + b"a" * 128,
)

Count = Callable[[Sequence[str]], Mapping[str, float]]


class Sample(NamedTuple):
    # Normalized values in order. No weight is above the value's own count of rows, so a value that
    # seems to be shared by many rows is.
    weights: Tally
    step: int  # The rows that a weight of 1 stands for.


def abridged(values: Sequence[str]) -> Sequence[str]:
    """The values, with no more of a long one than it takes to show that it is long."""
    if longest_of(values) <= LONGEST_READ:
        return values
    size = LONGEST_READ + 1
    # Normalizing turns four characters into one at most.
    return [
        value if len(value) < size else normalize(value[: 4 * size])[:size]
        for batch in batches(values)
        for value in batch
    ]


def sample_of(values: Sequence[str], count: Count = Counter) -> Sample:
    """The values are abridged. `count` gives the number of rows for each value in a batch."""
    first = _Sketch(_SIZE)
    total = 0.0
    candidates: set[str] = set()
    for batch in batches(values):
        counts = count(batch)
        first.add(counts)
        total += (rows := sum(counts.values()))
        # A value that is heavy in the column is heavy in some batch.
        if rows > len(counts) and max(counts.values()) >= rows / _SIZE:
            candidates.update(compress(counts, map(le, repeat(rows / _SIZE), counts.values())))
    if first.step == 1:
        return _tidy(first.counts, 1)

    weights = _by_rarity(values, count, first)
    heavy: Counter[str] = Counter()
    for batch in batches(values) if candidates else ():
        heavy.update(count(list(filter(candidates.__contains__, batch))))
    weights |= {v: n / first.step for v, n in heavy.items() if n >= total / _SIZE and n > 1}
    return _tidy(weights, first.step)


def _by_rarity(values: Sequence[str], count: Count, first: "_Sketch") -> Tally:
    """The first sample, with a closer one in place of its values of rare masks."""
    masks = byte_masks(first.counts)
    common = {mask for mask, found in Counter(masks).items() if found >= _COMMON}
    weights: Tally = dict(compress(first.counts.items(), map(common.__contains__, masks)))
    if len(weights) < len(first.counts) / 2:  # Where most masks are rare, none stands out.
        return dict(first.counts)
    rare = _Sketch(_RARE_SIZE, first.step)
    for batch in batches(values):
        is_rare = map(not_, map(common.__contains__, byte_masks(batch)))
        rare.add(count(list(compress(batch, is_rare))))
    return weights | {value: n * rare.step / first.step for value, n in rare.counts.items()}


class _Sketch:
    """The counts of one value in `step`. The step doubles as often as it takes to fit the size."""

    def __init__(self, size: int, largest_step: int = _HASHES) -> None:
        self.counts: Counter[str] = Counter()
        self.step = 1
        self._size = size
        self._largest_step = largest_step

    def add(self, counts: Mapping[str, float]) -> None:
        self.counts.update(self._thinned(counts))
        while len(self.counts) > self._size and self.step < self._largest_step:
            self.step *= 2
            self.counts = Counter(self._thinned(self.counts))

    def _thinned(self, counts: Mapping[str, float]) -> Tally:
        hashes = map(crc32, joined(counts).encode(errors="replace").split(b"\0"))
        kept = compress(counts, map(gt, repeat(_HASHES // self.step), hashes))
        return {value: counts[value] for value in kept}


def byte_masks(values: Collection[str]) -> list[bytes]:
    """Each value with 0 for a digit, A for an ASCII capital, and a for any other letter's byte."""
    return joined(values).encode(errors="replace").translate(_MASKING).split(b"\0")


def _tidy(weights: Mapping[str, float], step: int) -> Sample:
    return Sample(summed(sorted((normalize(v), weight) for v, weight in weights.items())), step)
