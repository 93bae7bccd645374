"""Which rows one format judges differently from another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from topes_py.client.api import Format
from topes_py.client.findings import Search
from topes_py.client.sources.cells import Batch
from topes_py.client.terminal import counted
from topes_py.model.quoting import escape, excerpt

_MOST_SHOWN = 10  # For each kind of change.


@dataclass
class Change:
    """The rows that go from one verdict to another: how many, and the first of them."""

    was: str
    now: str
    count: int = 0
    examples: list[str] = field(default_factory=list)


def compare(old: Format, new: Format, batches: Iterable[Batch]) -> list[Change]:
    """Each kind of change, the most common first."""
    searches = Search(old), Search(new)
    changes: dict[tuple[str, str], Change] = {}
    for batch in batches:
        before, after = ({(f.row, f.value): f for f in s.findings([batch])} for s in searches)
        for cell in before | after:
            was, now = (verdict_of(by[cell].score if cell in by else 1) for by in (before, after))
            if was != now:
                change = changes.setdefault((was, now), Change(was, now))
                change.count += 1
                if change.count <= _MOST_SHOWN:
                    row, value = escape(str(cell[0])), excerpt(cell[1])
                    reason = f"  {after[cell].reason}" if cell in after else ""
                    change.examples.append(f"row {row}: {value}{reason}")
    return sorted(changes.values(), key=lambda change: -change.count)


def describe(old: Format, new: Format, batches: Iterable[Batch]) -> Iterator[str]:
    """Lines that count each kind of change and show its first rows."""
    changes = compare(old, new, batches)
    for change in changes:
        yield f"  {counted(change.count, 'row')} would go from {change.was} to {change.now}:"
        yield from (f"    {line}" for line in change.examples)
        if change.count > _MOST_SHOWN:
            yield f"    and {change.count - _MOST_SHOWN:,} more"
    if not changes:
        yield "  No row would change its verdict."


def verdict_of(score: float) -> str:
    return {0.0: "invalid", 1.0: "valid"}.get(score, "questionable")
