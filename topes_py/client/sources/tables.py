"""A table or a view in any PostgreSQL, streamed in a read-only transaction."""

from collections.abc import Iterator

from psycopg.sql import SQL, Composable, Identifier

from topes_py.client import database
from topes_py.client.sources import Progress, cells
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.errors import TopesError
from topes_py.model.quoting import excerpt

_FETCHED_ROWS = 10_000  # Each fetch is a round trip, perhaps to another continent.

_RELATION = """
    SELECT c.oid, n.nspname, c.relname, c.relkind IN ('r', 'm'), c.reltuples
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.oid = pg_catalog.to_regclass(%s)
"""
_COLUMNS = """
    SELECT a.attname, t.typcategory = 'S', a.attnum = ANY (i.indkey),
           a.atttypid = ANY ('{int2,int4,int8}'::pg_catalog.regtype[])
    FROM pg_catalog.pg_attribute a
    JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_catalog.pg_index i ON i.indrelid = a.attrelid AND i.indisprimary
    WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped
      AND pg_catalog.has_column_privilege(a.attrelid, a.attnum, 'SELECT')
    ORDER BY a.attnum
"""


def read(source: Source, progress: Progress) -> Iterator[Batch]:
    with database.connect(source.dbname) as connection:
        relation = connection.execute(_RELATION, [source.table]).fetchone()
        if relation is None:
            raise TopesError(
                f"there is no table {excerpt(source.name)}",
                hint='Write it as in SQL, such as sales.orders or "Orders" with the quotes.',
            )
        oid, schema, table, is_stored, estimate = relation
        found = connection.execute(_COLUMNS, [oid]).fetchall()
        if not found:
            raise TopesError(f"permission denied for {source.name}", hint="Ask for SELECT on it.")
        names = [name for name, *_ in found]
        chosen = cells.choose(source.columns, names)
        chosen = chosen or [at for at, (_, is_text, *_) in enumerate(found) if is_text]
        columns = [Column(names[at], at + 1) for at in chosen]
        keys = {name: is_whole for name, _, is_key, is_whole in found if is_key}
        selected = [_row(keys, is_stored), *(_as_text(column.name) for column in columns)]
        query = SQL("SELECT {} FROM {}").format(SQL(", ").join(selected), Identifier(schema, table))
        with connection.cursor("topes") as cursor:
            cursor.execute(query)
            done = 0
            while fetched := cursor.fetchmany(_FETCHED_ROWS):
                rows, *values = zip(*fetched, strict=True)
                done += len(rows)
                progress(done, int(estimate) if estimate > done else None)
                yield [Stretch(c, rows, v) for c, v in zip(columns, values, strict=True)]


def _row(keys: dict[str, bool], is_stored: bool) -> Composable:
    """What finds the row again: its key, or its ctid, or at least its place in the result."""
    if len(keys) == 1:
        [(name, is_whole)] = keys.items()
        return Identifier(name) if is_whole else _as_text(name)
    if keys:
        return SQL("ROW({})::text").format(SQL(", ").join(map(Identifier, keys)))
    return SQL("ctid::text") if is_stored else SQL("pg_catalog.row_number() OVER ()")


def _as_text(name: str) -> Composable:
    return SQL("{}::text").format(Identifier(name))
