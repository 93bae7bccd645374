"""Connections to PostgreSQL, and its errors as ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from topes_py.errors import TopesError

Connection = psycopg.Connection[tuple[Any, ...]]

_CONNECTING = "Check --dbname, or PGHOST, PGPORT, PGUSER and PGDATABASE."


def conninfo(dbname: str | None) -> str:
    """As for psql, `dbname` is a name, a connection string or a URL."""
    is_name = dbname and "=" not in dbname and "://" not in dbname
    return psycopg.conninfo.make_conninfo(
        "" if is_name else dbname or "",
        dbname=dbname if is_name else None,
        client_encoding="UTF8",
        fallback_application_name="topes",
    )


@contextmanager
def connect(dbname: str | None, *, read_only: bool = True) -> Iterator[Connection]:
    """One transaction."""
    try:
        # Hosted services put a pooler in between, which may lose a prepared statement.
        with psycopg.connect(conninfo(dbname), prepare_threshold=None) as connection:
            connection.read_only = read_only
            yield connection
    except psycopg.Error as error:
        said = error.diag
        raise TopesError(
            said.message_primary or str(error).strip(),
            detail=said.message_detail,
            hint=said.message_hint or ("" if error.sqlstate else _CONNECTING),
        ) from error
