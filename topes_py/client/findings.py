"""Learns the formats of a source's columns, and finds the cells that do not fit them."""

import marshal
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, NamedTuple

from topes_py import limits
from topes_py.client.api import Format
from topes_py.client.bulk import Checker
from topes_py.client.sampling import Sample
from topes_py.client.sources import Progress
from topes_py.client.sources.cells import Batch, Column, Row, Stretch
from topes_py.errors import LimitExceeded
from topes_py.inference import methods
from topes_py.matching.verdicts import Verdict


class Finding(NamedTuple):
    row: Row
    column: Column
    value: str
    score: float
    reason: str


def sample(batches: Iterable[Batch], size: int) -> dict[Column, Sample]:
    samples: dict[Column, Sample] = defaultdict(lambda: Sample(size))
    for batch in batches:
        for stretch in batch:
            samples[stretch.column].add(stretch.values)
    return dict(samples)


def examples(drawn: Sample) -> list[str | None]:
    """The sample, less what no database could hold or check. A check still reports those."""
    most = limits.VALUE_LENGTH.most
    return [v for v in drawn.values() if v is None or (len(v) <= most and "\0" not in v)]


def learn(drawn: Sample, method: str) -> Format:
    return Format(methods.infer(examples(drawn), method))


def record(batches: Iterable[Batch], spool: IO[bytes]) -> Iterator[Batch]:
    """Keep the batches for `replay`. A pipe can be read only once, and parsing again is slow."""
    for batch in batches:
        pickle.dump([(c, rows, marshal.dumps([*values], 2)) for c, rows, values in batch], spool)
        yield batch


def replay(spool: IO[bytes], progress: Progress) -> Iterator[Batch]:
    size = spool.tell()
    spool.seek(0)
    while (done := spool.tell()) < size:
        progress(done, size)
        yield [Stretch(c, rows, marshal.loads(values)) for c, rows, values in pickle.load(spool)]


class Search:
    """Checks each column by its own format, or all by one, and counts what it has read."""

    def __init__(
        self, formats: Format | Mapping[Column, Format], only_invalid: bool = False
    ) -> None:
        self._only_invalid = only_invalid
        self.checked: Counter[Column] = Counter()
        self.flagged: Counter[Column] = Counter()
        self._for_all = Checker(formats.definition) if isinstance(formats, Format) else None
        each = {} if isinstance(formats, Format) else formats
        self._for_each = {column: Checker(fmt.definition) for column, fmt in each.items()}

    def findings(self, batches: Iterable[Batch]) -> Iterator[Finding]:
        for batch in batches:
            found = [finding for stretch in batch for finding in self._within(stretch)]
            yield from sorted(found, key=lambda finding: finding.row)

    def _within(self, stretch: Stretch) -> Iterator[Finding]:
        column, rows, values = stretch
        if (checker := self._for_all or self._for_each.get(column)) is None:
            return
        self.checked[column] += len(values)
        for position in checker.unproven(values):
            value = values[position] or ""
            try:
                verdict = checker.judge.verdict(value)
            except LimitExceeded as error:  # One huge cell must not hide the other outliers.
                verdict = Verdict(0.0, f"The value cannot be checked: {error.message}.")
            if verdict and not (self._only_invalid and verdict.score):
                self.flagged[column] += 1
                yield Finding(rows[position], column, value, *verdict)
