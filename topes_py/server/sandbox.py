"""An embedded server with the extension created, and psql on it."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from topes_py.errors import SetupError
from topes_py.server import conda
from topes_py.server.cluster import Cluster, running
from topes_py.server.install import SOURCES, install

SAMPLE = SOURCES / "sample.sql"


def embedded_bindir(major: int) -> Path:
    """The programs of an embedded PostgreSQL that has this source's extension installed."""
    bindir = conda.fetch(major) / "bin"
    install(bindir / "pg_config", python=bindir / "python3")
    return bindir


@contextmanager
def sandbox(major: int = conda.NEWEST_MAJOR) -> Iterator[Cluster]:
    with running(embedded_bindir(major)) as cluster:
        cluster.run("psql", "-X", "-c", "CREATE EXTENSION topes CASCADE")
        yield cluster


def psql(cluster: Cluster, arguments: Sequence[str]) -> int:
    """Run psql in the user's terminal and folder, and return its exit status."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for psql, to cancel a query.
    return subprocess.call(
        [cluster.bindir / "psql", "-d", cluster.dsn, *arguments], env=environment
    )


def visit(major: int, arguments: Sequence[str], *, sample: bool = False) -> int:
    """Run psql on a new server, which lasts as long as it does. Returns psql's exit status."""
    for ending in (signal.SIGTERM, signal.SIGHUP):  # Unwind, so that the server is stopped.
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with sandbox(major) as cluster:
        if sample:  # As text, since the server's user may be unable to read this package.
            cluster.run("psql", "-X", "-c", SAMPLE.read_text("utf-8"))
        return psql(cluster, arguments)


def main() -> int | str:
    parser = argparse.ArgumentParser(description="Open psql on a throwaway server with topes.")
    parser.add_argument("--pg", type=int, default=conda.NEWEST_MAJOR, help="the major version")
    options, psql_arguments = parser.parse_known_args()
    try:
        return visit(options.pg, psql_arguments)
    except SetupError as error:
        return "\n".join(filter(None, [error.message, error.detail, error.hint]))


if __name__ == "__main__":
    sys.exit(main())
