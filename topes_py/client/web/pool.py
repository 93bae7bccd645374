"""The server's connections, which come back by themselves when the database does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from topes_py.client import database

_CONNECTIONS = 8
_PATIENCE = 3  # Seconds that a request waits for a connection.
# A wait for a table's lock holds up everyone behind it, so it must end soon.
_SETTINGS = """
    SELECT set_config('lock_timeout', '5s', false),
           set_config('search_path', concat_ws(', ',
               nullif(current_setting('search_path'), ''), extnamespace::regnamespace), false)
    FROM pg_extension WHERE extname = 'topes'
"""


class Database:
    def __init__(self, dbname: str | None) -> None:
        self.conninfo = database.conninfo(dbname)
        self.pool: ConnectionPool[database.Connection] = ConnectionPool(
            self.conninfo,
            kwargs={"autocommit": True},
            min_size=1,
            max_size=_CONNECTIONS,
            open=False,
            configure=self._configure,
            check=self._check,
            timeout=_PATIENCE,
            # Retries would come ever more slowly. Give up, and let the next request try afresh.
            reconnect_timeout=1,
        )

    def rows(self, query: str, *parameters: object) -> list[dict[str, Any]]:
        with self.pool.connection() as connection:
            cursor = connection.cursor(row_factory=dict_row)
            return cursor.execute(query, parameters or None).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[database.Connection]:
        with self.pool.connection() as connection, connection.transaction():
            yield connection

    def _configure(self, connection: database.Connection) -> None:
        connection.execute(_SETTINGS)

    def _check(self, connection: database.Connection) -> None:
        try:
            self.pool.check_connection(connection)
        except psycopg.OperationalError:
            self.pool.check()  # The others were lost with it.
            raise
