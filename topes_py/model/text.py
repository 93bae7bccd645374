"""Text as a reader counts it: a letter with its accents is one character, however it is coded."""

from collections.abc import Sequence

from topes_py.model.characters import LETTER_KINDS, Kind, kind_of
from topes_py.model.unicode import history
from topes_py.model.unicode import normalize as normalize

# What a character class sees of a letter that keeps a mark after composition.
_MARKED = {Kind.CAPITAL: "\u1ea0", Kind.LOWERCASE: "\u1ea1", Kind.CASELESS: "\u0958"}


def is_mark(character: str) -> bool:
    return history(character).category[0] == "M"


class Text:
    """A normalized string, indexed by character. `bases` has one code point for each."""

    __slots__ = ("_offsets", "bases", "string")

    def __init__(self, string: str) -> None:
        self.string = self.bases = normalize(string)
        self._offsets: Sequence[int] = range(len(self.string) + 1)
        if not self.string.isascii() and any(map(is_mark, set(self.string))):
            self._join_marks()

    def _join_marks(self) -> None:
        bases: list[str] = []
        offsets: list[int] = []
        for offset, character in enumerate(self.string):
            if bases and is_mark(character) and (kind := kind_of(bases[-1])) in LETTER_KINDS:
                bases[-1] = _MARKED[kind]
            else:
                bases.append(character)
                offsets.append(offset)
        self.bases = "".join(bases)
        self._offsets = [*offsets, len(self.string)]

    def __len__(self) -> int:
        return len(self.bases)

    def between(self, start: int, end: int) -> str:
        return self.string[self._offsets[start] : self.offset(end)]

    def offset(self, position: int) -> int:
        """Where a position is in `string`."""
        return self._offsets[min(position, len(self.bases))]

    def after(self, expected: str, start: int) -> int | None:
        """Where the expected string ends if it stands at `start`."""
        if not self.string.startswith(expected, self._offsets[start]):
            return None
        end = start + len(bases_of(expected))
        return end if end <= len(self.bases) and self.between(start, end) == expected else None


def bases_of(string: str) -> str:
    """One code point for each character of the string."""
    return string if string.isascii() else Text(string).bases
