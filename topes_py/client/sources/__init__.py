"""Reads columns of text from files and tables, a batch of rows at a time."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from topes_py.client.sources.cells import Batch, Source
from topes_py.errors import TopesError

# A module is imported only for its own kind, as some bring large libraries.
READERS = {
    "lines": "lines",
    "csv": "delimited",
    "tsv": "delimited",
    "xlsx": "sheets",
    "json": "records",
    "jsonl": "records",
    "xml": "feeds",
}
_ALSO_KNOWN_AS = {"tab": "tsv", "xlsm": "xlsx", "ndjson": "jsonl", "rss": "xml", "atom": "xml"}
_UNREADABLE = ("xls", "xlsb", "ods", "numbers", "parquet", "gz", "zip")

# Told how much of the work is done, and how much there is if that is known.
Progress = Callable[[int, int | None], None]


def kind_of(source: Source) -> str:
    if source.table:
        return "table"
    if source.kind or source.xpaths:
        return source.kind or "xml"
    ending = Path(source.name).suffix.lower().lstrip(".")
    if ending in _UNREADABLE:
        raise TopesError(f"cannot read a .{ending} file", hint="Save it as .xlsx or .csv.")
    if (kind := _ALSO_KNOWN_AS.get(ending, ending)) in READERS:
        return kind
    return "csv" if source.columns or source.delimiter else "lines"


def read(source: Source, progress: Progress = lambda done, total: None) -> Iterator[Batch]:
    kind = kind_of(source)
    if source.sheet and kind != "xlsx":
        raise TopesError(f"{source.name} is not a workbook", hint="Leave out --sheet.")
    if source.xpaths and (source.columns or kind != "xml"):
        raise TopesError("--xpath is for XML, in place of --column", hint="Give one of the two.")
    if kind == "table":
        from topes_py.client.sources import tables

        yield from tables.read(source, progress)
        return
    reader = import_module(f"{__name__}.{READERS[kind]}")
    path = Path(source.file) if source.file and source.file != "-" else None
    size = path.stat().st_size if path and path.is_file() else None
    if size == 0:  # What a failed export leaves. It must not pass for a clean file.
        raise TopesError(f"{path} is empty", hint="Check the step that wrote it.")
    with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
        for batch in reader.read(file, source, kind):
            progress(file.tell() if size else 0, size)
            yield batch
