"""Texts with their row counts, and the ways to cut a text into words and runs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from topes_py.model.characters import Kind, Translation, kind_of
from topes_py.model.text import is_mark

K = TypeVar("K", bound=Any)

Tally = dict[str, float]

_SYMBOLS = {Kind.LOWERCASE: "a", Kind.CAPITAL: "A", Kind.CASELESS: "L", Kind.DIGIT: "0"}
_MASKING = Translation(lambda c: "m" if is_mark(c) else _SYMBOLS.get(kind_of(c), c))
_WORD = re.compile("((?:[aAL]m*|0)+)")
_RUN = re.compile("(?:[aAL]m*)+|0+")


def rows(tally: Tally) -> float:
    return sum(tally.values())


def share(tally: Tally, test: Callable[[str], object]) -> float:
    return rows(where(tally, test)) / rows(tally)


def where(tally: Tally, test: Callable[[str], object]) -> Tally:
    return {text: count for text, count in tally.items() if test(text)}


def without(tally: Tally, others: Tally) -> Tally:
    return {text: count for text, count in tally.items() if text not in others}


def summed(pairs: Iterable[tuple[str, float]]) -> Tally:
    tally: Tally = defaultdict(float)
    for text, count in pairs:
        tally[text] += count
    return dict(tally)


def grouped(tally: Tally, key: Callable[[str], K]) -> list[tuple[K, Tally]]:
    """The texts by key, with the most rows first."""
    groups: dict[K, Tally] = defaultdict(dict)
    for text, count in tally.items():
        groups[key(text)][text] = count
    return sorted(groups.items(), key=lambda group: (-rows(group[1]), group[0]))


def commonest(tally: Tally) -> list[str]:
    return sorted(tally, key=lambda text: (-tally[text], text))


def mask_of(text: str) -> str:
    """The text with a for lowercase, A for capitals, L for caseless, m for marks, 0 for digits."""
    return text.translate(_MASKING)


def cut(text: str) -> list[str]:
    """Separators and words in turn. The first and last are separators, which may be empty."""
    return [text[span] for span in _word_spans(mask_of(text))]


def runs_of(word: str) -> list[str]:
    """A word's runs of letters and of digits."""
    return [word[span] for span in _runs(mask_of(word))[1]]


def signature_of(word: str) -> str:
    """An "a" for each run of letters, and a "0" for each run of digits."""
    return _runs(mask_of(word))[0]


@lru_cache(maxsize=4096)
def _word_spans(mask: str) -> list[slice]:
    return [slice(*span) for span in pairwise([0, *accumulate(map(len, _WORD.split(mask)))])]


@lru_cache(maxsize=4096)
def _runs(mask: str) -> tuple[str, list[slice]]:
    runs = list(_RUN.finditer(mask))
    return "".join("0" if run[0][0] == "0" else "a" for run in runs), [
        slice(*r.span()) for r in runs
    ]
