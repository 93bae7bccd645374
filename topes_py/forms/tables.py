"""Matches the columns of two tables by their values alone.

Columns are paired one to one, the most alike first. Being alike is not enough to be confident,
since any two tables have small numbers and dates. That takes evidence that chance would not give:
shared text, shared words or an unusual shape, in the pair itself or elsewhere in the two tables.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import prod, sqrt
from statistics import mean
from typing import NamedTuple

from topes_py.inference.column import read_column
from topes_py.inference.signatures import align
from topes_py.interrupts import checkpoint

NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")
DATE = re.compile(
    r"([0-9]{4}([-/][0-9]{2}){2}|([0-9]{1,2}[-/.]){2}[0-9]{4})?[t ]?([0-9]+:[0-9:.+z-]+)?"
)
WORD = re.compile(r"[^\W\d_]{3,}")
SPACED_WORDS = re.compile(r"[aAL .,'&-]*")  # As a signature.

COINCIDENCES = 3  # So many shared values, such as yes and no, are only half convincing.
SHAPE_WEIGHT = 0.9  # Phone and fax numbers have one shape.
CHANCE = 0.4  # The most that likeness alone is worth, in tables with nothing else in common.
WORTH_LISTING = 0.1

Shares = dict[object, float]


class Match(NamedTuple):
    field: str
    other_field: str
    probability: float


class Profile:
    def __init__(self, entries: Sequence[str]) -> None:
        folded = [entry.casefold() for entry in entries]
        self.values = _shares(folded)
        distinct = set(folded)
        self.texts = {v for v in distinct if not NUMBER.fullmatch(v) and not DATE.fullmatch(v)}
        self.words = _shares(word for value in self.texts for word in WORD.findall(value))
        self.pairs = _shares(v[i : i + 2] for v in distinct for i in range(len(v)))
        self.lengths = _shares(map(len, folded))
        numbers = [float(value) for value in folded if NUMBER.fullmatch(value)]
        self.numbers = sorted(numbers) if len(numbers) == len(folded) else []
        self.shapes: Shares = {}
        self.unusual_shapes: Shares = {}
        for alignment in align(read_column(entries)):
            signature = alignment.signature()
            self.shapes[signature] = alignment.count / len(entries)
            if (
                any(alignment.separators)
                and alignment.example().casefold() in self.texts
                and not SPACED_WORDS.fullmatch(signature)
            ):
                self.unusual_shapes[signature] = self.shapes[signature]


def match(table: Mapping[str, Sequence[str]], other: Mapping[str, Sequence[str]]) -> list[Match]:
    ours, theirs = _profiles(table), _profiles(other)
    likeness: dict[tuple[str, str], float] = {}
    for name, profile in ours.items():
        checkpoint()
        likeness |= {(name, key): _likeness(profile, theirs[key]) for key in theirs}
    evidence = {}
    for name, key in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if name in ours and key in theirs:
            evidence[name, key] = _evidence(ours.pop(name), theirs.pop(key))
    # One column in common, such as a country, does not make two tables related.
    related = sorted([0, 0, *evidence.values()])[-2]
    matches = [
        Match(*pair, max(own, likeness[pair] * max(CHANCE, related)))
        for pair, own in evidence.items()
    ]
    return [found for found in matches if found.probability >= WORTH_LISTING]


def _profiles(table: Mapping[str, Sequence[str]]) -> dict[str, Profile]:
    profiles = {}
    for name, column in table.items():
        checkpoint()
        if entries := [entry.strip() for entry in column if entry.strip()]:
            profiles[name] = Profile(entries)
    return profiles


def _likeness(a: Profile, b: Profile) -> float:
    spelling = _affinity(a.pairs, b.pairs)
    if a.numbers and b.numbers:
        content = 1 - max(abs(_rank(a.numbers, x) - _rank(b.numbers, x)) for x in _marks(a, b))
    else:
        content = max(_affinity(a.words, b.words), spelling**2)
    layout = sqrt(_affinity(a.shapes, b.shapes) * _affinity(a.lengths, b.lengths))
    return min(1, mean([_affinity(a.values, b.values), content, spelling, layout]))


def _evidence(a: Profile, b: Profile) -> float:
    layout = _affinity(a.unusual_shapes, b.unusual_shapes) * _affinity(a.lengths, b.lengths)
    signs = [
        _containment(a.texts, b.texts),
        _containment(set(a.words), set(b.words)) * _affinity(a.words, b.words),
        SHAPE_WEIGHT * layout,
    ]
    return 1 - prod(1 - sign for sign in signs)


def _containment(a: set[str] | set[object], b: set[str] | set[object]) -> float:
    return len(a & b) / (min(len(a), len(b)) + COINCIDENCES)


def _affinity(a: Shares, b: Shares) -> float:
    """The Bhattacharyya coefficient: 1 for the same distribution, 0 for disjoint ones."""
    return sum(sqrt(a[key] * b[key]) for key in a.keys() & b.keys())


def _shares(items: Iterable[object]) -> Shares:
    counts = Counter(items)
    total = counts.total()
    return {item: count / total for item, count in counts.items()}


def _rank(numbers: Sequence[float], number: float) -> float:
    return bisect_right(numbers, number) / len(numbers)


def _marks(*profiles: Profile) -> list[float]:
    """About twenty quantiles of each, at which to compare distributions."""
    return [x for p in profiles for x in p.numbers[:: len(p.numbers) // 20 + 1]]
