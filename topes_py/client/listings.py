"""A finding as a line for people, a line of JSON, or a row of CSV."""

import csv
import json
import sys
from collections.abc import Iterable
from pathlib import Path

from topes_py.client import files, terminal
from topes_py.client.findings import Finding
from topes_py.model.quoting import escape, excerpt

_FORMULA_STARTS = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")


def as_line(finding: Finding) -> str:
    value = terminal.styled(
        excerpt(finding.value), sys.stdout, fg="yellow" if finding.score else "red"
    )
    return f"{place(finding)}: {value}  {finding.reason}"


def place(finding: Finding) -> str:
    return escape(f"row {finding.row}, {finding.column}")


def as_json(finding: Finding) -> str:
    sheet = {"sheet": finding.column.sheet} if finding.column.sheet else {}
    return json.dumps(sheet | finding._asdict() | {"column": finding.column.name})


def write_csv(findings: Iterable[Finding], path: Path) -> None:
    with (
        files.replacing(path) as draft,
        # Without the byte order mark, Excel would misread every accent.
        draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(Finding._fields)
        for finding in findings:
            writer.writerow(f if isinstance(f, int | float) else _inert(str(f)) for f in finding)


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_risky = text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS)
    return "'" + text if is_risky else text
