"""Scores a value. This is the definition that every faster path is tested against.

The matcher reads a shape from left to right and keeps a frontier: for each position in the value,
the best reading of the parts so far that ends there. Two readings that meet at one position have
the same future, so only the better goes on, and nothing is ever tried twice. A part may end only
where something that can follow it stands, so for most formats the frontier holds one position.
"""

from collections.abc import Iterator
from typing import NamedTuple

from topes_py import limits
from topes_py.errors import LimitExceeded
from topes_py.matching import editions
from topes_py.model.constraints import Constraint
from topes_py.model.format import Format, Part, Sequel, Shape, Wrapping
from topes_py.model.text import Text

_SMALLEST_SCORE = 1e-100  # However many soft rules a value breaks, it does not reach 0.
_CHARACTERS_A_STEP = 200  # Testing this much text costs about as much as one step of the search.


class Lapse(NamedTuple):
    """A soft constraint that a reading breaks, the text that breaks it, and where that ends."""

    part: int
    constraint: Constraint
    found: str
    end: int


class Reading(NamedTuple):
    score: float
    lapse: Lapse | None = None
    earlier: "Reading | None" = None

    def lapses(self) -> list[Lapse]:
        found, reading = [], self
        while reading.lapse and reading.earlier:
            found.append(reading.lapse)
            reading = reading.earlier
        return found[::-1]


class Match(NamedTuple):
    shape: Shape
    reading: Reading


Frontier = dict[int, Reading]


def score(fmt: Format, value: str) -> float:
    """1 for a valid value, 0 for an invalid one, and in between for a questionable one."""
    if not value:
        return fmt.empty / 100
    if not editions.recent_in(value):
        return _score(fmt, value)
    best, refusal = 0.0, None
    for view in editions.views(fmt, value):
        try:
            best = max(best, _score(*view))
        except LimitExceeded as error:  # The search may be hopeless in one edition only.
            refusal = error
        if best == 1:
            break
    if refusal and not best:
        raise refusal
    return best


def _score(fmt: Format, value: str) -> float:
    match = best_match(fmt, read(value))
    # Rounding makes 0.4 * 0.4 equal to the 0.16 that a user would give as a threshold.
    return float(f"{match.reading.score:.12g}") if match else 0.0


def read(value: str) -> Text:
    limits.VALUE_LENGTH.enforce(len(value))
    return Text(value)


def best_match(fmt: Format, text: Text) -> Match | None:
    best: Match | None = None
    search = _Search(text)
    for shape in fmt.shapes:
        floor = best.reading.score if best else 0
        if shape.score > floor and (reading := search.shape(shape)) and reading.score > floor:
            best = Match(shape, reading)
    return best


def possible_ends(text: Text, sequel: Sequel) -> str:
    """For each position in the text and its end, "1" if a part with this sequel can end there."""
    return sequel.characters.mask(text.bases) + "01"[sequel.may_end]


class _Search:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._steps = 0

    def shape(self, shape: Shape) -> Reading | None:
        frontier = {0: Reading(shape.score)}
        for index, (part, sequel) in enumerate(zip(shape.parts, shape.sequels, strict=True)):
            starts = self._wrap(frontier, index, part.before)
            ends = self._repeat(starts, index, part, sequel)
            reached = self._wrap(ends, index, part.after)
            if part.optional:
                _merge(reached, frontier)
            if not (frontier := reached):
                return None
        return frontier.get(len(self._text))

    def _wrap(self, frontier: Frontier, index: int, wrapping: Wrapping) -> Frontier:
        if not wrapping.constraints:
            return frontier
        reached: Frontier = {}
        for end, separator, reading in self._cross(frontier, wrapping.separators):
            _offer(reached, end, _judge(reading, index, wrapping.constraints, separator, end))
        return reached

    def _cross(
        self, frontier: Frontier, separators: tuple[str, ...]
    ) -> Iterator[tuple[int, str, Reading]]:
        self._spend(len(frontier) * len(separators))
        for start, reading in frontier.items():
            for separator in separators:
                if (end := self._text.after(separator, start)) is not None:
                    yield end, separator, reading

    def _repeat(self, starts: Frontier, index: int, part: Part, sequel: Sequel) -> Frontier:
        members = part.pattern.characters.mask(self._text.bases) + "0"
        endings = possible_ends(self._text, sequel).encode()
        finished: Frontier = {}
        count = 0
        while starts and count < part.count.cap(count + 1):
            count += 1
            ends = self._stretch(starts, index, part, members, bytearray(endings))
            if count >= part.count.low:
                # With repeats to spare, a position is worth leaving again only with a better score.
                ends = _merge(finished, ends)
            starts = {}
            for start, _, reading in self._cross(ends, part.between):
                _offer(starts, start, reading)
        return finished

    def _stretch(
        self, starts: Frontier, index: int, part: Part, members: str, unsettled: bytearray
    ) -> Frontier:
        """Where one occurrence of the part can end.

        Better starts go first, so an end that is reached with no loss is settled for all the rest.
        """
        length = part.pattern.length
        ends: Frontier = {}
        for start, reading in sorted(starts.items(), key=lambda item: -item[1].score):
            last = start + length.cap(members.find("0", start) - start)
            end = start + length.low - 1
            while (end := unsettled.find(b"1", end + 1, last + 1)) >= 0:
                judged: Reading | None = reading
                if part.tests:
                    self._spend(len(part.tests) * (1 + (end - start) // _CHARACTERS_A_STEP))
                    judged = _judge(reading, index, part.tests, self._text.between(start, end), end)
                _offer(ends, end, judged)
                if end in ends and ends[end].score >= reading.score:
                    unsettled[end] = 0
        self._spend(len(starts) + len(ends))
        return ends

    def _spend(self, steps: int) -> None:
        self._steps += steps
        limits.MATCHING_STEPS.enforce(self._steps)


def _judge(
    reading: Reading, index: int, constraints: tuple[Constraint, ...], found: str, end: int
) -> Reading | None:
    for constraint in constraints:
        if constraint.is_broken_by(found):
            if constraint.is_firm:
                return None
            lowered = max(reading.score * constraint.penalty, _SMALLEST_SCORE)
            reading = Reading(lowered, Lapse(index, constraint, found, end), reading)
    return reading


def _offer(frontier: Frontier, position: int, reading: Reading | None) -> bool:
    """Keep the reading if it is the best yet at its position."""
    if reading is None or (position in frontier and frontier[position].score >= reading.score):
        return False
    frontier[position] = reading
    return True


def _merge(frontier: Frontier, others: Frontier) -> Frontier:
    """Offer every reading, and return those that were kept."""
    return {at: reading for at, reading in others.items() if _offer(frontier, at, reading)}
