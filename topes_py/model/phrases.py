"""The English for each constraint, shared by the notation and by the reasons for a score."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from topes_py.model.characters import Characters
from topes_py.model.constraints import (
    ALMOST_ALWAYS,
    ALWAYS,
    NEVER,
    OFTEN,
    RARELY,
    SOMETIMES,
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Place,
    Side,
    Span,
    Substring,
    Wrapped,
)
from topes_py.model.format import Part
from topes_py.model.quoting import quote

ADVERBS = {
    ALWAYS: "always",
    ALMOST_ALWAYS: "almost always",
    OFTEN: "often",
    SOMETIMES: "sometimes",
    RARELY: "rarely",
    NEVER: "never",
}
SIDES = {Side.BEFORE: "preceded by", Side.AFTER: "followed by"}


class Verb(NamedTuple):
    plain: str
    singular: str


IS = Verb("be", "is")
PLACES = {
    Place.START: Verb("start with", "starts with"),
    Place.END: Verb("end with", "ends with"),
    Place.ANYWHERE: Verb("contain", "contains"),
}

# A part's name ends at the first of these words, so a name that holds one is quoted.
NAME_ENDS = frozenset(
    {"is", "has", "may", "can", "appears", "if", "starts", "ends", "contains", "almost", "usually"}
    | set(ADVERBS.values())
)
_PLAIN_NAME = re.compile(r"[a-z]+(-[a-z]+)*( ([a-z]+(-[a-z]+)*|[0-9]+))*")
_MOST_CHARACTERS_LISTED_APART = 3


def subject(part: Part, index: int) -> str:
    if part.name is None:
        return f"Part {index + 1}"
    plain = _PLAIN_NAME.fullmatch(part.name) and NAME_ENDS.isdisjoint(part.name.split(" "))
    return f"The {part.name if plain and part.name != 'value' else quote(part.name)}"


def statement(constraint: Constraint, *, elide_is: bool = False) -> str:
    """Such as `is often between 1 and 12`, or `never ends with "11"`."""
    verb, rest = predicate(constraint)
    adverb, share = frequency(constraint.confidence)
    words = ["" if elide_is else "is", adverb] if verb is IS else [adverb, verb.singular]
    return " ".join(filter(None, [*words, rest, share]))


def requirement(constraint: Constraint) -> str:
    """Such as `must be 5 digits`. A soft constraint is only stated."""
    if not constraint.is_firm:
        return statement(constraint)
    verb, rest = predicate(constraint)
    return f"{'must' if constraint.is_expected else 'must not'} {verb.plain} {rest}"


def frequency(confidence: int) -> tuple[str, str]:
    """The words for a confidence: an adverb for before a statement, or a share for after it."""
    if confidence in ADVERBS:
        return ("" if confidence == ALWAYS else ADVERBS[confidence]), ""
    return "", f"{confidence}% of the time"


def predicate(constraint: Constraint) -> tuple[Verb, str]:
    match constraint:
        case Pattern(characters, Span(1, None)) if not constraint.is_expected:
            return IS, f"only {class_name(characters)}"
        case Pattern(characters, length):
            return IS, f"{span(length)} {class_name(characters, singular=length.high == 1)}"
        case Numeric(low, high, strict):
            return IS, _bounds(low, high, strict)
        case Literal(texts):
            return IS, alternatives(texts)
        case Substring(texts, place):
            return PLACES[place], alternatives(texts)
        case Wrapped(texts, side):
            return IS, f"{SIDES[side]} {alternatives(texts)}"
    raise TypeError(constraint)


def span(count: Span) -> str:
    if count.high is None:
        return f"{count.low} or more"
    return str(count.low) if count.is_fixed else f"{count.low} to {count.high}"


def class_name(characters: Characters, *, singular: bool = False) -> str:
    named, rest = characters.decompose()
    items = [name.singular if singular else name.plural for name in named]
    if named and len(rest) <= _MOST_CHARACTERS_LISTED_APART:
        return either([*items, *map(quote, rest)])
    return either([*items, f"{'character' if singular else 'characters'} from {quote(rest)}"])


def alternatives(texts: Sequence[str]) -> str:
    return either(["a space" if text == " " else quote(text) for text in texts])


def either(items: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _bounds(low: Decimal | None, high: Decimal | None, strict: bool) -> str:
    if high is None:
        return f"{'more than' if strict else 'at least'} {low:f}"
    if low is None:
        return f"{'less than' if strict else 'at most'} {high:f}"
    return f"equal to {low:f}" if low == high else f"a number from {low:f} to {high:f}"
