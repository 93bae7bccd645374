"""The characters that SQL may judge by itself.

Any string over one of these alphabets is already normalized and has no marks, so a regex counts
its characters just as the matcher does. Nor has it a recent character, which editions of Unicode
see differently.
"""

from dataclasses import dataclass
from functools import lru_cache

from topes_py.compiler import spelling
from topes_py.compiler.spelling import Range
from topes_py.model.characters import Characters, kind_of
from topes_py.model.text import is_mark, normalize
from topes_py.model.unicode import is_recent


@dataclass(frozen=True)
class Alphabet:
    blocks: tuple[Range, ...]
    uniform_blocks: tuple[Range, ...] = ()  # Large, and all of one kind.

    def spells(self, text: str) -> bool:
        ranges = (*self.blocks, *self.uniform_blocks)
        return all(_is_plain(c) and any(a <= ord(c) <= b for a, b in ranges) for c in text)

    def difference(self, characters: Characters, others: Characters) -> Characters:
        """The characters that are not among the others, as far as this alphabet goes."""
        blocks = (chr(code) for first, last in self.blocks for code in range(first, last + 1))
        listed = (c for c in {*blocks, *characters.listed} if c in characters and c not in others)
        whole_kinds = (
            characters.kinds - others.kinds - {kind_of(c) for c in others.listed if c > "~"}
        )
        return Characters(frozenset(listed), whole_kinds)

    def bracket(self, characters: Characters, *, negated: bool = False) -> str | None:
        """A regex for one character of the class, or None if this alphabet has none."""
        ranges = _ranges(self, characters)
        return spelling.bracket(ranges, negated=negated) if ranges else None


ASCII = Alphabet(((0x01, 0x7F),))
# Only in a UTF8 database does a regex take the escapes for these two as Unicode.
EUROPEAN = Alphabet(((0x0001, 0x017F), (0x0386, 0x03CE), (0x0400, 0x045F), (0x2010, 0x201F)))
UNICODE = Alphabet(
    (
        (0x0001, 0x06FF),  # Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic
        (0x0900, 0x10FF),  # The scripts of India and Southeast Asia, Georgian
        (0x1E00, 0x1EFF),  # Vietnamese
        (0x2010, 0x20BF),  # Punctuation and currencies
        (0x3000, 0x30FF),  # Kana
    ),
    ((0x4E00, 0x9FA5), (0xAC00, 0xD7A3)),  # Han, Hangul
)


def _is_plain(character: str) -> bool:
    return not (is_mark(character) or is_recent(character)) and normalize(character) == character


@lru_cache(maxsize=256)
def _ranges(alphabet: Alphabet, characters: Characters) -> list[Range]:
    whole = [b for b in alphabet.uniform_blocks if chr(b[0]) in Characters(kinds=characters.kinds)]
    candidates = {chr(code) for a, b in alphabet.blocks for code in range(a, b + 1)}
    members = (c for c in candidates | characters.listed if c in characters and alphabet.spells(c))
    return spelling.ranges_of(map(ord, members)) + whole
