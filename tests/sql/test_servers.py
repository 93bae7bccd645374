"""Standbys, subscribers, shards, upgrades and crashes, each on servers of its own."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psycopg
import pytest

from tests.database import Database

SCHEMA = """
CREATE EXTENSION topes CASCADE;
SELECT topes_save('f', '5 digits');
CREATE TABLE t (id serial PRIMARY KEY, v text, w text);
SELECT topes_enforce('t', 'v', 'f'), topes_enforce('t', 'w', 'f', 'trigger');
"""
ROWS = "INSERT INTO t (v, w) SELECT n, n FROM generate_series(10001, 10100) n"


def assert_enforced(db):
    assert db.one("SELECT count(*) FROM t") == 100
    for column in "vw":
        assert db.error(f"INSERT INTO t (id, {column}) VALUES (0, '1')").column_name == column


def test_a_hot_standby_checks_audits_and_follows_edits(new_server):
    primary = new_server()
    primary.run(SCHEMA + ROWS)
    standby = new_server(
        lambda made: made.run(
            "pg_basebackup", "-d", primary.server.dsn, "-D", "data", "-R", "-N", "-c", "fast"
        )
    )
    assert standby.rows("SELECT * FROM topes_audit('t', 'v')") == []
    assert standby.column("SELECT fits FROM topes_profile('t')") == [1, 1]
    assert standby.score("f", "123456") == 0
    primary.save("f", "5 to 6 digits")
    standby.wait_for("check_pattern('f', '123456') = 1")
    standby.run("SELECT pg_promote()")
    assert_enforced(standby)


@pytest.mark.parametrize("isolation", ["read committed", "repeatable read"])
def test_logical_replication_carries_rows_and_formats(new_server, isolation):
    publisher = new_server(wal_level="logical")
    subscriber = new_server(default_transaction_isolation=isolation)
    publisher.run(SCHEMA + ROWS)
    publisher.run("CREATE PUBLICATION p FOR TABLE t, topes.formats, topes.versions")
    subscriber.run(SCHEMA)
    source = psycopg.sql.quote(publisher.server.dsn)
    subscriber.run(
        f"CREATE SUBSCRIPTION s CONNECTION {source} PUBLICATION p WITH (copy_data=false)"
    )
    publisher.save("f", "5 to 6 digits")
    publisher.run("DELETE FROM t; " + ROWS.replace("n, n", "n * 10, n * 10"))
    subscriber.wait_for("count(*) = 100 FROM t")
    assert subscriber.rows("TABLE topes.versions") == publisher.rows("TABLE topes.versions")
    assert_enforced(subscriber)


def test_pg_upgrade_keeps_enforcement(new_server, bindir):
    old = new_server()
    old.run(SCHEMA + ROWS)
    old.server.run("pg_ctl", "stop", "--wait")

    def upgrade(made):
        made.initialize()
        data = old.server.directory / "data"
        made.run("pg_upgrade", "-b", bindir, "-B", bindir, "-d", data, "-D", "data")

    new = new_server(upgrade)
    assert_enforced(new)
    assert new.error("SELECT topes_save('f', '1 digit')").sqlstate == "23514"
    new.save("f", "5 to 6 digits")
    new.run("DROP TABLE t; DROP EXTENSION topes")


def test_shards_filter_their_own_rows(new_server, db):
    shard = new_server()
    shard.run(SCHEMA + "CREATE TABLE far (id int, v text)")
    db.save("f", "5 digits")
    db.run(f"""CREATE EXTENSION postgres_fdw;
        CREATE SERVER shard FOREIGN DATA WRAPPER postgres_fdw
            OPTIONS (host '{shard.server.directory}', port '5432', dbname 'postgres');
        CREATE USER MAPPING FOR postgres SERVER shard;
        CREATE TABLE t (id int, v text) PARTITION BY RANGE (id);
        CREATE TABLE near PARTITION OF t FOR VALUES FROM (0) TO (500);
        CREATE FOREIGN TABLE far PARTITION OF t DEFAULT SERVER shard;
        INSERT INTO t SELECT n, 10000 + n * 71 FROM generate_series(1, 1000) n;
        INSERT INTO t VALUES (1, 'here'), (900, 'there')""")
    assert db.one("SELECT topes_infer_agg(v) = topes_infer(array_agg(v)) FROM t")
    assert db.one("SELECT sampled FROM topes_profile('t')") == 1002
    for fmt in ("f", None):
        assert db.column("SELECT value FROM topes_audit('t', 'v', %s)", fmt) == ["here", "there"]

    query = db.one("SELECT topes.suspects('t', 'v', topes_describe('f'))")
    plan = db.column("EXPLAIN (ANALYZE, VERBOSE) " + query)
    start = next(index for index, line in enumerate(plan) if "Foreign Scan" in line)
    remote = " ".join(plan[start:])
    assert " rows=1" in plan[start].partition("actual")[2]
    assert "~" in remote.partition("Remote SQL")[2]
    assert "Rows Removed" not in remote

    assert db.error("SELECT topes_enforce('t', 'v', 'f', 'check')").sqlstate == "42809"
    assert db.error("SELECT topes_enforce('t', 'v', 'f')").message_detail.startswith("2 rows")
    db.run("DELETE FROM t WHERE v LIKE '%here'; SELECT topes_enforce('t', 'v', 'f')")
    shard.run("SELECT topes_enforce('far', 'v', 'f', threshold => 1)")
    for row in ("(1, 'x')", "(900, 'x')"):
        assert db.error(f"INSERT INTO t VALUES {row}").sqlstate == "23514"
    shard.run("SELECT topes_release('far', 'v')")
    assert db.error("INSERT INTO t VALUES (900, 'x')").table_name == "far"
    assert db.one("SELECT count(*) FROM t") == 1000


@pytest.mark.parametrize("method", ["check", "trigger"])
def test_a_crash_amid_writes_and_edits_loses_nothing_and_admits_nothing(new_server, method):
    db = new_server()
    db.run(f"""CREATE EXTENSION topes CASCADE; SELECT topes_save('f', '4 digits');
        CREATE TABLE t (id serial, v text); CREATE TABLE edits (last_id int, size int);
        SELECT topes_enforce('t', 'v', 'f', '{method}', new_rows_only => true)""")
    committed = []

    def write(writer):
        with suppress(psycopg.OperationalError):
            for value in itertools.cycle(["1234", "12345"]):
                with suppress(psycopg.errors.CheckViolation):
                    insert = "INSERT INTO t (v) VALUES (%s) RETURNING id"
                    committed.append(writer.connection.execute(insert, [value], prepare=True))

    def edit(editor):
        with suppress(psycopg.OperationalError):
            for size in itertools.cycle([5, 4]):
                editor.run(f"""SELECT pg_sleep(0.05); SELECT topes_save('f', '{size} digits');
                    INSERT INTO edits SELECT coalesce(max(id), 0), {size} FROM t""")

    postmaster = int((db.server.directory / "data" / "postmaster.pid").read_text().split()[0])
    with ThreadPoolExecutor(9) as pool:
        jobs = [pool.submit(job, db.another()) for job in [edit, *[write] * 8]]
        try:
            db.wait_for("count(*) >= 8 FROM edits")
        finally:
            for pid in [postmaster, *db.column("SELECT pid FROM pg_stat_activity")]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        for job in jobs:
            job.result()

    with closing(restarted(db.server)) as after:
        assert {cursor.fetchone()[0] for cursor in committed} <= set(
            after.column("SELECT id FROM t")
        )
        in_force = """coalesce((SELECT size FROM edits WHERE last_id < id
                                ORDER BY last_id DESC, ctid DESC LIMIT 1), 4)"""
        assert after.rows(f"SELECT * FROM t WHERE length(v) <> {in_force}") == []
        assert after.one("SELECT count(DISTINCT v) FROM t") == 2
        assert after.one("SELECT format = topes_describe(name) FROM topes.formats")


def restarted(server):
    # Where nothing reaps the dead postmaster, its process would seem to hold the locks still.
    for lock in ("data/postmaster.pid", ".s.PGSQL.5432.lock"):
        (server.directory / lock).unlink()
    server.start()
    return Database(server, "postgres")
