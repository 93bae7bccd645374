"""Changes to formats and guards give way to the application."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

EDIT = "SELECT topes_save('f', '4 to 5 digits')"
SOMEONE_WAITS = "bool_or(NOT granted) FROM pg_locks"


@pytest.fixture(autouse=True)
def tables(db):
    db.save("f", "5 digits")
    db.run("""CREATE TABLE t (k int, v text, w text) PARTITION BY LIST (k);
        CREATE TABLE a PARTITION OF t FOR VALUES IN (1);
        CREATE TABLE b PARTITION OF t FOR VALUES IN (2);
        SELECT topes_enforce('t', 'v', 'f')""")


def insert(table):
    return f"INSERT INTO {table} VALUES ({'_ab'.index(table)}, '98011')"


@pytest.mark.parametrize(("first", "second"), ["ab", "ba"])
@pytest.mark.parametrize(
    "change",
    [
        EDIT,
        "SELECT topes_enforce('t', 'w', 'f')",
        "SELECT topes_enforce('t', 'v', 'f', 'trigger')",
        "SELECT topes_release('t', 'v')",
        "SELECT topes_watch('t')",
    ],
)
def test_a_writer_of_two_tables_and_a_change_both_succeed(db, change, first, second):
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            db.run(insert(first))
            changing = pool.submit(db.another().run, change)
            db.wait_for(SOMEONE_WAITS)
            db.run(insert(second))
        changing.result()


def test_a_change_that_cannot_give_way_is_the_one_to_fail(db):
    dba, watcher = db.another(), db.another()
    db.run(f"BEGIN; {insert('b')}")
    dba.run("BEGIN; LOCK a IN SHARE MODE")
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(db.run, insert("a"))
        watcher.wait_for(SOMEONE_WAITS)
        assert dba.error(EDIT).sqlstate == "40P01"
        writing.result()


@pytest.mark.parametrize("method", ["check", "trigger"])
@pytest.mark.parametrize("columns", ["vw", "ww"])
def test_two_guards_can_be_added_at_once(db, method, columns):
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            db.run(insert("a"))
            enforcing = f"SELECT topes_enforce('t', %s, 'f', '{method}')"
            calls = [pool.submit(db.another().run, enforcing, column) for column in columns]
            db.wait_for("count(*) = 2 FROM pg_locks WHERE NOT granted")
        for call in calls:
            call.result()
    assert db.one("SELECT count(*) FROM topes.enforced WHERE NOT inherited") == 2


def test_lock_timeout_is_obeyed(db):
    db.run(f"BEGIN; {insert('b')}")
    refusal = db.another().error(f"SET lock_timeout = '50ms'; {EDIT}")
    assert (refusal.sqlstate, "public.b" in refusal.message_primary) == ("55P03", True)


def test_a_change_leaves_lock_timeout_as_it_was(db):
    db.run(f"BEGIN; SET LOCAL lock_timeout = '1min'; {EDIT}")
    assert db.one("SHOW lock_timeout") == "1min"


def test_an_edit_does_not_wait_for_readers_under_forced_row_security(db):
    db.run("ALTER TABLE a OWNER TO visitor, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    db.run("BEGIN; TABLE a")
    db.another().run(f"SET lock_timeout = '10s'; {EDIT}")
    assert db.score("f", "1234") == 1


def test_an_edit_gets_through_writers_that_cross(db):
    def write(writer, order):
        while not edited.is_set():
            writer.run(f"{insert(order[0])}; SELECT pg_sleep(0.02); {insert(order[1])}")

    edited = Event()
    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, db.another(), order) for order in ["ab", "ba"] * 4]
        try:
            db.wait_for("count(*) > 16 FROM t")
            db.run(EDIT)
        finally:
            edited.set()
        for writer in writers:
            writer.result()
    assert db.score("f", "1234") == 1


def test_a_new_partition_and_a_new_format_do_not_wait_for_each_other(db):
    db.run("BEGIN; SELECT topes_save('g', '1 digit')")
    other = db.another()
    other.run("SET lock_timeout = '10s'; CREATE TABLE c PARTITION OF t DEFAULT")
    assert other.error("INSERT INTO c VALUES (3, 'x')").sqlstate == "23514"
