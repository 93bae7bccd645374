"""Ways to measure that the benchmarks share. Memory is read from Linux's /proc."""

import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

Connection = psycopg.Connection[Any]

TOPES = Path(sys.executable).with_name("topes")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Served(NamedTuple):
    pid: int
    url: str
    token: str


def best_times(*works: Callable[[], object], runs: int = 3) -> list[float]:
    """The least time of each. They take turns, so that a busy moment falls on all alike."""
    best = [math.inf] * len(works)
    for _ in range(runs):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def cost_to(pid: int, work: Callable[[], object]) -> Cost:
    """What the work costs another process: its peak memory so far, less any shared buffers."""
    [seconds] = best_times(work, runs=1)
    sizes = dict(re.findall(r"(\w+):\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    return Cost(seconds, (int(sizes["VmHWM"]) - int(sizes["RssShmem"])) / 1024)


def cost_of_query(connection: Connection, query: str) -> Cost:
    return cost_to(connection.info.backend_pid, lambda: connection.execute(query))


def cost_of_command(*command: str | Path) -> Cost:
    """Linux counts the memory of this process as the command's too, so keep it small."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError(f"{command} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def copy(connection: Connection, table: str, values: Iterable[str]) -> None:
    with connection.cursor().copy(f"COPY {table} FROM STDIN") as stream:
        stream.write("\n".join(values) + "\n")


def load(connection: Connection, values: Iterable[str]) -> None:
    """Makes the values column v of table t."""
    connection.execute("DROP TABLE IF EXISTS t; CREATE UNLOGGED TABLE t (v text)")
    copy(connection, "t", values)
    connection.execute("VACUUM ANALYZE t")


@contextmanager
def serving(dsn: str) -> Iterator[Served]:
    command = [str(TOPES), "serve", "--port=0", "--dbname", dsn]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as web:
        try:
            url, _, token = next(web.stdout or iter(())).strip().partition("/#token=")
            yield Served(web.pid, url, token)
        finally:
            web.terminate()
