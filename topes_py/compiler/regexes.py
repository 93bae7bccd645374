"""Shapes as regexes for PostgreSQL.

Not every constraint fits in a regex, so each result says whether it is exact. One that is not
errs on a known side: `flawless` matches too little, and `possible` too much.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from topes_py import limits
from topes_py.compiler.alphabets import Alphabet
from topes_py.compiler.numbers import allowed_regexes, widest_bound
from topes_py.compiler.spelling import exactly, one_of, quantifier
from topes_py.model.characters import DIGITS
from topes_py.model.constraints import (
    Constraint,
    Listed,
    Numeric,
    Pattern,
    Place,
    Span,
    Substring,
    choices,
    satisfies,
)
from topes_py.model.format import Part, Shape

# PostgreSQL copies the repeated thing once for each count, and slows down with every copy.
MOST_COUNTED = 64
# Well below where it gives up on a regex as too complex.
_MOST_STATES = 2_000


class Regex(NamedTuple):
    pattern: str | None  # None matches nothing.
    exact: bool = True
    states: int = 0
    longest: int = limits.VALUE_LENGTH.most  # It says nothing about a longer value.


_UNPROVEN = Regex(None, exact=False)


def flawless(shape: Shape, alphabet: Alphabet, *, compact: bool = False) -> Regex:
    """Matches only values that have the shape and break none of its constraints.

    The compact form has fewer states, which is quicker in PostgreSQL and slower in Python.
    """
    pieces = []
    for part in shape.parts:
        if compact and part.count == part.pattern.length == Span() and not part.tests:
            text = _loosely(part, alphabet)
        else:
            text = _repeated(part, _text(part, part.tests, alphabet), alphabet)
        pieces.append(_wrapped(part, text, part.before.flawless, part.after.flawless, alphabet))
    whole = _sequence(pieces)
    return whole if whole.states <= _MOST_STATES else _UNPROVEN


def possible(shape: Shape, alphabet: Alphabet) -> Regex:
    """Matches every value over the alphabet that has the shape and breaks no firm constraint."""
    pieces = []
    for part in shape.parts:
        firm = [constraint for constraint in part.tests if constraint.is_firm]
        text = _repeated(part, _text(part, firm, alphabet), alphabet)
        if not text.exact or text.states > _MOST_STATES:
            text = _loosely(part, alphabet)._replace(exact=False)
        pieces.append(_wrapped(part, text, part.before.separators, part.after.separators, alphabet))
    whole = _sequence(pieces)
    return whole if whole.states <= _MOST_STATES else Regex(".*", exact=False)


def any_repeats(part: Part, alphabet: Alphabet) -> Regex:
    """Flawless occurrences of the part, each followed by a separator or by the end of the value."""
    ending = _either([_one_of(part.between, alphabet), Regex("$")])
    return _counted(_sequence([_text(part, part.tests, alphabet), ending]), 1, None)


def _loosely(part: Part, alphabet: Alphabet) -> Regex:
    """Any number of repeats of any length, with no tests."""
    character = Regex(alphabet.bracket(part.pattern.characters), states=1)
    more = _sequence([_counted(_one_of(part.between, alphabet), 0, 1), character])
    return _sequence([character, _counted(more, 0, None)])


def _wrapped(
    part: Part, text: Regex, before: Sequence[str], after: Sequence[str], alphabet: Alphabet
) -> Regex:
    whole = _sequence([_one_of(before, alphabet), text, _one_of(after, alphabet)])
    return _counted(whole, 0, 1) if part.optional else whole


def _repeated(part: Part, text: Regex, alphabet: Alphabet) -> Regex:
    if part.count.high == 1:
        return text
    again = _sequence([_one_of(part.between, alphabet), text])
    high = None if part.count.high is None else part.count.high - 1
    return _sequence([text, _counted(again, part.count.low - 1, high)])


def _text(part: Part, rules: Sequence[Constraint], alphabet: Alphabet) -> Regex:
    """One occurrence of the part that breaks none of the rules."""
    rules = [part.pattern, *rules]
    if (texts := choices(rules)) is not None:
        return _one_of(texts, alphabet)

    patterns = [rule for rule in rules if isinstance(rule, Pattern) and rule.is_expected]
    characters = reduce(and_, (pattern.characters for pattern in patterns))
    low = max(pattern.length.low for pattern in patterns)
    high = min((p.length.high for p in patterns if p.length.high), default=None)
    bracket = alphabet.bracket(characters)
    if bracket is None or (high is not None and high < low):
        return Regex(None)

    listed = [rule for rule in rules if isinstance(rule, Listed)]
    # A lookaround must not find its text in the next part.
    needed = max([low, *(len(text) for rule in listed if rule.is_expected for text in rule.texts)])
    if high is not None and needed > high:
        return _UNPROVEN
    if numerics := [rule for rule in rules if isinstance(rule, Numeric)]:
        if not characters >= DIGITS:
            return _UNPROVEN
        body = _number(numerics, needed, high)
        body = body._replace(exact=body.exact and bracket == alphabet.bracket(DIGITS))
    else:
        body = _counted(Regex(bracket, states=1), needed, high)
    for rule in rules:
        if isinstance(rule, Pattern) and not rule.is_expected:
            is_plain = len(rules) == 2 and Span(low, high) == Span()
            body = _not_only(body, rule, Pattern(characters, Span(low, high)), alphabet, is_plain)
    for rule in listed:
        body = _look_around(body, rule, bracket, alphabet)
        spans_part = not isinstance(rule, Substring) or rule.place is Place.ANYWHERE
        if spans_part or any(len(text) > low for text in rule.texts):
            body = body._replace(exact=False)
    return body


def _not_only(
    body: Regex, rule: Pattern, own: Pattern, alphabet: Alphabet, is_plain: bool
) -> Regex:
    """Requires a character that the rule does not allow. A plain body is any run of the class."""
    allowed = Regex(alphabet.bracket(own.characters & rule.characters), states=1)
    other = Regex(alphabet.bracket(alphabet.difference(own.characters, rule.characters)), states=1)
    if is_plain:
        rest = _counted(Regex(alphabet.bracket(own.characters), states=1), 0, None)
        whole = _sequence([_counted(allowed, 0, None), other, rest])
        return whole._replace(exact=rule.length == Span())
    # Only so many characters are sure to be the part's own.
    ahead = _sequence([_counted(allowed, 0, min(own.length.low, MOST_COUNTED) - 1), other])
    if ahead.pattern is None:
        return _UNPROVEN
    return _sequence([ahead._replace(pattern=f"(?={ahead.pattern})", exact=False), body])


def _look_around(body: Regex, rule: Listed, bracket: str, alphabet: Alphabet) -> Regex:
    texts = _one_of(rule.texts, alphabet)
    if texts.pattern is None:
        return Regex(None) if rule.is_expected else body
    place = rule.place if isinstance(rule, Substring) else Place.START
    sign = "=" if rule.is_expected else "!"
    if place is Place.END:
        return _sequence([body, texts._replace(pattern=f"(?<{sign}{texts.pattern})")])
    if place is Place.START:
        return _sequence([texts._replace(pattern=f"(?{sign}{texts.pattern})"), body])
    if rule.is_expected:
        return _UNPROVEN
    return _sequence([texts._replace(pattern=f"(?!{bracket}*{texts.pattern})"), body])


def _number(rules: Sequence[Numeric], low: int, high: int | None) -> Regex:
    """Strings of `low` to `high` digits that break none of the rules."""
    widest = max(low, widest_bound(rules))
    if widest > MOST_COUNTED:
        return _UNPROVEN

    def of_width(width: int) -> Regex:
        return _either(Regex(regex, states=width) for regex in allowed_regexes(rules, width))

    options = [of_width(width) for width in range(low, min(widest, high or widest) + 1)]
    if high is None or high > widest:
        # A wider number either starts with zeros or is past every bound.
        room = None if high is None else high - widest
        options.append(_sequence([_counted(Regex("0", states=1), 1, room), of_width(widest)]))
        if satisfies(str(10**widest), rules):
            digits = _counted(Regex("[0-9]", states=1), widest + 1, high)
            options.append(_sequence([Regex("(?=[1-9])", exact=False), digits]))
    return _either(options)


def _one_of(texts: Sequence[str], alphabet: Alphabet) -> Regex:
    """Single characters share a bracket, which PostgreSQL treats as one kind of character."""
    texts = list(filter(alphabet.spells, texts))
    singles = "".join(text for text in texts if len(text) == 1)
    others = [Regex(exactly(text), states=len(text)) for text in texts if len(text) != 1]
    return _either([Regex(one_of(singles), states=1), *others] if singles else others)


def _either(options: Iterable[Regex]) -> Regex:
    options = list(options)
    patterns = [option.pattern for option in options if option.pattern is not None]
    if len(patterns) > 1:
        return _combined(f"(?:{'|'.join(patterns)})", options)
    return _combined(patterns[0] if patterns else None, options)


def _sequence(pieces: Sequence[Regex]) -> Regex:
    patterns = [piece.pattern for piece in pieces if piece.pattern is not None]
    return _combined("".join(patterns) if len(patterns) == len(pieces) else None, pieces)


def _combined(pattern: str | None, pieces: Sequence[Regex]) -> Regex:
    return Regex(
        pattern,
        exact=all(piece.exact for piece in pieces),
        states=sum(piece.states for piece in pieces),
        longest=min((piece.longest for piece in pieces), default=limits.VALUE_LENGTH.most),
    )


def _counted(piece: Regex, low: int, high: int | None) -> Regex:
    if piece.pattern is None or high == 0:
        return piece._replace(pattern=None if low else "")
    if low > MOST_COUNTED:
        return _UNPROVEN
    if high is not None and high > MOST_COUNTED:
        # A value no longer than the count cannot exceed it.
        piece, high = piece._replace(exact=False, longest=min(high, piece.longest)), None
    count = quantifier(low, high)
    return piece._replace(
        pattern=f"(?:{piece.pattern}){count}", states=piece.states * max(high or low, 1)
    )
