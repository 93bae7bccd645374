"""Finds the outliers among many values, with the matcher's scores but without its cost.

A batch is joined into one string, and one regex runs over it and stops only at the values that it
cannot prove valid. Those go to the matcher. As in SQL, the proof is sound but not complete.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import regex

from topes_py.compiler import regexes
from topes_py.compiler.alphabets import ASCII, UNICODE, Alphabet
from topes_py.matching.verdicts import Judge
from topes_py.model.format import Format

_END = "\0"  # Follows each value. No alphabet has it, so no pattern can run past it.
# A regex can backtrack for years. Past about the time that the matcher would take, it gives way.
_SECONDS_A_VALUE = 50e-6
_SECONDS_A_BATCH = 0.02


class Outlier(NamedTuple):
    """A value that scores below 1. Its position counts from 0."""

    position: int
    value: str
    score: float
    reason: str


class Checker:
    def __init__(self, fmt: Format) -> None:
        self._format = fmt
        self.judge = Judge(fmt)

    def outliers(self, values: Sequence[str | None]) -> Iterator[Outlier]:
        for position in self.unproven(values):
            if (value := values[position]) is not None and (verdict := self.judge.verdict(value)):
                yield Outlier(position, value, *verdict)

    def unproven(self, values: Sequence[str | None]) -> Sequence[int]:
        """The positions of the values that may score below 1."""
        try:
            joined = _END.join(values) + _END  # type: ignore[arg-type]
        except TypeError:
            present = [at for at, value in enumerate(values) if value is not None]
            return [present[at] for at in self.unproven([values[at] for at in present])]
        if joined.count(_END) == len(values):
            with suppress(TimeoutError):
                return self._scan(joined, _SECONDS_A_BATCH + _SECONDS_A_VALUE * len(values))
        return range(len(values))

    def _scan(self, joined: str, seconds: float) -> list[int]:
        skipper = self._ascii_skipper if joined.isascii() else self._unicode_skipper
        positions, following = [], 0
        for found in skipper.finditer(joined, timeout=seconds):
            start = found.start(1)
            if start >= 0:
                positions.append(following + joined.count(_END, found.start(), start))
                following = positions[-1] + 1
        return positions

    @cached_property
    def _ascii_skipper(self) -> regex.Pattern[str]:
        return _skipper(self._format, ASCII)

    @cached_property
    def _unicode_skipper(self) -> regex.Pattern[str]:
        return _skipper(self._format, UNICODE)


def _skipper(fmt: Format, alphabet: Alphabet) -> regex.Pattern[str]:
    """Passes over valid values, and then takes the next value, if there is one, as group 1."""
    proofs = (regexes.flawless(shape, alphabet) for shape in fmt.shapes if shape.usual)
    valid = "|".join(_bounded(proof) for proof in proofs if proof.pattern is not None)
    return regex.compile(f"(?:(?:{valid or '(?!)'}){_END})*+([^{_END}]*{_END})?")


def _bounded(proof: regexes.Regex) -> str:
    """A proof says nothing of the empty string, or of a value past its length."""
    return f"(?=[^{_END}]{{1,{proof.longest}}}+{_END}){proof.pattern}"
