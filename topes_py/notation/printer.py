"""Prints a format in English. The parser reads it back as the same format."""

import re
from collections.abc import Iterator

from topes_py.model import phrases
from topes_py.model.constraints import ALWAYS, NEVER, Constraint, Numeric, Pattern, Wrapped
from topes_py.model.format import Format, Part, Shape
from topes_py.model.quoting import escape, quote

_INDENT = "  "
_LINE_WIDTH = 100
_UP_TO_A_COMMA = re.compile(r'(?:"[^"]*"|[^,"])+,?')
_NEEDS_QUOTES = re.compile(r'^ |[ :]$|: |  |"')


def to_english(fmt: Format) -> str:
    lines = [line for shape in fmt.shapes for line in _paragraph(shape)]
    if fmt.empty != NEVER:
        lines.append(_emptiness(fmt.empty))
    lines += (f"Note: {note}" for note in fmt.notes)
    return "\n".join(lines)


def _paragraph(shape: Shape) -> Iterator[str]:
    heading = "Usually" if shape.usual else "Sometimes"
    if example := shape.example:
        heading += f" like {quote(example) if _NEEDS_QUOTES.search(example) else escape(example)}"
    yield f"{heading}:"
    for index, part in enumerate(shape.parts):
        for sentence in _sentences(part, phrases.subject(part, index)):
            yield from _wrap(sentence)


def _sentences(part: Part, subject: str) -> Iterator[str]:
    """One sentence for what the part is and what stands around it, and one for each other rule."""
    first, *others = part.constraints
    clauses = [phrases.statement(first)]
    if isinstance(first, Pattern) and others and _is_firm_range(others[0]):
        clauses.append(phrases.statement(others.pop(0)).removeprefix("is a number "))
    if part.repeat:
        times, separators = phrases.span(part.count), phrases.alternatives(part.between)
        clauses.append(f"repeated {times} times with {separators} in between")
    clauses += (phrases.statement(c, elide_is=True) for c in others if isinstance(c, Wrapped))
    yield f"{subject}{', if present,' if part.optional else ''} {', '.join(clauses)}."
    yield from (f"{subject} {phrases.statement(c)}." for c in others if not isinstance(c, Wrapped))


def _is_firm_range(constraint: Constraint) -> bool:
    is_range = isinstance(constraint, Numeric) and len(set(constraint.bounds)) == 2
    return is_range and constraint.confidence == ALWAYS


def _emptiness(confidence: int) -> str:
    if confidence == ALWAYS:
        return "The value may be empty."
    adverb, share = phrases.frequency(confidence)
    return " ".join(filter(None, ["The value is", adverb, "empty", share])) + "."


def _wrap(sentence: str) -> Iterator[str]:
    """Break a long sentence after commas, which is where the parser lets one run on."""
    line, *pieces = _UP_TO_A_COMMA.findall(_INDENT + sentence)
    for piece in pieces:
        if len(line) + len(piece) > _LINE_WIDTH:
            yield line
            line = _INDENT * 2 + piece.lstrip(" ")
        else:
            line += piece
    yield line
