"""A format as sentences whose words are controls.

Each control carries the edit that it stands for. The page sends that back with the new text, and
so knows nothing of the grammar.
"""

import re
import typing
from dataclasses import dataclass, replace

from topes_py.model import phrases
from topes_py.model.characters import NAMED_CLASSES
from topes_py.model.constraints import (
    ALWAYS,
    NEVER,
    RARELY,
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Substring,
    Wrapped,
)
from topes_py.model.format import Format, Part, Shape

Action = typing.Literal[
    "emptiness",
    "add shape",
    "remove shape",
    "usualness",
    "add part",
    "remove part",
    "rename",
    "presence",
    "repeat",
    "remove repeat",
    "add rule",
    "remove rule",
    "confidence",
    "reword",
]

EMPTINESS = {"is never": NEVER, "is rarely": RARELY, "may be": ALWAYS}
USUALNESS = {"Usually": True, "Sometimes": False}
PRESENCE = {"required": False, "optional": True}
# What a new rule says at first. A guess about content is soft, so it refuses nothing yet.
NEW_RULES = {
    "length and characters": "is often 3 digits",
    "separator after": 'followed by "-"',
    "separator before": 'preceded by "-"',
    "range of numbers": "is often a number from 1 to 100",
    "smallest number": "is often at least 1",
    "largest number": "is often at most 100",
    "list of values": 'is often "A" or "B"',
    "start, end or content": 'often starts with "A"',
    "repetition": 'repeated 1 or more times with "," in between',
}

_NUMBER = re.compile(r"(-?[0-9.]+)")


@dataclass(frozen=True)
class Edit:
    """What to change, and where. Places count from 0."""

    action: Action
    shape: int = 0
    part: int = 0
    rule: int = 0
    word: int = 0


@dataclass(frozen=True)
class Word:
    text: str
    control: typing.Literal["field", "texts", "choice", "menu", "add", "remove"] | None = None
    label: str = ""  # What a screen reader calls the control.
    options: tuple[str, ...] = ()
    edit: Edit | None = None


Sentence = list[Word]


@dataclass(frozen=True)
class Passage:
    """A heading, with the sentences and passages under it."""

    heading: Sentence
    sentences: list[Sentence]
    passages: list[Passage]


def of_format(fmt: Format) -> Passage:
    emptiness = next(
        (words for words, confidence in EMPTINESS.items() if confidence == fmt.empty),
        "is " + "".join(phrases.frequency(fmt.empty)),
    )
    choice = Word(emptiness, "choice", "Empty values", tuple(EMPTINESS), Edit("emptiness"))
    sentences = [
        [Word("Add a shape", "add", edit=Edit("add shape"))],
        [Word("The value"), choice, Word("empty")],
        *([Word(f"Note: {note}")] for note in fmt.notes),
    ]
    return Passage([], sentences, [_of_shape(*numbered) for numbered in enumerate(fmt.shapes)])


def predicate(rule: Constraint) -> Sentence:
    """The words of a rule, less "is" and how often it is true. The notation can read them."""
    match rule:
        case Pattern(characters, length):
            one = length.high == 1
            classes = tuple(named.singular if one else named.plural for named in NAMED_CLASSES)
            return [
                Word(phrases.span(length), "field", "Length"),
                Word(phrases.class_name(characters, singular=one), "field", "Characters", classes),
            ]
        case Numeric():
            pieces = enumerate(_NUMBER.split(phrases.predicate(rule)[1]))
            return [Word(t, "field", "Bound") if n % 2 else Word(t.strip()) for n, t in pieces if t]
        case Literal(texts):
            return [_texts(texts, "Values")]
        case Substring(texts, place):
            verbs = tuple(verb.singular for verb in phrases.PLACES.values())
            verb = Word(phrases.PLACES[place].singular, "choice", "Place", verbs)
            return [verb, _texts(texts, "Texts")]
        case Wrapped(texts, side):
            sides = tuple(phrases.SIDES.values())
            return [Word(phrases.SIDES[side], "choice", "Side", sides), _texts(texts, "Separators")]
    raise TypeError(rule)


def repetition(part: Part) -> Sentence:
    return [
        Word("is repeated"),
        Word(phrases.span(part.count), "field", "Repeats"),
        Word("times with"),
        _texts(part.between, "Separators between"),
        Word("in between"),
    ]


def _of_shape(index: int, shape: Shape) -> Passage:
    usualness = next(word for word, usual in USUALNESS.items() if usual == shape.usual)
    heading = [
        Word(usualness, "choice", "How usual", tuple(USUALNESS), Edit("usualness", index)),
        Word(f"like {shape.example}" if shape.example else ""),
        Word("", "remove", "Remove the shape", edit=Edit("remove shape", index)),
    ]
    adding = [Word("Add a part", "add", edit=Edit("add part", index))]
    return Passage(heading, [adding], [_of_part(p, index, n) for n, p in enumerate(shape.parts)])


def _of_part(part: Part, *place: int) -> Passage:
    presence = next(word for word, optional in PRESENCE.items() if optional == part.optional)
    unnamed = phrases.subject(replace(part, name=None), place[-1])
    heading = [
        Word("The" if part.name else ""),
        Word(part.name or unnamed, "field", "Name", edit=Edit("rename", *place)),
        Word("is"),
        Word(presence, "choice", "Presence", tuple(PRESENCE), Edit("presence", *place)),
        Word("Add a rule", "menu", "Add a rule", tuple(NEW_RULES), Edit("add rule", *place)),
        Word("", "remove", "Remove the part", edit=Edit("remove part", *place)),
    ]
    sentences = [_of_rule(rule, *place, n) for n, rule in enumerate(part.constraints)]
    if part.repeat:
        removal = Word("", "remove", "Remove the repetition", edit=Edit("remove repeat", *place))
        words = _addressed(repetition(part), Edit("repeat", *place))
        sentences.append([Word("It"), *words, removal])
    return Passage(heading, sentences, [])


def _of_rule(rule: Constraint, *place: int) -> Sentence:
    adverb = phrases.ADVERBS.get(rule.confidence) or phrases.frequency(rule.confidence)[1]
    adverbs = tuple(phrases.ADVERBS.values())
    # "Never 1 or more digits" would seem to forbid any digit.
    is_only = isinstance(rule, Pattern) and not rule.is_expected
    return [
        Word("It" if isinstance(rule, Substring) else "It is"),
        Word(adverb, "choice", "How often", adverbs, Edit("confidence", *place)),
        Word("only" if is_only else ""),
        *_addressed(predicate(rule), Edit("reword", *place)),
        Word("", "remove", "Remove the rule", edit=Edit("remove rule", *place)),
    ]


def _addressed(words: Sentence, edit: Edit) -> Sentence:
    return [replace(w, edit=replace(edit, word=n)) if w.control else w for n, w in enumerate(words)]


def _texts(texts: tuple[str, ...], label: str) -> Word:
    return Word(phrases.alternatives(texts), "texts", label)
