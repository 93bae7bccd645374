"""Times enforcement against a regex CHECK, a profile of a wide table, and the aggregate."""

import argparse
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from benchmarks.columns import KINDS, Kind
from topes_py.server.sandbox import sandbox

Connection = psycopg.Connection[Any]

RUNS = 3
SINGLE_ROWS = 3_000
COPIED_ROWS = 200_000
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


def ratios(measure: Callable[[str], float]) -> str:
    tables = ("by_regex", "by_check", "by_trigger")
    runs = [[measure(table) for table in tables] for _ in range(RUNS)]
    by_regex, *others = map(min, zip(*runs, strict=True))
    return "".join(f"{other / by_regex:7.2f}" for other in others)


def enforcement(connection: Connection, directory: Path) -> None:
    def from_client(table: str) -> float:
        values = connection.execute(f"TABLE source LIMIT {SINGLE_ROWS}").fetchall()
        start = time.perf_counter()
        for value in values:
            connection.execute(f"INSERT INTO {table} VALUES (%s)", value)
        return time.perf_counter() - start

    def in_server(table: str) -> float:
        loop = f"""DO $$ DECLARE one text; BEGIN FOR one IN TABLE source LIMIT {SINGLE_ROWS}
            LOOP INSERT INTO {table} VALUES (one); COMMIT; END LOOP; END $$"""
        return seconds(connection, loop)

    def copied(table: str) -> float:
        return seconds(connection, f"COPY {table} FROM '{directory}/rows'")

    print("Time against a regex CHECK, by check and by trigger. An insert is one transaction.")
    print(f"{'':10} client inserts  PL/pgSQL loop           COPY")
    for kind in KINDS:
        load(connection, kind, COPIED_ROWS, 0)
        connection.execute(f"""DROP TABLE IF EXISTS by_regex, by_check, by_trigger;
            SELECT topes_save('f', topes_infer(array_agg(v))) FROM source;
            COPY source TO '{directory}/rows';
            CREATE UNLOGGED TABLE by_regex (v text CHECK (v ~ {sql.quote(kind.regex)}));
            CREATE UNLOGGED TABLE by_check (v text); CREATE UNLOGGED TABLE by_trigger (v text);
            SELECT topes_enforce('by_check', 'v', 'f');
            SELECT topes_enforce('by_trigger', 'v', 'f', 'trigger')""")
        print(f"{kind.name:10}", *map(ratios, (from_client, in_server, copied)), flush=True)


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
    parser.add_argument("what", choices=["enforcement", "profile", "aggregate"])
    parser.add_argument("--rows", type=int, default=50_000_000, help="for the aggregate")
    options = parser.parse_args()
    with sandbox() as server, psycopg.connect(server.dsn, autocommit=True) as connection:
        if options.what == "enforcement":
            enforcement(connection, server.directory)
        elif options.what == "profile":
            profile(connection)
        else:
            aggregate(connection, options.rows)


if __name__ == "__main__":
    main()
