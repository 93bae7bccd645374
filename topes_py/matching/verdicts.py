"""Scores and reasons, remembered for values that a format cannot tell apart.

To a format of "5 digits", 9801 and 2046 are the same mistake. Each has the twins 0000 and 1111,
made by swapping characters for others that every constraint treats alike. Twins have one score. If
they also get the same reason, it quotes none of the swapped characters, and holds for them all.
"""

import string
from collections import defaultdict
from functools import lru_cache, partial
from typing import NamedTuple

from topes_py.matching import matcher, reasons
from topes_py.model.constraints import Listed, Pattern
from topes_py.model.format import Format

# Mistakes repeat, but memory must not grow with the input.
_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 200


class Verdict(NamedTuple):
    score: float
    reason: str


class Judge:
    def __init__(self, fmt: Format) -> None:
        self._format = fmt
        groups = _interchangeable(fmt)
        self._first, self._second = ({ord(c): g[n] for g in groups for c in g} for n in (0, 1))
        self._met: set[str] = set()
        self._score = lru_cache(_REMEMBERED)(partial(matcher.score, fmt))
        self._exactly = lru_cache(_REMEMBERED)(self._match)

    def score(self, value: str) -> float:
        if len(value) > _LONGEST_REMEMBERED:
            return matcher.score(self._format, value)
        # Beyond ASCII, a mark may compose with one letter and not another.
        return self._score(value.translate(self._first) if value.isascii() else value)

    def verdict(self, value: str) -> Verdict | None:
        """None for a valid value."""
        if len(value) > _LONGEST_REMEMBERED:
            return self._match(value)
        if value.isascii():
            twin = value.translate(self._first)
            if twin in self._met:  # Twins pay only for a mistake that comes again.
                verdict = self._exactly(twin)
                if verdict == self._exactly(value.translate(self._second)):
                    return verdict
            elif len(self._met) < _REMEMBERED:
                self._met.add(twin)
        return self._exactly(value)

    def _match(self, value: str) -> Verdict | None:
        score = self.score(value)
        return Verdict(score, reasons.explain(self._format, value) or "") if score < 1 else None


def _interchangeable(fmt: Format) -> list[str]:
    """Groups of letters and digits that the format does not name, and that share all classes."""
    parts = [part for shape in fmt.shapes for part in shape.parts]
    classes = {part.pattern.characters for part in parts}
    named = "".join(separator for part in parts for separator in part.between)
    for constraint in (constraint for part in parts for constraint in part.constraints):
        if isinstance(constraint, Pattern):
            classes.add(constraint.characters)
        else:  # If it lists no texts, it is about a number.
            named += "".join(constraint.texts) if isinstance(constraint, Listed) else string.digits
    groups: dict[tuple[bool, ...], str] = defaultdict(str)
    for character in string.digits + string.ascii_letters:
        if character not in named:
            groups[tuple(character in characters for characters in classes)] += character
    return [group for group in groups.values() if len(group) > 1]
