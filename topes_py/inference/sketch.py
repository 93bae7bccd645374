"""A summary of a column, of bounded size, that can be built in pieces and in any order.

It keeps the values with the lowest hashes: some of the whole column, and a few of each kind of
value, so that a rare shape is not lost. Whatever is kept at the end was kept from its first row,
in every piece, so its count is exact and the order of the rows leaves no trace.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nsmallest
from zlib import crc32

from topes_py.inference import methods
from topes_py.inference.sample import abridged, byte_masks
from topes_py.model.format import Format

# An aggregate in SQL copies its state for each row, so these are as small as inference allows.
_MOST_VALUES = 1_400
_MOST_CHARACTERS = 24_000
_MOST_KINDS = 200
_MOST_WITNESSES = 600  # Shared among the kinds.
_WITNESSES_A_KIND = 32  # Enough for a shape to count as well attested.
_LONGEST_MASK = 100
_MOST_WORDS = 12

_WORD = re.compile("[0aA]+")
_PROSE = "prose"


@dataclass
class Sketch:
    empties: int = 0
    level: int = 0  # The sample has one distinct value in 2 ** level.
    sample: dict[str, int] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)  # By kind.
    witnesses: dict[str, dict[str, int]] = field(default_factory=dict)  # By kind.

    def format(self) -> Format:
        return methods.infer_counted(self._weights())

    def _weights(self) -> dict[str, float]:
        """Each kind in its true proportion, but no value above its own count."""
        step = 2**self.level
        known: dict[str, dict[str, int]] = defaultdict(dict)
        for counts in (_by_kind(self.sample), self.witnesses):
            for kind, values in counts.items():
                known[kind] |= values
        weights = {"": self.empties / step} if self.empties else {}
        for kind, values in known.items():
            scale = self.rows[kind] / step / sum(values.values()) if kind in self.rows else 1
            weights |= {value: count * min(scale, 1) for value, count in values.items()}
        return weights


def merge(sketches: Sequence[Sketch], values: Sequence[str] = ()) -> Sketch:
    """The sketch of everything that these sketches saw, and of some more values."""
    sample = Counter(abridged(values))
    empties = sample.pop("", 0) + sum(sketch.empties for sketch in sketches)
    witnesses = {kind: Counter(counts) for kind, counts in _by_kind(sample).items()}
    rows = Counter({kind: counts.total() for kind, counts in witnesses.items()})
    for sketch in sketches:
        sample.update(sketch.sample)
        rows.update(sketch.rows)
        for kind, counts in sketch.witnesses.items():
            witnesses.setdefault(kind, Counter()).update(counts)
    level, kept = _thinned(sample, max((sketch.level for sketch in sketches), default=0))
    kinds = _foremost(rows)
    room = min(_WITNESSES_A_KIND, _MOST_WITNESSES // (len(kinds) or 1))
    return Sketch(
        empties,
        level,
        {value: sample[value] for value in kept},
        {kind: rows[kind] for kind in kinds},
        {kind: _lowest(witnesses[kind], 2 if kind == _PROSE else room) for kind in kinds},
    )


def _hashed(values: Iterable[str]) -> list[tuple[int, str]]:
    values = list(values)
    return list(zip(map(crc32, map(str.encode, values)), values, strict=True))


def _thinned(values: Iterable[str], level: int) -> tuple[int, list[str]]:
    hashed = _hashed(values)
    while True:
        ceiling = 2**32 >> level
        hashed = [pair for pair in hashed if pair[0] < ceiling]
        kept = [value for _, value in hashed]
        if len(kept) <= _MOST_VALUES and sum(map(len, kept)) <= _MOST_CHARACTERS:
            return level, kept
        level += 1


def _lowest(counts: dict[str, int], room: int) -> dict[str, int]:
    return {value: counts[value] for _, value in nsmallest(room, _hashed(counts))}


def _foremost(kinds: Iterable[str]) -> list[str]:
    """Every signature gets a place before any gets a second, and simple ones go first."""
    seen: Counter[str] = Counter()
    ranked = []
    for _, kind in sorted(_hashed(kinds)):
        signature = kind.partition("#")[2]
        seen[signature] += 1
        ranked.append((seen[signature], len(signature), signature, kind))
    return [kind for *_, kind in sorted(ranked)[:_MOST_KINDS]]


def _by_kind(counts: dict[str, int]) -> dict[str, dict[str, int]]:
    masks = byte_masks(counts)
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for mask, (value, count) in zip(masks, counts.items(), strict=False):
        groups[_kind(mask) if len(mask) <= _LONGEST_MASK else _PROSE][value] = count
    return groups


@lru_cache(maxsize=10_000)
def _kind(mask: bytes) -> str:
    """A value's length, its classes of character, and its signature of words and separators."""
    text = mask.decode()
    signature, words = _WORD.subn("w", text)
    classes = "".join(symbol for symbol in "0aA" if symbol in text)
    return f"{len(text)}:{classes}#{signature}" if words <= _MOST_WORDS else _PROSE
