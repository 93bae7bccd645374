"""Reads what a sentence says about its subject: `is often 3 digits`, `followed by "-"`.

Each function is a rule of the grammar. It moves the cursor past what it reads, or raises Mismatch.
"""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from topes_py import limits
from topes_py.model import phrases
from topes_py.model.characters import CAPITALS, DIGITS, LOWERCASE, NAMED_CLASSES, Characters
from topes_py.model.constraints import (
    ALWAYS,
    NEVER,
    RARELY,
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Span,
    Substring,
    Wrapped,
)
from topes_py.model.format import Repeat
from topes_py.notation.tokens import Cursor, Mismatch, unquote

T = TypeVar("T")

_CONFIDENCES = {adverb: confidence for confidence, adverb in phrases.ADVERBS.items()}
_CONFIDENCES |= {"almost never": RARELY, "not": NEVER}
_SIDES = {words: side for side, words in phrases.SIDES.items()}
_PLACES = {verb.singular: place for place, verb in phrases.PLACES.items()}
_COUNT_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "an": 1} | {word: count for count, word in enumerate(_COUNT_WORDS, start=1)}
_CLASS_SYNONYMS = {
    CAPITALS: ("uppercase letters", "uppercase letter", "capitals"),
    LOWERCASE: ("lower-case letters", "lower-case letter", "small letters", "small letter"),
}
# "Digits of any script" must be tried before "digits".
_CLASSES = sorted(NAMED_CLASSES, key=lambda named: -len(named.plural.split(" ")))


def constraint(cursor: Cursor) -> Constraint:
    found, confidence = _qualified(cursor, _predicate)
    return replace(found, confidence=confidence)


def emptiness(cursor: Cursor) -> int:
    if cursor.accept("may be empty", "can be empty"):
        return ALWAYS
    return _qualified(cursor, lambda cursor: cursor.expect("empty"))[1]


def repeat(cursor: Cursor) -> Repeat:
    cursor.expect("repeated", "is repeated", "appears")
    count = Span(*_counts(cursor))
    cursor.expect("times", "time")
    cursor.expect("with", ", with", "separated by", ", separated by")
    separators = _texts(cursor)
    cursor.skip("in between", "between")
    return Repeat(count, separators)


def whole_number(cursor: Cursor) -> int:
    if cursor.token.kind == "word" and cursor.token.lowered in _COUNTS:
        return _COUNTS[cursor.require("word", "a number").lowered]
    if "." in cursor.token.text:
        cursor.want("a whole number")
        raise Mismatch
    return int(_digits(cursor))


def _qualified(cursor: Cursor, rule: Callable[[Cursor], T]) -> tuple[T, int]:
    """What the rule reads, with its verb and how often it is true."""
    verb_first = cursor.accept("is", "has")
    confidence = next((c for adverb, c in _CONFIDENCES.items() if cursor.skip(adverb)), None)
    if confidence is None:
        for adverb in ("often", "never", "always"):
            cursor.want(f'"{adverb}"')
    if not verb_first and confidence is not None:
        cursor.accept("is", "has")
    found = rule(cursor)
    if confidence is None:
        confidence = cursor.attempt(_share)
    return found, ALWAYS if confidence is None else confidence


def _share(cursor: Cursor) -> int:
    if cursor.token.kind != "number":
        raise Mismatch
    percent = whole_number(cursor)
    cursor.expect("% of the time")
    return percent


def _predicate(cursor: Cursor) -> Constraint:
    if side := cursor.choose(_SIDES):
        return Wrapped(_texts(cursor), side)
    if place := cursor.choose(_PLACES):
        return Substring(_texts(cursor), place)
    for rule in (_literal, _pattern, _numeric):
        if found := cursor.attempt(rule):
            return found
    if not cursor.skip("a number"):
        raise Mismatch
    return Pattern(DIGITS)


def _literal(cursor: Cursor) -> Constraint:
    cursor.skip("one of", "either", "exactly")
    return Literal(_texts(cursor))


def _pattern(cursor: Cursor) -> Constraint:
    counts = _counts(cursor)
    return Pattern(Characters.union(_list(cursor, _character_class)), Span(*counts))


def _numeric(cursor: Cursor) -> Constraint:
    cursor.skip("a number", "a whole number")
    if cursor.accept("at least"):
        return Numeric(_number(cursor), None)
    if cursor.accept("at most", "up to"):
        return Numeric(None, _number(cursor))
    if cursor.accept("more than", "greater than"):
        return Numeric(_number(cursor), None, strict=True)
    if cursor.accept("less than"):
        return Numeric(None, _number(cursor), strict=True)
    if cursor.accept("equal to"):
        number = _number(cursor)
        return Numeric(number, number)
    cursor.skip("from", "between")
    low = _number(cursor)
    cursor.expect("to", "and", "-")
    return Numeric(low, _number(cursor))


def _counts(cursor: Cursor) -> tuple[int, int | None]:
    if cursor.skip("only"):
        return 1, None
    if cursor.skip("at least"):
        return whole_number(cursor), None
    if cursor.skip("at most", "up to"):
        return 1, whole_number(cursor)
    if cursor.skip("between"):
        low = whole_number(cursor)
        cursor.expect("and")
        return low, whole_number(cursor)
    cursor.skip("exactly", "from")
    low = whole_number(cursor)
    if cursor.skip("or more"):
        return low, None
    return low, whole_number(cursor) if cursor.skip("to", "-") else low


def _character_class(cursor: Cursor) -> Characters:
    if cursor.skip("characters from", "character from"):
        return Characters.of(_quoted(cursor))
    if cursor.token.kind == "quoted":
        if len(unquote(cursor.token.text)) == 1:
            return Characters.of(_quoted(cursor))
        cursor.want('one character, or "characters from" before several')
    for named in _CLASSES:
        if cursor.skip(named.plural, named.singular, *_CLASS_SYNONYMS.get(named.characters, ())):
            return named.characters
    for common in ("digits", "letters", "capital letters", "lowercase letters", "characters"):
        cursor.want(f'"{common}"')
    raise Mismatch


def _texts(cursor: Cursor) -> tuple[str, ...]:
    return tuple(_list(cursor, lambda cursor: " " if cursor.skip("a space") else _quoted(cursor)))


def _list(cursor: Cursor, item: Callable[[Cursor], T]) -> list[T]:
    def another(cursor: Cursor) -> T:
        cursor.expect("or", ", or", ", and", ",", "and")
        return item(cursor)

    items = [item(cursor)]
    while (found := cursor.attempt(another)) is not None:
        items.append(found)
    return items


def _quoted(cursor: Cursor) -> str:
    return unquote(cursor.require("quoted", "text in double quotes").text)


def _number(cursor: Cursor) -> Decimal:
    return Decimal(("-" if cursor.skip("-") else "") + _digits(cursor))


def _digits(cursor: Cursor) -> str:
    digits = cursor.require("number", "a number").text
    limits.NUMBER_LENGTH.enforce(len(digits))
    return digits
