"""Updates a made-up earlier release: one migration, fewer functions, and another compiler."""

from pathlib import Path

import pytest

from topes_py.server import install

MEMBERS = """
SELECT pg_describe_object(classid, objid, 0), deptype, CASE classid
    WHEN 'pg_proc'::regclass THEN (SELECT concat(proacl, obj_description(oid, 'pg_proc'),
        CASE WHEN prokind = 'f' THEN pg_get_functiondef(oid) END) FROM pg_proc WHERE oid = objid)
    WHEN 'pg_class'::regclass THEN (SELECT concat(relacl, pg_get_viewdef(oid),
        oid = ANY (extconfig),
        ARRAY(SELECT (attname, atttypid::regtype) FROM pg_attribute WHERE attrelid = objid
              ORDER BY attnum),
        ARRAY(SELECT (tgname, tgenabled) FROM pg_trigger WHERE tgrelid = objid AND NOT tgisinternal
              ORDER BY tgname)) FROM pg_class WHERE oid = objid) END
FROM pg_depend JOIN pg_extension e ON refobjid = e.oid AND refclassid = e.tableoid
WHERE extname = 'topes' ORDER BY 1, 2"""
USE = """SELECT topes_save('f', '5 digits');
CREATE TABLE t (v text CHECK (check_pattern('f', v) > 0)); INSERT INTO t VALUES ('98011')"""
OLD_CATALOG = """
CREATE OR REPLACE FUNCTION topes.change(fmt text, english text) RETURNS void LANGUAGE sql
AS $$ SELECT topes.generate(fmt, english) $$;"""


@pytest.fixture
def earlier_release(bindir):
    sql = sorted({*install.SOURCES.glob("sql/[1-5]0_*"), *install.SOURCES.glob("sql/[12]*")})
    files = [*install.SOURCES.glob("migrations/001_*"), *sql]
    compiling = "topes.call('saving.score_expression'"
    old = "\n".join(file.read_text() for file in files).replace(compiling, f"'1 * ' || {compiling}")
    folder = Path(install.ask(bindir / "pg_config", "sharedir"), "extension")
    scripts = {**install.scripts({"0.0.1": 1}), "topes--0.0.1.sql": old + OLD_CATALOG}
    added = [folder / name for name in scripts if "0.0.1" in name]
    for path in added:
        path.write_text(scripts[path.name])
        path.chmod(0o644)
    yield "0.0.1"
    for path in added:
        path.unlink()


def test_an_updated_database_is_like_a_fresh_one(earlier_release, new_database, db):
    old = new_database("TEMPLATE template0")
    old.run(f"CREATE EXTENSION topes VERSION '{earlier_release}' CASCADE")
    for database in (old, db):
        database.run(USE)
    assert old.rows(MEMBERS) != db.rows(MEMBERS)
    old.run("ALTER EXTENSION topes UPDATE")
    assert old.rows(MEMBERS) == db.rows(MEMBERS)
    assert old.error("SELECT topes_save('f', '1 digit')").sqlstate == "23514"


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
