import pytest

SKU = 'Two capitals, followed by "-". Three digits.'
TYPES = ["text", "varchar(12)", "char(12)"]


@pytest.fixture
def db(db):
    db.save("sku", SKU)
    db.save("postal", "Usually: 5 digits. Sometimes: 4 digits.")
    return db


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize(
    "definition",
    [
        "CREATE TABLE t (v {} CHECK (check_pattern('postal', v, -1) > 0))",
        "CREATE TABLE t (v {} CHECK (check_pattern('postal', v, 0.5) > 0))",
        "CREATE DOMAIN d AS {} CHECK (check_pattern('postal', VALUE) > 0); CREATE TABLE t (v d)",
        """CREATE TABLE t (v {}); CREATE TRIGGER c BEFORE INSERT OR UPDATE ON t
           FOR EACH ROW EXECUTE FUNCTION topes_check('v', 'postal')""",
    ],
    ids=["check", "threshold", "domain", "trigger"],
)
def test_enforcement(db, definition, kind):
    db.run(definition.format(kind))
    db.run("INSERT INTO t VALUES ('98011'), ('9801'), (NULL)")
    assert db.error("INSERT INTO t VALUES ('980')").sqlstate == "23514"
    assert db.error("UPDATE t SET v = 'n/a'").sqlstate == "23514"
    assert db.column("SELECT check_pattern('postal', v) FROM t") == [1, 0.5, None]


@pytest.mark.parametrize("kind", TYPES)
def test_inference_and_reasons_on_each_type(db, kind):
    db.run(f"CREATE TABLE t AS SELECT (n * 37)::{kind} AS v FROM generate_series(300, 900) n")
    assert "5 digits" in db.one("SELECT topes_infer(array_agg(v)) FROM t")
    assert "has 3 digits" in db.one(f"SELECT topes_explain('postal', '123'::{kind})")


def test_a_threshold_raises_with_the_reason(db):
    assert db.one("SELECT check_pattern('postal', '9801', 0.5)") == 0.5
    assert db.one("SELECT check_pattern('postal', 'x', 0)") == 0
    assert db.one("SELECT check_pattern('postal', NULL, 1)") is None
    error = db.error("SELECT check_pattern('sku', 'KD-20', 0.1)")
    assert (error.sqlstate, error.message_primary, error.message_detail, error.message_hint) == (
        "23514",
        'value "KD-20" does not match format "sku"',
        "Part 2 has 2 digits; it must have 3.",
        "A valid value looks like AB-123. To read the format: SELECT topes_describe('sku');",
    )


def test_the_trigger_names_the_column_the_part_and_an_example(db):
    db.run("""CREATE TABLE item ("Stock Code" text); CREATE TRIGGER c BEFORE INSERT ON item
              FOR EACH ROW EXECUTE FUNCTION topes_check('Stock Code', 'sku')""")
    error = db.error("INSERT INTO item VALUES ('KD-20')")
    assert (error.sqlstate, error.table_name, error.column_name) == ("23514", "item", "Stock Code")
    assert 'in column "Stock Code" of public.item' in error.message_primary
    assert "Part 2" in error.message_detail
    assert "AB-123" in error.message_hint


def test_the_trigger_takes_a_threshold(db):
    db.run("""CREATE TABLE t (v text); CREATE TRIGGER c AFTER INSERT ON t
              FOR EACH ROW EXECUTE FUNCTION topes_check('v', 'postal', 1)""")
    db.run("INSERT INTO t VALUES ('98011')")
    assert "unusual" in db.error("INSERT INTO t VALUES ('9801')").message_detail


@pytest.mark.parametrize(
    "call",
    ["FOR EACH ROW EXECUTE FUNCTION topes_check('v')", "EXECUTE FUNCTION topes_check('v', 'sku')"],
)
def test_a_misused_trigger_says_so(db, call):
    db.run(f"CREATE TABLE t (v text); CREATE TRIGGER c BEFORE INSERT ON t {call}")
    assert db.error("INSERT INTO t VALUES ('AB-123')").sqlstate == "39P01"


def test_the_name_may_come_from_a_column(db):
    db.run("CREATE TABLE t (kind text, v text, CHECK (check_pattern(kind, v) > 0))")
    db.run("INSERT INTO t VALUES ('sku', 'AB-123'), ('postal', '9801'), (NULL, 'x')")
    assert db.column("SELECT check_pattern(kind, v) FROM t") == [1, 0.5, None]
    assert db.error("INSERT INTO t VALUES ('sku', '98011')").sqlstate == "23514"
    assert db.error("INSERT INTO t VALUES ('other', '98011')").sqlstate == "42704"
    assert db.python_calls("SELECT check_pattern(kind, v) FROM t") == 0


@pytest.mark.parametrize(
    "odd", ["'", '"', "\\", "%", "_", "%s", "$$", "$body$", ".*", "[^", "(?i)", "\u00e9"]
)
@pytest.mark.parametrize("conforming", ["on", "off"])
def test_odd_characters_are_just_text(db, odd, conforming):
    db.run(f"SET standard_conforming_strings = {conforming}")
    name, quoted = f"a{odd}b", odd.replace('"', '""')
    for length in ("2", "1 or more"):
        db.save(name, f'The "x{quoted}" is {length} digits, followed by "{quoted}". 1 digit.')
        values = [f"12{odd}3", "12x3", f"12{odd}{odd}3", "123"]
        assert [db.score(name, value) for value in values] == [1, 0, 0, 0]
    assert db.error("SELECT check_pattern(%s, %s, 1)", name, odd).sqlstate == "23514"
    assert db.error("SELECT check_pattern('axb', '1')").sqlstate == "42704"
    db.run("SELECT topes_drop(%s)", name)


def test_any_role_can_check_but_not_change(db):
    db.run("SET ROLE pg_monitor")
    assert db.score("sku", "\u00c9Q\u0301-123") == 1
    assert db.explain("sku", "x")
    assert db.error("SELECT topes_save('sku', '1 digit')").sqlstate == "42501"
    assert db.error("SELECT topes_drop('sku')").sqlstate == "42501"
    assert db.error("SELECT topes.import_from('/nowhere')").sqlstate == "42501"
