"""Which rows one format judges differently from another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from topes_py.client.api import Format
from topes_py.client.findings import Search
from topes_py.client.sources.cells import Batch
from topes_py.client.terminal import counted
from topes_py.model.quoting import escape, excerpt

_MOST_SHOWN = 10  # For each kind of change.


def describe(old: Format, new: Format, batches: Iterable[Batch]) -> Iterator[str]:
    """Lines that count each kind of change and show its first rows."""
    searches = Search(old), Search(new)
    counts: Counter[str] = Counter()
    shown: dict[str, list[str]] = defaultdict(list)
    for batch in batches:
        before, after = ({(f.row, f.value): f for f in s.findings([batch])} for s in searches)
        for cell in before | after:
            was, now = (_verdict(by[cell].score if cell in by else 1) for by in (before, after))
            if was != now:
                counts[change := f"from {was} to {now}"] += 1
                if counts[change] <= _MOST_SHOWN:
                    reason = f"  {after[cell].reason}" if cell in after else ""
                    shown[change].append(f"row {escape(str(cell[0]))}: {excerpt(cell[1])}{reason}")
    for change, count in counts.most_common():
        yield f"  {counted(count, 'row')} would go {change}:"
        yield from (f"    {line}" for line in shown[change])
        if count > _MOST_SHOWN:
            yield f"    and {count - _MOST_SHOWN:,} more"
    if not counts:
        yield "  No row would change its verdict."


def _verdict(score: float) -> str:
    return {0.0: "invalid", 1.0: "valid"}.get(score, "questionable")
