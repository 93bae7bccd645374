"""Finds the header among the first rows of a CSV file or a sheet, below any title."""

from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from topes_py.client import terminal
from topes_py.client.sources import cells
from topes_py.client.sources.cells import Column, Source
from topes_py.errors import TopesError

HEAD_ROWS = 200  # Enough to outnumber the lines of any title.
_LONGEST_TITLE = 30

Cells = Sequence[str]


class Header(NamedTuple):
    row: int  # From 1, or 0 if there is none.
    names: list[str]

    def columns(self, wanted: Sequence[str], sheet: str | None = None) -> list[Column]:
        """Those asked for, or all. One with no name goes by its number."""
        names = [name.strip() or str(number) for number, name in enumerate(self.names, 1)]
        chosen = cells.choose(wanted, names) or range(len(names))
        return [Column(names[at], at + 1, sheet) for at in chosen]


def head_size(source: Source) -> int:
    return HEAD_ROWS + (source.header_row or 0)


def find_header(head: Sequence[Cells], source: Source) -> Header:
    if source.header_row == 0 or not any(map(extent, head)):
        return Header(0, [""] * max(map(len, head), default=0))
    if source.header_row and source.header_row > len(head):
        raise TopesError(
            f"{source.name} has no row {source.header_row}", hint="Check --header-row."
        )
    at = source.header_row - 1 if source.header_row else _likeliest(head, source)
    return Header(at + 1, list(head[at]))


def mention_title(head: Sequence[Cells], header: Header, source: Source, sheet: str = "") -> None:
    """With no name to go by, the header is a judgement, so rows are not passed over in silence."""
    is_judged = not source.columns and source.header_row is None
    if is_judged and any(map(extent, head[: max(header.row - 1, 0)])):
        where = f"Row {header.row} of {sheet or source.name}"
        terminal.say(f"{where} is taken for the header. If it is not, give --header-row.")


def extent(row: Cells) -> int:
    """How many cells there are, up to the last that holds anything."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def has_names(row: Cells, source: Source) -> bool:
    return set(map(cells.fold, source.columns)) <= set(map(cells.fold, row))


def _likeliest(head: Sequence[Cells], source: Source) -> int:
    filled = [at for at, row in enumerate(head) if extent(row)]
    first = filled[:_LONGEST_TITLE]
    usual = median_high(extent(head[at]) for at in filled)
    wide = next((at for at in first if extent(head[at]) >= usual), first[0])
    # A title may be the very name of a column, so a row as wide as the table goes first.
    for at in [wide, *first] if source.columns else []:
        if has_names(head[at], source):
            return at
    # A header's last cells may be empty. Unlike a title, it names most of the columns.
    if wide and sum(bool(cell.strip()) for cell in head[wide - 1]) * 2 > usual:
        return wide - 1
    return wide
