"""Cuts a column of any size down to a few thousand values that stand for all its rows.

A hash of each value decides whether it is kept, so the order of the rows does not matter. Values
whose masks are rare are sampled apart and more closely, so that a rare shape is not lost.
"""

import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import compress, repeat
from operator import lt, not_
from zlib import crc32

from topes_py.inference.column import joined
from topes_py.inference.tally import Tally, summed
from topes_py.interrupts import batches
from topes_py.model.text import normalize

SIZE = 2_000  # Enough to tell a share of 1% from one of 2%.
_COMMON = 8  # A mask with this many values in the first sample is known well enough.
_MOST_HEAVY = 200  # Well above the size of a closed set.

_MASKING = bytes.maketrans(
    string.digits.encode() + string.ascii_letters.encode() + bytes(range(128, 256)),
    b"0" * 10 + b"a" * 26 + b"A" * 26 + b"a" * 128,
)


def sample_of(counts: Mapping[str, int]) -> tuple[Tally, int]:
    """Normalized values in order with their weights, and the rows that a weight of 1 stands for.

    No weight is above the value's own count, so a value that seems to be shared by many rows is.
    """
    values = list(counts)
    step = _step(values)
    kept = _thinned(values, step)
    weights = {value: float(counts[value]) for value in kept}
    if step > 1:
        masks = dict(zip(kept, _masks(kept), strict=True))
        common = {mask for mask, count in Counter(masks.values()).items() if count >= _COMMON}
        usual = {value: weights[value] for value in kept if masks[value] in common}
        if len(usual) >= len(kept) / 2:  # Where most masks are rare, none stands out.
            rare = list(compress(values, map(not_, map(common.__contains__, _masks(values)))))
            closer = min(_step(rare), step)
            weights = usual | {v: counts[v] * closer / step for v in _thinned(rare, closer)}
        weights |= {value: counts[value] / step for value in _heaviest(counts)}
    return summed(sorted((normalize(value), weight) for value, weight in weights.items())), step


def _step(values: Sequence[str]) -> int:
    return -(-len(values) // SIZE) or 1


def _thinned(values: Sequence[str], step: int) -> list[str]:
    """About one value in `step`."""
    kept: list[str] = []
    for batch in batches(values):
        hashes = map(crc32, joined(batch).encode(errors="replace").split(b"\0"))
        kept += compress(batch, map(lt, hashes, repeat(2**32 // step)))
    return kept


def _heaviest(counts: Mapping[str, int]) -> list[str]:
    """The values that fill the most rows, which must not be left to chance."""
    if sum(counts.values()) == len(counts):
        return []
    least = nlargest(_MOST_HEAVY, counts.values())[-1]
    return list(compress(counts, map(lt, repeat(least), counts.values())))


def _masks(values: Sequence[str]) -> Iterator[bytes]:
    for batch in batches(values):
        yield from "\0".join(batch).encode(errors="replace").translate(_MASKING).split(b"\0")
