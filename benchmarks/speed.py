"""Times checking, enforcement and inference, each beside its baseline in the same run."""

import argparse
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

import psycopg

from benchmarks.columns import KINDS, Kind
from benchmarks.measuring import Connection, best_times, copy, cost_of_query, load
from topes_py.model.characters import Characters
from topes_py.model.format import Format
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english
from topes_py.server.cluster import Cluster
from topes_py.server.conda import NEWEST_MAJOR
from topes_py.server.sandbox import sandbox

Figures = Iterator[tuple[str, float]]

ROWS = 1_000_000
INSERTS = 1_000
FEW_ROWS = 500
UNUSED_CHARACTERS = [*map(chr, range(1, 32)), *"!$%&*<=>^"]
AUDIT = "SELECT count(*) FROM t WHERE check_pattern('f', v, -1) < 1"
INFER = "SELECT topes_infer(array_agg(v)) FROM (SELECT v FROM t LIMIT {}) s"
SETUP = """
CREATE FUNCTION hand_over(examples text[]) RETURNS int LANGUAGE plpython3u AS 'return len(examples)'
"""


class Bench:
    def __init__(self, dsn: str, kind: Kind) -> None:
        self._dsn = dsn
        self._kind = kind
        self._connection = self._connect()
        self._regex = psycopg.sql.quote(kind.regex)

    def _connect(self) -> Connection:
        options = "-c max_parallel_workers_per_gather=0"
        return psycopg.connect(self._dsn, autocommit=True, options=options, prepare_threshold=10**9)

    def _times(self, *queries: str, runs: int = 3) -> list[float]:
        works = (lambda query=query: self._connection.execute(query) for query in queries)
        return best_times(*works, runs=runs)

    def _audit_speedup(self) -> float:
        ours, theirs = self._times(
            AUDIT, f"SELECT count(*) FROM t WHERE v !~ {self._regex}", runs=5
        )
        return theirs / ours

    def figures(self, sections: list[str]) -> Figures:
        values = list(self._kind.values(ROWS, bad_share=0.01))
        load(self._connection, values)
        self._connection.execute("SELECT topes_save('f', topes_infer(array_agg(v))) FROM t")
        if "inference" in sections:
            yield from self._inference(values, with_peer="rexpy" in sections)
        if "checking" in sections:
            yield "audit, 1% bad: regex / topes", self._audit_speedup()
            yield "first check on a connection, ms", self._first_check() * 1000
            yield from self._many_formats()
            load(self._connection, self._kind.values(ROWS, bad_share=0.4))
            yield "audit, 40% bad: regex / topes", self._audit_speedup()
        if "enforcement" in sections:
            yield from self._enforcement()
        self._connection.close()

    def _inference(self, values: list[str], *, with_peer: bool) -> Figures:
        sizes = (ROWS, ROWS // 10, ROWS // 100)
        floor, *ours = self._times(
            "SELECT hand_over(array_agg(v)) FROM t", *map(INFER.format, sizes)
        )
        if with_peer:
            rexpy = import_module("tdda.rexpy")  # It takes seconds to import.
            [peer] = best_times(lambda: rexpy.extract(values, seed=0), runs=1)
            yield "infer 1M: rexpy / topes", peer / ours[0]
        yield "infer 1M: topes / handing over", ours[0] / floor
        for label, seconds in zip(("1M", "100k", "10k"), ours, strict=True):
            yield f"infer {label}, ms", seconds * 1000
        yield "infer 100, ms", self._times(INFER.format(100), runs=20)[0] * 1000
        with self._connect() as fresh:
            yield "infer 1M, peak MB", cost_of_query(fresh, INFER.format(ROWS)).megabytes

    def _first_check(self) -> float:
        def check(connection: Connection) -> None:
            connection.execute("SELECT check_pattern('f', v) FROM t LIMIT 1")

        connections = [self._connect() for _ in range(5)]
        fresh = iter(connections)
        [seconds] = best_times(lambda: check(next(fresh)), runs=len(connections))
        for connection in connections:
            connection.close()
        return seconds

    def _many_formats(self) -> Figures:
        """Each copy allows a character of its own, so that no two share a cached regex."""
        [(english,)] = self._connection.execute("SELECT topes_describe('f')")
        shape, *other_shapes = from_english(english).shapes
        part, *other_parts = shape.parts
        for number, extra in enumerate(UNUSED_CHARACTERS):
            pattern = replace(
                part.pattern, characters=part.pattern.characters | Characters.of(extra)
            )
            first = replace(part, constraints=(pattern, *part.constraints[1:]))
            variant = Format((replace(shape, parts=(first, *other_parts)), *other_shapes))
            self._connection.execute(
                "SELECT topes_save(%s, %s)", [f"c{number}", to_english(variant)]
            )

        def checks(count: int, rows: int) -> Callable[[], object]:
            total = " + ".join(f"check_pattern('c{number}', v)" for number in range(count))
            query = f"SELECT sum({total}) FROM (SELECT v FROM t LIMIT {rows}) s"
            return lambda: self._connection.execute(query, prepare=True)

        one, forty = best_times(checks(1, 40 * FEW_ROWS), checks(40, FEW_ROWS), runs=2)
        yield "a check among 40 in a query / alone", forty / one

    def _enforcement(self) -> Figures:
        values = list(self._kind.values(ROWS // 4, bad_share=0))
        self._connection.execute(f"""
            CREATE UNLOGGED TABLE by_format (v text);
            CREATE UNLOGGED TABLE by_regex (v text CHECK (v ~ {self._regex}));
            SELECT topes_enforce('by_format', 'v', 'f')""")
        tables = ("by_format", "by_regex")
        ours, theirs = best_times(*(partial(copy, self._connection, t, values) for t in tables))
        yield "COPY: regex CHECK / topes_enforce", theirs / ours

        def insert(table: str) -> None:
            for value in values[:INSERTS]:
                self._connection.execute(f"INSERT INTO {table} VALUES (%s)", [value], prepare=True)

        ours, theirs = best_times(*(partial(insert, t) for t in tables), runs=15)
        yield "INSERT: regex CHECK / topes_enforce", theirs / ours
        loop = """DO $$ DECLARE one text; BEGIN FOR one IN TABLE by_regex LIMIT {} LOOP
                  INSERT INTO {} VALUES (one); COMMIT; END LOOP; END $$"""
        ours, theirs = self._times(*(loop.format(INSERTS, table) for table in tables))
        yield "the same in a PL/pgSQL loop", theirs / ours
        self._connection.execute("DROP TABLE by_format, by_regex")


def catalog_figures(server: Cluster) -> Figures:
    """The cost of having 1,000 formats saved, over that of having one."""
    connections = []
    for count in (1, 1000):
        server.run("createdb", f"with_{count}")
        connection = psycopg.connect(
            server.dsn, dbname=f"with_{count}", autocommit=True, prepare_threshold=None
        )
        connection.execute("CREATE EXTENSION topes CASCADE")
        for number in range(count):
            connection.execute("SELECT topes_save(%s, '5 digits')", [f"f{number}"])
        connection.execute(f"CREATE TABLE t AS SELECT n::text v FROM generate_series(1, {ROWS}) n")
        connections.append(connection)
    for label, rows, runs in (("1M rows", ROWS, 3), ("one row, with planning", 1, 200)):
        query = f"SELECT sum(check_pattern('f0', v)) FROM (SELECT v FROM t LIMIT {rows}) s"
        one, many = best_times(*(partial(c.execute, query) for c in connections), runs=runs)
        yield f"1,000 formats saved / one: {label}", many / one


def main() -> None:
    sections = ["inference", "rexpy", "checking", "enforcement", "catalog"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pg", type=int, default=NEWEST_MAJOR)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--kinds", nargs="+", choices=[kind.name for kind in KINDS])
    options = parser.parse_args()
    kinds = [kind for kind in KINDS if kind.name in (options.kinds or [kind.name])]
    with sandbox(options.pg) as server:
        server.run("psql", "-X", "-c", SETUP)
        results = [dict(Bench(server.dsn, kind).figures(options.only)) for kind in kinds]
        overall = dict(catalog_figures(server)) if "catalog" in options.only else {}
    print(f"{'':38}", *(f"{kind.name:>8}" for kind in kinds), " geomean")
    for label in results[0]:
        row = [result[label] for result in results]
        row.append(math.prod(row) ** (1 / len(row)))
        print(f"{label:38}", *(f"{figure:8.{0 if figure >= 20 else 2}f}" for figure in row))
    for label, figure in overall.items():
        print(f"{label:56} {figure:8.2f}")


if __name__ == "__main__":
    main()
