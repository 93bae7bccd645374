"""Reads values that have the same separators, such as "KD-204", as one part for each run."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from topes_py.inference import privacy
from topes_py.inference.auto import lengths, meanings, vocabulary
from topes_py.inference.auto.evidence import (
    NEARLY_ALL,
    SLIP_SHARE,
    Fit,
    digit_class,
    letter_class,
    narrowed,
    wrapping,
)
from topes_py.inference.tally import (
    Tally,
    cut,
    grouped,
    mask_of,
    rows,
    runs_of,
    share,
    signature_of,
    summed,
)
from topes_py.model.characters import (
    CAPITAL_HEX,
    CAPITALS,
    DIGITS,
    LETTERS,
    LOWERCASE_HEX,
    Characters,
)
from topes_py.model.constraints import (
    ALMOST_ALWAYS,
    NEVER,
    Constraint,
    Literal,
    Pattern,
    Span,
    ascii_digits,
)
from topes_py.model.format import Part

_HEX_CLASSES = (LOWERCASE_HEX, CAPITAL_HEX, LOWERCASE_HEX | CAPITAL_HEX)
# If two orders of letters and digits do not cover this much, they are mixed at random.
_ORDERLY = 0.8
_MOST_RUNS = 6  # As in "T4R2B7". A word with more is a token.
_SHORT = 3  # The letters in a code, such as "KD" or "USD".
_MOST_LETTERS_LISTED = 3  # More single letters than this are just those that the sample has.


def separators_of(value: str) -> tuple[str, ...]:
    return tuple(cut(value)[::2])


def fit(values: Tally, *, lenient: bool = False) -> Fit:
    """The shape of most of the values, which all have the same separators and at least one word.

    A lenient fit keeps each word whole and allows it a range of lengths, to cover many variants.
    """
    table = _Table(values)
    before, *separators = separators_of(next(iter(values)))
    words = [table.column(index) for index in range(len(separators))]
    hexadecimal = None if lenient else _hex_class(words)
    layout: list[tuple[str, str]] = []  # The kind of each run, and the separator after it.
    for separator in separators:
        kinds = table.split(len(layout), whole=lenient or hexadecimal is not None)
        layout += zip(kinds, [*[""] * (len(kinds) - 1), separator], strict=True)

    has_digits = any(kind != "a" for kind, _ in layout)
    parts = []
    for index, (kind, after) in enumerate(layout):
        texts = table.column(index)
        if kind == "0":
            is_dotted = after == "." and index + 1 < len(layout) and layout[index + 1][0] == "0"
            is_version = is_dotted and lengths.digit_width(table.column(index + 1)) is None
            part = _digits(texts, counts=is_version or (index == 0 and len(layout) <= 2))
        elif kind == "a":
            may_quote = partial(table.may_quote, index)
            part = _letters(texts, may_quote, in_code=has_digits, leads=index == 0)
        else:
            part = _mixed(texts, hexadecimal, lenient=lenient, alone=len(layout) == 1)
        table.keep(index, part.pattern)
        sides = wrapping("" if index else before, after)
        parts.append(replace(part, constraints=(*part.constraints, *sides)))
    columns = [table.column(index) for index in range(len(parts))]
    return Fit(meanings.recognize(parts, columns), table.values())


class _Table:
    """Values cut into cells. Rows drop out as they disagree with the majority."""

    def __init__(self, values: Tally) -> None:
        self._counts = values
        self._cells = {value: cut(value)[1::2] for value in values}

    def values(self) -> Tally:
        return {value: self._counts[value] for value in self._cells}

    def column(self, index: int) -> Tally:
        return summed((cells[index], self._counts[value]) for value, cells in self._cells.items())

    def may_quote(self, index: int, texts: Iterable[str]) -> bool:
        witnesses: dict[str, list[str]] = {text: [] for text in texts}
        for value, cells in self._cells.items():
            witnesses.get(cells[index], []).append(value)
        return privacy.may_quote(witnesses)

    def keep(self, index: int, pattern: Pattern) -> None:
        fitting = set(filter(pattern.holds, self.column(index)))
        if fitting:  # Where the majorities of class and of length are apart, no row is singled out.
            self._cells = {v: cells for v, cells in self._cells.items() if cells[index] in fitting}

    def split(self, index: int, *, whole: bool) -> str:
        """Split a column of words into runs, and return their kinds: a, 0, or w for mixed."""
        words = self.column(index)
        orders = grouped(words, signature_of)
        signature, agreeing = orders[0]
        if whole or not _is_orderly(orders, among=2):
            return "w"
        self._cells = {v: cells for v, cells in self._cells.items() if cells[index] in agreeing}
        if len(signature) > 1:
            for cells in self._cells.values():
                cells[index : index + 1] = runs_of(cells[index])
        return signature


def _is_orderly(orders: list[tuple[str, Tally]], *, among: int) -> bool:
    """Whether so many orders of letters and digits cover most rows, and not just by chance."""
    signature, agreeing = orders[0]
    most_runs = _MOST_RUNS if len(agreeing) >= privacy.WITNESSES else _MOST_RUNS // 2
    counts = [rows(words) for _, words in orders]
    return len(signature) <= most_runs and sum(counts[:among]) >= _ORDERLY * sum(counts)


def _hex_class(words: list[Tally]) -> Characters | None:
    """The class of all the words, if they are hex digits in no regular order."""
    if all(_is_orderly(grouped(texts, signature_of), among=1) for texts in words):
        return None
    for characters in _HEX_CLASSES:
        if all(share(texts, Pattern(characters).holds) >= NEARLY_ALL for texts in words):
            letters = {
                c for texts in words for text in texts for c in text.lower() if c in "abcdef"
            }
            return characters if len(letters) >= 4 else None
    return None


def _span(width: int | None) -> Span:
    return Span(width, width) if width else Span()


def _digits(texts: Tally, *, counts: bool) -> Part:
    width = lengths.digit_width(texts)
    # A count, an age or a version may well have been seen at only one length.
    padded = (text for text in texts if len(text) > 1 and ascii_digits(text[0]) == "0")
    if counts and width and width <= 2 and not any(padded):
        width = None
    return Part((Pattern(digit_class(texts), _span(width)),))


def _letters(
    texts: Tally, may_quote: Callable[[Iterable[str]], bool], *, in_code: bool, leads: bool
) -> Part:
    name, members = vocabulary.calendar_set(texts) or (
        None,
        vocabulary.closed_set(texts, SLIP_SHARE),
    )
    is_public = bool(name or (members and may_quote(members)))
    if members and is_public and len("".join(members)) == 1 and in_code and not leads:
        return Part((Literal(tuple(members)),))  # A marker, such as the T in a timestamp.
    if members and len(members) > _MOST_LETTERS_LISTED and max(map(len, members)) == 1:
        members = None
    known = dict.fromkeys(members, 1.0) if members else texts
    characters = letter_class(known, certainty=1 if members else _ORDERLY)
    width = None
    if members and len(set(map(len, members))) == 1:
        if in_code or name or characters == CAPITALS:
            width = lengths.length_of(members[0])
    elif not members and (characters != LETTERS or in_code):
        width = lengths.letter_width(texts, capitals=characters == CAPITALS)
    # The length of one person's name is no rule, and hints at the name.
    is_short_code = width and width <= _SHORT and (in_code or characters == CAPITALS)
    if not (is_public or is_short_code or len(known) >= privacy.WITNESSES or may_quote(known)):
        width = None
    if width and characters == CAPITALS:
        characters = narrowed(characters, texts)
    constraints: list[Constraint] = [Pattern(characters, _span(width))]
    if members and is_public:
        constraints.append(Literal(tuple(members), confidence=ALMOST_ALWAYS))
    return Part(tuple(constraints), name)


def _mixed(texts: Tally, hexadecimal: Characters | None, *, lenient: bool, alone: bool) -> Part:
    kinds = set(mask_of("".join(texts)))
    characters = hexadecimal or Characters.union(
        [
            digit_class(texts) if "0" in kinds else Characters(),
            letter_class(texts, certainty=NEARLY_ALL) if kinds != {"0"} else Characters(),
        ]
    )
    sizes = grouped(texts, lengths.length_of)
    if lenient:
        attested = [size for size, group in sizes if rows(group) >= rows(texts) / 100]
        rules = [Pattern(characters, Span(min(attested), max(attested)))]
        if alone and share(texts, str.isdecimal) < SLIP_SHARE:  # Else any number would pass.
            rules.append(Pattern(DIGITS, confidence=NEVER))
        return Part(tuple(rules))
    width, agreeing = sizes[0]
    return Part(
        (Pattern(characters, _span(width if rows(agreeing) >= 0.6 * rows(texts) else None)),)
    )
