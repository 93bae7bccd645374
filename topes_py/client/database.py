"""Connections to PostgreSQL, and its errors as ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from topes_py.errors import TopesError

Connection = psycopg.Connection[tuple[Any, ...]]

_CONNECTING = "Check --dbname, or PGHOST, PGPORT, PGUSER and PGDATABASE."


@contextmanager
def connect(dbname: str | None, *, read_only: bool = True) -> Iterator[Connection]:
    """One transaction. As for psql, `dbname` is a name, a connection string or a URL."""
    is_name = dbname and "=" not in dbname and "://" not in dbname
    try:
        with psycopg.connect(
            psycopg.conninfo.make_conninfo(dbname=dbname) if is_name else dbname or "",
            client_encoding="UTF8",
            fallback_application_name="topes",
            prepare_threshold=None,  # Hosted services put a pooler in between.
        ) as connection:
            connection.read_only = read_only
            yield connection
    except psycopg.Error as error:
        said = error.diag
        raise TopesError(
            said.message_primary or str(error).strip(),
            detail=said.message_detail,
            hint=said.message_hint or ("" if error.sqlstate else _CONNECTING),
        ) from error
