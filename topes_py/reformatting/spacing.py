"""The spaces and invisible characters that a reader passes over.

A space inside a value is seldom one of them: it makes two numbers of "1 23", and two words of
"no table". A line break or a tab there parts the items of a list, and stays too.
"""

import re

from topes_py.model.text import normalize
from topes_py.reformatting.notations import is_address

_SPACES = " \u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# Zero-width space, word joiner, byte order mark and soft hyphen. The zero-width joiners are not
# here, since Persian and the scripts of India spell with them.
_INVISIBLE = "\u200b\u2060\ufeff\u00ad"
# Copying a phone number often puts these marks of direction around it. Further inside a value,
# they decide the order in which it is read.
_DIRECTIONS = "\u200e\u200f\u202a\u202c\u202d"
_PADDING = _SPACES + _INVISIBLE + _DIRECTIONS + "\t\r\n"

_SPACE_RUN = re.compile(f"[{_SPACES}]+")
# Between two digits, even a character that is not seen may be all that parts two numbers.
_UNSEEN = re.compile(f"(?P<parting>[0-9][{_INVISIBLE}]+(?=[0-9]))|[{_INVISIBLE}]")
# What typesetters put for "-": two hyphens, the figure dash, the en dash and the minus sign.
_HYPHEN = re.compile("[\u2010-\u2013\u2212]")
# A comma in a list, as in "Reno,NV". One before a digit may be part of a number.
_LIST_COMMA = re.compile(" ?, ?(?=[A-Za-z])")
_SPACE_BY_SIGN = re.compile("(?<=[0-9]) (?=%$)|(?<=^[$\u00a3\u00a5\u20ac]) (?=[0-9])")
# No word starts with a dot, so "ann@example .org" is one address. A space after a dot may end it.
_SPACE_IN_DOMAIN = re.compile(r"^([^@ ]+@[^@ ]+) (?=\.[A-Za-z])")


def respacings(value: str) -> list[str]:
    """The value, and then the other ways to space it, from the smallest change to the largest."""
    tidied = tidy(value)
    texts = [value, value.strip(_PADDING), tidied]
    if is_address(value):
        texts.append(_SPACE_IN_DOMAIN.sub(r"\1", tidied))
    else:
        texts += [_LIST_COMMA.sub(comma, tidied) for comma in (", ", ",")]
        texts.append(_SPACE_BY_SIGN.sub("", tidied))
    return list(dict.fromkeys(texts))


def tidy(value: str) -> str:
    """With nothing at the ends; and with plain hyphens, single spaces and nothing invisible."""
    value = value.strip(_PADDING)
    if is_address(value):  # A URL with an en dash is not the one with a hyphen.
        return value
    visible = _UNSEEN.sub(r"\g<parting>", value)
    return normalize(_HYPHEN.sub("-", _SPACE_RUN.sub(" ", visible)))
