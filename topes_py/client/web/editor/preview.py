"""How a format fares on a sample, quickly enough to follow each edit."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from topes_py.client.bulk import Checker
from topes_py.client.changes import verdict_of
from topes_py.matching import reasons
from topes_py.matching.verdicts import Verdict
from topes_py.model.format import Format
from topes_py.model.quoting import escape
from topes_py.model.text import normalize

# Valid values cost next to nothing. Where an edit makes most fail, fewer rows tell as much.
_SECONDS = 0.04
_ROWS_AT_ONCE = 50
_MOST_SHOWN = 40
_MOST_ALIKE = 5
_CONTEXT = 40  # Characters shown of each stretch of a long value.


@dataclass(frozen=True)
class Misfit:
    value: str
    count: int
    verdict: str
    reason: str
    marked: tuple[str, str, str]  # What stands before the first fault, in it, and after it.


@dataclass(frozen=True)
class Preview:
    rows: dict[str, int]  # By verdict.
    misfits: list[Misfit]
    more: int


def preview(fmt: Format, shuffled: Sequence[str]) -> Preview:
    checker = Checker(fmt)
    counts: Counter[str] = Counter()
    verdicts: dict[str, Verdict] = {}
    rows = dict.fromkeys(map(verdict_of, (1, 0.5, 0)), 0)
    deadline = time.thread_time() + _SECONDS
    for start in range(0, len(shuffled), _ROWS_AT_ONCE):
        values = shuffled[start : start + _ROWS_AT_ONCE]
        rows["valid"] += len(values)
        for _, value, score, reason in checker.outliers(values):
            counts[value] += 1
            verdicts[value] = Verdict(score, reason)
            rows["valid"] -= 1
            rows[verdict_of(score)] += 1
        if len(counts) >= _MOST_SHOWN and time.thread_time() > deadline:
            break
    worst = _varied(sorted(counts, key=lambda v: (verdicts[v].score, -counts[v])), verdicts)
    misfits = [
        Misfit(v, counts[v], verdict_of(verdicts[v].score), verdicts[v].reason, _marked(fmt, v))
        for v in worst
    ]
    return Preview(rows, misfits, len(counts) - len(worst))


def _varied(values: Iterable[str], verdicts: Mapping[str, Verdict]) -> list[str]:
    """The first values, but only a few for any one reason, so that it cannot hide the others."""
    times: Counter[str] = Counter()
    chosen = []
    for value in values:
        times[verdicts[value].reason] += 1
        if times[verdicts[value].reason] <= _MOST_ALIKE:
            chosen.append(value)
    return chosen[:_MOST_SHOWN]


def _marked(fmt: Format, value: str) -> tuple[str, str, str]:
    text = normalize(value)
    start, end = next(((f.start, f.end) for f in reasons.faults(fmt, value)), (0, len(text)))
    return _shown(text[:start]), _shown(text[start:end]), _shown(text[end:])


def _shown(text: str) -> str:
    is_long = len(text) > 2 * _CONTEXT
    return escape(f"{text[:_CONTEXT]}\u2026{text[-_CONTEXT:]}" if is_long else text)
