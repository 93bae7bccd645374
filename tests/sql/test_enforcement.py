import pytest

ENFORCED = "SELECT tbl::text, col, fmt, method FROM topes.enforced ORDER BY 1, 2"


@pytest.fixture(autouse=True)
def items(db):
    db.save("sku", '2 capital letters, followed by "-". 3 digits, often less than 900')
    db.run("CREATE TABLE item (code text, note text)")


@pytest.fixture(params=["check", "trigger"])
def method(request):
    return request.param


def enforce(method, options="", table="item", column="code"):
    return f"SELECT topes_enforce('{table}', '{column}', 'sku', '{method}'{options})"


def test_a_refusal_names_the_table_column_part_and_an_example(db, method):
    db.run(enforce(method))
    db.run("INSERT INTO item VALUES ('KD-204'), ('KD-999'), (NULL)")
    refusal = db.error("INSERT INTO item VALUES ('KD-20')")
    assert refusal.sqlstate == "23514"
    assert 'value "KD-20" in column "code" of public.item' in refusal.message_primary
    assert (refusal.column_name, refusal.constraint_name) == ("code", "topes_code")
    assert "Part 2 has 2 digits" in refusal.message_detail
    assert "A valid value looks like" in refusal.message_hint
    assert db.error("UPDATE item SET code = 'x'").sqlstate == "23514"
    assert db.python_calls("INSERT INTO item VALUES ('KD-204')") == 0


def test_only_a_statement_of_many_rows_inlines_the_check(db, method):
    db.run(enforce(method))
    gate = "topes.gate"
    calls = "SELECT coalesce(pg_stat_get_xact_function_calls(%s::regproc), 0)"
    with db.connection.transaction():
        db.run("SET LOCAL track_functions = 'pl'")
        db.run("INSERT INTO item SELECT 'AB-' || n FROM generate_series(100, 199) n")
        assert db.one(calls, gate) == 0
        db.run("INSERT INTO item VALUES ('KD-204')")
        assert db.one(calls, gate) == 1
    assert db.error("INSERT INTO item SELECT note FROM item UNION SELECT 'x'").sqlstate == "23514"


def test_rows_that_would_fail_are_counted_and_named(db, method):
    db.run("INSERT INTO item SELECT 'AB-' || n FROM generate_series(101, 198) n")
    db.run("INSERT INTO item VALUES ('AB-1'), ('n/a'), ('n/a'), (repeat('x', 100001))")
    refusal = db.error(enforce(method))
    assert refusal.message_detail.startswith('4 rows fail: "n/a" (2 rows), "AB-1", "xxx')
    assert "new_rows_only => true" in refusal.message_hint
    assert db.rows(ENFORCED) == []
    db.run(enforce(method, ", new_rows_only => true"))
    assert db.error("INSERT INTO item VALUES ('n/a')").sqlstate == "23514"


def test_a_trigger_lets_other_columns_of_an_old_row_change(db):
    db.run(f"INSERT INTO item VALUES ('n/a'); {enforce('trigger', ', new_rows_only => true')}")
    assert db.one("UPDATE item SET note = 'seen' RETURNING code") == "n/a"


def test_a_threshold_refuses_questionable_values(db, method):
    db.run(enforce(method, ", threshold => 0.5"))
    assert db.error("INSERT INTO item VALUES ('KD-999')").sqlstate == "23514"
    db.run(enforce(method, ", threshold => 0.4"))
    db.run("INSERT INTO item VALUES ('KD-999')")
    assert db.rows("SELECT threshold, warn FROM topes.enforced") == [(0.4, False)]


def test_questionable_values_can_only_warn(db, method):
    warnings = []
    db.connection.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    db.run(enforce(method, ", warn => true"))
    db.run("INSERT INTO item VALUES ('KD-204'), ('KD-999')")
    assert warnings == [
        'value "KD-999" in column "code" of public.item is questionable for format "sku"'
    ]
    assert db.error("INSERT INTO item VALUES ('x')").sqlstate == "23514"


def test_renaming_and_dropping_leave_nothing_stale(db, method):
    db.run(enforce(method))
    db.run("ALTER TABLE item RENAME code TO sku; ALTER TABLE item RENAME note TO code")
    db.run(f"{enforce(method)}; ALTER TABLE item RENAME TO part")
    assert db.rows(ENFORCED) == [("part", "code", "sku", method), ("part", "sku", "sku", method)]
    for column in ("sku", "code"):
        refusal = db.error(f"INSERT INTO part ({column}) VALUES ('x')")
        assert (refusal.table_name, refusal.column_name) == ("part", column)
    db.run("SELECT topes_release('part', 'sku'); INSERT INTO part (sku) VALUES ('x')")
    db.run("DROP TABLE part; SELECT topes_drop('sku')")
    assert db.rows(ENFORCED) == []


def test_a_renamed_constraint_still_names_its_column(db):
    db.run(f"{enforce('check')}; ALTER TABLE item RENAME CONSTRAINT topes_code TO mine")
    refusal = db.error("INSERT INTO item VALUES ('x')")
    assert (refusal.column_name, refusal.constraint_name) == ("code", "mine")


def test_partitions_are_covered(db, method):
    db.run("CREATE TABLE whole (note text, code text) PARTITION BY LIST (note)")
    db.run(enforce(method, table="whole"))
    db.run("CREATE TABLE later PARTITION OF whole DEFAULT")
    assert db.error("INSERT INTO whole VALUES ('a', 'x')").column_name == "code"
    db.run("SELECT topes_release('whole', 'code')")
    assert db.rows(ENFORCED) == []


def test_any_name_is_only_a_name(db, method):
    name = 'it\'s "a" \\000 %s; --\u00e9'
    db.save(name, "1 digit")
    db.run('CREATE TABLE "A b" ("x\'""%s" varchar(5))')
    db.run("SELECT topes_enforce('\"A b\"', %s, %s, %s)", "x'\"%s", name, method)
    assert db.rows(ENFORCED) == [('"A b"', "x'\"%s", name, method)]
    assert db.error("INSERT INTO \"A b\" VALUES ('x')").column_name == "x'\"%s"
    assert db.error("SELECT topes_drop(%s)", name).sqlstate == "2BP01"


def test_the_view_lists_what_was_written_by_hand(db):
    db.run("""
        CREATE DOMAIN d AS text CHECK (check_pattern('sku', VALUE) > 0);
        ALTER TABLE item ADD other d, ADD CHECK (check_pattern('sku', code) > 0);
        CREATE TRIGGER c BEFORE INSERT ON item
        FOR EACH ROW EXECUTE FUNCTION topes_check('note', 'sku')""")
    assert db.as_role("visitor").rows(ENFORCED) == [
        ("item", "code", "sku", "check"),
        ("item", "note", "sku", "trigger"),
        ("item", "other", "sku", "domain"),
    ]


@pytest.mark.parametrize(
    ("call", "sqlstate"),
    [
        ("topes_enforce('item', 'Code', 'sku')", "42703"),
        ("topes_enforce('pg_class', 'relpages', 'sku')", "42804"),
        ("topes_enforce('item', 'code', 'none')", "42704"),
        ("topes_enforce('item', 'code', NULL)", "22004"),
        ("topes_enforce(NULL, 'code', 'sku')", "22004"),
        ("topes_enforce('item', 'code', 'sku', 'rule')", "22023"),
        ("topes_enforce('item', 'code', 'sku', threshold => 'NaN')", "22023"),
        ("topes_release('item', 'code')", "42704"),
    ],
)
def test_bad_arguments_are_named(db, call, sqlstate):
    error = db.error(f"SELECT {call}")
    assert (error.sqlstate, bool(error.message_hint)) == (sqlstate, True)


def test_a_guard_outlives_a_change_of_type_and_can_be_released(db):
    db.run("ALTER TABLE item ALTER code TYPE varchar(9)")
    db.save("f", "1 to 3 digits")
    db.run("SELECT topes_enforce('item', 'code', 'f'); INSERT INTO item VALUES ('12')")
    db.run("ALTER TABLE item ALTER code TYPE integer USING code::integer")
    db.save("f", "2 digits")
    assert db.error("INSERT INTO item VALUES (123)").sqlstate == "23514"
    db.run("SELECT topes_release('item', 'code'); INSERT INTO item VALUES (123)")


@pytest.mark.parametrize(
    "guard",
    [
        enforce("check", column="made"),
        enforce("trigger", column="made"),
        *(
            f"""CREATE TRIGGER c {when} INSERT OR UPDATE ON item
                FOR EACH ROW EXECUTE FUNCTION topes_check('made', 'sku')"""
            for when in ("BEFORE", "AFTER")
        ),
    ],
    ids=["check", "trigger", "before", "after"],
)
def test_a_generated_column_is_guarded(db, guard):
    has_virtual = db.connection.info.server_version >= 18_00_00
    for kind in ["STORED", "VIRTUAL"] if has_virtual else ["STORED"]:
        db.run(f"ALTER TABLE item ADD made char(9) GENERATED ALWAYS AS (upper(code)) {kind}")
        db.run(guard)
        db.run("INSERT INTO item VALUES ('kd-204'), (NULL)")
        for change in ("INSERT INTO item VALUES ('x')", "UPDATE item SET code = 'x'"):
            assert db.error(change).message_primary.startswith('value "X" in column "made"')
        db.run("DROP TRIGGER IF EXISTS c ON item; ALTER TABLE item DROP made CASCADE")
