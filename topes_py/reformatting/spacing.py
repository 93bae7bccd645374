"""Tells what a value says from how it is spaced."""

import re
import unicodedata

from topes_py.model.characters import Translation
from topes_py.model.text import normalize

# Any other sign, such as "+", "%" or "@", says something, and so is neither dropped nor added.
SEPARATORS = " -./_,:()"

_GAP = re.compile(f"[{re.escape(SEPARATORS)}]+")
# Zero-width space, word joiner, byte order mark, soft hyphen and the marks of direction. The
# zero-width joiners are not here, since Persian and the scripts of India spell with them.
_INVISIBLE = "\u200b\u2060\ufeff\u00ad\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
_MINUS_SIGN = "\u2212"


def _plain(character: str) -> str:
    if character in _INVISIBLE:
        return ""
    return "-" if unicodedata.category(character) == "Pd" or character == _MINUS_SIGN else character


_PLAIN = Translation(_plain)


def tidy(value: str) -> str:
    """With plain dashes, single plain spaces, and nothing invisible or at the ends."""
    return " ".join(normalize(value.translate(_PLAIN)).split())


def groups(text: str) -> list[str]:
    """What stands between the separators."""
    return [group for group in _GAP.split(text) if group]


def split(text: str) -> tuple[str, list[str]]:
    """The text without its separators, and those that stand before each character and the end."""
    core, gaps = "", [""]
    for character in text:
        if character in SEPARATORS:
            gaps[-1] += character
        else:
            core += character
            gaps.append("")
    return core, gaps
