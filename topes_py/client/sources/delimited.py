"""CSV and TSV. Rows are numbered as a spreadsheet would show them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import IO, NamedTuple

from topes_py.client.sources import cells, headers
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.errors import TopesError

_DELIMITERS = ",;\t|"
_DECLARATION = re.compile(r"sep=(.)\r?\n?", re.IGNORECASE)  # Excel's way to name the delimiter.
# Far above any real cell, yet a quote that is never closed cannot draw a whole file into memory.
_LONGEST_CELL = 100_000_000
_BLOCK = 30_000  # Characters. Their cells stay in the processor's cache.


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    csv.field_size_limit(_LONGEST_CELL)
    with cells.decoded(file, source, newline="") as text:
        lines = list(islice(text, headers.head_size(source)))
        cells.refuse_wide_text("".join(lines), source)
        declared = _DECLARATION.fullmatch(lines[0]) if lines else None
        lines = lines[bool(declared) :]
        options = source.delimiter or (declared and declared[1])
        options = options or ("\t" if kind == "tsv" and "\t" in "".join(lines) else _DELIMITERS)
        delimiter = max(options, key=lambda option: _plausibility(lines, option, source))
        head = _rows(lines, text, delimiter, 1, source)
        header = headers.find_header(head, source)
        headers.mention_title(head, header, source)
        table = _Table(header.columns(source.columns), len(header.names), delimiter, source)
        yield table.batch(head[header.row :], header.row + 1)
        start = len(head) + 1
        while block := text.read(_BLOCK) + text.readline():
            if batch := table.split(block, start):
                start += len(batch[0].rows)
            else:
                rows = _rows(
                    io.StringIO(block, newline="").readlines(), text, delimiter, start, source
                )
                batch = table.batch(rows, start)
                start += len(rows)
            yield batch


def _reader(
    lines: Iterable[str], delimiter: str, source: Source, *, strict: bool
) -> Iterator[list[str]]:
    if source.no_quotes:
        return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    return csv.reader(lines, delimiter=delimiter, strict=strict)


def _plausibility(lines: list[str], delimiter: str, source: Source) -> tuple[bool, bool, int]:
    """The right delimiter gives the names asked for, rows that fit the header, and most cells."""
    head = list(_reader(lines, delimiter, source, strict=False))
    header = headers.find_header(head, source)
    width = len(header.names)
    rows = [row for row in head[header.row :] if any(row)]
    fitting = sum(len(row) == width or headers.extent(row) == width for row in rows)
    return headers.has_names(header.names, source), width > 1 and fitting * 2 >= len(rows), width


def _rows(
    lines: list[str], rest: Iterable[str], delimiter: str, start: int, source: Source
) -> list[list[str]]:
    """As many rows as there are lines. Cells with line breaks draw more lines from the rest."""
    rows: list[list[str]] = []
    try:
        rows.extend(islice(_reader(chain(lines, rest), delimiter, source, strict=True), len(lines)))
    except csv.Error as error:
        raise TopesError(
            f"row {start + len(rows)} of {source.name} has a quote that is not closed properly",
            detail=f"{error}.",
            hint="Mend the row, or give --delimiter, or --no-quotes if quotes are plain text here.",
        ) from None
    return rows


class _Table(NamedTuple):
    columns: list[Column]
    width: int
    delimiter: str
    source: Source

    def split(self, block: str, start: int) -> Batch | None:
        """Full rows with no quotes need no parser, and splitting them is much faster."""
        if '"' in block or self.source.check_empty:
            return None
        ending = "\r\n" if "\r" in block else "\n"
        count = block.count("\n")
        if not block.endswith(ending) or (ending != "\n" and block.count("\r") != count):
            return None
        found = block.replace("\n", "\n" + self.delimiter).split(self.delimiter)
        # The line endings all fall in the last column only if every row is full.
        *last, _ = "".join(found[self.width - 1 :: self.width]).split(ending)
        if len(found) != count * self.width + 1 or len(last) != count:
            return None
        found[self.width - 1 : -1 : self.width] = last
        rows = range(start, start + count)
        return [self._stretch(c, rows, found[c.number - 1 : -1 : self.width]) for c in self.columns]

    def batch(self, rows: list[list[str]], start: int) -> Batch:
        numbers: Sequence[int] = range(start, start + len(rows))
        if set(map(len, rows)) != {self.width} or self.source.check_empty:
            numbers = [number for number, row in zip(numbers, rows, strict=True) if any(row)]
            rows = [self._squared(rows[number - start], number) for number in numbers]
        return [
            self._stretch(column, numbers, list(map(itemgetter(column.number - 1), rows)))
            for column in self.columns
        ]

    def _stretch(self, column: Column, rows: Sequence[int], values: list[str]) -> Stretch:
        return Stretch(column, rows, cells.blanks_as_missing(values, self.source))

    def _squared(self, row: list[str], number: int) -> list[str]:
        """Too many cells mean that some are in the wrong column, and there is no telling which."""
        if len(row) == self.width:
            return row
        if (extent := headers.extent(row)) > self.width:
            raise TopesError(
                f"row {number} of {self.source.name} has {len(row)} cells, "
                f"but the header has {self.width}",
                hint="Put quotes round a value that holds the delimiter, or give --delimiter or "
                "--header-row. For a value a line, give --as lines.",
            )
        return (row if extent else []) + [""] * self.width
