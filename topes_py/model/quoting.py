"""Writes any string so that it can be seen and read back: `<U+00A0>` is a no-break space."""

import re

from topes_py.errors import InvalidFormat
from topes_py.model import unicode
from topes_py.model.characters import Translation
from topes_py.model.text import is_mark

CURLY_QUOTES = "\u201c\u201d\u201e"

_CODE_POINT = re.compile(r"<U\+([0-9A-F]{4,6})>", re.IGNORECASE | re.ASCII)
_LONGEST_SHOWN = 60
_FAMILIAR = {" ": "space", "\n": "line break", "\r": "line break", "\t": "tab"}


def _code_point(character: str) -> str:
    return f"<U+{ord(character):04X}>"


_VISIBLE = Translation(
    lambda c: c if unicode.is_visible(c) and c not in CURLY_QUOTES else _code_point(c)
)


def escape(text: str) -> str:
    text = _CODE_POINT.sub(lambda found: _code_point("<") + found[0][1:], text)
    # A mark at the start would sit on the opening quote.
    lead = 1 if text and is_mark(text[0]) else 0
    return "".join(map(_code_point, text[:lead])) + text[lead:].translate(_VISIBLE)


def unescape(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = int(found[1], 16)
        if not 0 < code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise InvalidFormat(
                f"{found[0]} is not a character", hint="Write a code point such as <U+00A0>."
            )
        return chr(code)

    return _CODE_POINT.sub(character, text)


def quote(text: str) -> str:
    return '"' + escape(text).replace('"', '""') + '"'


def excerpt(text: str) -> str:
    """The text in quotes for a message, cut short if it is long."""
    return quote(text[:_LONGEST_SHOWN]) + ("..." if len(text) > _LONGEST_SHOWN else "")


def identify(character: str) -> str:
    """A character for a message, by name if it cannot be seen or could pass for another."""
    if character in _FAMILIAR:
        return f"a {_FAMILIAR[character]}"
    name, code = unicode.name(character), f"U+{ord(character):04X}"
    if not unicode.is_visible(character):
        name = name or "control character"
        return f"{'an' if name[0] in 'aeiou' else 'a'} {name} ({code})"
    return quote(character) if character.isascii() else f"{quote(character)} ({name or code})"
