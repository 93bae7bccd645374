"""Times a profile of a wide table, and the aggregate."""

import argparse
import os
import re
import time
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.columns import KINDS, Kind
from topes_py.server.sandbox import sandbox

Connection = psycopg.Connection[Any]

WIDE_COLUMNS = 120
WIDE_ROWS = 1_000_000
POOL = 20_000  # Distinct values of each kind in the wide table: ten times a profile's sample.


def seconds(connection: Connection, query: str) -> float:
    start = time.perf_counter()
    connection.execute(query)
    return time.perf_counter() - start


def processor_seconds(connection: Connection) -> float:
    user, system = Path(f"/proc/{connection.info.backend_pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(connection: Connection, kind: Kind, count: int, bad_share: float) -> None:
    connection.execute("DROP TABLE IF EXISTS source; CREATE UNLOGGED TABLE source (v text)")
    with connection.cursor().copy("COPY source FROM STDIN") as copy:
        copy.write("\n".join(kind.values(count, bad_share)) + "\n")


def profile(connection: Connection) -> None:
    for index, kind in enumerate(KINDS):
        load(connection, kind, POOL, 0.01)
        connection.execute(
            f"CREATE TABLE pool{index} AS SELECT row_number() OVER () n, v FROM source"
        )
    columns = ", ".join(f"pool{n % len(KINDS)}.v AS c{n}" for n in range(WIDE_COLUMNS))
    pools = " ".join(f"JOIN pool{n} USING (n)" for n in range(1, len(KINDS)))
    connection.execute(f"""CREATE UNLOGGED TABLE wide AS SELECT {columns}
        FROM generate_series(1, {WIDE_ROWS // POOL}), pool0 {pools}""")
    connection.execute("SET max_parallel_workers_per_gather = 0")
    before = processor_seconds(connection)
    taken = seconds(connection, "SELECT * FROM topes_profile('wide')")
    print(f"profile of {WIDE_COLUMNS} columns of {WIDE_ROWS} rows: {taken:.1f} s")
    print(f"of which on a processor: {processor_seconds(connection) - before:.1f} s")


def aggregate(connection: Connection, rows: int) -> None:
    connection.execute(f"""CREATE UNLOGGED TABLE tall AS
        SELECT CASE WHEN n % ({rows} / 50) = 0 THEN 'AB/' || 100 + n % 887
            ELSE format('%s-%s-%s', 200 + n % 797, 200 + n % 787, 1000 + n % 8999) END AS v
        FROM (SELECT generate_series(1, {rows}) AS n) AS numbers; ANALYZE tall""")
    connection.execute("SET max_parallel_workers_per_gather = 1")
    start = time.perf_counter()
    [(english,)] = connection.execute("SELECT topes_infer_agg(v) FROM tall")
    print(f"aggregate of {rows} rows in 2 processes: {time.perf_counter() - start:.1f} s")
    status = Path(f"/proc/{connection.info.backend_pid}/status").read_text()
    print("peak memory, with shared buffers:", *re.findall(r"VmHWM:\s*(.*)", status))
    print(english)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["profile", "aggregate"])
    parser.add_argument("--rows", type=int, default=50_000_000, help="for the aggregate")
    options = parser.parse_args()
    with sandbox() as server, psycopg.connect(server.dsn, autocommit=True) as connection:
        if options.what == "profile":
            profile(connection)
        else:
            aggregate(connection, options.rows)


if __name__ == "__main__":
    main()
