"""Rows that an edit could not find are restored all the same, and no one else gains by it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.dumping import WAYS, copy

DOMAIN = "CREATE DOMAIN d AS text CHECK (public.check_pattern('f', VALUE) > 0);"
ROW = "INSERT INTO t VALUES ('123')"
HIDDEN = """CREATE FUNCTION ok(v text) RETURNS boolean LANGUAGE plpgsql
    SET search_path = public AS $$
    DECLARE score float8;
    BEGIN
        EXECUTE 'SELECT check_' || 'pattern($1, $2)' INTO score USING 'f', v;
        RETURN score > 0;
    END $$;
    CREATE TABLE t (v text CHECK (public.ok(v)));"""
USES = {
    "dynamic SQL": HIDDEN + ROW,
    "a cast in a check": f"{DOMAIN} CREATE TABLE t (v text CHECK (v::d IS NOT NULL)); {ROW}",
    "a cast in a generated column": f"""{DOMAIN}
        CREATE TABLE t (v text, w text GENERATED ALWAYS AS (v::d) STORED); {ROW}""",
    "a default": f"""{DOMAIN} CREATE TABLE t (v text, w d[] DEFAULT '{{123}}');
        INSERT INTO t VALUES ('123', NULL)""",
    "a range": f"""{DOMAIN} CREATE TYPE span AS RANGE (SUBTYPE = d);
        CREATE TABLE t (v text, w span); INSERT INTO t VALUES ('123', '[123,456]')""",
}
DUMP_SETTINGS = """SET check_function_bodies = off; SET row_security = off;
    SET client_min_messages = warning"""


@pytest.fixture(autouse=True)
def loose(db):
    db.save("f", "3 to 5 digits")


def tighten(db):
    db.save("f", "5 digits")


def restored(db, new_database, way="plain"):
    target = new_database("TEMPLATE template0")
    copy(db, target, *WAYS[way])
    assert target.rows("TABLE t") == db.rows("TABLE t") != []
    return target


@pytest.mark.parametrize("way", ["plain", "inserts", "parallel"])
@pytest.mark.parametrize("use", USES)
def test_a_use_that_the_edit_missed(db, new_database, use, way):
    db.run(USES[use])
    tighten(db)
    assert restored(db, new_database, way).score("f", "123") == 0


@pytest.mark.parametrize(
    "condition",
    [
        "check_pattern('f', v) = 0",
        "check_pattern('f', v) < 1",
        "(check_pattern('f', v) > 0) = (length(v) = 5)",
    ],
)
def test_a_constraint_that_wants_a_low_score(db, new_database, condition):
    tighten(db)
    db.run(f"CREATE TABLE t (v text CHECK ({condition})); {ROW}")
    restored(db, new_database)


def test_a_value_that_has_become_questionable(db, new_database):
    db.run(f"""{DOMAIN.replace("> 0", "= 1")} CREATE TABLE t (v text CHECK (v::d IS NOT NULL),
        CHECK (coalesce(check_pattern('f', v), 0) > 0)); {ROW}""")
    db.save("f", "3 to 5 digits, often more than 500")
    restored(db, new_database)


def test_a_restored_database_restores_too(db, new_database):
    db.run(USES["dynamic SQL"])
    tighten(db)
    assert restored(restored(db, new_database), new_database).error(ROW).sqlstate == "23514"


def test_a_format_that_was_dropped_while_in_use(db, new_database):
    db.run(f"{USES['dynamic SQL']}; SELECT topes_drop('f')")
    assert restored(db, new_database).error(ROW).sqlstate == "42704"


@pytest.mark.parametrize(
    "table",
    [
        "CREATE TABLE t (v d)",
        "CREATE TABLE t (v d) PARTITION BY LIST (v); CREATE TABLE p PARTITION OF t DEFAULT",
    ],
)
def test_an_insert_that_was_waiting_for_the_edit(db, new_database, table):
    db.run(f"{DOMAIN} {table}")
    writer = db.another()
    writer.run("PREPARE p (d) AS INSERT INTO t VALUES ($1)")
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            tighten(db)
            insert = pool.submit(writer.run, "EXECUTE p('123')")
            db.wait_for("bool_or(NOT granted) FROM pg_locks")
        insert.result()
    restored(db, new_database)


@pytest.mark.parametrize(
    ("before", "meanwhile"),
    [
        (
            "CREATE TABLE model (v text); SELECT topes_enforce('model', 'v', 'f')",
            f"CREATE TABLE t (LIKE model INCLUDING ALL); {ROW}",
        ),
        (f"CREATE TABLE t (v text); {ROW}", "ALTER TABLE t ADD CHECK (check_pattern('f', v) > 0)"),
        (
            f"""CREATE DOMAIN d AS text; CREATE TABLE t (v d); {ROW};
                ALTER DOMAIN d ADD CONSTRAINT c CHECK (check_pattern('f', VALUE) > 0) NOT VALID""",
            "ALTER DOMAIN d VALIDATE CONSTRAINT c",
        ),
    ],
)
def test_a_use_that_was_not_yet_committed(db, new_database, before, meanwhile):
    db.run(before)
    with db.connection.transaction():
        db.run(meanwhile)
        tighten(db.another())
    restored(db, new_database)


def test_a_materialized_view_is_filled_by_the_current_format(db, new_database):
    tighten(db)
    db.run(f"""CREATE TABLE t (v text); {ROW};
        CREATE MATERIALIZED VIEW m AS SELECT check_pattern('f', v) FROM t""")
    for way in ("plain", "one transaction"):
        assert restored(db, new_database, way).column("TABLE m") == [0]


@pytest.mark.parametrize("guard", ["check", "trigger"])
def test_a_dumps_settings_open_no_other_door(db, guard):
    db.run(f"CREATE TABLE t (v text); SELECT topes_enforce('t', 'v', 'f', '{guard}')")
    db.run("GRANT ALL ON t TO visitor")
    tighten(db)
    visitor = db.as_role("visitor")
    visitor.run(f"{DUMP_SETTINGS}; SET topes.ddl = 'CREATE TABLE'")
    assert visitor.error(ROW).sqlstate == "23514"
    db.run(DUMP_SETTINGS)
    assert db.score("f", "123") == 0
    assert db.error("INSERT INTO t VALUES ('never valid')").sqlstate == "23514"
    db.run(ROW)


def test_a_version_that_is_deleted_leaves_the_dump(db):
    db.save("f", '5 digits, followed by "whisper"')
    tighten(db)
    assert "whisper" in db.server.run("pg_dump", "--schema-only", db.name)
    db.run("DELETE FROM topes.versions")
    assert "whisper" not in db.server.run("pg_dump", db.name)
