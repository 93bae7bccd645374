"""What a report says of each column."""

from typing import NamedTuple

from topes_py import profiling
from topes_py.client import findings
from topes_py.client.api import Format
from topes_py.client.sampling import Sample
from topes_py.client.sources.cells import Column
from topes_py.client.terminal import counted
from topes_py.model.quoting import escape, excerpt


class Summary(NamedTuple):
    """The texts are ready to show. The three counts make up the sample."""

    name: str
    shape: str
    fitting: int
    unfitting: int
    missing: int
    distinct: int
    rows: int
    outliers: list[str]
    english: str

    @property
    def sampled(self) -> int:
        return self.fitting + self.unfitting + self.missing

    def share(self, count: int) -> str:
        """Rounding never makes a few look like none, or most like all."""
        share = count / max(self.sampled, 1)
        return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def summarize(column: Column, sample: Sample) -> Summary:
    found = profiling.profile(findings.examples(sample))
    missing = found.nulls + found.empties
    fitting = round((found.fits or 0) * (found.rows - missing))
    return Summary(
        name=escape(str(column)),
        shape=escape(found.shape or ""),
        fitting=fitting,
        unfitting=len(sample.values()) - missing - fitting,
        missing=missing,
        distinct=found.distinct,
        rows=sample.seen,
        outliers=list(map(excerpt, found.outliers)),
        english=str(Format(found.format)) if found.format else "",
    )


def basis(summaries: list[Summary]) -> str:
    widest = max(summaries, key=lambda summary: summary.rows)
    rows = counted(widest.rows, "row")
    if widest.sampled < widest.rows:
        return f"From a sample of {widest.sampled:,} of {rows}."
    return f"From all {rows}."
