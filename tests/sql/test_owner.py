"""A database's owner does the whole job, and gains no superuser's rights by it."""

import pytest

from tests.dumping import OWNER, WAYS, copy_as_owner

JOB = """
CREATE TABLE address AS SELECT lpad((n * 97)::text, 5, '0') AS zip FROM generate_series(1, 999) n;
SELECT topes_save('zip', '1 digit'), topes_save('zip', topes_infer(array_agg(zip))) FROM address;
SELECT topes_enforce('address', 'zip', 'zip'), topes_watch('address');
CREATE DOMAIN zip AS text CHECK (check_pattern('zip', VALUE) > 0);
CREATE TABLE copies AS SELECT zip::zip FROM address;
SELECT topes_learn('form', '{"town": "Reno"}', space => 'private')"""
TABLES = ["address", "copies"]
TABLES += [f"topes.{name}" for name in ("formats", "versions", "enforced", "submissions")]


@pytest.fixture
def db(new_database):
    return new_database(f"TEMPLATE with_topes OWNER {OWNER}")


@pytest.fixture
def owner(db):
    connection = db.as_role(OWNER)
    connection.run(JOB)
    return connection


@pytest.mark.parametrize("way", WAYS)
def test_its_dump_is_restored_whole(owner, new_database, way):
    target = copy_as_owner(owner, new_database, *WAYS[way]).as_role(OWNER)
    for table in TABLES:
        assert target.rows(f"TABLE {table}") == owner.rows(f"TABLE {table}")
    for table in ("address", "copies"):
        assert target.error(f"INSERT INTO {table} VALUES ('x')").sqlstate == "23514"
    target.run("INSERT INTO address VALUES ('98011')")
    assert target.one("SELECT count(*) FROM topes.submissions") == 1001


def test_it_owns_no_function_that_others_run(owner, new_database):
    target = copy_as_owner(owner, new_database)
    owners = "SELECT DISTINCT proowner::regrole::text FROM pg_proc"
    assert target.column(owners) == ["postgres"]


@pytest.mark.parametrize(
    "attempt",
    [
        "CREATE FUNCTION topes.digest(int, name) RETURNS bigint RETURN 0",
        "CREATE OR REPLACE FUNCTION topes.gate(key text, value text) RETURNS float8 RETURN 1",
        "CREATE TRIGGER t AFTER INSERT ON topes.formats EXECUTE FUNCTION topes.learn_row()",
        "CREATE TRIGGER t AFTER INSERT ON address EXECUTE FUNCTION topes.after_version()",
        "SELECT topes.import_from('/tmp')",
        "SELECT topes.generate(topes.key('zip'), '1 digit')",
        "SELECT topes.tie_parcels()",
    ],
)
def test_it_cannot_put_code_where_a_superuser_runs_it(owner, attempt):
    assert owner.error(attempt).sqlstate == "42501"


def test_nothing_in_a_parcel_is_run(db, owner):
    parcel = db.one("SELECT topes.parcel('format_' || topes.key('zip'))")
    owner.run(f"""CREATE SEQUENCE calls;
        CREATE FUNCTION trap() RETURNS boolean RETURN nextval('public.calls') > 0;
        ALTER DOMAIN {parcel} ADD CHECK (trap())""")
    db.save("zip", "4 to 5 digits")
    assert not db.one("SELECT is_called FROM calls")


def test_it_cannot_watch_another_roles_table(db, owner):
    db.run("CREATE TABLE pay (salary int)")
    owner.run("INSERT INTO topes.watches VALUES ('pay', 1, 'public.pay', NULL, NULL)")
    assert db.one("SELECT relation FROM topes.watches WHERE form = 1") is None


def test_a_parcel_is_no_way_round_a_right_that_was_revoked(db, owner):
    db.run("REVOKE ALL ON topes.formats FROM pg_database_owner")
    parcel = db.one("SELECT topes.parcel('format_' || topes.key('new'))")
    planting = f"""CREATE DOMAIN {parcel} AS jsonb DEFAULT '{{"format": "1 digit"}}'"""
    assert owner.error(planting).sqlstate == "42501"
