from collections import Counter

import pytest

# Schemas on both sides of "topes", since a restore loads tables in the order of their names.
SETUP = """
CREATE SCHEMA a; CREATE SCHEMA z;
CREATE DOMAIN a.sku AS text CHECK (check_pattern('it''s a \\ "sku"', VALUE) > 0);
CREATE TABLE a.address (postalcode text CHECK (check_pattern('postal', postalcode, -1) > 0));
CREATE TABLE a.item (code a.sku);
CREATE TABLE z.mixed (kind text, v text, CHECK (check_pattern(kind, v, 0.1) > 0));
CREATE TABLE z.watched (v text);
CREATE TRIGGER c BEFORE INSERT ON z.watched
    FOR EACH ROW EXECUTE FUNCTION topes_check('v', 'postal');
CREATE TABLE a.enforced (gone int, v text, w text);
SELECT topes_enforce('a.enforced', 'v', 'postal', warn => true);
SELECT topes_enforce('a.enforced', 'w', 'postal', 'trigger');
ALTER TABLE a.enforced DROP gone;
INSERT INTO a.enforced VALUES ('00001', '98011');
INSERT INTO a.address SELECT lpad((n * 97)::text, 5, '0') FROM generate_series(1, 1000) n;
INSERT INTO a.item SELECT U&'\\00C9Q\\0301%' || n FROM generate_series(100, 999) n;
INSERT INTO z.mixed SELECT 'postal', postalcode FROM a.address;
INSERT INTO z.watched TABLE a.address;
"""
TABLES = ["topes.formats", "topes.versions", "topes.enforced", "a.enforced"]
TABLES += ["a.address", "a.item", "z.mixed", "z.watched"]
REFUSED = [
    "a.enforced (v) VALUES ('1')",
    "a.enforced (w) VALUES ('1')",
    "a.address VALUES ('1')",
    "a.item VALUES ('AB-1')",
    "z.mixed VALUES ('postal', '1')",
    "z.watched VALUES ('1')",
]


@pytest.fixture
def source(db):
    db.save("postal", "4 digits")
    db.save("postal", "5 digits, often more than 500")
    db.save('it\'s a \\ "sku"', '2 capital letters, followed by "%". 3 digits')
    db.run(SETUP)
    return db


def copy(source, target, dump_options=(), restore_options=None):
    server, file = source.server, source.server.directory / f"{target.name}.dump"
    server.run("pg_dump", *dump_options, "-f", file, source.name)
    if restore_options is None:
        server.run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-d", target.name, "-f", file)
    else:
        server.run("pg_restore", "--exit-on-error", *restore_options, "-d", target.name, file)


@pytest.mark.parametrize(
    ("dump_options", "restore_options"),
    [
        ([], None),
        (["--inserts"], None),
        (["-Fc"], ["-j4"]),
        (["-Fd", "-j4"], ["-j4"]),
        (["-Fc"], ["--single-transaction", "--no-owner", "--no-acl"]),
    ],
)
def test_a_restore_returns_everything(source, new_database, dump_options, restore_options):
    target = new_database("TEMPLATE template0")
    copy(source, target, dump_options, restore_options)
    for table in TABLES:
        assert Counter(target.rows(f"TABLE {table}")) == Counter(source.rows(f"TABLE {table}"))
    for insert in REFUSED:
        assert target.error(f"INSERT INTO {insert}").sqlstate == "23514"
    assert target.python_calls("INSERT INTO a.address VALUES ('98011')") == 0
    target.save("postal", "1 to 5 digits")
    target.run("INSERT INTO a.address VALUES ('1')")
    target.run("DROP SCHEMA a, z CASCADE; DROP EXTENSION topes")


def test_a_clean_restore_over_the_same_database(source):
    copy(source, source, ["-Fc"], ["--clean", "--if-exists"])
    assert source.one("SELECT count(*) FROM a.address") == 1000
    assert source.one("SELECT count(*) FROM topes.formats") == 2


def test_a_restore_of_the_schema_alone_still_checks(source, new_database):
    target = new_database("TEMPLATE template0")
    copy(source, target, ["--schema-only"])
    assert target.error("INSERT INTO a.address VALUES ('1')").sqlstate == "23514"
    target.run("DROP SCHEMA a, z CASCADE; SELECT topes_drop('postal')")
    assert target.error("SELECT topes_describe('postal')").sqlstate == "42704"
