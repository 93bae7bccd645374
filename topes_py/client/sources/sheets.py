"""The sheets of an xlsx workbook, with each cell as it is shown."""

import io
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from topes_py.client.sources import cells, headers
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.client.workbooks.shown import is_code, shown
from topes_py.errors import TopesError
from topes_py.model.quoting import excerpt

# The read-only sheets and cells of openpyxl have no public types.
Sheet = Any
Cells = Sequence[Any]
Place = tuple[int, int]  # Row and column.

# What openpyxl lets through from a damaged file. The errors of XML parsers are SyntaxErrors.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, TypeError, ValueError)


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    # It warns of what it would lose on saving, but it never saves here.
    warnings.filterwarnings("ignore", module="openpyxl")
    file = file if file.seekable() else io.BytesIO(file.read())
    try:
        yield from _book(file, source)
    except _DAMAGE as error:
        raise TopesError(
            f"{source.name} is not an xlsx workbook, or is damaged",
            detail=f"{error}.",
            hint="Open it and save it as .xlsx, with no password. If it is text, give --as csv.",
        ) from error


def _book(file: IO[bytes], source: Source) -> Iterator[Batch]:
    """A column that is asked for is read from every sheet that has it."""
    sheets = _sheets(file, formulas=False)
    if source.sheet:
        sheets = [sheets[cells.find(source.sheet, [s.title for s in sheets], "sheet")[0]]]
    else:
        sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    found = [_columns(sheet, source) for sheet in sheets]
    cells.choose(source.columns, [column.name for _, columns in found for column in columns])
    for sheet, (header_row, columns) in zip(sheets, found, strict=True):
        blanks: set[Place] = set()
        if wanted := _wanted(columns, source):
            yield from _sheet(sheet, header_row, wanted, source, blanks)
        if blanks:
            _refuse_uncalculated(file, sheet.title, blanks)


def _sheets(file: IO[bytes], *, formulas: bool) -> list[Sheet]:
    book = openpyxl.load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)
    sheets: list[Sheet] = book.worksheets
    if not sheets:  # It finds none in Strict Open XML, which must not pass for a clean file.
        raise ValueError("No sheet can be read; Strict Open XML is not supported")
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    return sheets


def _columns(sheet: Sheet, source: Source) -> tuple[int, list[Column]]:
    """The header's row, and the columns to choose from: all, or with none named, those of text."""
    head = list(islice(sheet.iter_rows(), headers.head_size(source)))
    texts = [[_text(cell) for cell in row] for row in head]
    header = headers.find_header(texts, source)
    headers.mention_title(texts, header, source, sheet.title)
    unnamed = [""] * (max(map(headers.extent, texts), default=0) - len(header.names))
    columns = header._replace(names=header.names + unnamed).columns((), sheet.title)
    if not source.columns:
        columns = [c for c in columns if _is_text([_cell(row, c) for row in head[header.row :]])]
    return header.row, columns


def _wanted(columns: list[Column], source: Source) -> list[Column]:
    """A sheet may have only some of those that are asked for."""
    names = [column.name for column in columns]
    folded = set(map(cells.fold, names))
    present = [name for name in source.columns if cells.fold(name) in folded]
    return [columns[at] for at in cells.choose(present, names)] if source.columns else columns


def _sheet(
    sheet: Sheet, header_row: int, columns: list[Column], source: Source, blanks: set[Place]
) -> Iterator[Batch]:
    """Cells that exist but hold no value are added to `blanks`."""
    filled = _filled(islice(enumerate(sheet.iter_rows(), 1), header_row, None), columns, blanks)
    while rows := list(islice(filled, cells.BATCH_ROWS)):
        numbers = [number for number, _ in rows]
        batch = []
        for column in columns:
            values = [_text(_cell(row, column)) for _, row in rows]
            batch.append(Stretch(column, numbers, cells.blanks_as_missing(values, source)))
        yield batch


def _filled(
    rows: Iterable[tuple[int, Cells]], columns: list[Column], blanks: set[Place]
) -> Iterator[tuple[int, Cells]]:
    for number, row in rows:
        blanks.update((number, c.number) for c in columns if _may_be_uncalculated(_cell(row, c)))
        if any(cell.value is not None for cell in row):
            yield number, row


def _cell(row: Cells, column: Column) -> Any:
    return row[column.number - 1] if column.number <= len(row) else EMPTY_CELL


def _text(cell: Any) -> str:
    if cell.value is None or isinstance(cell.value, str):
        return unescape(cell.value or "")
    # Excel shows its default date in the reader's own style. This is the one for US English.
    return shown(cell.value, "m/d/yyyy" if cell.number_format == "mm-dd-yy" else cell.number_format)


def _is_text(found: Cells) -> bool:
    """Amounts and dates are not text, but a ZIP code is, even when it is stored as a number."""
    filled = [cell for cell in found if cell.value is not None]
    return not filled or any(c.data_type == "s" or is_code(c.number_format) for c in filled)


def _may_be_uncalculated(cell: Any) -> bool:
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _refuse_uncalculated(file: IO[bytes], title: str, blanks: set[Place]) -> None:
    """A formula that a program wrote has no result yet, and would pass for an empty cell."""
    [sheet] = (sheet for sheet in _sheets(file, formulas=True) if sheet.title == title)
    for cell in chain.from_iterable(sheet.iter_rows()):
        if cell.data_type == "f" and (cell.row, cell.column) in blanks:
            where = f"{get_column_letter(cell.column)}{cell.row} of sheet {excerpt(title)}"
            raise TopesError(
                f"the formula in {where} has never been calculated",
                hint="Open the workbook and save it, or name other columns with --column.",
            )
