"""The first phase of the Topei paper's inference: signatures, aligned by their separators."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress, islice
from operator import itemgetter

from topes_py.inference.column import MARK, NO_MASK, WORD, Column, portions
from topes_py.inference.privacy import WITNESSES
from topes_py.interrupts import batches
from topes_py.model.characters import (
    ANY_DIGITS,
    CAPITALS,
    CASELESS,
    DIGITS,
    LETTERS,
    LOWERCASE,
    Characters,
)
from topes_py.model.text import bases_of

# The paper's three classes, and two for the scripts that it does not cover.
_CLASSES = {"a": LOWERCASE, "A": CAPITALS, "L": CASELESS, "0": DIGITS, "9": ANY_DIGITS}


@dataclass(frozen=True)
class Alignment:
    """The values that have the same separators, and so the same parts."""

    separators: tuple[str, ...]  # One before each part and one after the last; none for free text.
    members: list[tuple[str, list[str]]]  # Values, by mask.
    count: int

    def signature(self) -> str:
        """The paper's notation, such as aA0@aA.a."""
        if not self.separators:
            return "free text"
        classes = [_symbols(texts)[0] for texts in self.parts()]
        return "".join(map("".join, zip(self.separators, [*classes, ""], strict=True)))

    def example(self) -> str:
        """The commonest value of the commonest mask, whatever the order of the rows."""
        _, values = min(self.members, key=lambda member: (-len(member[1]), member[0]))
        counts = Counter(values)
        most = max(counts.values())
        return min(value for value, count in counts.items() if count == most)

    def parts(self) -> Iterator[list[str]]:
        """For each part in turn, the text that each value has there."""
        ends = [0] * len(self.members)
        for _ in self.separators[1:]:
            texts: list[str] = []
            for batch in batches(range(len(ends))):
                for index in batch:
                    mask, values = self.members[index]
                    start, ends[index] = next(WORD.finditer(mask, ends[index])).span()
                    texts += map(itemgetter(slice(start, ends[index])), values)
            yield texts

    def witnesses(self, index: int, test: Callable[[str], bool]) -> set[str]:
        """The distinct values in which this part passes the test, or just enough of them."""
        found: set[str] = set()
        for batch in batches(self.members):
            for mask, values in batch:
                word = next(islice(WORD.finditer(mask), index, None))
                texts = map(itemgetter(slice(*word.span())), values)
                for value in compress(values, map(test, texts)):
                    found.add(value)
                    if len(found) == WITNESSES:
                        return found
        return found


def class_of(texts: list[str]) -> Characters:
    """The least general class that covers the texts."""
    symbols, others = _symbols(texts)
    characters = Characters.union(_CLASSES[symbol] for symbol in symbols) | others
    # Lowercase letters and capitals together are best called letters.
    return characters | LETTERS if "aA" in symbols else characters


def _symbols(texts: list[str]) -> tuple[str, Characters]:
    """The classes that the texts use, and any marks that they have on digits."""
    unclassed = {c for some in portions(texts) for c in set(bases_of(" ".join(some)))} - {" "}
    symbols = ""
    for symbol, characters in _CLASSES.items():
        if members := {character for character in unclassed if character in characters}:
            symbols += symbol
            unclassed -= members
    return symbols, Characters.of(unclassed)


def align(column: Column) -> list[Alignment]:
    """The column's alignments, most common first: the primary, then the secondary ones."""
    groups: dict[tuple[str, ...], list[tuple[str, list[str]]]] = defaultdict(list)
    for batch in batches(list(column.by_mask.items())):
        for mask, values in batch:
            separators = () if mask == NO_MASK else tuple(WORD.split(mask))
            if MARK not in "".join(separators):
                groups[separators].append((mask, values))
                continue
            for value in values:  # The mask does not say which mark stands in a separator.
                groups[_separators(mask, value)].append((mask, [value]))
    alignments = [
        Alignment(separators, members, sum(len(values) for _, values in members))
        for separators, members in groups.items()
    ]
    return sorted(alignments, key=lambda a: (-a.count, len(a.separators), a.separators))


def _separators(mask: str, value: str) -> tuple[str, ...]:
    edges = [0, *(edge for word in WORD.finditer(mask) for edge in word.span()), len(mask)]
    return tuple(value[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
