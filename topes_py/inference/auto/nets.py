"""Loose "sometimes" shapes, which make a value questionable where refusing it would be rash."""

from topes_py.inference.auto import words
from topes_py.inference.auto.evidence import ENOUGH_ROWS, SLIP_SHARE, digit_class, has_letter
from topes_py.inference.tally import Tally, rows, share
from topes_py.model.characters import ANY, DIGITS, LETTERS, SPACE, SYMBOLS, Characters
from topes_py.model.constraints import NEVER, Pattern, Side, Wrapped
from topes_py.model.format import Format, Part, Shape

FREE_TEXT = Format(
    (Shape((Part((Pattern(ANY),)),)),), notes=("This is free text, with no shape in common.",)
)

_NEEDS_A_LETTER = Pattern(DIGITS | SYMBOLS | SPACE, confidence=NEVER)


def any_text(values: Tally) -> Shape:
    """Anything at all or, with enough rows to show it, anything that has a letter."""
    rules = [Pattern(ANY)]
    if rows(values) >= ENOUGH_ROWS and share(values, has_letter) >= 1 - SLIP_SHARE:
        rules.append(_NEEDS_A_LETTER)
    return Shape((Part(tuple(rules)),), usual=False)


def other_words(usual: Shape, values: Tally) -> Shape:
    """Words have more forms than any sample shows, so only the first divider is required."""
    separators = (s for part in usual.parts[:-1] for s in part.after.separators)
    divider = next((s for s in separators if s and s not in words.JOINERS), None)
    if divider is None or " " in divider:
        return any_text(values)
    spaced = share(values, lambda value: " " in value) >= 0.5
    field = Pattern(ANY if spaced else LETTERS | DIGITS | SYMBOLS)
    return Shape((Part((field, Wrapped((divider,), Side.AFTER))), Part((field,))), usual=False)


def anything_like(values: Tally) -> Shape:
    """Any value of plain characters, and of those that the examples have."""
    plain = LETTERS | digit_class(values) | SPACE | Characters.of("'()+,-./_")
    seen = Characters.of(c for c in set("".join(values)) if c.isprintable() and not c.isdecimal())
    return Shape((Part((Pattern(plain | seen),)),), usual=False)
