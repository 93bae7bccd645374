"""A value a line."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

from topes_py.client.sources import cells
from topes_py.client.sources.cells import Batch, Column, Source, Stretch

_COLUMN = Column("value")


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    cells.choose(source.columns, [_COLUMN.name])
    start = 1
    with cells.decoded(file, source) as text:
        while block := "".join(islice(text, cells.BATCH_ROWS)):
            if start == 1:
                cells.refuse_wide_text(block, source)
            lines = block.removesuffix("\n").split("\n")
            rows = range(start, start + len(lines))
            yield [Stretch(_COLUMN, rows, cells.blanks_as_missing(lines, source))]
            start = rows.stop
