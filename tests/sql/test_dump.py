from collections import Counter

import pytest

from tests.dumping import WAYS, copy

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


def assert_restored(source, target):
    for table in TABLES:
        assert Counter(target.rows(f"TABLE {table}")) == Counter(source.rows(f"TABLE {table}"))
    for insert in REFUSED:
        assert target.error(f"INSERT INTO {insert}").sqlstate == "23514"
    assert target.python_calls("INSERT INTO a.address VALUES ('98011')") == 0
    target.save("postal", "1 to 5 digits")
    target.run("INSERT INTO a.address VALUES ('1')")


@pytest.mark.parametrize("way", WAYS)
def test_a_restore_returns_everything(source, new_database, way):
    target = new_database("TEMPLATE template0")
    copy(source, target, *WAYS[way])
    assert_restored(source, target)
    target.run("DROP SCHEMA a, z CASCADE; DROP EXTENSION topes")


@pytest.mark.parametrize("options", [[], ["--disable-triggers"]])
def test_the_schema_and_the_data_can_be_restored_apart(source, new_database, options):
    target = new_database("TEMPLATE template0")
    copy(source, target, ["--schema-only"])
    copy(source, target, ["--data-only", *options])
    firing = "SELECT tgrelid::regclass::text, tgname, tgenabled FROM pg_trigger ORDER BY 1, 2"
    assert target.rows(firing) == source.rows(firing)
    assert_restored(source, target)


def test_formats_that_are_loaded_with_triggers_off_are_compiled(db, new_database):
    db.save("f", "5 digits")
    target = new_database()
    copy(db, target, ["--data-only", "--disable-triggers"])
    assert target.score("f", "98011") == 1


@pytest.mark.parametrize("selection", [["-t", "a.address", "-t", "a.enforced"], ["-n", "a"]])
def test_a_dump_of_some_tables_keeps_their_rows_and_guards(source, new_database, selection):
    target = new_database()
    if "-t" in selection:
        target.run("CREATE SCHEMA a")
    copy(source, target, selection)
    assert target.one("SELECT count(*) FROM a.address") == 1000
    assert target.rows("TABLE a.enforced") == [("00001", "98011")]
    assert target.error("INSERT INTO a.enforced VALUES ('98011')").sqlstate == "42704"
    target.save("postal", "5 digits")
    assert target.python_calls("INSERT INTO a.enforced VALUES ('98011', '98011')") == 0
    assert target.error("INSERT INTO a.enforced VALUES ('1')").sqlstate == "23514"


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "UTF8"])
def test_names_beyond_ascii_are_restored_from_sql_ascii(new_database, encoding):
    source = new_database("TEMPLATE template0 ENCODING 'SQL_ASCII'")
    source.run("CREATE EXTENSION topes CASCADE")
    name = "\u00e9" * 12  # Its ninth byte is the first half of a letter.
    source.save(name, '2 letters, followed by "\u00b0"')
    source.run(f"""CREATE TABLE a (v text, w text CHECK (check_pattern('{name}', w) > 0));
        SELECT topes_enforce('a', 'v', '{name}'); INSERT INTO a VALUES ('ab\u00b0', 'cd\u00b0')""")
    target = new_database(f"TEMPLATE template0 ENCODING '{encoding}'")
    copy(source, target)
    assert target.rows("TABLE a") == source.rows("TABLE a")
    assert target.error("INSERT INTO a VALUES ('ab')").sqlstate == "23514"


@pytest.mark.parametrize("way", ["plain", "parallel"])
def test_a_publication_keeps_the_catalog(source, new_database, way):
    source.run("""SET client_min_messages = error;
        CREATE PUBLICATION p FOR TABLE a.address, z.mixed, topes.formats;
        CREATE PUBLICATION q; ALTER PUBLICATION q ADD TABLE topes.formats, topes.versions;
        ALTER PUBLICATION q DROP TABLE topes.formats; ALTER PUBLICATION q RENAME TO r""")
    published = "SELECT pubname, tablename FROM pg_publication_tables ORDER BY 1, 2"
    first, second = new_database("TEMPLATE template0"), new_database("TEMPLATE template0")
    copy(source, first, *WAYS[way])
    copy(first, second, *WAYS[way])
    assert second.rows(published) == source.rows(published)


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
