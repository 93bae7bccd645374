"""What a control's new text does to a format. Changed words are read by the notation's grammar."""

import re
from collections.abc import Callable
from dataclasses import replace

from topes_py.client.web.editor import sentences
from topes_py.client.web.editor.sentences import Edit, Sentence
from topes_py.errors import InvalidFormat, TopesError
from topes_py.model import phrases
from topes_py.model.characters import DIGITS
from topes_py.model.constraints import Constraint, Pattern
from topes_py.model.format import Format, Part, Shape
from topes_py.model.quoting import CURLY_QUOTES, quote
from topes_py.notation import clauses
from topes_py.notation.tokens import Cursor, Mismatch

_NEW_PART = Part((Pattern(DIGITS),))
_CONFIDENCES = {adverb: confidence for confidence, adverb in phrases.ADVERBS.items()}
_IN_NOTATION = re.compile(rf'["{CURLY_QUOTES}].*["{CURLY_QUOTES}]|^a space$')
_UNNAMED = re.compile(r"(part \d+)?", re.IGNORECASE)


def apply(fmt: Format, edit: Edit, text: str) -> Format:
    try:
        return _on_format(fmt, edit, text)
    except LookupError:
        raise TopesError("the edit does not fit the format", hint="Reload the page.") from None


def follow(before: Format, after: Format, edit: Edit, text: str) -> Edit:
    """Where the edit's control stands afterwards, since a part keeps its rules in reading order."""
    if edit.action not in ("confidence", "reword"):
        return edit
    old, new = (fmt.shapes[edit.shape].parts[edit.part].constraints for fmt in (before, after))
    return replace(edit, rule=new.index(_on_rule(old[edit.rule], edit, text)))


def _on_format(fmt: Format, edit: Edit, text: str) -> Format:
    shapes = list(fmt.shapes)
    match edit.action:
        case "emptiness":
            return replace(fmt, empty=sentences.EMPTINESS[text])
        case "add shape":
            shapes.append(Shape((_NEW_PART,), usual=False))
        case "remove shape":
            del shapes[edit.shape]
        case _:
            shapes[edit.shape] = _on_shape(shapes[edit.shape], edit, text)
    return replace(fmt, shapes=tuple(shapes))


def _on_shape(shape: Shape, edit: Edit, text: str) -> Shape:
    parts = list(shape.parts)
    match edit.action:
        case "usualness":
            return replace(shape, usual=sentences.USUALNESS[text])
        case "add part":
            parts.append(_NEW_PART)
        case "remove part":
            del parts[edit.part]
        case _:
            parts[edit.part] = _on_part(parts[edit.part], edit, text)
    return replace(shape, parts=tuple(parts))


def _on_part(part: Part, edit: Edit, text: str) -> Part:
    rules = list(part.constraints)
    match edit.action:
        case "rename":
            name = " ".join(text.split())
            return replace(part, name=None if _UNNAMED.fullmatch(name) else name)
        case "presence":
            return replace(part, optional=sentences.PRESENCE[text])
        case "repeat":
            words = _reworded(sentences.repetition(part), edit.word, text)
            return replace(part, repeat=_read(clauses.repeat, words))
        case "remove repeat":
            return replace(part, repeat=None)
        case "add rule" if text == "repetition":
            repeat = part.repeat or _read(clauses.repeat, sentences.NEW_RULES[text])
            return replace(part, repeat=repeat)
        case "add rule":
            rules.append(_read(clauses.constraint, sentences.NEW_RULES[text]))
        case "remove rule":
            del rules[edit.rule]
        case _:
            rules[edit.rule] = _on_rule(rules[edit.rule], edit, text)
    return replace(part, constraints=tuple(rules))


def _on_rule(rule: Constraint, edit: Edit, text: str) -> Constraint:
    if edit.action == "confidence":
        return replace(rule, confidence=_CONFIDENCES[text])
    words = _reworded(sentences.predicate(rule), edit.word, text)
    return replace(_read(clauses.constraint, words), confidence=rule.confidence)


def _reworded(words: Sentence, index: int, text: str) -> str:
    if words[index].control == "texts" and not _IN_NOTATION.search(text):
        text = quote(text)  # One text needs no quotation marks.
    return " ".join(text if n == index else word.text for n, word in enumerate(words))


def _read[T](rule: Callable[[Cursor], T], words: str) -> T:
    cursor = Cursor(words)
    try:
        found = rule(cursor)
        cursor.require("stop", "nothing more")
        cursor.take("stop")
        cursor.require("end", "nothing more")
    except Mismatch:
        complaint = cursor.complaint()
        message = complaint.message.partition(": ")[2]  # There is only one line to name.
        raise InvalidFormat(message, hint="", detail=complaint.detail) from None
    return found
