"""Times a profile of a wide table, and the aggregate."""

import argparse

import psycopg

from benchmarks.columns import KINDS
from benchmarks.measuring import Connection, cost_of_query, load
from topes_py.server.sandbox import sandbox

WIDE_COLUMNS = 120
WIDE_ROWS = 1_000_000
POOL = 20_000  # Distinct values of each kind in the wide table: ten times a profile's sample.


def profile(connection: Connection) -> None:
    for index, kind in enumerate(KINDS):
        load(connection, kind.values(POOL, bad_share=0.01))
        connection.execute(f"CREATE TABLE pool{index} AS SELECT row_number() OVER () n, v FROM t")
    columns = ", ".join(f"pool{n % len(KINDS)}.v AS c{n}" for n in range(WIDE_COLUMNS))
    pools = " ".join(f"JOIN pool{n} USING (n)" for n in range(1, len(KINDS)))
    connection.execute(f"""CREATE UNLOGGED TABLE wide AS SELECT {columns}
        FROM generate_series(1, {WIDE_ROWS // POOL}), pool0 {pools}""")
    connection.execute("SET max_parallel_workers_per_gather = 0")
    seconds, megabytes = cost_of_query(connection, "SELECT * FROM topes_profile('wide')")
    print(f"profile of {WIDE_COLUMNS} x {WIDE_ROWS}: {seconds:.1f} s, {megabytes:.0f} MB")


def aggregate(connection: Connection, rows: int) -> None:
    connection.execute(f"""CREATE UNLOGGED TABLE tall AS
        SELECT CASE WHEN n % ({rows} / 50) = 0 THEN 'AB/' || 100 + n % 887
            ELSE format('%s-%s-%s', 200 + n % 797, 200 + n % 787, 1000 + n % 8999) END AS v
        FROM (SELECT generate_series(1, {rows}) AS n) AS numbers; ANALYZE tall""")
    connection.execute("SET max_parallel_workers_per_gather = 1")
    query = "CREATE TABLE result AS SELECT topes_infer_agg(v) FROM tall"
    seconds, megabytes = cost_of_query(connection, query)
    print(f"aggregate of {rows} rows in 2 processes: {seconds:.1f} s, {megabytes:.0f} MB at peak")
    print(*next(connection.execute("TABLE result")))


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
