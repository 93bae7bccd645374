"""A format has shapes, a shape has parts, and a part has constraints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from topes_py import limits
from topes_py.errors import InvalidFormat
from topes_py.model import unicode
from topes_py.model.characters import ANY, DIGITS, Characters
from topes_py.model.constraints import (
    ALWAYS,
    NEVER,
    Constraint,
    Listed,
    Literal,
    Numeric,
    Pattern,
    Side,
    Span,
    Substring,
    Wrapped,
    distinct_texts,
    satisfies,
)
from topes_py.model.text import bases_of

UNUSUAL_SCORE = 0.5  # What a "sometimes" shape starts from.

_KINDS = (Pattern, Literal, Numeric, Substring, Wrapped)


@dataclass(frozen=True)
class Repeat:
    """The part's text stands several times, with one of the separators in between."""

    count: Span
    separators: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "separators", distinct_texts(self.separators))


@dataclass(frozen=True)
class Part:
    """A stretch of a value. Its separators wrap all its repeats, and are left out with it."""

    constraints: tuple[Constraint, ...]
    name: str | None = None
    optional: bool = False
    repeat: Repeat | None = None

    def __post_init__(self) -> None:
        constraints = list(dict.fromkeys(self.constraints))
        if not any(map(defines_part, constraints)):
            constraints.insert(0, _implied_pattern(constraints))
        constraints.sort(key=_reading_order)
        object.__setattr__(self, "constraints", tuple(constraints))
        if self.name == "":
            raise InvalidFormat("a part's name is empty", hint="Name the part, or number it.")

    @cached_property
    def pattern(self) -> Pattern:
        """The characters and the length that the part always has, said or implied."""
        first = self.constraints[0]
        return first if isinstance(first, Pattern) else _implied_pattern(self.constraints)

    @cached_property
    def tests(self) -> tuple[Constraint, ...]:
        """The constraints on the part's own text, beyond its pattern."""
        others = (c for c in self.constraints if c is not self.pattern)
        return tuple(c for c in others if not isinstance(c, Wrapped))

    @cached_property
    def before(self) -> "Wrapping":
        return Wrapping(self.constraints, Side.BEFORE)

    @cached_property
    def after(self) -> "Wrapping":
        return Wrapping(self.constraints, Side.AFTER)

    @cached_property
    def count(self) -> Span:
        return self.repeat.count if self.repeat else Span(1, 1)

    @property
    def between(self) -> tuple[str, ...]:
        return self.repeat.separators if self.repeat else ()


class Wrapping:
    """One side of a part: its constraints, and the separators that they allow ("" for none)."""

    def __init__(self, constraints: Iterable[Constraint], side: Side) -> None:
        self.side = side
        self.constraints = tuple(
            c for c in constraints if isinstance(c, Wrapped) and c.side is side
        )
        named = [*dict.fromkeys(text for c in self.constraints for text in c.texts), ""]
        firm = [c for c in self.constraints if c.is_firm]
        self.separators = tuple(text for text in named if satisfies(text, firm))
        self.flawless = tuple(text for text in named if satisfies(text, self.constraints))


@dataclass(frozen=True)
class Sequel:
    """What can stand at some point in a value: one of these characters, or perhaps its end."""

    characters: Characters
    may_end: bool

    def preceded_by(self, separators: Sequence[str]) -> "Sequel":
        own = Sequel(Characters.of(bases_of(s)[0] for s in separators if s), may_end=False)
        return own | self if "" in separators else own

    def __or__(self, other: "Sequel") -> "Sequel":
        return Sequel(self.characters | other.characters, self.may_end or other.may_end)


@dataclass(frozen=True)
class Shape:
    parts: tuple[Part, ...]
    usual: bool = True
    example: str | None = None

    def __post_init__(self) -> None:
        if not self.parts:
            raise InvalidFormat(
                "a shape has no parts", hint='Add a sentence such as "Part 1 is 5 digits."'
            )
        limits.PARTS.enforce(len(self.parts))
        names = [unicode.casefold(part.name) for part in self.parts if part.name]
        if len(set(names)) < len(names):
            raise InvalidFormat("two parts of a shape have one name", hint="Rename one of them.")

    @property
    def score(self) -> float:
        """The score of a value of this shape that breaks no constraint."""
        return 1.0 if self.usual else UNUSUAL_SCORE

    @cached_property
    def sequels(self) -> list[Sequel]:
        """For each part, what can come straight after its text."""
        sequels = []
        rest = Sequel(Characters(), may_end=True)
        for part in reversed(self.parts):
            sequels.append(rest.preceded_by(part.after.separators) | rest.preceded_by(part.between))
            own = Sequel(part.pattern.characters, False).preceded_by(part.before.separators)
            rest = own | rest if part.optional else own
        return sequels[::-1]


@dataclass(frozen=True)
class Format:
    shapes: tuple[Shape, ...]
    empty: int = NEVER  # The score of the empty string, in percent: shapes do not judge it.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.shapes:
            raise InvalidFormat(
                "the format has no parts", hint='Write a sentence such as "Part 1 is 5 digits."'
            )
        limits.SHAPES.enforce(len(self.shapes))
        if not (NEVER <= self.empty < 50 or self.empty == ALWAYS):
            raise InvalidFormat(
                f"a value cannot be empty {self.empty}% of the time",
                hint='Say "The value may be empty", or that it is rarely or never empty.',
            )
        object.__setattr__(self, "notes", tuple(map(unicode.single_spaced, self.notes)))

    @cached_property
    def named(self) -> frozenset[str]:
        """Every character that a constraint or a separator spells out."""
        parts = [part for shape in self.shapes for part in shape.parts]
        rules = [rule for part in parts for rule in part.constraints]
        return frozenset().union(
            *(separator for part in parts for separator in part.between),
            *(text for rule in rules if isinstance(rule, Listed) for text in rule.texts),
            *(rule.characters.listed for rule in rules if isinstance(rule, Pattern)),
        )


def defines_part(constraint: Constraint) -> bool:
    """Whether the constraint settles what a part is made of."""
    if isinstance(constraint, Numeric):
        return constraint.is_firm
    return isinstance(constraint, Pattern | Literal) and constraint.confidence == ALWAYS


def _reading_order(constraint: Constraint) -> tuple[bool, int, bool]:
    comes_after = isinstance(constraint, Wrapped) and constraint.side is Side.AFTER
    return not defines_part(constraint), _KINDS.index(type(constraint)), comes_after


def _implied_pattern(constraints: Sequence[Constraint]) -> Pattern:
    """What a part holds when no sentence says: its listed texts, a number, or anything."""
    for constraint in constraints:
        if isinstance(constraint, Literal) and defines_part(constraint):
            texts = [bases_of(text) for text in constraint.texts]
            lengths = Span(min(map(len, texts)), max(map(len, texts)))
            return Pattern(Characters.of("".join(texts)), lengths)
    if bounds := [f"{b:f}" for c in constraints if isinstance(c, Numeric) for b in c.bounds]:
        return Pattern(DIGITS | Characters.of("".join(bounds)))
    return Pattern(ANY)
