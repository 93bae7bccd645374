"""Finds the ways to deal a value's characters out to a shape's parts, in their order.

The value's own separators are evidence of where its parts end. A layout may add breaks, as for
"T4R2B7", or close some up, but never both: that would regroup the value.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topes_py.model.constraints import Literal, satisfies
from topes_py.model.format import Part, Shape
from topes_py.reformatting.spacing import split

_ENOUGH = 2  # Two ways to reach one place already make a guess.


class Layout(NamedTuple):
    text: str = ""
    parts: tuple[str, ...] = ()
    used: int = 0  # How many of the value's characters, apart from separators.
    opened: bool = False
    closed: bool = False
    ends_fixed: bool = False  # Whether the last part has a fixed length.
    pending: str = ""  # The separators that end the text.

    @property
    def changes(self) -> int:
        return self.opened + self.closed


def layouts(shape: Shape, value: str) -> list[Layout]:
    dealer = _Dealer(value)
    reached = [Layout()]
    for part in shape.parts:
        reached = _pruned([*dealer.part(reached, part), *(reached if part.optional else [])])
    return [layout for layout in reached if layout.used == len(dealer.core)]


def _pruned(found: Iterable[Layout]) -> list[Layout]:
    alike: dict[tuple[object, ...], list[Layout]] = defaultdict(list)
    for layout in dict.fromkeys(found):
        alike[layout[2:]].append(layout)
    return [layout for group in alike.values() for layout in group[:_ENOUGH]]


class _Dealer:
    def __init__(self, value: str) -> None:
        self.core, self._gaps = split(value)

    def part(self, starts: list[Layout], part: Part) -> list[Layout]:
        starts = self._separate(starts, part.before.flawless)
        finished: list[Layout] = []
        count = 0
        while starts and count < part.count.cap(count + 1):
            count += 1
            ends = _pruned(end for start in starts for end in self._occurrences(start, part))
            finished += ends if count in part.count else []
            starts = self._separate(ends, part.between)
        return self._separate(_pruned(finished), part.after.flawless)

    def _separate(self, starts: list[Layout], separators: tuple[str, ...]) -> list[Layout]:
        """Add the separator most like the value's own, of those that need nothing it lacks."""
        ends = []
        for start in starts:
            gap = self._gaps[start.used]
            fitting: dict[int, tuple[str, str]] = {}
            for separator in sorted(separators, key=lambda s: (s != gap, bool(s) != bool(gap))):
                said, gaps = split(separator)
                if self.core[start.used :][: len(said)].lower() == said.lower():
                    pending = gaps[-1] if said else start.pending + separator
                    fitting.setdefault(len(said), (separator, pending))
            ends += [
                start._replace(text=start.text + text, used=start.used + size, pending=pending)
                for size, (text, pending) in fitting.items()
            ]
        return ends

    def _occurrences(self, start: Layout, part: Part) -> Iterator[Layout]:
        at, fixed = start.used, part.pattern.length.is_fixed
        opened, closed, text = start.opened, start.closed, ""
        if 0 < at < len(self.core) and self.core[at - 1].isalnum():
            closed |= bool(self._gaps[at]) and not start.pending
            if not self._gaps[at] and start.pending:
                if not self._is_plain_break(at, start.ends_fixed + fixed):
                    return
                opened = True
            elif self._changes_a_name(start) and not (fixed or start.ends_fixed):
                return
        for end in range(at, min(len(self.core), at + part.pattern.length.cap(len(self.core)))):
            if text and (gap := self._gaps[end]):
                if all(c in part.pattern.characters for c in gap):
                    text += gap
                elif fixed or _is_dialling_gap(start, gap + self.core[end]):
                    closed = True
                else:
                    return
            text += self.core[end]
            if opened and closed:
                return
            for cased in _casings(text, part):
                parts = (*start.parts, cased)
                yield Layout(start.text + cased, parts, end + 1, opened, closed, fixed)

    def _changes_a_name(self, start: Layout) -> bool:
        """Whether the sign between two words would change, as from "ann lee" to "ann.lee"."""
        words = self.core[start.used - 1 : start.used + 1].isalpha()
        return words and self._gaps[start.used].strip() != start.pending.strip()

    def _is_plain_break(self, at: int, fixed_sides: int) -> bool:
        """Whether lengths, or a change from letters to digits, show that a part ends here."""
        before, after = self.core[at - 1], self.core[at]
        if before.isdigit() != after.isdigit():
            return True
        return fixed_sides >= (1 if before.isdigit() else 2)


def _is_dialling_gap(start: Layout, gap_and_next: str) -> bool:
    """After a "+", gaps are only for the eye, except around a "(0)" that is not dialled."""
    return start.text == "+" and not gap_and_next.endswith("(0")


def _casings(text: str, part: Part) -> list[str]:
    """The text if it suits the part, or else the one other case of it that does."""
    rules = (part.pattern, *part.tests)
    if satisfies(text, rules):
        return [text]
    listed = (t for rule in part.constraints if isinstance(rule, Literal) for t in rule.texts)
    # Comparing in lower case keeps out "SS" for a sharp s, which would invent a letter.
    others = {
        other
        for other in (text.upper(), text.lower(), text.capitalize(), *listed)
        if other.lower() == text.lower() and len(other) == len(text) and satisfies(other, rules)
    }
    return list(others) if len(others) == 1 else []
