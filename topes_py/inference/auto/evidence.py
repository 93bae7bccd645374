"""What counts as evidence, for all the readers of a column."""

from typing import NamedTuple

from topes_py.inference.tally import Tally, mask_of, rows, share, summed
from topes_py.model.characters import (
    ANY_DIGITS,
    CAPITALS,
    DIGITS,
    LETTERS,
    LOWERCASE,
    Characters,
)
from topes_py.model.constraints import Constraint, Side, Wrapped, ascii_digits
from topes_py.model.format import Part

# A text that this many rows share is seldom a slip.
MANY_ROWS = 5
# Slips of any one kind are seldom commoner than this, so a commoner trait is meant.
SLIP_SHARE = 0.03
# A trait of this many rows is the rule, and the rest are exceptions.
NEARLY_ALL = 0.9
# A kind of value that fills this share of a column is one of its kinds, and no accident.
MEANT_SHARE = 0.05
# Fewer rows than this justify no rule that refuses.
ENOUGH_ROWS = 30

_ENOUGH_LETTERS = 100


class Fit(NamedTuple):
    """The parts of a shape, and the values that they describe."""

    parts: tuple[Part, ...]
    covered: Tally

    @property
    def rows(self) -> float:
        return rows(self.covered)


def is_meant(found: Tally, among: Tally) -> bool:
    """Whether a trait is too common to be a slip. In a tiny column, every trait is."""
    needed = 1 if rows(among) < 20 else max(2, SLIP_SHARE * rows(among))
    return rows(found) >= needed


def has_letter(value: str) -> bool:
    return any(map(str.isalpha, value))


def digit_class(texts: Tally) -> Characters:
    return ANY_DIGITS if share(texts, _has_foreign_digit) >= SLIP_SHARE else DIGITS


def letter_class(texts: Tally, *, certainty: float) -> Characters:
    """One case if that share of the rows has only it, or else letters of any case."""
    cases = summed((_cases(mask_of(text)), count) for text, count in texts.items())
    for case, characters in (("A", CAPITALS), ("a", LOWERCASE)):
        if cases.get(case, 0) + cases.get("", 0) >= certainty * rows(texts):
            return characters
    return LETTERS


def narrowed(letters: Characters, texts: Tally) -> Characters:
    """For codes and identifiers: only A to Z, if a letter beyond them would be a look-alike."""
    is_sure = sum(map(len, texts)) >= _ENOUGH_LETTERS and share(texts, str.isascii) >= 0.99
    return Characters(letters.listed) if is_sure else letters


def _cases(mask: str) -> str:
    return "A" * ("A" in mask) + "a" * ("a" in mask) + "L" * ("L" in mask)


def wrapping(before: str, after: str) -> list[Constraint]:
    sides = ((before, Side.BEFORE), (after, Side.AFTER))
    return [Wrapped((separator,), side) for separator, side in sides if separator]


def _has_foreign_digit(text: str) -> bool:
    return ascii_digits(text) != text
