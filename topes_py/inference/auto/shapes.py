"""Peels shapes off a column, the commonest first, and decides which are usual."""

from collections.abc import Iterable, Iterator

from topes_py.inference.auto import codes, pairs, quantities
from topes_py.inference.auto.evidence import MANY_ROWS, MEANT_SHARE, NEARLY_ALL, Fit, is_meant
from topes_py.inference.tally import Tally, grouped, mask_of, rows, where, without
from topes_py.interrupts import checkpoint
from topes_py.model.characters import DIGITS, LETTERS, Characters
from topes_py.model.constraints import Pattern
from topes_py.model.format import Part, Shape

MOST_SHAPES = 4  # More are not read.

_DOMINANCE = 2  # A shape dominates if it has more than this many times the rows of the next.
_USUAL_SHARE = 0.1
_MOST_TRIES = 12
_MOST_WORDS = 12
_OWN_SHARE = 0.01  # What a lesser shape needs, unless it has plenty of distinct values.
_PLENTY = 20


def peel(values: Tally) -> Iterator[Fit]:
    """The well-attested shapes, starting from the commonest separators."""
    groups = {
        separators: group
        for separators, group in grouped(values, codes.separators_of)[: _MOST_TRIES * 2]
        if 1 < len(separators) <= _MOST_WORDS + 1
    }
    main: Fit | None = None
    for _ in range(_MOST_TRIES):
        if not groups:
            break
        checkpoint()
        separators = max(groups, key=lambda key: rows(groups[key]))
        taken = group = groups[separators]
        if main is None:
            main = quantities.fit(values) or pairs.fit(values)
            yield (main := main or _as_token(codes.fit(group), values))
            taken = main.covered
        elif _is_tidy(separators) and _has_support(group, values):
            fit = _lesser_fit(group, groups.values())
            taken = fit.covered or group
            if _has_support(fit.covered, values) and not _is_a_slip(fit, main, values):
                yield fit
        groups = {key: left for key, group in groups.items() if (left := without(group, taken))}


def ranked(fits: list[Fit], total: float) -> list[Shape]:
    first, *others = fits
    rivalled = any(first.rows <= _DOMINANCE * other.rows for other in others)
    lesser = (Shape(fit.parts, rivalled and fit.rows >= _USUAL_SHARE * total) for fit in others)
    return list(dict.fromkeys([Shape(first.parts), *lesser]))


def _as_token(fit: Fit, values: Tally) -> Fit:
    """In base 64, a few signs stand anywhere among the letters and digits, and separate nothing."""
    pattern = fit.parts[0].pattern
    if len(fit.parts) > 1 or pattern.characters != LETTERS | DIGITS or not pattern.length.is_fixed:
        return fit
    rivals = where(values, lambda value: len(value) in pattern.length)
    signs = [s for s in "+-/=_" if is_meant({v: n for v, n in rivals.items() if s in v}, values)]
    wider = Pattern(pattern.characters | Characters.of(signs), pattern.length)
    return Fit((Part((wider,)),), where(values, wider.holds)) if len(signs) > 1 else fit


def _lesser_fit(group: Tally, remaining: Iterable[Tally]) -> Fit:
    """Among the lesser shapes, one that covers all its variants reads better than one for each."""
    if number := quantities.fit(group):
        wider = quantities.fit({value: n for other in remaining for value, n in other.items()})
        return wider if wider and wider.covered.keys() >= number.covered.keys() else number
    strict = codes.fit(group)
    if strict.rows >= NEARLY_ALL * rows(group) or len(strict.parts) == 1:
        return strict
    return codes.fit(group, lenient=True)


def _is_tidy(separators: tuple[str, ...]) -> bool:
    """Stray and invisible spaces are mistakes, however many rows have them."""
    outline = "w".join(separators)
    return outline.isprintable() and outline == " ".join(outline.split())


def _has_support(found: Tally, values: Tally) -> bool:
    return len(found) >= _PLENTY or (
        len(found) > 1 and rows(found) >= max(MANY_ROWS, _OWN_SHARE * rows(values))
    )


def _is_a_slip(fit: Fit, main: Fit, values: Tally) -> bool:
    rare = fit.rows < MEANT_SHARE * rows(values)
    return rare and rows(slips(fit.covered, main)) >= fit.rows / 2


def slips(values: Tally, main: Fit) -> Tally:
    """The values that one character added, dropped or changed would give the main shape."""
    mixed = any(
        p.pattern.characters >= DIGITS and p.pattern.characters & LETTERS for p in main.parts
    )
    blur = str.maketrans("aAL", "000") if mixed else {}

    def neighbours(mask: str) -> Iterator[int]:
        """The mask, and the mask less each character. As hashes, they take far less room."""
        return (hash(mask[:at] + mask[at + 1 :]) for at in range(len(mask) + 1))

    masks = {mask_of(value).translate(blur) for value in main.covered}
    known = set().union(*map(neighbours, masks))
    return where(values, lambda v: not known.isdisjoint(neighbours(mask_of(v).translate(blur))))
