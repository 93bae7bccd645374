"""Finds the columns that nearly determine others, as a city does its state."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations

from topes_py.interrupts import checkpoint

# The share of the guessing errors that the evidence must remove. Below it, exceptions are normal.
STRENGTH = 0.8


def find(table: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    """Pairs of evidence and the field that it determines."""
    found = []
    for evidence, field in permutations(table, 2):
        checkpoint()
        sizes = Counter(table[evidence])
        pairs = Counter(zip(table[evidence], table[field], strict=True))
        usual: Counter[str] = Counter()
        overall: Counter[str] = Counter()
        for (key, value), count in pairs.items():
            if key and sizes[key] > 1:  # A value seen once determines anything.
                usual[key] = max(usual[key], count)
                overall[value] += count
        errors = overall.total() - usual.total()
        blind_errors = overall.total() - max(overall.values(), default=0)
        if errors < (1 - STRENGTH) * blind_errors:
            found.append((evidence, field))
    return found
