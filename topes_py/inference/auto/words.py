"""Reads values made of any number of words, such as names, hosts and email addresses.

A separator that nearly every value has equally often, such as "@", divides the value into fields.
The other separators join the words within a field, which becomes one repeated part.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from topes_py.inference.auto.evidence import (
    SLIP_SHARE,
    Fit,
    digit_class,
    is_meant,
    letter_class,
    narrowed,
    wrapping,
)
from topes_py.inference.tally import (
    Tally,
    commonest,
    cut,
    grouped,
    mask_of,
    rows,
    share,
    summed,
    where,
)
from topes_py.model.characters import LETTERS, Characters
from topes_py.model.constraints import Literal, Pattern, Span
from topes_py.model.format import Part, Repeat

# These join the words of identifiers. They never divide fields, however regular they are.
JOINERS = (".", "-", "_", "+", " ")
# Names use these so freely, and each so seldom, that one sighting is enough.
_NAME_PUNCTUATION = re.compile(
    r" / |(?!.*  )[-'.,()& \u00b7\u060c\u200c\u200d\u2013\u2018\u2019\u30fb\uff08\uff09\uff0c]{1,3}"
)
_NAME_ENDS = re.compile(r"\.?[.()'\u2019\uff09]")
_REGULAR = 0.8  # The share of rows that makes a separator part of the frame.
# The share that any other separator needs. In an identifier, it is more likely a common slip.
_MEANT_IN_PROSE, _MEANT_ELSEWHERE = 0.01, 0.2
_MOST_JOINERS = 16
_MOST_FIELDS = 8


def fit(values: Tally) -> Fit | None:
    """The shape of most of the values, or None if they have too little in common."""
    cuts = {value: pieces for value in values if len(pieces := cut(value)) > 1}
    try:
        return _Reader(values, cuts).fit()
    except _NoneLeft:
        return None


class _NoneLeft(Exception):
    """No value has all the traits that have been settled."""


class _Reader:
    """Settles one trait after another, and drops the values that lack it."""

    def __init__(self, values: Tally, cuts: dict[str, list[str]]) -> None:
        self._values = values
        self._cuts = cuts
        self._is_prose = self._is_identifier = False
        self._keep(cuts.get)

    def fit(self) -> Fit | None:
        dividers = self._dividers()
        frame = self._settle(lambda v: tuple(s for s in self._inner(v) if s in dividers))
        if len(frame) >= _MOST_FIELDS:
            return None
        reads_as_language = share(self._values, _is_capitalized_or_spaced) >= 0.5
        self._is_prose = reads_as_language and not frame
        self._is_identifier = bool(frame) and not reads_as_language
        before, opening = self._edge(0)
        after, closing = self._edge(-1)
        fields = {value: _fields(self._cuts[value][1:-1], dividers) for value in self._values}
        parts: list[Part] = []
        for index, divider in enumerate([*frame, after]):
            parts += self._field({v: fields[v][index] for v in self._values}, divider)
        if any(len(part.between) > _MOST_JOINERS for part in parts):
            return None
        parts[0] = replace(parts[0], constraints=(*parts[0].constraints, *wrapping(before, "")))
        return Fit((*opening, *parts, *closing), self._values)

    def _keep(self, test: Callable[[str], object]) -> None:
        self._values = where(self._values, test)
        if not self._values:
            raise _NoneLeft

    def _inner(self, value: str) -> list[str]:
        return self._cuts[value][2:-1:2]

    def _settle(self, trait: Callable[[str], tuple[str, ...]]) -> tuple[str, ...]:
        found, self._values = grouped(self._values, trait)[0]
        return found

    def _uses(self, separators: Callable[[str], Iterable[str]]) -> dict[str, Tally]:
        """The values that have each separator."""
        uses: dict[str, Tally] = defaultdict(dict)
        for value, count in self._values.items():
            for separator in separators(value):
                uses[separator][value] = count
        return uses

    def _dividers(self) -> set[str]:
        needed = _REGULAR * rows(self._values)
        return {
            separator
            for separator, users in self._uses(self._inner).items()
            if separator not in JOINERS
            and rows(users) >= needed
            and rows(self._by_count(users, separator)) >= needed
        }

    def _by_count(self, users: Tally, separator: str) -> Tally:
        return grouped(users, lambda value: self._inner(value).count(separator))[0][1]

    def _accepted(self, uses: dict[str, Tally], in_names: re.Pattern[str]) -> list[str]:
        """The separators that are meant, the commonest first."""

        def is_accepted(separator: str) -> bool:
            if self._is_prose and in_names.fullmatch(separator):
                return True
            if separator in JOINERS and separator != " " and not self._is_prose:
                return is_meant(uses[separator], self._values)
            needed = _MEANT_IN_PROSE if self._is_prose else _MEANT_ELSEWHERE
            found = uses[separator]
            visible = separator.isprintable() and "  " not in separator
            recurs = len(found) > 1 or separator == "/"
            return visible and recurs and rows(found) >= needed * rows(self._values)

        return commonest({s: rows(users) for s, users in uses.items() if s and is_accepted(s)})

    def _edge(self, end: int) -> tuple[str, list[Part]]:
        """What always stands at one end of the value, or a part for what may."""
        uses = self._uses(lambda value: [self._cuts[value][end]])
        usual = max(sorted(uses), key=lambda separator: rows(uses[separator]))
        if usual and rows(uses[usual]) >= _REGULAR * rows(self._values):
            self._values = uses[usual]
            return usual, []
        allowed = [s for s in self._accepted(uses, _NAME_ENDS) if s == s.strip()][:_MOST_JOINERS]
        self._keep(lambda value: self._cuts[value][end] in ("", *allowed))
        return "", [Part((Literal(tuple(allowed)),), optional=True)] if allowed else []

    def _field(self, pieces: dict[str, list[str]], after: str) -> list[Part]:
        """A part for the field's words, and another for the last if it is always set apart."""
        last, users = grouped(self._values, lambda value: "".join(pieces[value][-2:-1]))[0]
        if last and not self._is_prose and rows(users) >= (1 - SLIP_SHARE) * rows(self._values):
            self._values = users
            head = self._words({value: pieces[value][:-2] for value in users}, last)
            return [head, self._words({value: pieces[value][-1:] for value in users}, after)]
        return [self._words(pieces, after)]

    def _words(self, pieces: dict[str, list[str]], after: str) -> Part:
        joiners = self._accepted(self._uses(lambda value: pieces[value][1::2]), _NAME_PUNCTUATION)
        if self._is_prose and " " in joiners and share(self._values, str.istitle) >= 0.5:
            joiners += ["-", "'"]  # Sooner or later, a name has one.
        texts = {value: "".join(pieces[value][::2]) for value in self._values}
        words = summed((texts[value], count) for value, count in self._values.items())
        characters = _class_of(words)
        if self._is_identifier and all(map(str.isascii, words)):
            characters = narrowed(characters, words)
        pattern = Pattern(characters)
        self._keep(lambda v: pattern.holds(texts[v]) and set(pieces[v][1::2]) <= {*joiners})
        repeat = Repeat(Span(), tuple(joiners)) if joiners else None
        return Part((pattern, *wrapping("", after)), repeat=repeat)


def _fields(pieces: list[str], dividers: set[str]) -> list[list[str]]:
    fields: list[list[str]] = [[]]
    for piece in pieces:
        if piece in dividers:
            fields.append([])
        else:
            fields[-1].append(piece)
    return fields


def _is_capitalized_or_spaced(value: str) -> bool:
    mask = mask_of(value)
    return "Aa" in mask or "L" in mask or "a a" in mask or "A A" in mask


def _class_of(texts: Tally) -> Characters:
    with_digits = where(texts, lambda text: "0" in mask_of(text))
    with_letters = where(texts, lambda text: not text.isdecimal())
    characters = digit_class(texts) if is_meant(with_digits, texts) else Characters()
    if is_meant(with_letters, texts):
        characters |= letter_class(with_letters, certainty=1 - SLIP_SHARE)
    return characters or LETTERS
