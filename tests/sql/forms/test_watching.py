from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.dumping import copy
from topes_py.server import cluster

ROWS = "INSERT INTO trips SELECT 'u' || n, '{}', '{}', 'x' FROM generate_series(1, 5) n"


@pytest.fixture
def trips(db):
    db.run("CREATE TABLE trips (who text, city text, state text, password text)")
    db.run(ROWS.format("Boston", "MA"))
    assert db.one("SELECT topes_watch('trips', 'who')") == "trips"
    db.run(ROWS.format("Austin", "TX"))


def test_old_and_new_rows_are_learned_until_stopped(forms, db, trips):
    db.run("SELECT topes_unwatch('trips')")
    db.run(ROWS.format("Reno", "NV"))
    assert forms.filled_in("trips", "state", "new", city="Boston") == "MA"
    assert forms.filled_in("public.trips", "state", "new", city="Austin") == "TX"
    assert "NV" not in forms.values("trips", "state", "new", city="Reno")
    assert forms.values("trips", "password", "u1") == []
    db.run("SELECT topes_unwatch('trips', erase => true)")
    assert db.rows("TABLE topes.cells") == []


def test_only_readers_get_suggestions(forms, db, trips, role):
    ask = f"SET ROLE {role}; SELECT topes_suggest('trips', 'state')"
    assert db.error(ask).sqlstate == "42501"
    db.run(f"GRANT SELECT ON trips TO {role}; SET ROLE {role}")
    assert forms.values("trips", "state", None) == ["TX", "MA"]
    db.run("RESET ROLE; ALTER TABLE trips ENABLE ROW LEVEL SECURITY")
    assert db.error(ask).sqlstate == "42501"


@pytest.mark.parametrize(
    ("change", "is_open"),
    [
        ("RENAME pay TO old; ALTER TABLE staff ADD pay text", False),
        ("RENAME pay TO old; ALTER TABLE staff RENAME note TO pay", False),
        ("DROP pay, ADD pay text", False),
        ("DROP note", True),
        ("RENAME note TO remark", True),
    ],
)
def test_a_right_on_a_new_column_does_not_open_its_namesake(db, new_database, change, is_open):
    db.run(f"""CREATE TABLE staff AS SELECT 'x' AS note, '51234' AS pay;
        SELECT topes_watch('staff', columns => '{{pay}}');
        ALTER TABLE staff {change}; GRANT SELECT (pay) ON staff TO visitor""")
    restored = new_database("TEMPLATE template0")
    copy(db, restored)
    ask = "SELECT value FROM topes_suggest('staff', 'pay')"
    for database in (db, restored):
        database.run("ALTER TABLE staff ADD more text")
        visitor = database.as_role("visitor")
        assert database.column(ask) == ["51234"]
        if not is_open:
            assert visitor.error(ask).sqlstate == "42501"
            database.run("SELECT topes_watch('staff', columns => '{pay}')")
        assert ("51234" in visitor.column(ask)) == is_open


def test_a_dropped_table_is_forgotten(forms, db, trips):
    db.run("DROP TABLE trips")
    assert forms.values("trips", "state", "u1") == []
    db.run("SELECT topes_map()")
    assert db.rows("TABLE topes.submissions") == []


@pytest.mark.parametrize("dumps", [[[]], [["-s"], ["-a"]], [["-s"], ["-a", "--disable-triggers"]]])
def test_a_restore_keeps_the_model_and_the_watch(db, trips, new_database, dumps):
    db.run("""CREATE SCHEMA z; CREATE TABLE z.late AS SELECT 'loaded after the model' AS v;
        SELECT topes_watch('z.late')""")
    target = new_database("TEMPLATE template0")
    for options in dumps:
        copy(db, target, ["-Fc", *options], ["-j4"] if not options else [])
    ask = "SELECT * FROM topes_suggest('trips', 'state', '{}', 'u1')"
    assert target.rows(ask) == db.rows(ask) != []
    target.run(ROWS.format("Reno", "NV"))
    assert target.one("SELECT count(*) FROM topes.submissions") == 16
    target.run("DROP EXTENSION topes")
    assert target.rows("SELECT tgname FROM pg_trigger WHERE tgrelid = 'trips'::regclass") == []


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ("CREATE TEMP TABLE other (v text); SELECT topes_watch('other')", []),
        ("CREATE TABLE other (v text); SELECT topes_watch('other')", ["-T", "other"]),
        ("CREATE TABLE other (v text); SELECT topes_watch('other'); DROP TABLE other", []),
        ('ALTER TABLE trips RENAME TO "T"; CREATE TABLE trips (v text)', []),
        ("CREATE SCHEMA a; ALTER TABLE trips SET SCHEMA a; ALTER SCHEMA a RENAME TO z", []),
    ],
)
def test_a_watch_is_restored_whatever_becomes_of_tables(db, trips, new_database, change, options):
    db.run(change)
    target = new_database("TEMPLATE template0")
    copy(db, target, options)
    watched = "SELECT relation::text FROM topes.watches WHERE form_name = 'trips'"
    assert target.one(watched) == db.one(watched)
    assert target.one("SELECT count(*) FROM topes_suggest('trips', 'state', '{}', 'u1')") == 2


def test_a_published_database_can_forget_and_map(forms, db, trips):
    db.run("SET client_min_messages = error; CREATE PUBLICATION p FOR ALL TABLES")
    forms.learn("f", "u1", town="Boston")
    db.run("SELECT topes_map(); SELECT topes_forget('u1'); SELECT topes_map()")
    db.run("SELECT topes_unwatch('trips', erase => true)")
    assert db.rows("TABLE topes.cells") == []


def test_eight_open_transactions_never_wait(db):
    writers = [db.another() for _ in range(8)]
    for writer in writers:
        writer.run("BEGIN; SET lock_timeout = '1s'")
    for turn in range(8):
        for n, writer in enumerate(writers):
            writer.run("""SELECT topes_learn(%s, '{"a": 1, "b": 2}', 'u')""", f"f{(n + turn) % 8}")
    for writer in writers:
        writer.run("COMMIT")
    assert db.one("SELECT count(*) FROM topes.cells") == 128


def test_eight_writers_lose_nothing_while_mappings_are_sought(db):
    def write(writer):
        for n in range(40):
            writer.run("SELECT topes_learn(%s, %s, 'u')", f"f{n % 3}", f'{{"a": {n}, "b": "x"}}')
            if n % 10 == 0:
                writer.run("SELECT topes_map()")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [db.another() for _ in range(8)]))
    assert db.one("SELECT count(*) FROM topes.cells") == 8 * 40 * 2


def test_mappings_do_not_open_a_closed_table(forms, db, trips, role):
    for user in ["u1", "u3", "u4"]:
        forms.learn("f", user, town="Boston")
    db.run(f"SELECT topes_map(); GRANT EXECUTE ON FUNCTION topes.act_for_users TO {role}")
    assert "Austin" in forms.values("f", "town", "u2")
    db.run(f"SET ROLE {role}")
    assert forms.values("f", "town", "u2") == ["Boston"]
    assert db.rows("TABLE topes.mappings") == []


def test_partitions_and_odd_columns_are_learned(forms, db):
    db.run("""CREATE TYPE mood AS ENUM ('calm');
        CREATE TABLE "T t" (k int, "a'%s" mood, long text, list int[]) PARTITION BY LIST (k);
        CREATE TABLE part PARTITION OF "T t" DEFAULT;
        SELECT topes_watch('"T t"', form => 't');
        INSERT INTO part VALUES (NULL, 'calm', repeat('x', 20000), '{1}')""")
    assert db.one("SELECT fields FROM topes.submissions") == {"k": "", "a'%s": "calm"}
    assert forms.values("t", "a'%s", None) == ["calm"]
    db.run("DROP EXTENSION topes")


def test_a_crash_keeps_what_was_committed(bindir):
    learn = "SELECT topes_learn('f', jsonb_build_object('a', %s::text))"
    with cluster.running(bindir) as server:
        with psycopg.connect(server.dsn, autocommit=True) as connection:
            connection.execute("CREATE EXTENSION topes CASCADE")
            connection.execute(learn, ["kept"])
            connection.execute("BEGIN")
            connection.execute(learn, ["lost"])
            server.stop()  # With no checkpoint.
            connection.close()
        server.start()
        with psycopg.connect(server.dsn) as connection:
            found = connection.execute("SELECT value FROM topes_suggest('f', 'a')").fetchall()
    assert found == [("kept",)]
