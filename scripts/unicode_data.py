"""Writes topes_py/model/unicode.txt from the Unicode data in Python 3.10 to 3.15, oldest first:

    python scripts/unicode_data.py python3.1{0,1,2,3,4,5} > topes_py/model/unicode.txt

Python 3.10 only tells which marks PostgreSQL 14 knows, since both have Unicode 13. To take up a new
edition of Unicode, add its Python at the end, and drop none.
"""

import json
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

_ASK = """
import json, unicodedata as u
every = list(map(chr, range(0x110000)))
print(json.dumps([
    u.unidata_version.rpartition(".")[0],
    list(map(u.category, every)),
    list(map(u.combining, every)),
    [u.normalize("NFD", character) for character in every],
]))
"""
_HEADER = """\
# From the Unicode Character Database {}. Copyright (c) Unicode, Inc.: see unicode.license.
# Written by scripts/unicode_data.py. Code points are in hex. There are three paragraphs:
# 1. Runs of code points, as first:category, and then :edition:former category if that changed.
# 2. Marks since Unicode 13, each with an older one that sorts alike and composes with nothing.
# 3. Characters composed since then, each with its pieces."""


class Edition(NamedTuple):
    """The lists are by code point."""

    number: str
    categories: list[str]
    combining: list[int]
    decompositions: list[str]

    def pieces(self, code: int) -> list[int]:
        """What the character decomposes into, if it does."""
        decomposition = self.decompositions[code]
        return [] if decomposition == chr(code) else list(map(ord, decomposition))


def runs(editions: list[Edition]) -> Iterator[str]:
    def history(code: int) -> str:
        changes = [
            f"{new.number}:{old.categories[code]}"
            for old, new in pairwise(editions)
            if old.categories[code] != new.categories[code]
            # One kind of mark is as good as another.
            and not old.categories[code][0] == new.categories[code][0] == "M"
        ]
        assert len(changes) <= 1, f"U+{code:04X} has changed twice"
        return ":".join([editions[-1].categories[code], *changes])

    for record, codes in groupby(range(sys.maxunicode + 1), history):
        yield f"{next(codes):06X}:{record}"


def marks(oldest: Edition, newest: Edition) -> Iterator[str]:
    every = range(sys.maxunicode + 1)
    busy = {c for code in every if (pieces := newest.pieces(code)) for c in (code, *pieces)}
    twins = {oldest.combining[code]: code for code in reversed(every) if code not in busy}
    for code in every:
        if newest.combining[code] != oldest.combining[code]:
            assert code not in busy, f"U+{code:04X} has no twin, since it composes"
            yield f"{code:04X}:{twins[newest.combining[code]]:04X}"


def compositions(oldest: Edition, newest: Edition) -> Iterator[str]:
    for code in range(sys.maxunicode + 1):
        if newest.pieces(code) != oldest.pieces(code):
            yield ":".join(f"{c:04X}" for c in (code, *newest.pieces(code)))


def main(pythons: list[str]) -> None:
    oldest, *editions = (
        Edition(*json.loads(subprocess.check_output([python, "-c", _ASK]))) for python in pythons
    )
    newest = editions[-1]
    print(_HEADER.format(newest.number))
    for records in (runs(editions), marks(oldest, newest), compositions(oldest, newest)):
        print(f"\n{textwrap.fill(' '.join(records), width=100)}")


if __name__ == "__main__":
    main(sys.argv[1:])
