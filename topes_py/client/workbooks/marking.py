"""Writes a copy of a workbook in which each outlier is highlighted and has its reason."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils import coordinate_to_tuple

from topes_py.client import files
from topes_py.client.findings import Finding
from topes_py.client.workbooks.comments import Cell, Commenter, reference
from topes_py.client.workbooks.package import MAIN, RELATIONSHIP_ID, Element, Package, child

# The fills of Excel's own "Bad" and "Neutral" styles.
INVALID_COLOUR, QUESTIONABLE_COLOUR = "FFFFC7CE", "FFFFEB9C"

_STYLES_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_PLAIN_STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts><font/></fonts><fills>'
    '<fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    "<borders><border/></borders><cellXfs><xf/></cellXfs></styleSheet>"
)


def mark(book: Path, output: Path, findings: Iterable[Finding]) -> None:
    by_sheet: dict[str | None, dict[Cell, Finding]] = defaultdict(dict)
    for finding in findings:
        by_sheet[finding.column.sheet][int(finding.row), finding.column.number] = finding
    with ZipFile(book) as archive, files.replacing(output) as draft:
        package = Package(archive)
        [workbook] = package.related("", "officeDocument").values()
        parts = package.related(workbook, "worksheet")
        commenter = Commenter(package, list(parts.values()))
        highlights = _Highlights(package, workbook)
        for sheet in package.edit(workbook).iterfind("{*}sheets/{*}sheet"):
            if found := by_sheet.get(sheet.get("name")):
                part = parts[sheet.attrib[RELATIONSHIP_ID]]
                for cell, finding in _cells(package.edit_rows(part), found):
                    highlights.apply(cell, QUESTIONABLE_COLOUR if finding.score else INVALID_COLOUR)
                commenter.add(part, {cell: finding.reason for cell, finding in found.items()})
        package.save(draft)


def _cells(
    rows: Iterable[Element], found: Mapping[Cell, Finding]
) -> Iterator[tuple[Element, Finding]]:
    """A row or a cell need not state its place, and an empty cell need not exist."""
    columns_by_row = defaultdict(list)
    for number, column in found:
        columns_by_row[number].append(column)
    number = 0
    for row in rows:
        number = int(row.get("r", number + 1))
        if number not in columns_by_row:
            continue
        cells, column = {}, 0
        for cell in row.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else column + 1
            cell.set("r", reference((number, column)))
            cells[column] = cell
        for column in columns_by_row[number]:
            if column not in cells:
                cells[column] = child(row, "c", r=reference((number, column)))
                row.insert(sorted(cells).index(column), cells[column])
            yield cells[column], found[number, column]


class _Highlights:
    """Gives a cell a copy of its style that differs only in the fill."""

    def __init__(self, package: Package, workbook: str) -> None:
        part = next(iter(package.related(workbook, "styles").values()), None)
        if part is None:
            _, part = package.add(workbook, "styles", "xl/styles{}.xml", _STYLES_TYPE)
            package.write(part, etree.fromstring(_PLAIN_STYLES))
        root = package.edit(part)
        [self._fills], [self._styles] = root.findall("{*}fills"), root.findall("{*}cellXfs")
        self._made: dict[tuple[int, str], str] = {}

    def apply(self, cell: Element, colour: str) -> None:
        key = int(cell.get("s", 0)), colour
        if key not in self._made:
            self._made[key] = self._make(*key)
        cell.set("s", self._made[key])

    def _make(self, original: int, colour: str) -> str:
        pattern = child(child(self._fills, "fill"), "patternFill", patternType="solid")
        child(pattern, "fgColor", rgb=colour)
        style = deepcopy(self._styles[original])
        style.attrib.update({"fillId": str(len(self._fills) - 1), "applyFill": "1"})
        self._styles.append(style)
        for table in (self._fills, self._styles):
            table.set("count", str(len(table)))
        return str(len(self._styles) - 1)
