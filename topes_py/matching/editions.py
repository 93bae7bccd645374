"""Shows the matcher a value as each edition of Unicode since 14 would see it.

Editions differ on recent characters. A letter and U+0897 are one character since Unicode 16, which
made U+0897 a mark, and two before. Tables hold rows that were admitted under either view, and a
restore must take them all. So a value gets the best score that any edition gives it.

The matcher knows only the newest edition. To show it an older one, each character that changed
later is swapped for a spare one of its former category, in the value and in the format alike.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from topes_py.model import unicode
from topes_py.model.characters import Characters
from topes_py.model.constraints import Constraint, Listed, Pattern
from topes_py.model.format import Format, Part

# From here on there are both gaps and lowercase letters, and normalizing leaves those alone.
_FIRST_SPARE = 0x1D400


def recent_in(value: str) -> list[str]:
    """The characters that editions differ on. Nearly every value has none."""
    return [] if value.isascii() else sorted(filter(unicode.is_recent, set(value)))


def newest(fmt: Format) -> Format:
    """The format with its texts normalized as a value is."""
    return _respelled(fmt, ()) if any(map(unicode.is_recent, fmt.named)) else fmt


def views(fmt: Format, value: str) -> Iterator[tuple[Format, str]]:
    """The format and the value for each edition that sees this value differently, newest first."""
    yield newest(fmt), value
    recent = recent_in(value)
    for edition in sorted({unicode.history(c).since for c in recent}, reverse=True):
        changed = [c for c in recent if unicode.history(c).since >= edition]
        swaps = _spares(changed, taken=fmt.named.union(value))
        named = tuple(swap for swap in swaps.items() if chr(swap[0]) in fmt.named)
        yield _respelled(fmt, named) if named else newest(fmt), value.translate(swaps)


def _spares(changed: list[str], taken: frozenset[str]) -> dict[int, str]:
    @cache
    def supply(category: str) -> Iterator[str]:
        for spare in map(chr, range(_FIRST_SPARE, sys.maxunicode)):
            found = unicode.history(spare)
            if found.category == found.former == category and spare not in taken:
                yield spare

    return {ord(c): next(supply(unicode.history(c).former), c) for c in changed}


@lru_cache(maxsize=64)
def _respelled(fmt: Format, swaps: tuple[tuple[int, str], ...]) -> Format:
    table = dict(swaps)

    def texts(written: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(unicode.normalize(text.translate(table)) for text in written)

    def constraint(old: Constraint) -> Constraint:
        if isinstance(old, Pattern):
            listed = frozenset(character.translate(table) for character in old.characters.listed)
            return replace(old, characters=Characters(listed, old.characters.kinds))
        return replace(old, texts=texts(old.texts)) if isinstance(old, Listed) else old

    def part(old: Part) -> Part:
        repeat = old.repeat and replace(old.repeat, separators=texts(old.between))
        return replace(old, constraints=tuple(map(constraint, old.constraints)), repeat=repeat)

    shapes = (replace(shape, parts=tuple(map(part, shape.parts))) for shape in fmt.shapes)
    return replace(fmt, shapes=tuple(shapes))
