"""Reads a format from English: headings start shapes, and sentences build up their parts."""

from dataclasses import dataclass, field

from topes_py import limits
from topes_py.errors import InvalidFormat
from topes_py.model import phrases, unicode
from topes_py.model.constraints import NEVER, Constraint
from topes_py.model.format import Format, Part, Repeat, Shape, defines_part
from topes_py.model.quoting import excerpt
from topes_py.notation import clauses
from topes_py.notation.tokens import Cursor, Mismatch, unquote


def from_english(english: str) -> Format:
    limits.NOTATION_LENGTH.enforce(len(english))
    return _Parser(Cursor(english)).format()


@dataclass
class _PartDraft:
    line: int
    name: str | None = None
    constraints: list[Constraint] = field(default_factory=list)
    optional: bool = False
    repeat: Repeat | None = None
    is_whole_value: bool = False


@dataclass
class _ShapeDraft:
    line: int
    usual: bool = True
    example: str | None = None
    parts: list[_PartDraft] = field(default_factory=list)


class _Parser:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._line = 1
        self._shapes: list[_ShapeDraft] = []
        self._empty: int | None = None
        self._notes: list[str] = []

    def format(self) -> Format:
        try:
            while self._cursor.token.kind != "end":
                self._line = self._cursor.token.line
                self._entry()
            shapes = tuple(map(self._finish_shape, self._shapes))
            return Format(shapes, self._empty or NEVER, tuple(self._notes))
        except Mismatch:
            raise self._cursor.complaint() from None
        except InvalidFormat as error:
            message = f"line {self._line} of the format: {error.message}"
            raise InvalidFormat(message, hint=error.hint) from None

    def _entry(self) -> None:
        cursor = self._cursor
        if heading := cursor.take("heading"):
            example = unquote(heading.example) if heading.example else None
            usual = heading.lowered == "usually"
            self._shapes.append(_ShapeDraft(self._line, usual, example or None))
        elif note := cursor.take("note"):
            self._notes.append(note.text)
        elif not cursor.take("stop"):
            if not cursor.attempt(self._emptiness):
                self._sentence()
            cursor.require("stop", "the end of the sentence")

    def _emptiness(self, cursor: Cursor) -> bool:
        if not cursor.skip("the value"):
            raise Mismatch
        confidence = clauses.emptiness(cursor)
        if self._empty not in (None, confidence):
            raise InvalidFormat("two sentences differ on the empty value", hint="Delete one.")
        self._empty = confidence
        return True

    def _sentence(self) -> None:
        part = self._subject()
        if self._cursor.skip(", if present ,", "if present"):
            part.optional = True
        self._clause(part)
        while self._cursor.accept(",", "and") | self._cursor.skip("and"):
            self._clause(part)

    def _clause(self, part: _PartDraft) -> None:
        if self._cursor.accept("is optional", "optional", "may be left out"):
            part.optional = True
        elif repeat := self._cursor.attempt(clauses.repeat):
            if part.repeat not in (None, repeat):
                raise InvalidFormat("the part is repeated in two ways", hint="Delete one.")
            part.repeat = repeat
        else:
            part.constraints.append(clauses.constraint(self._cursor))

    def _subject(self) -> _PartDraft:
        """The part that the sentence is about. A sentence with no subject is about a new one."""
        if not self._shapes:
            self._shapes.append(_ShapeDraft(self._line))
        parts = self._shapes[-1].parts
        if self._cursor.accept("part"):
            return self._numbered(parts, clauses.whole_number(self._cursor))
        if self._cursor.accept("the"):
            name = self._name()
            if name is None:
                whole = self._numbered(parts, 1)
                whole.is_whole_value = True
                return whole
            folded = unicode.casefold(name)
            known = (p for p in parts if p.name and unicode.casefold(p.name) == folded)
            return next(known, None) or self._add(parts, name)
        if self._cursor.token.lowered in ("followed", "preceded", "repeated") and parts:
            return parts[-1]
        return self._add(parts)

    def _numbered(self, parts: list[_PartDraft], number: int) -> _PartDraft:
        if not 1 <= number <= len(parts) + 1:
            raise InvalidFormat(
                f"part {number} comes where part {len(parts) + 1} should",
                hint="Number the parts of each shape in order, from 1.",
            )
        return parts[number - 1] if number <= len(parts) else self._add(parts)

    def _add(self, parts: list[_PartDraft], name: str | None = None) -> _PartDraft:
        limits.PARTS.enforce(len(parts) + 1)
        parts.append(_PartDraft(self._line, name))
        return parts[-1]

    def _name(self) -> str | None:
        """The name after "the", or None for "the value"."""
        cursor = self._cursor
        if quoted := cursor.take("quoted"):
            return unquote(quoted.text)
        words = [cursor.require("word", "the name of a part").lowered]
        while cursor.token.lowered not in phrases.NAME_ENDS and (
            word := cursor.take("word") or cursor.take("number")
        ):
            words.append(word.lowered)
        name = " ".join(words)
        return None if name == "value" else name

    def _finish_shape(self, shape: _ShapeDraft) -> Shape:
        parts = tuple(self._finish_part(part, alone=len(shape.parts) == 1) for part in shape.parts)
        self._line = shape.line
        return Shape(parts, shape.usual, shape.example)

    def _finish_part(self, part: _PartDraft, *, alone: bool) -> Part:
        self._line = part.line
        if part.is_whole_value and not alone:
            raise InvalidFormat(
                'a sentence is about "the value" in a shape of several parts',
                hint="Say which part it is about.",
            )
        # Otherwise a slip in a name would add a part that takes anything.
        if part.name and not alone and not any(map(defines_part, part.constraints)):
            raise InvalidFormat(
                f"no sentence says what the part {excerpt(part.name)} always is",
                hint='Check the spelling of its name, or say what it is, such as "2 digits".',
            )
        return Part(tuple(part.constraints), part.name, part.optional, part.repeat)
