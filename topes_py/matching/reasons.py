"""Says why a value scores below 1: which part is at fault, what it has and what it needs.

A questionable value has a best reading, and its lapses are the reason. An invalid one has none,
so each shape is read the way a person would, taking as much as fits, up to the first fault. The
shape that gets furthest gives the reason.
"""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from topes_py.matching import editions, matcher
from topes_py.model import phrases
from topes_py.model.constraints import ALWAYS, NEVER, Constraint, Literal, Wrapped
from topes_py.model.format import Format, Shape, Wrapping
from topes_py.model.quoting import escape, excerpt, identify
from topes_py.model.text import Text
from topes_py.model.unicode import is_alphanumeric, lower

_MOST_SENTENCES = 5


class Fault(NamedTuple):
    """One sentence of a reason, and the stretch of the normalized value that it is about."""

    reason: str
    start: int
    end: int


def explain(fmt: Format, value: str) -> str | None:
    reasons = dict.fromkeys(fault.reason for fault in faults(fmt, value))
    return " ".join(islice(reasons, _MOST_SENTENCES)) or None


def faults(fmt: Format, value: str) -> list[Fault]:
    if not value:
        need = "must not be" if fmt.empty == NEVER else "rarely is"
        return [] if fmt.empty == ALWAYS else [Fault(f"The value is empty; it {need}.", 0, 0)]
    if editions.recent_in(value):
        if matcher.score(fmt, value) == 1:
            return []
        fmt = editions.newest(fmt)  # Every edition finds a fault, and this one's is the reason.
    text = matcher.read(value)
    match = matcher.best_match(fmt, text)
    if match is None:
        return _nearest_fault(fmt, fmt.shapes, text)
    lapses = [
        Fault(
            _broken(match.shape, part, constraint, found),
            text.offset(at) - len(found),
            text.offset(at),
        )
        for part, constraint, found, at in match.reading.lapses()
    ]
    if match.shape.usual:
        return lapses
    nearest = _nearest_fault(fmt, [shape for shape in fmt.shapes if shape.usual], text)
    _, start, end = nearest[0] if nearest else Fault("", 0, len(text.string))
    return [Fault("The value has an unusual shape.", start, end), *nearest, *lapses]


def _nearest_fault(fmt: Format, shapes: Sequence[Shape], text: Text) -> list[Fault]:
    stops = [(stop, shape) for shape in shapes if (stop := _Walk(shape, text).first_stop())]
    if not stops:
        return []
    stop, shape = max(stops, key=lambda pair: (pair[0].position, pair[1].usual))
    reason = stop.reason
    if len(fmt.shapes) > 1:
        reason = f"To be {_likeness(fmt, shape)}: {lower(reason[0])}{reason[1:]}"
    return [Fault(reason, text.offset(stop.start), text.offset(stop.end))]


def _likeness(fmt: Format, shape: Shape) -> str:
    if shape.example:
        return f"like {escape(shape.example)}"
    return f"of shape {fmt.shapes.index(shape) + 1}"


def _broken(shape: Shape, index: int, constraint: Constraint, found: str) -> str:
    has = _show(found)
    if isinstance(constraint, Wrapped):
        has = f"{phrases.SIDES[constraint.side]} {has if found else 'no separator'}"
    subject = phrases.subject(shape.parts[index], index)
    return f"{subject} is {has}; it {phrases.requirement(constraint)}."


def _show(found: str) -> str:
    return identify(found) if len(found) == 1 else excerpt(found)


def _word_or_sign(text: str) -> str:
    """The word that the text starts with, or else its first character."""
    return "".join(takewhile(lambda c: c == "_" or is_alphanumeric(c), text)) or text[:1]


class _Stop(Exception):
    """A walk got as far as `position`, and the text from `start` to `end` stopped it."""

    def __init__(self, reason: str, position: int, start: int, end: int) -> None:
        self.reason, self.position, self.start, self.end = reason, position, start, end


class _Walk:
    def __init__(self, shape: Shape, text: Text) -> None:
        self._shape = shape
        self._text = text
        self._at = 0
        self._index = 0
        self._part = shape.parts[0]

    def first_stop(self) -> _Stop | None:
        try:
            for index, part in enumerate(self._shape.parts):
                if not part.optional or self._could_begin(index):
                    self._index, self._part = index, part
                    self._separator(part.before)
                    self._occurrences()
                    self._separator(part.after)
            if self._at < len(self._text):
                need = "the value must end there"
                if self._part.repeat and self._part.count.high is None:
                    need += f", or go on with {phrases.alternatives(self._part.between)}"
                raise self._stop(f"is followed by {self._here()}", need)
        except _Stop as stop:
            return stop
        return None

    def _could_begin(self, index: int) -> bool:
        part = self._shape.parts[index]
        if self._end_of([separator for separator in part.before.separators if separator]):
            return True
        ahead = self._text.bases[self._at : self._at + 1]
        return "" in part.before.separators and part.pattern.characters.mask(ahead) == "1"

    def _separator(self, wrapping: Wrapping) -> None:
        end = self._end_of(wrapping.separators)
        stray = self._text.between(self._at, self._at + 1)
        # A separator that may be left out is still the likeliest thing meant by another sign.
        is_sign = stray and not is_alphanumeric(stray)
        mistyped = end == self._at and "" not in wrapping.flawless and is_sign
        if end is None or mistyped:
            side = phrases.SIDES[wrapping.side]
            need = " and ".join(map(phrases.requirement, wrapping.constraints))
            if wrapping is self._part.before:
                raise self._stop(f"has {self._here()} where its separator should be", f"it {need}")
            raise self._stop(f"is {side} {self._here()}", f"it {need}")
        self._at = end

    def _occurrences(self) -> None:
        part = self._part
        members = part.pattern.characters.mask(self._text.bases) + "0"
        endings = matcher.possible_ends(self._text, self._shape.sequels[self._index])
        start, count = self._at, 1
        self._occurrence(members, endings)
        while end := self._end_of(part.between):
            is_followed = members[end] == "1"
            if (
                count in part.count
                and not (count + 1 in part.count and is_followed)
                and self._may_go_on()
            ):
                break
            separator, self._at = self._text.between(self._at, end), end
            if not is_followed:
                need = f"it must go on with {phrases.class_name(part.pattern.characters)}"
                raise self._stop(f"has {self._here()} after {_show(separator)}", need)
            self._occurrence(members, endings)
            count += 1
        if count < part.count.low and self._at < len(self._text):
            need = f"it must be followed by {phrases.alternatives(part.between)}"
            raise self._stop(f"is followed by {self._here()}", need)
        if count not in part.count:
            has = "appears once" if count == 1 else f"appears {count} times"
            raise self._stop(has, f"it must appear {phrases.span(part.count)} times", since=start)

    def _may_go_on(self) -> bool:
        """Whether what stands here could be something other than another repeat."""
        if self._end_of([separator for separator in self._part.after.separators if separator]):
            return True
        return any(map(self._could_begin, range(self._index + 1, len(self._shape.parts))))

    def _occurrence(self, members: str, endings: str) -> None:
        start, length = self._at, self._part.pattern.length
        run = members.find("0", start) - start
        longest = start + length.cap(run)
        end = endings.rfind("1", start + length.low, longest + 1)
        if end < 0:
            end = start + run
            self._check_run(start, end, ends_well=endings[end] == "1")
        found = self._text.between(start, end)
        self._at = end
        for constraint in self._part.tests:
            if constraint.is_firm and constraint.is_broken_by(found):
                raise _Stop(_broken(self._shape, self._index, constraint, found), end, start, end)

    def _check_run(self, start: int, end: int, *, ends_well: bool) -> None:
        """Name what is wrong with a run of the part's characters, unless it is what follows."""
        first, pattern = self._part.constraints[0], self._part.pattern
        stray = self._text.between(end, end + 1)
        if isinstance(first, Literal) and (word := _word_or_sign(self._rest(start))):
            if is_alphanumeric(word) and not any(map(is_alphanumeric, "".join(first.texts))):
                raise self._stop("is missing", f"it {phrases.requirement(first)}")
            if not first.holds(word):
                reason = _broken(self._shape, self._index, first, word)
                raise _Stop(reason, start, start, start + len(word))
            return
        need = f"it {phrases.requirement(first if isinstance(first, Literal) else pattern)}"
        size, self._at = end - start, end
        if not size:
            raise self._stop(f"starts with {self._here()}" if stray else "is missing", need)
        could_be_own = is_alphanumeric(stray) and size + 1 in pattern.length
        cut_short = size < pattern.length.low or could_be_own
        if stray and not ends_well and cut_short:
            raise self._stop(f"has {self._here()} in it", need)
        if size not in pattern.length:
            named, rest = pattern.characters.decompose()
            plural, singular = ("characters", "character")
            if len(named) == 1 and not rest:
                plural, singular = named[0].plural, named[0].singular
            has = f"has {size} {singular if size == 1 else plural}"
            raise self._stop(has, f"it must have {phrases.span(pattern.length)}", since=start)

    def _end_of(self, separators: Sequence[str]) -> int | None:
        ends = (self._text.after(separator, self._at) for separator in separators)
        return max((end for end in ends if end is not None), default=None)

    def _rest(self, start: int) -> str:
        return self._text.between(start, len(self._text))

    def _here(self) -> str:
        character = self._text.between(self._at, self._at + 1)
        return _show(character) if character else "nothing"

    def _stop(self, has: str, need: str, *, since: int | None = None) -> _Stop:
        """A stop at the next character, or at all that was read since a position."""
        reason = f"{phrases.subject(self._part, self._index)} {has}; {need}."
        start, end = (self._at, self._at + 1) if since is None else (since, self._at)
        return _Stop(reason, self._at, start, end)
