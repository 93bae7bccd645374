"""Chooses between reading values as a few shapes and reading them as words."""

from topes_py.inference.auto import shapes, words
from topes_py.inference.auto.evidence import MEANT_SHARE, NEARLY_ALL, SLIP_SHARE, Fit
from topes_py.inference.tally import Tally, rows, where
from topes_py.model.characters import DIGITS, LETTERS
from topes_py.model.constraints import Pattern
from topes_py.model.format import Part, Shape

_MOST = 0.8  # With no shape in the majority, a few together must have this share.


def shapes_of(values: Tally) -> tuple[list[Shape], bool]:
    """The best reading of the values, and whether a value that does not fit it is surely wrong."""
    total = rows(values)
    peeled = shapes.peel(values)
    main = next(peeled, Fit((), {}))
    if any(map(is_word, main.parts)) and not _is_code(main):
        worded = words.fit(values)
        if worded and worded.rows >= total / 2:
            return [Shape(worded.parts)], False
    fits = sorted([main, *peeled], key=lambda fit: -fit.rows)[: shapes.MOST_SHAPES]
    if worded := _scattered_words(fits, values) or _joined_numbers(fits[0], values):
        return [Shape(worded.parts)], False
    if fits[0].rows < total / 2 and _covered(fits) < _MOST * total:
        return [], False
    found = shapes.ranked(fits, total)
    # Among three usual shapes, a value that has none is as likely a fourth as a mistake.
    is_varied = sum(shape.usual for shape in found) >= 3 and _covered(fits) < total
    return found, not is_varied and _explains_all(fits, values)


def is_word(part: Part) -> bool:
    return part.pattern.length.high is None and bool(part.pattern.characters & LETTERS)


def _scattered_words(fits: list[Fit], values: Tally) -> Fit | None:
    """One reading as words, in place of many shapes of which none stands out."""
    total = rows(values)
    if fits[0].rows >= total / 2 or _covered(fits[:3]) >= (1 - SLIP_SHARE) * total:
        return None
    worded = words.fit(values)
    return worded if worded and worded.rows >= NEARLY_ALL * total else None


def _joined_numbers(main: Fit, values: Tally) -> Fit | None:
    """Any count of numbers with dots or dashes between, as in versions, if the count varies."""

    def is_numbers(fit: Fit) -> bool:
        return all(
            part.pattern == Pattern(DIGITS) and not part.name and {*part.between} <= {*".-"}
            for part in fit.parts
        )

    needed = main.rows + MEANT_SHARE * rows(values)
    worded = words.fit(values) if is_numbers(main) and needed <= rows(values) else None
    return worded if worded and is_numbers(worded) and worded.rows >= needed else None


def _explains_all(fits: list[Fit], values: Tally) -> bool:
    """Whether the values that have none of the shapes are few, or are slips in the main one."""
    rest = where(values, lambda value: not any(value in fit.covered for fit in fits))
    tolerated = SLIP_SHARE * rows(values)
    return rows(rest) < tolerated or rows(rest) - rows(shapes.slips(rest, fits[0])) < tolerated


def _covered(fits: list[Fit]) -> float:
    return sum(fit.rows for fit in fits)


def _is_code(fit: Fit) -> bool:
    """Whether it has a fixed number of digits, and more than a word might trail by chance."""
    patterns = (part.pattern for part in fit.parts)
    return sum(p.length.low for p in patterns if p.length.is_fixed and p.characters >= DIGITS) > 2
