"""The server's connections, which come back by themselves when the database does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from topes_py.client import database

_Pooled = psycopg.AsyncConnection[tuple[Any, ...]]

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
        self.pool: AsyncConnectionPool[_Pooled] = AsyncConnectionPool(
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

    async def rows(self, query: str, *parameters: object) -> list[dict[str, Any]]:
        async with self.pool.connection() as connection:
            cursor = await connection.cursor(row_factory=dict_row).execute(
                query, parameters or None
            )
            return await cursor.fetchall()

    @contextmanager
    def transaction(self) -> Iterator[database.Connection]:
        """For work in a thread. It may be slow, so it has its own connection."""
        with database.connect(self.conninfo, read_only=False) as connection:
            connection.execute(_SETTINGS)
            yield connection

    async def _configure(self, connection: _Pooled) -> None:
        await connection.execute(_SETTINGS)

    async def _check(self, connection: _Pooled) -> None:
        """With no round trip: a server that has gone has left its last words, and then the end."""
        try:
            connection.pgconn.consume_input()
            connection.pgconn.consume_input()
        except psycopg.OperationalError:
            await self.pool.check()  # The others were lost with it.
            raise
