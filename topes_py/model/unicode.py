"""What topes knows of Unicode. It is the same on every server.

Each Python has its own edition of Unicode: U+1FAE9 is an emoji to Python 3.14, and unassigned to
3.13. A score that asked Python would change when a database moves, so categories come from
unicode.txt, which has Unicode 17 and is read at the first character beyond ASCII.

A character is *recent* if it was added or changed after Unicode 14, the edition in Python 3.11. The
other assigned ones are *settled*. Unicode promises never to change how those are normalized, nor
their names or case pairs, so for them every Python gives one answer, and we take it.
"""

import re
import sys
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import groupby, pairwise
from typing import NamedTuple

UNASSIGNED = "Cn"
# What str.split takes for white space, as the inside of a regex's bracket, less the line feed.
SPACES = r"\t\v\f\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"

_REMEMBERED = 30_000  # Enough characters for Chinese text. There are over a million.
_NFC = partial(unicodedata.normalize, "NFC")
_NFD = partial(unicodedata.normalize, "NFD")


class History(NamedTuple):
    """A character has had its category since some edition, or always: that is edition 0."""

    category: str
    since: float
    former: str
    first: int  # The code point that starts this run of characters with one history.


class Tables:
    """The three paragraphs of unicode.txt."""

    def __init__(self, text: str) -> None:
        _, self.runs, marks, composed = (paragraph.split() for paragraph in text.split("\n\n"))
        # What a Python or a PostgreSQL may not know about normalizing.
        self.older_marks = {record[0]: record[1] for record in map(_characters, marks)}
        self.composites = {record[1:]: record[0] for record in map(_characters, composed)}
        self.decompositions = {ord(whole): pieces for pieces, whole in self.composites.items()}


@cache
def tables() -> Tables:
    # Importing pathlib would take many times as long as this.
    with open(__file__.removesuffix(".py") + ".txt", encoding="ascii") as file:  # noqa: PTH123
        return Tables(file.read())


def _characters(record: str) -> str:
    return "".join(chr(int(code, 16)) for code in record.split(":"))


@lru_cache(_REMEMBERED)
def history(character: str) -> History:
    if character.isascii():
        category = unicodedata.category(character)
        return History(category, 0, category, ord(character))
    # Runs such as "00A7CB:Lu:16.0:Cn" are in order as text, and "~" sorts after ":".
    records = tables().runs
    first, category, *change = records[bisect(records, f"{ord(character):06X}~") - 1].split(":")
    since, former = change or ("0", category)
    return History(category, float(since), former, int(first, 16))


def runs() -> Iterator[range]:
    """All code points, in runs that have one history."""
    starts = [int(run.partition(":")[0], 16) for run in tables().runs]
    return (range(*ends) for ends in pairwise([*starts, sys.maxunicode + 1]))


def category(character: str) -> str:
    """The general category, such as "Lu" for a capital letter."""
    return history(character).category


@lru_cache(_REMEMBERED)
def is_recent(character: str) -> bool:
    return history(character).since > 0


@lru_cache(_REMEMBERED)
def is_settled(character: str) -> bool:
    return category(character) != UNASSIGNED and not is_recent(character)


def is_alphanumeric(text: str) -> bool:
    return bool(text) and all(category(character)[0] in "LN" for character in text)


def is_visible(character: str) -> bool:
    """Whether it can be printed as it is. The plain space can."""
    return character == " " or category(character)[0] not in "CZ"


def ascii_digit(character: str) -> str:
    """A digit of any script as one of 0 to 9. Any other character stays as it is."""
    if character.isascii() or (found := history(character)).category != "Nd":
        return character
    return str((ord(character) - found.first) % 10)  # Each script has its ten in order.


def name(character: str) -> str:
    """Such as "no-break space", or "" if some Python would not know it."""
    known = unicodedata.name(character, "").lower() if is_settled(character) else ""
    return "" if known.startswith("tangut ideograph") else known  # Only Python 3.15 names these.


def single_spaced(text: str) -> str:
    return " ".join(re.findall(rf"[^{SPACES}\n]+", text))


def lower(text: str) -> str:
    return _where_settled(str.lower, text)


def casefold(text: str) -> str:
    return _where_settled(str.casefold, text)


def normalize_settled(text: str) -> str:
    """NFC as Unicode 14 has it. Any later edition can finish the job."""
    return text if unicodedata.is_normalized("NFC", text) else _where_settled(_NFC, text)


def normalize(text: str) -> str:
    """NFC, in which "e" and a combining acute accent are the one character U+00E9."""
    if text.isascii():
        return text
    if not _needs_tables().search(text):
        return normalize_settled(text)
    pieces = _decompose(text)
    groups = (group for _, group in groupby(pieces, lambda piece: _rank(piece) > 0))
    return _compose([piece for group in groups for piece in sorted(group, key=_rank)])


def _where_settled(change: Callable[[str], str], text: str) -> str:
    """Change each stretch of settled characters, and leave the others as they are."""
    if text.isascii() or all(map(is_settled, set(text))):
        return change(text)
    stretches = ((settled, "".join(group)) for settled, group in groupby(text, is_settled))
    return "".join(change(stretch) if settled else stretch for settled, stretch in stretches)


@cache
def _needs_tables() -> re.Pattern[str]:
    """Finds a recent character that takes part in normalizing."""
    known = tables()
    involved = [*known.older_marks, *"".join(known.composites), *known.composites.values()]
    codes = {ord(character) for character in involved if is_recent(character)}
    # A regex tests characters past U+FFFF one by one, so those share a range.
    low, high = [c for c in codes if c <= 0xFFFF], [c for c in codes if c > 0xFFFF]
    return re.compile(f"[{''.join(map(chr, low))}{chr(min(high))}-{chr(max(high))}]")


def _decompose(text: str) -> str:
    return _where_settled(_NFD, text.translate(tables().decompositions))


def _rank(character: str) -> int:
    """The combining class, by which neighbouring marks are sorted. It is 0 for a base."""
    older = tables().older_marks.get(character, character)
    return unicodedata.combining(older) if is_settled(older) else 0


def _compose(pieces: list[str]) -> str:
    """Join each piece to the last base, unless a mark of its own rank stands between them."""
    composed: list[str] = []
    base = None
    for piece in pieces:
        if base is not None and (base == len(composed) - 1 or _rank(composed[-1]) < _rank(piece)):
            pair = composed[base] + piece
            whole = tables().composites.get(_decompose(pair)) or normalize_settled(pair)
            if len(whole) == 1:
                composed[base] = whole
                continue
        if not _rank(piece):
            base = len(composed)
        composed.append(piece)
    return "".join(composed)
