"""Numeric constraints on strings of digits, as ranges and as regexes."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from topes_py.model.constraints import Numeric


def allowed_ranges(constraints: Sequence[Numeric], width: int) -> list[tuple[str, str]]:
    """The first and last of each run of `width` digits that breaks none of the constraints."""
    bounds = (math.floor(bound) for c in constraints for bound in c.bounds)
    # The verdict can change only at a bound, or just after it.
    edges = {0, 10**width} | {e for b in bounds for e in (b, b + 1) if 0 < e < 10**width}
    runs: list[tuple[int, int]] = []
    for start, stop in pairwise(sorted(edges)):
        if all(c.contains(start) == c.is_expected for c in constraints):
            first = runs.pop()[0] if runs and runs[-1][1] == start - 1 else start
            runs.append((first, stop - 1))
    return [(f"{first:0{width}}", f"{last:0{width}}") for first, last in runs]


def allowed_regexes(constraints: Sequence[Numeric], width: int) -> list[str]:
    """Alternatives that match the strings of `width` digits that break none of the constraints."""
    return [regex for ends in allowed_ranges(constraints, width) for regex in range_regexes(*ends)]


def widest_bound(constraints: Sequence[Numeric]) -> int:
    """A number with more digits than this is past every bound."""
    return max(len(str(abs(int(bound)))) for c in constraints for bound in c.bounds)


def range_regexes(first: str, last: str) -> Iterator[str]:
    """Alternatives that match the strings of digits from `first` to `last`, of one length."""
    if first == last:
        yield first
        return
    rest = len(first) - 1
    low, high = int(first[0]), int(last[0])
    if low == high:
        yield from (first[0] + tail for tail in range_regexes(first[1:], last[1:]))
        return
    if first[1:] != "0" * rest:
        yield from (first[0] + tail for tail in range_regexes(first[1:], "9" * rest))
        low += 1
    if last[1:] != "9" * rest:
        yield from (last[0] + tail for tail in range_regexes("0" * rest, last[1:]))
        high -= 1
    if low <= high:
        yield f"[{low}-{high}]" + "[0-9]" * rest
