"""The whole way works whatever the encoding, type and collation, and it can be stopped."""

import time
from threading import Timer

import pytest

CASELESS = """CREATE COLLATION caseless
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"""


@pytest.mark.parametrize(
    ("encoding", "setup", "kind"),
    [
        ("LATIN1", "", "text"),
        ("SQL_ASCII", "", "text"),
        ("UTF8", "", "char(9)"),
        ("UTF8", "CREATE EXTENSION citext", "citext"),
        ("UTF8", "", 'text COLLATE "und-x-icu"'),
        ("UTF8", CASELESS, "text COLLATE caseless"),
    ],
    ids=["LATIN1", "SQL_ASCII", "char", "citext", "ICU", "nondeterministic"],
)
def test_the_whole_way(new_database, encoding, setup, kind):
    db = new_database(f"TEMPLATE template0 ENCODING '{encoding}'")
    if "COLLATE" in kind and not db.one("SELECT bool_or(collname = 'und-x-icu') FROM pg_collation"):
        setup, kind = "", 'text COLLATE "POSIX"'  # conda-forge builds its older majors without ICU.
    db.run(f"CREATE EXTENSION topes CASCADE; {setup}; CREATE TABLE t (v {kind})")
    db.save("f", '2 capital letters, followed by "-". 3 digits')
    db.run("INSERT INTO t SELECT 'AB-' || n FROM generate_series(100, 300) n")
    db.run("INSERT INTO t VALUES ('\u00c9B-101'), ('\u00e9b-101'), ('ab-101'), ('Ab-101')")
    assert db.one("SELECT sampled FROM topes_profile('t')") == 205
    assert db.one("SELECT topes_infer_agg(v) = topes_infer(array_agg(v)::text[]) FROM t")
    assert db.rows("SELECT value, suggestion FROM topes_audit('t', 'v', 'f')") == [
        ("Ab-101", "AB-101"),
        ("ab-101", "AB-101"),
        ("\u00e9b-101", "\u00c9B-101"),
    ]
    assert db.error("SELECT topes_enforce('t', 'v', 'f')").message_detail.startswith("3 rows")
    db.run("UPDATE t SET v = topes_reformat('f', v)")
    for method in ("trigger", "check"):
        db.run("SELECT topes_enforce('t', 'v', 'f', %s)", method)
        assert db.error("UPDATE t SET v = 'ab-101' WHERE v = 'AB-101'").column_name == "v"
    assert db.error("SELECT topes_save('f', '1 digit')").message_detail.startswith("205 rows")


@pytest.mark.parametrize("how", ["timeout", "cancel"])
@pytest.mark.parametrize(
    "query",
    [
        "SELECT topes_infer(array_agg(v)) FROM t, generate_series(1, 50)",
        "SELECT topes_infer_agg(v) FROM t, generate_series(1, 50)",
        "SELECT * FROM topes_profile('t', 1000000)",
        "SELECT * FROM topes_audit('t', 'v', 'f')",
    ],
)
def test_long_work_stops_within_a_second(db, query, how):
    db.save("f", "1 digit")
    db.run("""CREATE TABLE t AS SELECT v, v AS a, v AS b, v AS c, v AS d, v AS e, v AS f, v AS g
        FROM generate_series(1, 150000) n, md5(n::text) v""")
    delay = 0.4
    if how == "timeout":
        db.run(f"SET statement_timeout = '{delay}s'")
    else:
        Timer(delay, db.connection.cancel).start()
    start = time.monotonic()
    assert db.error(query).sqlstate == "57014"
    assert time.monotonic() - start < delay + 1
