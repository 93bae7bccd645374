"""The formats that are saved in a database that has the extension."""

from collections.abc import Iterator
from contextlib import contextmanager

from topes_py.client import database
from topes_py.client.sources import cells
from topes_py.errors import SetupError, TopesError
from topes_py.model.quoting import excerpt


class Conflict(TopesError):
    """The saved format is not the one that the caller meant to replace."""


class Catalog:
    def __init__(self, connection: database.Connection) -> None:
        self._run = connection.execute

    def formats(self) -> dict[str, str]:
        return dict(self._run("SELECT name, format FROM topes.formats ORDER BY name").fetchall())

    def english(self, name: str) -> str:
        formats = self.formats()
        if name not in formats:
            raise cells.Unknown(name, formats, "saved format")
        return formats[name]

    def earlier_versions(self, name: str) -> list[str]:
        query = "SELECT format FROM topes.versions WHERE name = %s"
        return [english for (english,) in self._run(query, [name])]

    def enforced_on(self, name: str) -> list[tuple[str, str]]:
        """The tables, named as in SQL, and their columns."""
        query = """SELECT DISTINCT tbl::text, col::text FROM topes.enforced
                   WHERE fmt = %s AND col IS NOT NULL AND NOT inherited ORDER BY 1, 2"""
        return self._run(query, [name]).fetchall()

    def save(self, name: str, english: str, *, replacing: str | None) -> None:
        """Save the format, unless it is no longer what the caller saw."""
        if replacing is None:
            query = (
                "INSERT INTO topes.formats (format, name) VALUES (%s, %s) ON CONFLICT DO NOTHING"
            )
            done = self._run(query, [english, name])
        else:
            query = "UPDATE topes.formats SET format = %s WHERE name = %s AND format = %s"
            done = self._run(query, [english, name, replacing])
        if not done.rowcount:
            raise Conflict(
                f"someone else has changed format {excerpt(name)} meanwhile",
                hint="Look at their version first, with topes pull or topes_describe.",
            )

    def drop(self, name: str) -> None:
        self._run("DELETE FROM topes.formats WHERE name = %s", [name])


@contextmanager
def open_catalog(dbname: str | None, *, read_only: bool = True) -> Iterator[Catalog]:
    """The catalog, in one transaction."""
    with database.connect(dbname, read_only=read_only) as connection:
        if connection.execute("SELECT to_regclass('topes.formats')").fetchone() == (None,):
            raise SetupError(
                f"database {excerpt(connection.info.dbname)} does not have the topes extension",
                hint="Run CREATE EXTENSION topes CASCADE there, or keep formats in files.",
            )
        yield Catalog(connection)
