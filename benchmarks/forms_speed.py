"""Times a form of 10 fields as its history grows: python -m benchmarks.forms_speed [SIZE ...]"""

import json
import sys
from statistics import median
from time import perf_counter

import psycopg

from benchmarks.measuring import Connection
from topes_py.server.sandbox import sandbox

SAMPLES = 300
BATCH = 5000
# Twenty submissions for each user: personal fields, related ones, common ones and a number.
SUBMISSIONS = """
    SELECT 'u' || u AS who, jsonb_build_object(
        'name', 'Person ' || u, 'address', u || ' Elm St', 'unit', 'Unit ' || mod(u, 40),
        'city', 'City ' || c, 'state', 'State ' || mod(c, 50), 'purpose', 'p' || mod(h, 7),
        'class', 'c' || mod(h, 3), 'carrier', 'Air ' || mod(h, 23), 'note', '',
        'amount', mod(h, 100003)::text) AS fields
    FROM generate_series(%s::int, %s::int - 1) n, abs(hashint4(n)::bigint) h, mod(h / 11, 500) c,
        LATERAL (SELECT n / 10000 * 500 + mod(h / 7, 500)) AS users (u)"""
LOAD = f"""SELECT topes.store(topes.digest(0, 'f'), 'f', array_agg(topes.digest(0, who)),
    array_agg(fields), 'public') FROM ({SUBMISSIONS}) s"""
BYTES = """SELECT (pg_total_relation_size('topes.cells')
    + pg_total_relation_size('topes.submissions')) / count(*) FROM topes.submissions"""


def milliseconds(connection: Connection, query: str, *arguments: str) -> float:
    start = perf_counter()
    connection.execute(query, arguments).fetchall()
    return 1000 * (perf_counter() - start)


def measure(connection: Connection, size: int) -> str:
    suggest = "SELECT * FROM topes_suggest('f', %s, %s, %s, prefix => %s)"
    learn = "SELECT topes_learn('f', %s, %s)"
    suggesting, completing, learning = [], [], []
    rows = connection.execute(SUBMISSIONS, [size - SAMPLES, size]).fetchall()
    for n, (user, fields) in enumerate(rows):
        *filled, (field, value) = list(fields.items())[: n % len(fields) + 1]
        question = field, json.dumps(dict(filled)), user
        suggesting.append(milliseconds(connection, suggest, *question, ""))
        completing.append(milliseconds(connection, suggest, *question, value[:2]))
        learning.append(milliseconds(connection, learn, json.dumps(fields), user))
    [(stored,)] = connection.execute(BYTES)
    return (
        f"suggest {median(suggesting):.2f} ms  with a prefix {median(completing):.2f} ms  "
        f"learn {median(learning):.2f} ms  {stored} bytes"
    )


def main() -> None:
    with sandbox() as cluster, psycopg.connect(cluster.dsn, autocommit=True) as connection:
        loaded = 0
        for size in map(int, sys.argv[1:] or ["10000", "1000000"]):
            for start in range(loaded, size - SAMPLES, BATCH):
                connection.execute(LOAD, [start, min(start + BATCH, size - SAMPLES)])
            loaded = size
            print(f"{size:9}  {measure(connection, size)}", flush=True)


if __name__ == "__main__":
    main()
