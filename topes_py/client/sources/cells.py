"""What every source is asked, and what it gives."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, NamedTuple, TextIO

from topes_py.errors import TopesError
from topes_py.model.quoting import excerpt
from topes_py.model.text import normalize

BATCH_ROWS = 2_000  # The rows of a batch stay in the processor's cache.
_MOST_LISTED = 200

Row = int | str  # A number as the user's editor shows it, or a table's key.


@dataclass(frozen=True)
class Source:
    """Where the values are. With no columns named, it means every text column."""

    file: str | None = None
    table: str | None = None
    dbname: str | None = None
    kind: str | None = None
    columns: tuple[str, ...] = ()
    xpaths: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    no_quotes: bool = False
    header_row: int | None = None
    check_empty: bool = False

    @property
    def name(self) -> str:
        return self.table or (self.file if self.file and self.file != "-" else "standard input")


class Column(NamedTuple):
    name: str
    number: int = 1  # Tells apart two of one name, and finds the cell in a sheet.
    sheet: str | None = None

    def __str__(self) -> str:
        return f"{self.sheet}!{self.name}" if self.sheet else self.name


class Stretch(NamedTuple):
    """Some of one column's values, and the row of each. None is a missing value."""

    column: Column
    rows: Sequence[Row]
    values: Sequence[str | None]


Batch = list[Stretch]  # The columns of the same rows.


class Unknown(TopesError):
    def __init__(self, name: str, names: Iterable[str], what: str = "column") -> None:
        known = list(dict.fromkeys(names))
        super().__init__(
            f"there is no {what} {excerpt(name)}",
            hint=f"The {what}s are {listing(known)}." if known else "There are none.",
        )


def listing(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:_MOST_LISTED])) + ", ..." * (len(names) > _MOST_LISTED)


def fold(name: str) -> str:
    """A name, without the differences that a reader would overlook."""
    return " ".join(normalize(name).casefold().split())


def find(name: str, names: Sequence[str], what: str = "column") -> list[int]:
    """Where the name stands: exactly if it does, and otherwise in another case or spacing."""
    found = [at for at, other in enumerate(names) if other == name]
    found = found or [at for at, other in enumerate(names) if fold(other) == fold(name)]
    if not found:
        raise Unknown(name, names, what)
    return found


def choose(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    return list(dict.fromkeys(at for name in wanted for at in find(name, names)))


def blanks_as_missing(values: list[str], source: Source) -> Sequence[str | None]:
    """A file cannot tell an empty cell from a missing one. Like COPY, take it for missing."""
    return values if source.check_empty or all(values) else [value or None for value in values]


@contextmanager
def decoded(file: IO[bytes], source: Source, newline: str | None = None) -> Iterator[TextIO]:
    encoding = source.encoding or "utf-8"
    is_utf8 = encoding.lower().replace("_", "-") in ("utf-8", "utf8")
    try:
        text = io.TextIOWrapper(file, "utf-8-sig" if is_utf8 else encoding, newline=newline)
    except LookupError:
        raise undecodable(source, f"there is no encoding {excerpt(encoding)}") from None
    try:
        yield text
    except UnicodeError:
        raise undecodable(source) from None


def undecodable(source: Source, message: str | None = None) -> TopesError:
    return TopesError(
        message or f"{source.name} is not {source.encoding or 'UTF-8'} text",
        hint="Name its encoding, such as --encoding cp1252 or --encoding utf-16.",
    )


def refuse_wide_text(start: str, source: Source) -> None:
    """UTF-16 can pass for UTF-8 in which every other character is NUL."""
    if start.count("\0") * 4 > len(start):
        raise undecodable(source)
