import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.dumping import copy

GENERATED = "SELECT count(*) FROM pg_proc WHERE proname ~ '^[a-z]+_.*_[0-9a-f]{16}$'"

# Each gives the score of '1234', after its setup has run on the same connection.
READERS = {
    "query": ("SELECT", "SELECT check_pattern('f', '1234')"),
    "prepared": ("PREPARE p AS SELECT check_pattern('f', v) FROM t", "EXECUTE p"),
    "prepared, by name": ("PREPARE p AS SELECT check_pattern(name, v) FROM t", "EXECUTE p"),
    "plpgsql": (
        """CREATE FUNCTION g(v text) RETURNS float8 LANGUAGE plpgsql
           AS $$ BEGIN RETURN check_pattern('f', v); END $$""",
        "SELECT g('1234')",
    ),
    "plpgsql, by name": (
        """CREATE FUNCTION g(name text) RETURNS float8 LANGUAGE plpgsql
           AS $$ BEGIN RETURN check_pattern(name, '1234'); END $$""",
        "SELECT g('f')",
    ),
    "domain": (
        """CREATE DOMAIN d AS text CHECK (check_pattern('f', VALUE) > 0);
           CREATE FUNCTION g(v text) RETURNS float8 LANGUAGE plpgsql AS $$
           BEGIN PERFORM v::d; RETURN 1; EXCEPTION WHEN check_violation THEN RETURN 0; END $$""",
        "SELECT g('1234')",
    ),
}


@pytest.fixture(params=READERS)
def reader(request, db):
    """Another connection, with its plans cached, and the query by which it scores '1234'."""
    db.save("f", "5 digits")
    db.run("CREATE TABLE t AS SELECT 'f' AS name, '1234' AS v")
    setup, query = READERS[request.param]
    other = db.another()
    other.run(setup)
    assert {other.one(query) for _ in range(10)} == {0}
    return other, query


def test_a_committed_edit_is_seen_at_once(db, reader):
    other, query = reader
    with db.connection.transaction():
        db.save("f", "4 digits")
        assert other.one(query) == 0
    assert other.one(query) == 1


def test_a_rolled_back_edit_is_seen_by_no_one(db, reader):
    other, query = reader
    with other.connection.transaction():
        assert other.one(query) == 0
        with other.connection.transaction(force_rollback=True):
            other.save("f", "4 digits")
            assert other.one(query) == 1
        assert other.one(query) == 0
    assert (other.one(query), db.score("f", "1234")) == (0, 0)


def test_an_open_transaction_sees_a_committed_edit(db):
    db.save("f", "5 digits")
    other = db.another()
    with other.connection.transaction():
        assert other.score("f", "1234") == 0
        db.save("f", "4 digits")
        assert other.score("f", "1234") == 1


@pytest.mark.parametrize("second_name", ["f", "g"])
def test_a_second_save_waits_for_the_first(db, second_name):
    other = db.another()
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            db.save("f", "1 digit")
            second = pool.submit(other.save, second_name, "2 digits")
            while not second.done() and not db.one("SELECT bool_or(NOT granted) FROM pg_locks"):
                time.sleep(0.01)
        second.result()
    assert db.score(second_name, "12") == 1
    assert db.score("f", "1") == (second_name != "f")


def test_many_concurrent_saves_and_drops_all_succeed(db):
    def work(connection, worker):
        for step in range(1, 9):
            connection.save(f"f{worker}.{step}", f"{step} digits")
            connection.save("shared", f"{step} digits")
        connection.run("SELECT topes_drop(%s)", f"f{worker}.1")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [db.another() for _ in range(4)], range(4)))
    query = """SELECT check_pattern(name, repeat('1', right(name, 1)::int))
               FROM topes.formats WHERE name <> 'shared'"""
    assert db.column(query) == [1] * 28
    assert db.python_calls(query) == 0


def test_a_save_from_an_old_snapshot_keeps_other_formats_working(db):
    db.run("SELECT topes_save('old' || n, '1 digit') FROM generate_series(1, 20) n")
    other = db.another()
    other.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.run("SELECT topes_drop(name) FROM topes.formats")
    db.run("SELECT topes_save('new' || n, '1 digit') FROM generate_series(1, 20) n")
    other.run("SELECT topes_save('late' || n, '1 digit') FROM generate_series(1, 20) n; COMMIT")
    assert db.column("SELECT check_pattern(name, '7') FROM topes.formats") == [1] * 40


def test_the_table_can_be_changed_directly(db):
    db.run(
        "INSERT INTO topes.formats VALUES ('a', 'two digits'), ('b', '1 letter'), ('c', '1 letter')"
    )
    assert db.one("SELECT topes_describe('a')") == "Usually like 12:\n  Part 1 is 2 digits."
    db.run("UPDATE topes.formats SET name = 'renamed' WHERE name = 'a'")
    assert db.score("renamed", "12") == 1
    assert db.error("SELECT check_pattern('a', '12')").sqlstate == "42704"
    db.run("DELETE FROM topes.formats WHERE name = 'b'")
    assert db.one(GENERATED) == 10
    db.run("TRUNCATE topes.formats")
    assert db.one(GENERATED) == 0


def test_names_differ_by_case_and_far_from_their_start(db):
    names = ["Zip", "zip", "\U0001f600" * 199 + "a", "\U0001f600" * 199 + "b"]
    for size, name in enumerate(names, start=1):
        db.save(name, f"{size} digits")
    assert [db.score(name, "1" * size) for size, name in enumerate(names, start=1)] == [1] * 4


def test_dropping_the_extension_leaves_nothing(db):
    db.save("f", "5 digits")
    db.run("DROP EXTENSION topes")
    assert db.one("SELECT to_regnamespace('topes')") is None
    db.run('CREATE SCHEMA "My Tools"; CREATE EXTENSION topes SCHEMA "My Tools"')
    db.run("""SELECT "My Tools".topes_save('f', '1 digit')""")
    assert db.one("""SELECT "My Tools".check_pattern('f', '1')""") == 1


def test_the_extension_can_go_into_its_own_schema(db, new_database):
    db.run("DROP EXTENSION topes; CREATE SCHEMA topes; CREATE EXTENSION topes SCHEMA topes")
    db.run("""CREATE TABLE t AS SELECT '7' AS v;
        SELECT topes.topes_save('f', '1 digit'), topes.topes_enforce('t', 'v', 'f')""")
    target = new_database("TEMPLATE template0")
    copy(db, target)
    assert target.as_role("visitor").one("SELECT topes.check_pattern('f', '7')") == 1
    assert target.error("INSERT INTO t VALUES ('x')").sqlstate == "23514"


@pytest.mark.parametrize(
    "tampering",
    [
        "ALTER SCHEMA topes OWNER TO visitor",
        "GRANT CREATE ON SCHEMA topes TO PUBLIC",
        "CREATE FUNCTION topes.digest(int, name) RETURNS int RETURN 0",
    ],
)
def test_a_schema_that_others_have_had_a_hand_in_is_refused(db, tampering):
    db.run(f"DROP EXTENSION topes; CREATE SCHEMA topes; {tampering}")
    assert db.error("CREATE EXTENSION topes SCHEMA topes").sqlstate == "42P06"


def test_every_function_has_a_comment(db):
    uncommented = """SELECT objid::regprocedure::text FROM pg_depend
        WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'topes')
          AND classid = 'pg_proc'::regclass AND obj_description(objid, 'pg_proc') IS NULL"""
    assert db.column(uncommented) == []


def test_xml_goes_out_and_comes_back(db):
    english = db.save("f", 'The day is 2 digits, never more than 31, followed by "<&>"')
    assert db.one("SELECT topes_from_xml(topes_to_xml('f'))") == english


def test_only_xml_needs_lxml(db):
    db.run("SET max_parallel_workers_per_gather = 0")  # A worker would have a Python of its own.
    db.run("""DO $$ import sys; sys.modules["lxml"] = None $$ LANGUAGE plpython3u""")
    db.learn("f", ["12", "34"])
    assert db.explain("f", "x")
    assert "python3-lxml" in db.error("SELECT topes_to_xml('f')").message_hint
