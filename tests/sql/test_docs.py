"""Runs each page's SQL in order, and looks for the output that the page shows."""

import re
from pathlib import Path

import psycopg
import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(sql|format)\n(.*?)^```\n(?:```\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if BLOCK.search(page.read_text())
]


def words(text):
    return " ".join(text.split())


def output_of(db, sql):
    """The last statement's rows, with " | " between columns, or its error."""
    try:
        cursor = db.run(sql)
    except psycopg.Error as error:
        said = error.diag
        return (
            f"ERROR: {said.message_primary} DETAIL: {said.message_detail} HINT: {said.message_hint}"
        )
    while cursor.nextset():
        pass
    rows = cursor.fetchall() if cursor.description else []
    return "\n".join(" | ".join("" if cell is None else str(cell) for cell in row) for row in rows)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_page_is_true(db, page):
    db.run((ROOT / "demo" / "sample.sql").read_text())
    for language, code, shown in BLOCK.findall(page.read_text()):
        if language == "format":
            assert " like " in db.save("shown", code)
            continue
        output = output_of(db, code)
        assert words(shown) in words(output)
        assert output.startswith("ERROR") == shown.startswith("ERROR"), output
