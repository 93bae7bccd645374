"""What release 0.1.0 stored opens whole, by an update or from its dump."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.dumping import OWNER, WAYS, copy, copy_as_owner
from topes_py.server import install

RELEASE = "25521aa"
MEMBERS = """
SELECT pg_describe_object(classid, objid, 0), deptype, CASE classid
    WHEN 'pg_proc'::regclass THEN (SELECT concat(obj_description(oid, 'pg_proc'),
        ARRAY(SELECT unnest(coalesce(proacl, acldefault('f', proowner)))::text ORDER BY 1),
        CASE WHEN prokind = 'f' THEN pg_get_functiondef(oid) END) FROM pg_proc WHERE oid = objid)
    WHEN 'pg_class'::regclass THEN (SELECT concat(pg_get_viewdef(oid),
        ARRAY(SELECT unnest(relacl)::text ORDER BY 1), relreplident,
        oid = ANY (extconfig),
        ARRAY(SELECT (attname, atttypid::regtype) FROM pg_attribute WHERE attrelid = objid
              ORDER BY attnum),
        ARRAY(SELECT (tgname, tgenabled) FROM pg_trigger WHERE tgrelid = objid AND NOT tgisinternal
              ORDER BY tgname)) FROM pg_class WHERE oid = objid) END
FROM pg_depend JOIN pg_extension e ON refobjid = e.oid AND refclassid = e.tableoid
WHERE extname = 'topes' AND classid <> 'pg_trigger'::regclass"""
FORMATS = """
SELECT topes_save('zip', '4 digits'), topes_save('zip', '5 digits'), topes_save('gone', '1 digit');
SELECT topes_drop('gone'), topes_save('pr\u00e9nom usuel', '1 to 20 letters')"""
DATA = """
CREATE DOMAIN zip AS text CHECK (check_pattern('zip', VALUE) > 0);
CREATE TABLE t (checked text, triggered text, by_hand zip, name text,
    CHECK (check_pattern('zip', name) = 0));
CREATE TYPE holder AS (one t);  -- This moves the table ahead of all the functions in a dump.
SELECT topes_enforce('t', 'checked', 'zip'), topes_enforce('t', 'triggered', 'zip', 'trigger');
SELECT topes_enforce('t', 'name', 'pr\u00e9nom usuel', warn => true);
INSERT INTO t SELECT n, n, n, 'Zo\u00e9' FROM generate_series(10001, 10100) n;
CREATE TABLE trips (who text, city text);
SELECT topes_watch('trips', 'who');
INSERT INTO trips SELECT 'u' || n, 'Boston' FROM generate_series(1, 5) n;
SELECT topes_learn('form', '{"town": "Reno"}', 'u1', 'private');
ALTER TABLE t OWNER TO editor; ALTER TABLE trips OWNER TO editor;
ALTER DOMAIN zip OWNER TO editor; ALTER TYPE holder OWNER TO editor"""
STORED = [
    *(f"TABLE topes.{table}" for table in ("formats", "versions", "submissions", "enforced")),
    "TABLE t",
    "SELECT form_name, form, tbl::text::regclass::text, user_column FROM topes.watches",
]


@pytest.fixture(scope="module")
def old_code(pytestconfig, server, bindir):
    """The release's own source, whose install script is put beside the current one."""
    folder = server.directory / RELEASE
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=pytestconfig.rootpath)
    folder.mkdir()
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    script = Path(install.ask(bindir / "pg_config", "sharedir"), "extension", "topes--0.1.0.sql")
    printing = "from topes_py.server.install import script; print(script())"
    script.write_bytes(subprocess.check_output([sys.executable, "-c", printing], cwd=folder))
    folder.chmod(0o755)
    script.chmod(0o644)
    yield folder
    script.unlink()


@pytest.fixture
def new_old_database(new_database, old_code):
    """Makes databases at 0.1.0. The first connection to each runs that release's Python."""

    def make(before="", options=""):
        old = new_database(f"TEMPLATE template0 OWNER {OWNER} {options}")
        old.run(f"{before}; CREATE EXTENSION topes VERSION '0.1.0' CASCADE")
        old.run("SELECT topes.import_from(%s)", str(old_code))
        old.run(FORMATS)
        old.run(DATA)
        return old

    return make


def updated(old):
    connection = old.another()
    connection.run("ALTER EXTENSION topes UPDATE")
    return connection


def stored(database):
    return [sorted(map(repr, database.rows(query))) for query in STORED]


def assert_works(database):
    for column in ("checked", "triggered", "by_hand", "name"):
        assert database.error(f"INSERT INTO t ({column}) VALUES ('1')").sqlstate == "23514"
    assert database.error("SELECT topes_save('zip', '1 digit')").sqlstate == "23514"
    with database.connection.transaction(force_rollback=True):
        database.save("zip", "1 to 5 digits")
        database.save("pr\u00e9nom usuel", "1 to 3 characters")
        database.run("INSERT INTO t VALUES ('1', '1', '1', '-')")
        assert database.error("INSERT INTO t (name) VALUES ('Anne')").sqlstate == "23514"
    with database.connection.transaction(force_rollback=True):
        database.run("INSERT INTO trips VALUES ('u9', 'Austin')")
        cities = database.column("SELECT value FROM topes_suggest('trips', 'city', '{}', 'u9')")
        assert set(cities) == {"Austin", "Boston"}
    towns = "SELECT value FROM topes_suggest('form', 'town', '{}', 'u1', space => 'private')"
    assert database.column(towns) == ["Reno"]


def test_an_updated_database_is_like_a_fresh_one(new_old_database, db):
    db.run(FORMATS)
    unlike = set(updated(new_old_database()).rows(MEMBERS)) ^ set(db.rows(MEMBERS))
    assert [name for name, *_ in unlike] == []


def test_guards_hold_between_the_install_and_the_update(new_old_database):
    refusal = new_old_database().another().error("INSERT INTO t VALUES ('1')")
    assert refusal.message_detail == "Part 1 has 1 digit; it must have 5."


@pytest.mark.parametrize("options", ["", "ENCODING 'SQL_ASCII'"])
def test_an_update_keeps_everything(new_old_database, new_database, options):
    old = new_old_database(options=options)
    before = stored(old)
    new = updated(old)
    for database in (new, copy_as_owner(new, new_database)):
        assert stored(database) == before
        assert_works(database)


@pytest.mark.parametrize("way", WAYS)
def test_its_dump_is_restored_whole(new_old_database, new_database, way):
    old, new = new_old_database(), new_database(f"TEMPLATE template0 OWNER {OWNER}")
    copy(old, new, *WAYS[way])
    assert stored(new) == stored(old)
    assert_works(new)
    if way == "plain":
        assert stored(copy_as_owner(new, new_database)) == stored(old)


def test_its_dump_is_restored_with_rows_that_an_edit_missed(new_old_database, new_database):
    old, new = new_old_database(), new_database("TEMPLATE template0")
    old.run("""CREATE TABLE stale (v text CHECK (v::zip IS NOT NULL));
        INSERT INTO stale VALUES ('98011'); SELECT topes_save('zip', '5 digits, at most 20000')""")
    copy(old, new)
    assert new.column("TABLE stale") == ["98011"]


def test_what_was_granted_outlasts_an_update_and_a_dump(new_old_database, new_database):
    old = new_old_database()
    old.run("""GRANT EXECUTE ON FUNCTION topes.act_for_users TO visitor;
        GRANT INSERT ON topes.formats, topes.tokens TO visitor;
        REVOKE EXECUTE ON FUNCTION topes_forget FROM PUBLIC""")
    restored = new_database("TEMPLATE template0")
    copy(updated(old), restored)
    assert restored.rows("""SELECT
        has_function_privilege('visitor', 'topes.act_for_users()', 'EXECUTE'),
        has_table_privilege('visitor', 'topes.formats', 'INSERT'),
        has_table_privilege('visitor', 'topes.tokens', 'INSERT'),
        has_function_privilege('visitor', 'topes_forget'::regproc, 'EXECUTE')""") == [
        (True, True, True, False)
    ]


def test_an_update_takes_back_what_default_privileges_gave(new_old_database):
    new = updated(
        new_old_database("""ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO visitor;
            ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO visitor""")
    )
    for query in ("TABLE topes.submissions", "SELECT topes.act_for_users()"):
        assert new.as_role("visitor").error(query).sqlstate == "42501"


def test_dropping_the_extension_leaves_no_object(new_database):
    db = new_database("TEMPLATE template0")
    db.run("CREATE EXTENSION plpython3u; CREATE TABLE t (v text, w text)")
    catalogs = [
        "pg_proc",
        "pg_type",
        "pg_constraint",
        "pg_trigger",
        "pg_event_trigger",
        "pg_depend",
    ]
    census = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name})" for name in catalogs)
    before = db.rows(census)
    db.run("CREATE EXTENSION topes")
    db.run("""SELECT topes_save('f', '1 digit');
        SELECT topes_enforce('t', 'v', 'f'), topes_enforce('t', 'w', 'f', 'trigger')""")
    assert db.error("DROP EXTENSION topes").sqlstate == "2BP01"
    db.run("DROP EXTENSION topes CASCADE")
    assert db.rows(census) == before
