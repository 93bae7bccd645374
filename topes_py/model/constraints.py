"""The five constraints of the Topei paper, and what breaking one does to a score."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property

from topes_py import limits
from topes_py.errors import InvalidFormat
from topes_py.model import unicode
from topes_py.model.characters import Characters, Translation
from topes_py.model.text import bases_of

ALWAYS = 100
ALMOST_ALWAYS = 90
OFTEN = 60
SOMETIMES = 40
RARELY = 10
NEVER = 0

_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_ASCII_DIGITS = Translation(unicode.ascii_digit)


@dataclass(frozen=True)
class Span:
    """How many characters or repeats: `low` to `high`, or with no upper bound."""

    low: int = 1
    high: int | None = None

    def __post_init__(self) -> None:
        if self.low < 1:
            raise InvalidFormat(
                f"a count cannot be {self.low}",
                hint="Count from 1, and say that the part is optional if it may be left out.",
            )
        if self.high is not None and self.high < self.low:
            raise _backwards(self.low, self.high)
        limits.VALUE_LENGTH.enforce(self.high or self.low)

    def __contains__(self, count: int) -> bool:
        return self.low <= count and (self.high is None or count <= self.high)

    @property
    def is_fixed(self) -> bool:
        return self.low == self.high

    def cap(self, count: int) -> int:
        return count if self.high is None else min(count, self.high)


@dataclass(frozen=True)
class Constraint(ABC):
    """A statement about a part, with the confidence from 0 to 100 that it is true."""

    _: KW_ONLY
    confidence: int = ALWAYS

    def __post_init__(self) -> None:
        if not NEVER <= self.confidence <= ALWAYS:
            raise InvalidFormat(
                f"a confidence cannot be {self.confidence}%", hint="Give one from 0% to 100%."
            )

    @abstractmethod
    def holds(self, text: str) -> bool: ...

    @property
    def is_expected(self) -> bool:
        """Whether a valid value makes the statement true, and not false."""
        return self.confidence >= 50

    @property
    def is_firm(self) -> bool:
        return self.confidence in (NEVER, ALWAYS)

    @property
    def penalty(self) -> float:
        """What the score is multiplied by when the constraint is broken."""
        return min(self.confidence, 100 - self.confidence) / 100

    def is_broken_by(self, text: str) -> bool:
        return self.holds(text) != self.is_expected


@dataclass(frozen=True)
class Pattern(Constraint):
    """The part has so many characters of a class."""

    characters: Characters
    length: Span = Span()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.characters:
            raise InvalidFormat("a pattern allows no characters", hint="Name at least one.")

    def holds(self, text: str) -> bool:
        mask = self.characters.mask(bases_of(text))
        return len(mask) in self.length and "0" not in mask


@dataclass(frozen=True)
class Numeric(Constraint):
    """The part is a number within bounds. A single bound may be strict: more or less than."""

    low: Decimal | None
    high: Decimal | None
    strict: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.bounds or (self.strict and len(self.bounds) == 2):
            raise InvalidFormat(
                "a numeric constraint needs one bound, or two that are included",
                hint="Write two constraints to exclude both bounds.",
            )
        limits.NUMBER_LENGTH.enforce(max(len(f"{bound:f}") for bound in self.bounds))
        if self.bounds[0] > self.bounds[-1]:
            raise _backwards(*self.bounds)

    @property
    def bounds(self) -> list[Decimal]:
        return [bound for bound in (self.low, self.high) if bound is not None]

    def holds(self, text: str) -> bool:
        return (number := number_in(text)) is not None and self.contains(number)

    def contains(self, number: Decimal | int) -> bool:
        if self.strict and number in self.bounds:
            return False
        return (self.low is None or self.low <= number) and (
            self.high is None or number <= self.high
        )


@dataclass(frozen=True)
class Listed(Constraint):
    """A constraint that names some strings, any of which will do."""

    texts: tuple[str, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "texts", distinct_texts(self.texts))

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.texts)

    def holds(self, text: str) -> bool:
        return text in self._members


@dataclass(frozen=True)
class Literal(Listed):
    """The part is one of these strings."""


class Place(Enum):
    START = "start"
    END = "end"
    ANYWHERE = "anywhere"


@dataclass(frozen=True)
class Substring(Listed):
    """The part starts with, ends with or contains one of these strings."""

    place: Place

    def holds(self, text: str) -> bool:
        match self.place:
            case Place.START:
                return text.startswith(self.texts)
            case Place.END:
                return text.endswith(self.texts)
            case Place.ANYWHERE:
                return any(substring in text for substring in self.texts)


class Side(Enum):
    BEFORE = "before"
    AFTER = "after"


@dataclass(frozen=True)
class Wrapped(Listed):
    """One of these separators stands beside the part. It judges the separator, "" for none."""

    side: Side


def ascii_digits(text: str) -> str:
    """The text with digits of any script as 0 to 9. An older Python's `int` does not know all."""
    return text if text.isascii() else text.translate(_ASCII_DIGITS)


def number_in(text: str) -> Decimal | None:
    """The number that the whole text is, in the digits of any script."""
    plain = ascii_digits(text)
    return Decimal(plain) if _NUMBER.fullmatch(plain) else None


def is_number(text: str) -> bool:
    return number_in(text) is not None


def choices(constraints: Sequence[Constraint]) -> list[str] | None:
    """Every text that breaks none of the constraints, if one of them lists the candidates."""
    for listed in constraints:
        if isinstance(listed, Literal) and listed.is_expected:
            return [text for text in listed.texts if satisfies(text, constraints)]
    return None


def satisfies(text: str, constraints: Iterable[Constraint]) -> bool:
    return not any(constraint.is_broken_by(text) for constraint in constraints)


def distinct_texts(texts: Iterable[str]) -> tuple[str, ...]:
    """Recent characters stay as written, since editions of Unicode normalize them differently."""
    distinct = tuple(dict.fromkeys(map(unicode.normalize_settled, texts)))
    if not distinct or "" in distinct:
        raise InvalidFormat(
            "a quoted text is empty",
            hint='Say "The value may be empty" or "Part 2 is optional" instead.',
        )
    return distinct


def _backwards(*ends: object) -> InvalidFormat:
    return InvalidFormat(
        "the range from {} to {} is backwards".format(*ends), hint="Put the smaller number first."
    )
