"""JSON and JSON Lines. A column is a key, with dots between the keys of nested objects."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from topes_py.client.sources import cells
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.errors import LimitExceeded, TopesError

_BARE = "value"  # The column of values that stand under no key.
_DEEPEST = 100
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')

type _Leaves = dict[str, list[tuple[int, str | None]]]  # By key, each value with its row.


class _Literal(str):
    """A number or a boolean as it is written, so that 1.50 keeps its zero."""


_DECODER = json.JSONDecoder(parse_int=_Literal, parse_float=_Literal, parse_constant=lambda _: None)


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    with cells.decoded(file, source) as text:
        if kind == "jsonl":
            lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
            records = ((number, _parse(line, number, source)) for number, line in lines)
            yield from _batches(records, source)
        else:
            yield from _batches(enumerate(_records(_parse(text.read(), 1, source)), 1), source)


def _parse(document: str, line: int, source: Source) -> object:
    try:
        return _DECODER.decode(document)
    except json.JSONDecodeError as error:
        cells.refuse_wide_text(document, source)
        if _open_brackets(document[: error.pos]) > _DEEPEST:
            raise _too_deep() from None
        line += document.rstrip().count("\n", 0, error.pos)
        raise TopesError(
            f"line {line} of {source.name} is not JSON",
            detail=f"{error.msg}.",
            hint="For one document give --as json, and for a record a line give --as jsonl.",
        ) from None
    except RecursionError:
        raise _too_deep() from None


def _open_brackets(start: str) -> int:
    """How deep the start of a document has gone: 2 for `[{"a": "["`."""
    bare = _STRING.sub("", start)
    return sum(map(bare.count, "[{")) - sum(map(bare.count, "]}"))


def _records(document: object) -> list[object]:
    """The document's list, if it is one or wraps just one list of objects. Otherwise itself."""
    if isinstance(document, list):
        return document
    lists = list(_lists_of_objects(document))
    return lists[0] if len(lists) == 1 else [document]


def _lists_of_objects(node: object, depth: int = 0) -> Iterator[list[object]]:
    if depth > _DEEPEST:
        raise _too_deep()
    if isinstance(node, dict):
        for child in node.values():
            yield from _lists_of_objects(child, depth + 1)
    elif isinstance(node, list) and any(isinstance(item, dict) for item in node):
        yield node


def _batches(records: Iterable[tuple[int, object]], source: Source) -> Iterator[Batch]:
    """Keys come and go between records, so an unknown one shows only at the end."""
    stream = iter(records)
    wanted = set(map(cells.fold, source.columns))
    seen: dict[str, None] = {}
    while some := list(islice(stream, cells.BATCH_ROWS)):
        leaves: _Leaves = defaultdict(list)
        for number, record in some:
            _gather(record, "", 0, number, leaves)
        seen |= dict.fromkeys(leaves)
        batch = []
        for key in (key for key in leaves if not wanted or cells.fold(key) in wanted):
            found = [leaf for leaf in leaves[key] if wanted or not isinstance(leaf[1], _Literal)]
            if found:
                values = [value and str(value) for _, value in found]
                batch.append(Stretch(Column(key), [number for number, _ in found], values))
        yield batch
    cells.choose(source.columns, list(seen))


def _gather(node: object, key: str, depth: int, row: int, leaves: _Leaves) -> None:
    if depth > _DEEPEST:
        raise _too_deep()
    if node is None or isinstance(node, str):
        leaves[key or _BARE].append((row, node))
    elif isinstance(node, dict):
        for name, child in node.items():
            _gather(child, f"{key}.{name}" if key else name, depth + 1, row, leaves)
    elif isinstance(node, list):
        for item in node:
            _gather(item, key, depth + 1, row, leaves)
    else:
        leaves[key or _BARE].append((row, _Literal(json.dumps(node))))


def _too_deep() -> LimitExceeded:
    return LimitExceeded(f"the JSON is nested more than {_DEEPEST} deep", hint="Flatten it first.")
