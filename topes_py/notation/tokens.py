"""Splits English into tokens, and walks them for the parser.

The cursor remembers everything that was looked for at the furthest token it reached. So when a
sentence cannot be read, the error names the word at fault and what could have stood there, and
the grammar itself needs no error messages.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple, TypeVar

from topes_py.errors import InvalidFormat
from topes_py.model import unicode
from topes_py.model.characters import Translation
from topes_py.model.phrases import either
from topes_py.model.quoting import CURLY_QUOTES, excerpt, unescape

T = TypeVar("T")

_QUOTED = r'"(?:[^"\n]|"")*+"'
_EXAMPLE = rf"{_QUOTED}|[^ \n].*?"
_WORD = r"[a-z_][a-z_0-9\x80]*"
# This reads a line's outline, in which \x80 is a digit of another script.
_TOKEN = re.compile(
    rf"""
      (?P<heading> usually | sometimes )
        (?: [ ]like[ ] (?P<example>{_EXAMPLE}) (?: [ ]?: (?=[ \n]) | [ ]?(?=\n) ) | [ ]?: )
    | note[ ]?: (?P<note> .* )
    | (?P<quoted> {_QUOTED} )
    | (?P<number> [0-9]+ (?:\.[0-9]+)? )
    | (?P<word> {_WORD} (?:['-]{_WORD})* )
    | (?P<stop> [.\n] )
    | (?P<sign> [^ \n] )
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_QUOTED_OR_SPACING = re.compile(rf"({_QUOTED})|[{unicode.SPACES}]+")
_LINE_BREAK = re.compile(r"\r\n?")
_STRAIGHTEN = str.maketrans(dict.fromkeys(CURLY_QUOTES, '"'))
_RUNS_ON = {",", "or", "and"}  # A line that ends in one of these goes on in the next.


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    lowered: str = ""
    example: str | None = None


def _outline(character: str) -> str:
    """What stands for a character in _TOKEN, since a regex's own classes vary with the Python."""
    if character.isascii():
        return character
    if unicode.category(character) == "Nd":
        return "\x80"
    return "x" if unicode.is_alphanumeric(character) else "?"


_OUTLINE = Translation(_outline)


def unquote(text: str) -> str:
    return unescape(text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text)


def _tokenize(english: str) -> Iterator[Token]:
    english = _LINE_BREAK.sub("\n", english.removeprefix("\ufeff").translate(_STRAIGHTEN))
    for number, line in enumerate(english.split("\n"), start=1):
        line = _QUOTED_OR_SPACING.sub(lambda found: found[1] or " ", line) + "\n"
        previous = ","
        for found in _TOKEN.finditer(line.translate(_OUTLINE)):
            kind = "heading" if found["heading"] else str(found.lastgroup)
            text, example = (line[slice(*found.span(group))] for group in (kind, "example"))
            token = Token(kind, text, number, unicode.lower(text), example or None)
            if text != "\n" or previous not in _RUNS_ON:
                yield token
            previous = "" if kind == "note" else token.lowered


class Mismatch(Exception):
    """The tokens at the cursor are not what the grammar requires there."""


class Cursor:
    def __init__(self, english: str) -> None:
        self._tokens = list(_tokenize(english))
        self._tokens.append(Token("end", "", self._tokens[-1].line if self._tokens else 1))
        self._at = 0
        self._furthest = 0
        self._wanted: list[str] = []

    @property
    def token(self) -> Token:
        return self._tokens[self._at]

    def take(self, kind: str) -> Token | None:
        """Move past the next token if it is of this kind."""
        if self.token.kind != kind:
            return None
        self._at += 1
        return self._tokens[self._at - 1]

    def require(self, kind: str, description: str) -> Token:
        if token := self.take(kind):
            return token
        self.want(description)
        raise Mismatch

    def skip(self, *phrases: str) -> bool:
        """Move past the first of these phrases that comes next."""
        for phrase in phrases:
            words = unicode.lower(phrase).split(" ")
            if self._count_matches(words) == len(words):
                self._at += len(words)
                return True
        return False

    def accept(self, phrase: str, *synonyms: str) -> bool:
        """Like `skip`, but an error here suggests the phrase."""
        if self.skip(phrase, *synonyms):
            return True
        words = phrase.split(" ")
        matched = self._count_matches(words)
        self.want(f'"{" ".join(words[matched:])}"', ahead=matched)
        return False

    def expect(self, phrase: str, *synonyms: str) -> None:
        if not self.accept(phrase, *synonyms):
            raise Mismatch

    def choose(self, meanings: Mapping[str, T]) -> T | None:
        """Move past the first phrase that fits, and return its meaning."""
        return next((meaning for phrase, meaning in meanings.items() if self.accept(phrase)), None)

    def attempt(self, rule: Callable[["Cursor"], T]) -> T | None:
        """Apply a rule of the grammar, or stay put if it does not fit."""
        start = self._at
        try:
            return rule(self)
        except Mismatch:
            self._at = start
            return None

    def want(self, description: str, ahead: int = 0) -> None:
        at = self._at + ahead
        if at > self._furthest:
            self._furthest, self._wanted = at, []
        if at == self._furthest:
            self._wanted.append(description)

    def complaint(self) -> InvalidFormat:
        token = self._tokens[self._furthest]
        hint = 'Write one sentence a line, such as: Part 1 is 3 digits, followed by "-".'
        if token.kind in ("stop", "end"):
            problem = "the sentence ends too soon"
        elif token.text == '"':
            problem = "a quotation mark is not closed"
        else:
            problem = f"cannot read {excerpt(token.text)}"
        wanted = list(dict.fromkeys(self._wanted))
        if close := get_close_matches(excerpt(token.lowered), wanted, n=1, cutoff=0.7):
            hint = f"Perhaps you meant {close[0]}."
        return InvalidFormat(
            f"line {token.line} of the format: {problem}",
            detail=f"Expected {either(wanted)}.",
            hint=hint,
        )

    def _count_matches(self, words: list[str]) -> int:
        for count, word in enumerate(words):
            token = self._tokens[self._at + count]
            if token.kind not in ("word", "sign") or token.lowered != word:
                return count
        return len(words)
