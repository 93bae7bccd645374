"""Times every public function, command and route, with its peak memory, on tables of two sizes."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psycopg

from benchmarks import customers
from benchmarks.measuring import TOPES, Cost, cost_of_command, cost_of_query, cost_to, serving
from topes_py.server.sandbox import sandbox

Step = tuple[str, Callable[[], Cost]]

_PREPARATION = """
CREATE UNLOGGED TABLE others AS SELECT * FROM customers WHERE agent < 'agent2';
CREATE UNLOGGED TABLE fresh (LIKE customers);
VACUUM ANALYZE"""
_FORMATS = [
    f"SELECT topes_save('{column}', topes_infer(array_agg({column}))) FROM customers"
    for column in customers.COLUMNS
]
_PASSING = "FROM customers WHERE check_pattern('plate', plate) > 0"
# In order: a later one may use what an earlier one leaves.
_QUERIES = [
    *(f"SELECT topes_infer(array_agg({c})) FROM customers" for c in ("plate", "site", "note")),
    "SELECT topes_infer(array_agg(site), 'topei') FROM customers",
    "SELECT topes_infer_agg(plate) FROM customers",
    "SELECT topes_infer_agg(note) FROM customers",
    "SELECT topes_shapes(array_agg(price)) FROM customers",
    "SELECT topes_widen(topes_describe('plate'), array_agg(plate)) " + _PASSING,
    "SELECT topes_save('url', topes_builtin('url'))",
    "SELECT topes_from_xml(topes_to_xml('seen'))",
    "SELECT topes_to_sql('name', 'name')",
    *(f"SELECT sum(check_pattern('{c}', {c})) FROM customers" for c in customers.COLUMNS),
    "SELECT sum(check_pattern('url', site)) FROM customers",
    "SELECT sum(check_pattern(left('plate' || plate, 5), plate)) FROM customers",
    "SELECT count(topes_explain('plate', plate)) FROM customers",
    "SELECT count(topes_reformat('plate', plate)) FROM customers",
    "SELECT topes_profile('customers')",
    *(f"SELECT topes_audit('customers', '{c}')" for c in ("plate", "price", "site", "name")),
    "INSERT INTO fresh SELECT * " + _PASSING,
    "SELECT topes_enforce('fresh', 'plate', 'plate')",
    "SELECT topes_save('plate', topes_widen(topes_describe('plate'), '{none}'))",
    "SELECT topes_revert('plate')",
    "SELECT topes_offer_formats('others')",
    "SELECT topes_release('fresh', 'plate')",
    "SELECT topes_enforce('fresh', 'plate', 'plate', 'trigger')",
    """CREATE TEMP TABLE t (plate text); CREATE TRIGGER t BEFORE INSERT ON t
       FOR EACH ROW EXECUTE FUNCTION topes_check('plate', 'plate');
       INSERT INTO t SELECT plate FROM fresh""",
    "SELECT topes_drop('url')",
    "SELECT topes_match('customers', 'others')",
    "SELECT topes_surprises('customers')",
    "SELECT topes_watch('others', 'agent')",
    "INSERT INTO others SELECT * FROM customers LIMIT 1000",
    "SELECT topes_learn('form', to_jsonb(c), agent) FROM customers c LIMIT 1000",
    "SELECT topes_map()",
    "SELECT topes_tie('form', 'plate', 'plate')",
    "SELECT topes_suggest('form', 'state', to_jsonb(c), agent) FROM customers c LIMIT 1000",
    "SELECT topes_forget('agent1')",
    "SELECT topes_unwatch('others', erase => true)",
]
_COMMANDS = [
    "infer c.csv --column plate",
    "check c.csv --column plate --format saved:plate",
    "check c.csv",
    "check c.jsonl --column plate",
    "check c.json --column plate",
    "check c.xml --xpath //plate",
    "check c.xlsx --column plate",
    "check c.xlsx --output c.marked.xlsx",
    "check --table customers",
    "profile c.csv --output c.html",
    "sql saved:name --column name",
    "pull c.formats",
    "push c.formats",
]
_CALLS = [
    "topes_py.infer(plates)",
    "[fmt.check(plate) for plate in plates]",
    "fmt.check_many(plates)",
    "[fmt.reformat(outlier.value) for outlier in fmt.outliers(plates)]",
]
_SCRIPT = """import csv, sys, topes_py
plates = [row[4] for row in csv.reader(open(sys.argv[1], encoding="utf-8"))]
fmt = topes_py.infer(plates[:1000])
"""


def queries(dsn: str) -> Iterator[Step]:
    def run(query: str) -> Cost:
        options = "-c max_parallel_workers_per_gather=0"
        with psycopg.connect(dsn, autocommit=True, options=options) as connection:
            return cost_of_query(connection, query)

    for query in _QUERIES:
        yield " ".join(query.removeprefix("SELECT ").split()), partial(run, query)


def commands(dsn: str, folder: Path, rows: int) -> Iterator[Step]:
    def run(*command: str | Path) -> Cost:
        for path in (part for part in command if isinstance(part, Path) and not part.exists()):
            if path.suffix in (".json", ".jsonl", ".xml") or path.name == "c.xlsx":
                _write(path, rows)
        return cost_of_command(*command)

    for line in _COMMANDS:
        words = (folder / word if word.startswith("c.") else word for word in line.split())
        yield f"topes {line}", partial(run, TOPES, *words, "--dbname", dsn)
    for call in _CALLS:
        yield call, partial(run, sys.executable, "-c", _SCRIPT + call, folder / "c.csv")


def routes(dsn: str) -> Iterator[Step]:
    with serving(dsn) as web, httpx.Client(base_url=web.url, trust_env=False, timeout=None) as http:

        def ask(method: str, route: str, **body: object) -> Any:
            headers = {"Authorization": f"Bearer {web.token}"}
            answer = http.request(method, f"/api/{route}", json=body or None, headers=headers)
            return answer.raise_for_status().json()

        def step(method: str, route: str, **body: object) -> Step:
            request = partial(ask, method, route, **body)
            return f"{method} /api/{route}", partial(cost_to, web.pid, request)

        source = {"table": "customers", "column": "price"}
        drawn = ask("POST", "samples", source=source)
        english = drawn["english"]
        yield from (step("GET", route) for route in ("columns", "formats", "mappings", "users"))
        yield step("POST", "samples", source=source)
        yield step("POST", "preview", english=english, sample=drawn["sample"], accept="free")
        yield step("POST", "changes", name="new", english=english, source=source)
        yield step("POST", "formats", name="new", english=english, source=source)
        yield step("POST", "export", english=english, notation="xml")


def _write(path: Path, rows: int) -> None:
    with ProcessPoolExecutor(1) as apart:
        apart.submit(customers.write, path, rows).result()


def survey(rows: int, only: str) -> Iterator[tuple[str, Cost]]:
    with sandbox() as server, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write(folder / "c.csv", rows)
        with psycopg.connect(server.dsn, autocommit=True) as connection:
            columns = ", ".join(f"{column} text" for column in customers.COLUMNS)
            connection.execute(f"CREATE UNLOGGED TABLE customers ({columns})")
            loading = connection.cursor().copy("COPY customers FROM STDIN CSV HEADER")
            with loading as copy, (folder / "c.csv").open("rb") as file:
                while block := file.read(2**16):
                    copy.write(block)
            for query in [*_PREPARATION.split(";"), *_FORMATS]:
                connection.execute(query)
        for steps in (queries(server.dsn), commands(server.dsn, folder, rows), routes(server.dsn)):
            yield from ((label, run()) for label, run in steps if re.search(only, label))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[1_000, 1_000_000])
    parser.add_argument("--only", default="", metavar="REGEX", help="the steps to run")
    options = parser.parse_args()
    for rows in options.rows:
        print(f"{rows:,} rows")
        for label, cost in survey(rows, options.only):
            print(f"{cost.seconds:8.3f} s {cost.megabytes:5.0f} MB  {label[:80]}", flush=True)


if __name__ == "__main__":
    main()
