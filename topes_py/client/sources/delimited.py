"""CSV and TSV. Rows are numbered as a spreadsheet would show them."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from topes_py.client.sources import cells, headers
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.errors import TopesError

_DELIMITERS = ",;\t|"
_DECLARATION = re.compile(r"sep=(.)\r?\n?", re.IGNORECASE)  # Excel's way to name the delimiter.
# Far above any real cell, yet a quote that is never closed cannot draw a whole file into memory.
_LONGEST_CELL = 100_000_000
_QUOTING_HINT = "Mend the row, or give --delimiter, or --no-quotes if quotes are plain text here."


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    csv.field_size_limit(min(_LONGEST_CELL, sys.maxsize))
    with cells.decoded(file, source, newline="") as text:
        lines = list(islice(text, headers.head_size(source)))
        cells.refuse_wide_text("".join(lines), source)
        declared = _DECLARATION.fullmatch(lines[0]) if lines else None
        lines = lines[bool(declared) :]
        options = source.delimiter or (declared and declared[1])
        options = options or ("\t" if kind == "tsv" else _DELIMITERS)
        delimiter = max(options, key=lambda option: _plausibility(lines, option, source))
        reader = _reader(chain(lines, text), delimiter, source, strict=True)
        head = _take(reader, headers.head_size(source), 1, source)
        header = headers.find_header(head, source)
        columns = header.columns(source)
        start, rows = header.row + 1, head[header.row :]
        while rows:
            yield _batch(rows, start, len(header.names), columns, source)
            start += len(rows)
            rows = _take(reader, cells.BATCH_ROWS, start, source)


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


def _take(reader: Iterator[list[str]], count: int, start: int, source: Source) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(islice(reader, count))
    except csv.Error as error:
        raise TopesError(
            f"row {start + len(rows)} of {source.name} has a quote that is not closed properly",
            detail=f"{error}.",
            hint=_QUOTING_HINT,
        ) from None
    return rows


def _batch(
    rows: list[list[str]], start: int, width: int, columns: list[Column], source: Source
) -> Batch:
    numbers: Sequence[int] = range(start, start + len(rows))
    if set(map(len, rows)) != {width} or (source.check_empty and not all(map(any, rows))):
        numbers = [number for number, row in zip(numbers, rows, strict=True) if any(row)]
        rows = [_squared(rows[number - start], number, width, source) for number in numbers]
    batch = []
    for column in columns:
        at = column.number - 1
        values = cells.blanks_as_missing([row[at] for row in rows], source)
        batch.append(Stretch(column, numbers, values))
    return batch


def _squared(row: list[str], number: int, width: int, source: Source) -> list[str]:
    """Too many cells mean that some are in the wrong column, and there is no telling which."""
    if headers.extent(row) > width:
        raise TopesError(
            f"row {number} of {source.name} has {len(row)} cells, but the header has {width}",
            hint="Put quotes round a value that holds the delimiter, or give --delimiter or "
            "--header-row. For a value a line, give --as lines.",
        )
    return row + [""] * (width - len(row)) if headers.extent(row) else [""] * width
