"""Times checking against a hand-written regex, and inference against its size."""

import argparse
import re
import time
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.columns import KINDS, Kind
from topes_py.server.conda import NEWEST_MAJOR
from topes_py.server.sandbox import sandbox

Connection = psycopg.Connection[Any]

ROWS = 1_000_000
RUNS = 3


def best_time(connection: Connection, query: str, *parameters: object) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        connection.execute(query, parameters or None)
        times.append(time.perf_counter() - start)
    return min(times)


def load(connection: Connection, kind: Kind, bad_share: float) -> None:
    connection.execute("DROP TABLE IF EXISTS t; CREATE UNLOGGED TABLE t (v text)")
    with connection.cursor().copy("COPY t FROM STDIN") as copy:
        copy.write("\n".join(kind.values(ROWS, bad_share)) + "\n")
    connection.execute("VACUUM ANALYZE t")


def audit(connection: Connection, kind: Kind) -> str:
    connection.execute("SELECT topes_save('f', topes_infer(array_agg(v))) FROM t")
    by_format = best_time(connection, "SELECT count(*) FROM t WHERE check_pattern('f', v) < 1")
    by_regex = best_time(connection, "SELECT count(*) FROM t WHERE v !~ %s", kind.regex)
    return f"{by_format * 1000:8.0f} {by_regex * 1000:8.0f} {by_regex / by_format:7.1f}x"


def inference(dsn: str) -> str:
    """Microseconds a value at each size, and the peak memory of a connection doing only this."""
    query = "SELECT topes_infer(array_agg(v)) FROM (SELECT v FROM t LIMIT %s) s"
    with psycopg.connect(dsn, autocommit=True) as connection:
        sizes = (ROWS // 100, ROWS // 10, ROWS)
        rates = [best_time(connection, query, size) / size * 1e6 for size in sizes]
        status = Path(f"/proc/{connection.info.backend_pid}/status")
        peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else []
    memory = f"{int(peak[0]) / 1024:8.0f}" if peak else "       ?"
    return " ".join(f"{rate:7.2f}" for rate in rates) + memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pg", type=int, default=NEWEST_MAJOR)
    with (
        sandbox(parser.parse_args().pg) as server,
        psycopg.connect(server.dsn, autocommit=True) as connection,
    ):
        connection.execute("SET max_parallel_workers_per_gather = 0")
        print(f"{'':10} {'audit of 1M rows, ms':^26} | {'inference, us a value':^23}    peak")
        print(f"{'':10}    topes    regex  speedup |     10k    100k      1M      MB")
        for kind in KINDS:
            load(connection, kind, bad_share=0.01)
            print(f"{kind.name:10} {audit(connection, kind)} | {inference(server.dsn)}", flush=True)


if __name__ == "__main__":
    main()
