"""A format's score as a SQL expression over `value`.

The expression proves the score of values over one alphabet, and hands the rest to the matcher. So a
proof has to be sound, but need not be complete.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from topes_py import limits
from topes_py.compiler import layouts, regexes, syntax
from topes_py.compiler.alphabets import ASCII, EUROPEAN, UNICODE, Alphabet
from topes_py.compiler.layouts import Layout
from topes_py.compiler.regexes import Regex
from topes_py.compiler.syntax import (
    BYTES,
    SIZE,
    TEXT,
    VALUE,
    all_of,
    any_of,
    bytes_literal,
    case,
    literal,
)
from topes_py.model.characters import ANY
from topes_py.model.constraints import Span, Wrapped
from topes_py.model.format import Format, Shape

_UNPROVEN = "2::float8"  # Above every score, so that it wins among the shapes.
# A product of this many penalties has no more digits than the matcher keeps.
_MOST_PENALTIES = 5
_GENEROUS = 12  # Each count is a state, and a regex with many is slow for every value.
_IS_UTF8 = "topes.is_utf8()"
_MAY_BE_FOREIGN = f"(NOT {_IS_UTF8} OR {SIZE} > length({VALUE}))"  # Quicker than a regex.


def score_expression(fmt: Format, otherwise: str) -> str:
    """The score of any value. `otherwise` is an expression for those that it cannot settle."""
    alphabet = _alphabet_for(fmt)
    proofs = [_Proofs(shape, alphabet) for shape in fmt.shapes]
    usual = [proof for proof in proofs if proof.shape.usual]
    unusual = [proof for proof in proofs if not proof.shape.usual]
    # If no usual shape has a score to offer, the first flawless unusual one settles it.
    quick = [p for p in unusual if p.keeps_to_alphabet and all(u.is_all_or_nothing for u in usual)]
    best = f"GREATEST({', '.join(proof.score(tried=proof in usual + quick) for proof in proofs)})"
    beyond_proof = [
        f"{VALUE} IS NULL",
        f"{SIZE} > {limits.VALUE_LENGTH.most}",
        all_of([_MAY_BE_FOREIGN, _strays_from(alphabet)]),
    ]
    return case(
        (_misread(alphabet), otherwise),
        (any_of(proof.flawless for proof in usual), _float(1)),
        *((proof.flawless, _float(proof.shape.score)) for proof in quick),
        (f"{SIZE} = 0", _float(fmt.empty / 100)),
        (any_of(beyond_proof), otherwise),
        otherwise=f"COALESCE(NULLIF({best}, {_UNPROVEN}), {otherwise})",
    )


def quick_proof(fmt: Format) -> str:
    """True only for valid values, and for most of them: the first test of the score expression."""
    alphabet = _alphabet_for(fmt)
    flawless = any_of(_Proofs(shape, alphabet).flawless for shape in fmt.shapes if shape.usual)
    return all_of([syntax.TRUE if alphabet is ASCII else _IS_UTF8, flawless])


def unicode_proof(fmt: Format) -> str:
    """True only for valid values, in a UTF8 database."""
    return any_of(_matches(s, regexes.flawless(s, UNICODE)) for s in fmt.shapes if s.usual)


def remote_proof(fmt: Format, *, is_utf8: bool) -> str:
    """True only for valid values. postgres_fdw sends it on, since it has no COLLATE."""
    alphabet = UNICODE if is_utf8 else ASCII
    return any_of(_matches(s, regexes.flawless(s, alphabet), VALUE) for s in fmt.shapes if s.usual)


def _alphabet_for(fmt: Format) -> Alphabet:
    return EUROPEAN if any(map(_expects_accents, fmt.shapes)) else ASCII


def _misread(alphabet: Alphabet) -> str:
    """True where the database's encoding would make a regex over the alphabet misread the value."""
    return syntax.FALSE if alphabet is ASCII else f"(NOT {_IS_UTF8} AND {_strays_from(ASCII)})"


def _is_wide(shape: Shape) -> bool:
    """Whether the shape has room for European letters beyond ASCII."""
    return regexes.possible(shape, ASCII) != regexes.possible(shape, EUROPEAN)


def _expects_accents(shape: Shape) -> bool:
    """Words do. Codes and lists seldom have any, and are quicker to check as bytes."""
    return shape.usual and layouts.layout_of(shape) is None and _is_wide(shape)


class _Proofs:
    """What SQL can tell about one shape, for a value over the alphabet."""

    def __init__(self, shape: Shape, alphabet: Alphabet) -> None:
        self.shape = shape
        self._alphabet = alphabet
        self._soft = [c for part in shape.parts for c in part.constraints if not c.is_firm]
        as_bytes = alphabet is ASCII or not _is_wide(shape)
        self._layout = layouts.layout_of(shape) if as_bytes else None
        if self._layout:
            self.flawless, self._is_exact = self._layout.flawless, True
        else:
            matches, self._is_exact = self._by_regex(partial(regexes.flawless, compact=True))
            self.flawless = _looped(shape, alphabet) or matches
        self.is_all_or_nothing = self._is_exact and not self._soft
        self.keeps_to_alphabet = not self._layout or shape.parts[0].pattern.characters != ANY

    def score(self, *, tried: bool) -> str:
        """The score by this shape. If it has been tried, the value is known not to be flawless."""
        cases = [] if tried else [(self.flawless, _float(self.shape.score))]
        settled = self.is_all_or_nothing
        if self._layout and (product := self._product(self._layout)):
            cases.append((self._layout.frame, product))
            settled = not any(isinstance(constraint, Wrapped) for constraint in self._soft)
        if not settled:
            possible, is_exact = self._by_regex(regexes.possible)
            lapsed = self._only_lapse() if is_exact and self._is_exact else None
            cases.append((possible, lapsed or _UNPROVEN))
        return case(*cases, otherwise=_float(0))

    def _by_regex(self, write: Callable[[Shape, Alphabet], Regex]) -> tuple[str, bool]:
        """A condition, and whether it is exact. Short values get a regex that need not count."""
        full = write(self.shape, self._alphabet)
        counting = _matches(self.shape, full)
        uncounted, longest = _without_large_counts(self.shape)
        if uncounted == self.shape:
            return counting, full.exact
        short = write(uncounted, self._alphabet)
        condition = case((f"{SIZE} <= {longest}", _matches(uncounted, short)), otherwise=counting)
        return condition, short.exact and full.exact

    def _only_lapse(self) -> str | None:
        """The score of a possible value that is not flawless, if only one thing can be amiss."""
        repeats = (c for part in self.shape.parts if part.repeat for c in part.tests)
        if len(self._soft) != 1 or self._soft[0] in repeats:
            return None
        return f"({self.shape.score} * {self._soft[0].penalty})::float8"

    def _product(self, layout: Layout) -> str | None:
        """The score of a value that fits the frame, if it has soft tests and only one reading."""
        factors = [
            case((condition, "1"), otherwise=str(test.penalty))
            for test, condition in layout.tests
            if not test.is_firm
        ]
        sides = (side for part in self.shape.parts for side in (part.before, part.after))
        # Leaving a separator out shortens the value, but a longer one could make up for that.
        one_reading = all(set(side.separators) <= {*side.flawless, ""} for side in sides)
        if not one_reading or not 0 < len(factors) <= _MOST_PENALTIES:
            return None
        firm = all_of(condition for test, condition in layout.tests if test.is_firm)
        product = " * ".join([str(self.shape.score), *factors])
        return case((firm, f"({product})::float8"), otherwise=_float(0))


def _without_large_counts(shape: Shape) -> tuple[Shape, int]:
    """The shape less its generous limits on length, and the size up to which that is the same."""
    parts, longest = [], limits.VALUE_LENGTH.most
    for part in shape.parts:
        first, *others = part.constraints
        low, high = part.pattern.length.low, part.pattern.length.high
        if first is part.pattern and high and high - low >= _GENEROUS:
            part = replace(part, constraints=(replace(part.pattern, length=Span(low)), *others))
            longest = min(longest, high)
        parts.append(part)
    return replace(shape, parts=tuple(parts)), longest


def _looped(shape: Shape, alphabet: Alphabet) -> str | None:
    """For one part repeated so many times: a regex for any number of repeats, and LIKE to count."""
    part, *others = shape.parts
    if others or part.before.constraints or part.after.constraints or len(part.between) != 1:
        return None
    [separator] = part.between
    if len(separator) > 1 or not ASCII.spells(separator) or separator in part.pattern.characters:
        return None
    if not part.count.is_fixed or not 2 < part.count.low <= regexes.MOST_COUNTED:
        return None
    counted = syntax.like_escape(separator).join("%" * part.count.low)
    return all_of(
        [
            f"{BYTES} LIKE {bytes_literal(counted + '_')}",
            f"{BYTES} NOT LIKE {bytes_literal(counted + syntax.like_escape(separator) + '%')}",
            _matches(shape, regexes.any_repeats(part, alphabet)),
        ]
    )


def _strays_from(alphabet: Alphabet) -> str:
    return f"{TEXT} ~ {literal(str(alphabet.bracket(ANY, negated=True)))}"


def _float(number: float) -> str:
    return f"{number}::float8"


def _matches(shape: Shape, regex: Regex, text: str = TEXT) -> str:
    if regex.pattern is None:
        return syntax.FALSE
    not_empty = f"{SIZE} > 0" if all(part.optional for part in shape.parts) else syntax.TRUE
    anchored = literal(f"^{regex.pattern}$")
    return all_of([not_empty, f"{SIZE} <= {regex.longest}", f"{text} ~ {anchored}"])
