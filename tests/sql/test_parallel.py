"""Before PostgreSQL 17, a query from Python in a parallel plan corrupts the interpreter."""

from pathlib import Path

import pytest

import topes_py
from tests.database import parallel_settings

TABLE = """
CREATE TABLE t (id int, v text, w text) PARTITION BY HASH (id);
CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO t SELECT n, 10000 + n, 'AB-' || n FROM generate_series(1, 30000) n;
CREATE FUNCTION mislabelled(examples text[]) RETURNS text LANGUAGE plpgsql PARALLEL SAFE
AS $$ BEGIN RETURN topes_infer(examples); END $$"""


@pytest.mark.parametrize(
    "query",
    [
        "SELECT col, fits FROM topes_profile('t')",
        "SELECT count(*) FROM topes_audit('t', 'v')",
        "SELECT check_pattern('f', 'x'), mislabelled(array_agg(v ORDER BY v)) FROM t",
    ],
)
def test_a_parallel_plan_changes_nothing(db, query):
    db.save("f", "5 digits")
    db.run(TABLE)
    expected = db.rows(query)
    for name, value in parallel_settings(db.connection).items():
        db.run(f"SET {name} = {value}")
    assert db.rows(query) == db.rows(query) == expected


def test_python_runs_no_query():
    modules = [file.read_text("utf-8") for file in Path(topes_py.__file__).parent.rglob("*.py")]
    assert modules
    assert not [code for code in modules if "plpy." in code]
