"""What earlier submissions say about one field, less what the asker may not be told.

SQL gathers windows of submissions, with everyone's values in them. `disclose` blanks each value of
another user that too few users share, such as a salary, and the predictors get only what is left.
So no value, order or probability that they give can depend on what was blanked.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

NEIGHBOURS = 8  # On each side of a number.
MOST_COMPLETIONS = 100  # Of the submissions that a prefix finds. Each value takes time to weigh.

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")

# None is a value that is hidden or was left out. The asker cannot tell which.
Column = Sequence[str | None]
Entry = TypeVar("Entry", bound=Hashable)


class Context(NamedTuple):
    """The field's values in the latest submissions that have something in common, newest first."""

    # The filled field that they agree with, if any. A prefix is evidence from the field itself.
    evidence: str | None
    own: bool  # Whether they are the asker's alone.
    authors: Sequence[int]
    values: Column
    columns: Mapping[str, Column]  # Without evidence: what each filled field held, row for row.

    def only(self, rows: Sequence[int]) -> "Context":
        return self._replace(
            authors=[self.authors[row] for row in rows],
            values=[self.values[row] for row in rows],
            columns={name: [column[row] for row in rows] for name, column in self.columns.items()},
        )


class Asker(NamedTuple):
    key: int
    quorum: int  # How many other users must share a value. 1 for a table that the asker may read.

    def sees(self, authors: Sequence[int], entries: Sequence[Entry]) -> list[Entry | None]:
        """The asker's own entries and those that a quorum shares, with None for the rest.

        The asker is no witness, or entering a guess would bring out the entries that equal it.
        """
        witnesses: dict[Entry, set[int]] = defaultdict(set)
        shared: set[Entry] = set()
        for author, entry in zip(authors, entries, strict=True):
            if entry not in shared and author != self.key:
                witnesses[entry].add(author)
                if len(witnesses[entry]) == self.quorum:
                    shared.add(entry)
        return [
            entry if entry in shared or author == self.key else None
            for author, entry in zip(authors, entries, strict=True)
        ]


class History(NamedTuple):
    asker: Asker
    filled: Mapping[str, str]
    recent: Context  # Everyone's latest submissions.
    own: Context  # The asker's.
    by_evidence: Sequence[Context]


class Suggestion(NamedTuple):
    value: str
    probability: float
    source: str


def disclose(asker: Asker, filled: Mapping[str, str], windows: Iterable[Context]) -> History:
    nothing = Context(None, False, (), (), dict.fromkeys(filled, ()))
    recent, own = nothing, nothing._replace(own=True)
    by_evidence = []
    for window in windows:
        if window.own and window.evidence is None:
            own = window
        elif window.own:
            by_evidence.append(window)
        elif window.evidence is None:
            recent = _blanked(asker, window)
        elif context := _if_shared(asker, window, by_prefix=window.evidence not in filled):
            by_evidence.append(context)
    covered = {context.evidence for context in by_evidence if not context.own}
    for name, value in filled.items():
        if name not in covered and _NUMBER.fullmatch(value):
            by_evidence += _neighbours(asker, recent, name, float(value))
    return History(asker, filled, recent, own, by_evidence)


def _blanked(asker: Asker, window: Context) -> Context:
    values = asker.sees(window.authors, window.values)
    # Blanks at the old end go, or a field that the form has just gained would seem seldom filled.
    while values and values[-1] is None:
        values.pop()
    size = len(values)
    columns = {name: asker.sees(window.authors, c)[:size] for name, c in window.columns.items()}
    return window._replace(authors=window.authors[:size], values=values, columns=columns)


def _if_shared(asker: Asker, window: Context, *, by_prefix: bool) -> Context | None:
    """A window that was chosen by a value, unless it would give away that someone entered that."""
    context = _blanked(asker, window)
    seen = [row for row, value in enumerate(context.values) if value is not None]
    if all(context.authors[row] == asker.key for row in seen):
        return None
    # A blank among the values that start with "5" would say that a hidden one does.
    return context.only(seen[:MOST_COMPLETIONS]) if by_prefix else context


def _neighbours(asker: Asker, recent: Context, name: str, number: float) -> list[Context]:
    """The submissions with the nearest numbers in a filled field, of those that may be seen."""
    pairs = asker.sees(recent.authors, list(zip(recent.columns[name], recent.values, strict=True)))
    below: list[tuple[float, int]] = []
    above: list[tuple[float, int]] = []
    for row, pair in enumerate(pairs):
        entered, value = pair or (None, None)
        if entered and value is not None and _NUMBER.fullmatch(entered):
            distance = float(entered) - number
            (above if distance > 0 else below).append((abs(distance), row))
    if len(below) + len(above) <= 2 * NEIGHBOURS:  # All of them together are no range.
        return []
    rows = sorted(row for side in (below, above) for _, row in sorted(side)[:NEIGHBOURS])
    return [recent._replace(evidence=name, columns={}).only(rows)]
