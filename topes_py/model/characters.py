"""Character classes: which characters a part may hold, and the names of the usual ones."""

import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, lru_cache, reduce
from operator import or_

from topes_py.model import unicode


class Kind(Enum):
    DIGIT = auto()
    CAPITAL = auto()
    LOWERCASE = auto()
    CASELESS = auto()
    SYMBOL = auto()
    OTHER = auto()  # Spaces, controls, invisible characters and marks with no letter to sit on.


LETTER_KINDS = frozenset({Kind.CAPITAL, Kind.LOWERCASE, Kind.CASELESS})
ASCII = "".join(map(chr, range(128)))
_IN_ASCII = frozenset(ASCII)


def kind_of(character: str) -> Kind:
    return _kind(unicode.history(character).category)


@cache
def _kind(category: str) -> Kind:
    match category:
        case "Nd":
            return Kind.DIGIT
        case "Lu" | "Lt":
            return Kind.CAPITAL
        case "Ll":
            return Kind.LOWERCASE
        case "Lo" | "Lm":
            return Kind.CASELESS
        case _ if category[0] in "NPS":
            return Kind.SYMBOL
        case _:
            return Kind.OTHER


class Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self._rule(chr(code))
        return self[code]


@dataclass(frozen=True)
class Characters:
    """A set of characters: those listed, and every character beyond ASCII of the given kinds."""

    listed: frozenset[str] = frozenset()
    kinds: frozenset[Kind] = frozenset()

    def __post_init__(self) -> None:
        # In 'letters or "<U+A7CB>"' the listed one counts: it is no letter before Unicode 16.
        needless = {
            c
            for c in (self.listed - _IN_ASCII if self.kinds else ())
            if {kind_of(c), _kind(unicode.history(c).former)} <= self.kinds
        }
        object.__setattr__(self, "listed", self.listed - needless)

    @staticmethod
    def of(characters: Iterable[str]) -> "Characters":
        return Characters(frozenset(characters))

    @staticmethod
    def of_kinds(*kinds: Kind) -> "Characters":
        return Characters(frozenset(c for c in ASCII if kind_of(c) in kinds), frozenset(kinds))

    @staticmethod
    def union(classes: Iterable["Characters"]) -> "Characters":
        return reduce(or_, classes, Characters())

    def __contains__(self, character: str) -> bool:
        if character in self.listed:
            return True
        return not character.isascii() and kind_of(character) in self.kinds

    def __or__(self, other: "Characters") -> "Characters":
        return Characters(self.listed | other.listed, self.kinds | other.kinds)

    def __and__(self, other: "Characters") -> "Characters":
        foreign = (c for c in (self.listed ^ other.listed) - _IN_ASCII if c in self and c in other)
        return Characters(self.listed & other.listed | frozenset(foreign), self.kinds & other.kinds)

    def __le__(self, other: "Characters") -> bool:
        return self.kinds <= other.kinds and all(c in other for c in self.listed - other.listed)

    def __bool__(self) -> bool:
        return bool(self.listed or self.kinds)

    def mask(self, text: str) -> str:
        """A "1" for each character of the text that is in this set, and a "0" for the rest."""
        return text.translate(self._membership)

    @cached_property
    def _membership(self) -> Translation:
        return Translation(lambda character: "01"[character in self])

    @lru_cache(maxsize=256)  # noqa: B019 (a class is a small immutable value)
    def decompose(self) -> tuple[list["NamedClass"], str]:
        """The named classes that make up this set, and the characters left over."""
        names: list[NamedClass] = []
        covered = Characters()
        for named in NAMED_CLASSES:
            if named.characters <= self and not named.characters <= covered:
                names.append(named)
                covered |= named.characters
        if len(names) > 1:  # "Letters or hex digits" is better said "letters or digits".
            names = _without_overlap(names)
        return names, "".join(sorted(self.listed - covered.listed))


ANY = Characters.of_kinds(*Kind)
LETTERS = Characters.of_kinds(*LETTER_KINDS)
CAPITALS = Characters.of_kinds(Kind.CAPITAL)
LOWERCASE = Characters.of_kinds(Kind.LOWERCASE)
CASELESS = Characters.of_kinds(Kind.CASELESS)
SYMBOLS = Characters.of_kinds(Kind.SYMBOL)
ANY_DIGITS = Characters.of_kinds(Kind.DIGIT)
DIGITS = Characters.of(string.digits)
ASCII_CAPITALS = Characters.of(string.ascii_uppercase)
ASCII_LOWERCASE = Characters.of(string.ascii_lowercase)
CAPITAL_HEX = DIGITS | Characters.of("ABCDEF")
LOWERCASE_HEX = DIGITS | Characters.of("abcdef")
SPACE = Characters.of(" ")


@dataclass(frozen=True)
class NamedClass:
    singular: str
    plural: str
    characters: Characters


# A class stands before those that it contains, so that the first to fit is the best name.
NAMED_CLASSES = (
    NamedClass("character", "characters", ANY),
    NamedClass("letter", "letters", LETTERS),
    NamedClass("capital letter", "capital letters", CAPITALS),
    NamedClass("lowercase letter", "lowercase letters", LOWERCASE),
    NamedClass("caseless letter", "caseless letters", CASELESS),
    NamedClass("ASCII letter", "ASCII letters", ASCII_CAPITALS | ASCII_LOWERCASE),
    NamedClass("ASCII capital letter", "ASCII capital letters", ASCII_CAPITALS),
    NamedClass("ASCII lowercase letter", "ASCII lowercase letters", ASCII_LOWERCASE),
    NamedClass("digit of any script", "digits of any script", ANY_DIGITS),
    NamedClass("hex digit", "hex digits", CAPITAL_HEX | LOWERCASE_HEX),
    NamedClass("capital hex digit", "capital hex digits", CAPITAL_HEX),
    NamedClass("lowercase hex digit", "lowercase hex digits", LOWERCASE_HEX),
    NamedClass("digit", "digits", DIGITS),
    NamedClass("symbol", "symbols", SYMBOLS),
    NamedClass("space", "spaces", SPACE),
)


def _without_overlap(names: list[NamedClass]) -> list[NamedClass]:
    """Swap each class for the narrowest one that still gives the same union."""
    whole = Characters.union(named.characters for named in names)
    for index, wide in enumerate(names):
        others = Characters.union(n.characters for n in names if n is not wide)
        names[index] = next(n for n in reversed(NAMED_CLASSES) if n.characters | others == whole)
    return names
