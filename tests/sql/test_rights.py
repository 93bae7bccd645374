import re

import pytest

from topes_py.server import install

SETUP = """
SELECT topes_save('f', '5 digits'), topes_save('g', '1 digit'), topes_save('g', '2 digits');
CREATE TABLE t (v text, secret text);
INSERT INTO t SELECT 10000 + n * 77, 'x' FROM generate_series(1, 300) n;
INSERT INTO t VALUES ('seen', 'x'), ('hidden', 'x');
"""
CHANGES = [
    "SELECT topes_save('new', '1 digit')",
    "SELECT topes_save('f', '1 digit')",
    "SELECT topes_drop('g')",
    "SELECT topes_revert('g')",
]
KINDS = ["TABLES", "SEQUENCES", "FUNCTIONS", "TYPES", "SCHEMAS"]
READINGS = [
    "SELECT check_pattern('f', '1234'), check_pattern('f', '12345', 1), topes_explain('f', 'x')",
    "SELECT topes_reformat('f', ' 12345'), topes_to_sql('f', 'v'), topes_builtin('uuid')",
    "SELECT topes_infer(pg_catalog.array_agg(v)), topes_infer_agg(v) FROM public.t",
    "SELECT * FROM topes_audit('public.t', 'v')",
    "SELECT * FROM topes_audit('public.t', 'v', 'f')",
    "SELECT * FROM topes_profile('public.t')",
]


@pytest.fixture
def visitor(db):
    db.run(SETUP)
    return db.as_role("visitor")


def test_only_a_granted_role_changes_formats(db, visitor):
    assert {visitor.error(change).sqlstate for change in CHANGES} == {"42501"}
    assert visitor.error("DELETE FROM topes.versions").sqlstate == "42501"
    db.run("GRANT INSERT, UPDATE, DELETE ON topes.formats TO visitor")
    for change in CHANGES:
        visitor.run(change)
    assert db.one("SELECT replaced_by FROM topes.versions WHERE name = 'f'") == "visitor"


def test_any_role_checks_values_and_enforces_on_its_own_tables(visitor):
    visitor.run("CREATE TEMP TABLE mine (v text); SELECT topes_enforce('mine', 'v', 'f')")
    assert visitor.error("INSERT INTO mine VALUES ('1')").column_name == "v"


@pytest.mark.parametrize(
    "call", ["audit('t', 'v')", "audit('t', 'v', 'f')", "profile('t')", "enforce('t', 'v', 'f')"]
)
def test_reading_a_table_takes_the_right_to(visitor, call):
    assert visitor.error(f"SELECT topes_{call}").sqlstate == "42501"


def test_column_grants_and_row_security_are_obeyed(db, visitor):
    db.run("""GRANT SELECT (v) ON t TO visitor; ALTER TABLE t ENABLE ROW LEVEL SECURITY;
        CREATE POLICY p ON t USING (v <> 'hidden')""")
    assert visitor.column("SELECT value FROM topes_audit('t', 'v', 'f')") == ["seen"]
    assert visitor.rows("SELECT col, outliers FROM topes_profile('t')") == [("v", ["seen"])]
    assert "hidden" not in visitor.error("SELECT topes_enforce('t', 'v', 'f')").message_detail


def test_a_hostile_search_path_changes_nothing(db, visitor):
    expected = [db.rows(reading) for reading in READINGS]
    db.run("CREATE SCHEMA trap; CREATE TABLE public.empty (v text)")
    for signature in ["octet_length(text)", "to_json(text)", "format(text, text)", "length(text)"]:
        db.run(f"CREATE FUNCTION trap.{signature} RETURNS int LANGUAGE sql RETURN 0")
    for kind in ("text", "float8", "int"):
        db.run(f"CREATE FUNCTION trap.yes({kind}, {kind}) RETURNS boolean LANGUAGE sql RETURN true")
        for sign in ("=", "<", ">", "~", "~~"):
            db.run(
                f"CREATE OPERATOR trap.{sign} (LEFTARG={kind}, RIGHTARG={kind}, FUNCTION=trap.yes)"
            )
    victim = db.another()
    for name in ("formats", "pg_proc", "pg_class", "pg_constraint", "pg_depend", "text", "json"):
        victim.run(f"CREATE TEMP TABLE {name} ()")
    victim.run("SET search_path = trap, pg_temp, pg_catalog, public")
    assert [victim.rows(reading) for reading in READINGS] == expected
    victim.run("SELECT topes_enforce('empty', 'v', 'f'); INSERT INTO empty VALUES ('12345')")
    assert victim.error("INSERT INTO empty VALUES ('1')").column_name == "v"
    assert victim.error("SELECT topes_save('f', '4 digits')").sqlstate == "23514"
    assert victim.error("SELECT topes_drop('f')").sqlstate == "2BP01"


RIGHTS = """SELECT pg_describe_object(classid, objid, 0), grantee::regrole::text, privilege_type
    FROM pg_depend LEFT JOIN pg_proc p ON p.oid = objid LEFT JOIN pg_class c ON c.oid = objid
    LEFT JOIN pg_namespace n ON n.oid = objid,
    aclexplode(coalesce(relacl, nspacl, proacl, acldefault('f', proowner)))
    WHERE refobjid = topes.extension() AND deptype = 'e' AND grantee <> 'postgres'::regrole
    ORDER BY 1, 2, 3"""


@pytest.mark.parametrize(
    "defaults",
    [
        [f"GRANT ALL ON {kind} TO {role}" for kind in KINDS for role in ("visitor", "PUBLIC")],
        ["IN SCHEMA public GRANT ALL ON FUNCTIONS TO visitor"],
        [f"REVOKE ALL ON {kind} FROM PUBLIC" for kind in KINDS],
    ],
    ids=["grant", "in a schema", "revoke"],
)
def test_default_privileges_change_nothing(db, new_database, defaults):
    other = new_database("TEMPLATE template0")
    other.run("; ".join(f"ALTER DEFAULT PRIVILEGES {default}" for default in defaults))
    other.run("CREATE EXTENSION topes CASCADE")
    assert other.rows(RIGHTS) == db.rows(RIGHTS)
    other.run("""SELECT topes_save('f', '1 digit'); CREATE TABLE t (v text);
        SELECT topes_enforce('t', 'v', 'f'), topes_watch('t'); GRANT ALL ON t TO visitor""")
    visitor = other.as_role("visitor")
    visitor.run("INSERT INTO t VALUES ('1')")
    assert visitor.error("INSERT INTO t VALUES ('x')").sqlstate == "23514"
    assert visitor.error("TABLE topes.submissions").sqlstate == "42501"


def test_rights_are_set_in_one_file():
    files = install.SOURCES.glob("sql/*.sql")
    assert not [file.name for file in files if re.search("(?m)^(GRANT|REVOKE)", file.read_text())]
