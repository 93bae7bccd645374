"""An edit is refused if it would leave invalid rows in a table that is known to use the format."""

from concurrent.futures import ThreadPoolExecutor

import pytest

DOMAIN = "CREATE DOMAIN d AS text CHECK (check_pattern('f', VALUE) > 0);"
ROW = "INSERT INTO t VALUES ('98011')"
ENFORCED = f"CREATE TABLE t (v text); SELECT topes_enforce('t', 'v', 'f'); {ROW}"
COMPUTED = """CREATE TABLE t (v text, kind text DEFAULT 'f', CHECK (check_pattern(kind, v) > 0));"""
GUARDS = {
    "enforced": ENFORCED,
    "by hand": f"CREATE TABLE t (v text CHECK (check_pattern('f', v) > 0)); {ROW}",
    "raising": f"CREATE TABLE t (v text CHECK (check_pattern('f', v, 1) > 0)); {ROW}",
    "computed name": COMPUTED + ROW,
    "through functions": f"""
        CREATE FUNCTION inside(v text) RETURNS boolean LANGUAGE plpgsql
        AS $$ BEGIN RETURN public.CHECK_PATTERN ( 'f', v) > 0; END $$;
        CREATE FUNCTION outside(v text) RETURNS boolean LANGUAGE sql AS 'SELECT public.inside(v)';
        CREATE TABLE t (v text CHECK (outside(v))); {ROW}""",
    "partition": f"""CREATE TABLE t (v text) PARTITION BY LIST (v);
        SELECT topes_enforce('t', 'v', 'f'); CREATE TABLE p PARTITION OF t DEFAULT; {ROW}""",
    "domain": f"{DOMAIN} CREATE TABLE t (v d); {ROW}",
    "nested domain": f"""{DOMAIN} CREATE DOMAIN e AS d; CREATE TYPE pair AS (n int, codes e[]);
        CREATE TABLE t (v pair[]); INSERT INTO t VALUES (ARRAY[(1, '{{98011}}')::pair])""",
    "hidden from its owner": f"""{ENFORCED}; ALTER TABLE t OWNER TO visitor,
        ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY""",
}


@pytest.fixture(autouse=True)
def five_digits(db):
    db.save("f", "5 digits")


@pytest.mark.parametrize("guard", GUARDS)
def test_stored_rows_hold_a_format_to_them(db, guard):
    db.run(GUARDS[guard])
    refusal = db.error("SELECT topes_save('f', '4 digits')")
    assert (refusal.sqlstate, "98011" in refusal.message_detail) == ("23514", True)
    assert db.error("SELECT topes_drop('f')").sqlstate == "2BP01"
    assert db.score("f", "98011") == 1
    db.save("f", "4 to 5 digits")
    db.save("other", "1 digit")
    db.run("SELECT topes_drop('other')")


@pytest.mark.parametrize(
    "change",
    ["DELETE FROM topes.formats", "TRUNCATE topes.formats", "UPDATE topes.formats SET name = 'g'"],
)
def test_changing_the_catalog_directly_is_no_way_round(db, change):
    db.run(ENFORCED)
    assert "constraint topes_v on table public.t" in db.error(change).message_detail


@pytest.mark.parametrize(
    "use",
    [
        DOMAIN,
        "SELECT topes_enforce('t', 'v', 'f', 'trigger')",
        "CREATE TRIGGER c BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION topes_check('v', 'f')",
        "CREATE MATERIALIZED VIEW m AS SELECT topes_explain('f', v) FROM t",
        "CREATE POLICY p ON t USING (check_pattern('f', v) = 1)",
    ],
)
def test_a_format_that_is_named_cannot_be_dropped_even_with_no_rows(db, use):
    db.run(f"CREATE TABLE t (v text); {use}")
    assert db.error("SELECT topes_drop('f')").message_primary == 'format "f" is in use'


def test_a_constraint_that_is_not_valid_does_not_hold_back_an_edit(db):
    db.run(f"{ENFORCED}; SELECT topes_enforce('t', 'v', 'f', new_rows_only => true)")
    db.save("f", "4 digits")
    assert db.error(ROW).sqlstate == "23514"


def test_a_constraint_that_no_restore_could_run_is_pointed_out(db):
    db.run(f"""CREATE FUNCTION ok(v text) RETURNS boolean LANGUAGE plpgsql
        AS $$ BEGIN RETURN check_pattern('f', v) > 0; END $$;
        CREATE TABLE t (v text CHECK (ok(v))); {ROW}""")
    assert "Qualify the names" in db.error("SELECT topes_save('f', '4 digits')").message_detail


def test_an_editor_is_not_shown_rows_that_it_may_not_read(db):
    db.run(f"{ENFORCED}; GRANT INSERT, UPDATE, DELETE ON topes.formats TO editor")
    refusal = db.as_role("editor").error("SELECT topes_save('f', '4 digits')")
    assert refusal.sqlstate == "23514"
    assert "98011" not in f"{refusal.message_primary} {refusal.message_detail} {refusal.context}"


def test_a_constraint_runs_with_its_owners_rights_and_leaves_no_trace(db):
    db.run("""
        CREATE TABLE calls (who name); GRANT INSERT ON calls TO visitor;
        CREATE FUNCTION note() RETURNS boolean LANGUAGE sql
        AS 'INSERT INTO public.calls VALUES (current_user) RETURNING who = ''visitor''';
        CREATE TABLE t (v text CHECK (check_pattern('f', v) > 0 AND note()));
        ALTER TABLE t OWNER TO visitor; GRANT SELECT ON calls TO visitor""")
    db.as_role("visitor").run(ROW)
    db.save("f", "4 to 5 digits")
    assert db.column("TABLE calls") == ["visitor"]


@pytest.mark.parametrize(
    ("before", "meanwhile"),
    [
        ("SELECT topes_enforce('t', 'v', 'f')", ROW),
        (ROW, "SELECT topes_enforce('t', 'v', 'f')"),
    ],
)
def test_an_edit_waits_for_work_that_is_not_yet_committed(db, before, meanwhile):
    db.run(f"CREATE TABLE t (v text); {before}")
    with ThreadPoolExecutor() as pool:
        with db.connection.transaction():
            db.run(meanwhile)
            edit = pool.submit(db.another().error, "SELECT topes_save('f', '4 digits')")
            db.wait_for("bool_or(NOT granted) FROM pg_locks")
        assert edit.result().sqlstate == "23514"


def test_an_edit_from_an_old_snapshot_is_refused(db):
    db.run("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert "READ COMMITTED" in db.error("SELECT topes_save('f', '4 digits')").message_hint


def test_earlier_versions_come_back(db):
    first, second = db.one("SELECT topes_describe('f')"), db.save("f", "4 digits")
    db.save("f", "four digits")
    db.run("SELECT topes_drop('f')")
    assert db.rows("SELECT version, format FROM topes.versions") == [(1, first), (2, second)]
    assert db.one("SELECT topes_revert('f')") == second
    assert db.one("SELECT topes_revert('f', 1)") == first
    assert db.score("f", "98011") == 1
    assert db.error("SELECT topes_revert('f', 9)").sqlstate == "42704"
