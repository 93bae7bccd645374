"""Comparing columns, from samples of rows as JSON objects."""

import json

from topes_py.forms import dependencies, tables
from topes_py.plpython import Examples

__all__ = ["find_dependencies", "match"]

_ENOUGH = 200  # Characters of a value: more tell nothing new about its column.


def match(rows: Examples, first_count: str) -> str:
    split = int(first_count)
    matches = tables.match(_columns(rows[:split]), _columns(rows[split:]))
    return json.dumps([found._asdict() for found in matches], ensure_ascii=False)


def find_dependencies(rows: Examples) -> str:
    return json.dumps(dependencies.find(_columns(rows)), ensure_ascii=False)


def _columns(rows: Examples) -> dict[str, list[str]]:
    records = [json.loads(row) for row in rows if row]
    names = records[0] if records else ()
    return {name: [record[name][:_ENOUGH] for record in records] for name in names}
