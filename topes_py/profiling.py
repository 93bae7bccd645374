"""A column at a glance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from topes_py import limits
from topes_py.errors import LimitExceeded
from topes_py.inference import methods
from topes_py.interrupts import checkpoint
from topes_py.matching.verdicts import Judge
from topes_py.model.characters import ANY
from topes_py.model.constraints import Pattern
from topes_py.model.format import Format

_OUTLIERS_SHOWN = 5
_LONGEST_SHOWN = 100
_CHARACTERS_A_CHECKPOINT = 1_000  # A checkpoint costs about as much as scoring a short value.


@dataclass(frozen=True)
class Profile:
    """`fits` is the share that is valid, of the values that are neither missing nor empty."""

    rows: int
    nulls: int
    empties: int
    distinct: int
    shape: str | None = None  # A made-up example of each usual shape.
    fits: float | None = None
    outliers: tuple[str, ...] = ()  # Worst first.
    format: Format | None = None


def profile(values: Sequence[str | None]) -> Profile:
    counts = Counter(filter(None, values))
    tallies = (len(values), values.count(None), values.count(""), len(counts))
    readable = [v for v in values if v is not None and len(v) <= limits.VALUE_LENGTH.most]
    fmt = methods.infer(readable) if any(readable) else None
    judge = Judge(fmt) if fmt else None
    scores = {value: _score(judge, value) for value in _paced(counts)}
    outliers = sorted((s, -counts[value], value) for value, s in scores.items() if s < 1)
    return Profile(
        *tallies,
        shape=_shape(fmt) if fmt else None,
        fits=1 + sum(count for _, count, _ in outliers) / counts.total() if counts else None,
        outliers=tuple(value[:_LONGEST_SHOWN] for *_, value in outliers[:_OUTLIERS_SHOWN]),
        format=fmt,
    )


def _paced(values: Iterable[str]) -> Iterator[str]:
    unchecked = 0
    for value in values:
        unchecked += len(value)
        if unchecked > _CHARACTERS_A_CHECKPOINT:
            checkpoint()
            unchecked = 0
        yield value


def _score(judge: Judge | None, value: str) -> float:
    try:
        return judge.score(value) if judge else 0
    except LimitExceeded:
        return 0


def _shape(fmt: Format) -> str:
    first, *others = fmt.shapes[0].parts
    is_anything = not others and first.pattern.characters == ANY and not first.tests
    if is_anything or (first.pattern == Pattern(ANY) and fmt.notes):
        return "free text"
    return " or ".join(shape.example or "long text" for shape in fmt.shapes if shape.usual)
