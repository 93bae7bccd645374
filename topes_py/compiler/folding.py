"""Folds any text, in plain SQL, onto the few characters that a format can tell apart.

The matcher normalizes a value and counts a letter with its marks as one character. Folding does
the same, and also swaps each character that the format does not name for a stand-in of its kind.
So Unicode's long lists stand once in the SQL, however many parts the format has.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from topes_py.compiler.spelling import exactly, one_of
from topes_py.compiler.syntax import literal
from topes_py.model import unicode
from topes_py.model.characters import ASCII, LETTER_KINDS, Characters, Kind, kind_of
from topes_py.model.text import is_mark

_MARK = "\u0300"
# Past Latin-1, so that a database in another encoding refuses the SQL and cannot misread it.
_FIRST_STAND_IN = 0x100
# The only characters that normalize to ASCII: the kelvin sign, and two from Greek.
_TWINS = {"K": "\u212a", ";": "\u037e", "`": "\u1fef"}


class Folding:
    def __init__(self, classes: set[Characters], named: set[str]) -> None:
        """`named` has the characters of the format's texts, none of which is a mark."""
        self._named = named.union(ASCII[1:], *(characters.listed for characters in classes))
        alike: dict[tuple[bool, ...], list[Kind]] = defaultdict(list)
        for kind in Kind:
            if any(holders := tuple(kind in characters.kinds for characters in classes)):
                alike[(kind in LETTER_KINDS, kind is Kind.OTHER, *holders)].append(kind)
        self._stand_ins = {self._unnamed(kinds[0]): kinds for kinds in alike.values()}
        self.is_needed = bool(alike) or not "".join(self._named).isascii()
        self.alphabet = self._named | set(self._stand_ins)

    def members(self, characters: Characters) -> frozenset[str]:
        return frozenset(c for c in self.alphabet if c in characters)

    def bracket(self, members: Iterable[str]) -> str:
        """A regex for one of these characters of folded text."""
        members = set(members)
        if not self.is_needed:
            members |= {twin for plain, twin in _TWINS.items() if plain in members}
        return one_of(members)

    def spell(self, text: str) -> str:
        """A regex for this text."""
        return "".join(
            self.bracket(c) if c in _TWINS and not self.is_needed else exactly(c) for c in text
        )

    def sql(self, text: str) -> str:
        if not self.is_needed:
            return text
        folded = f"normalize({self._prepared(text)}, NFC)"
        for members, stand_in in self._steps():
            folded = f"regexp_replace({folded}, {literal(members)}, {_escaped(stand_in)}, 'g')"
        beyond_ascii = literal(r"[^\x01-\x7f]")
        return f"CASE WHEN {text} ~ {beyond_ascii} THEN {folded} ELSE {text} END"

    def _prepared(self, text: str) -> str:
        """The text, such that every PostgreSQL normalizes it alike. Version 14 has Unicode 13.

        What was composed since then is composed here, and newer marks are swapped for older ones.
        """
        known = unicode.tables()
        marks = known.older_marks
        if not any(Kind.OTHER in kinds for kinds in self._stand_ins.values()):
            marks = {}  # Only marks on a letter can pass, and their order makes no difference.
        composites = {
            pieces: whole
            for pieces, whole in known.composites.items()
            # A letter with a mark folds as the letter that they compose does, unless it is named.
            if marks or not is_mark(pieces[-1]) or whole in self._named
        }
        prepared = text
        for pieces, whole in composites.items():
            prepared = f"replace({prepared}, {_escaped(whole)}, {_escaped(pieces)})"
        for pieces, whole in sorted(composites.items(), key=lambda item: (-len(item[0]), item[0])):
            prepared = f"replace({prepared}, {_escaped(pieces)}, {_escaped(whole)})"
        if marks:
            prepared = f"translate({prepared}, {_escaped(marks)}, {_escaped(marks.values())})"
        concerned = filter(unicode.is_recent, "".join([*composites, *composites.values()]))
        is_concerned = f"{text} ~ {literal(one_of({*concerned, *marks}))}"
        return f"CASE WHEN {is_concerned} THEN {prepared} ELSE {text} END"

    def _steps(self) -> Iterable[tuple[str, str]]:
        if any(LETTER_KINDS.intersection(kinds) for kinds in self._stand_ins.values()):
            yield one_of(_every(is_mark)), _MARK
        for stand_in, kinds in self._stand_ins.items():
            if kinds == [Kind.OTHER]:  # It comes last, and only when every kind is in use.
                yield one_of(self.alphabet, negated=True), stand_in
                continue
            unnamed = (c for c in _of_kinds(kinds) if c not in self._named)
            yield one_of(unnamed), stand_in
            if kinds[0] in LETTER_KINDS:
                letters = (c for c in self.alphabet if kind_of(c) in kinds)
                yield f"{one_of(letters)}{exactly(_MARK)}+", stand_in

    def _unnamed(self, kind: Kind) -> str:
        candidates = (chr(code) for code in range(_FIRST_STAND_IN, sys.maxunicode))
        return next(
            c for c in candidates if kind_of(c) is kind and not is_mark(c) and c not in self._named
        )


def _escaped(characters: Iterable[str]) -> str:
    """A string constant that is written in ASCII."""
    codes = map(ord, characters)
    return "U&'{}'".format("".join(f"\\+{c:06X}" if c > 0xFFFF else f"\\{c:04X}" for c in codes))


def _every(holds: Callable[[str], bool]) -> Iterator[str]:
    """All the characters that pass a test of their category."""
    return (chr(code) for run in unicode.runs() if holds(chr(run.start)) for code in run)


def _of_kinds(kinds: list[Kind]) -> Iterator[str]:
    return _every(lambda character: kind_of(character) in kinds)
