"""Common English words and places, and common names of people. NOTICE says where they are from."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from topes_py.model.text import is_mark, normalize

_LETTERS = re.compile(r"[^\W\d_]+")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def words_of(text: str) -> list[str]:
    """The words as the lists have them, without case or accents: "maryAnn_2" has mary and ann."""
    apart = unicodedata.normalize("NFKD", _HUMP.sub(" ", text).casefold())
    return _LETTERS.findall(normalize("".join(c for c in apart if not is_mark(c))))


def is_common(word: str) -> bool:
    return word in _listed("words") or word.removesuffix("s") in _listed("words")


def is_name(word: str) -> bool:
    names = _listed("names")
    # Chinese, Japanese and Korean names have no space after the surname. Only those are so short.
    return word in names or (2 <= len(word) <= 5 and (word[:1] in names or word[:2] in names))


def starts_oddly(word: str) -> bool:
    """Whether no known word or name starts as this one does. That is so of "zkowal"."""
    return word.isascii() and word[:3] not in _starts()


@cache
def _starts() -> frozenset[str]:
    return frozenset(word[:3] for word in _listed("words") | _listed("names"))


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split())
