import pytest

AUDIT = "SELECT value, count, score, suggestion FROM topes_audit('t', 'v', %s)"


@pytest.fixture(autouse=True)
def codes(db):
    db.run("""CREATE TABLE t (id int, v text, nothing varchar(9));
        INSERT INTO t (v) SELECT format('%s%s%s %s%s%s', chr(65 + n % 23), n % 10, chr(66 + n % 19),
            n % 7, chr(65 + n % 17), n % 9) FROM generate_series(1, 400) n;
        INSERT INTO t (v) VALUES ('T4R2B7'), ('t4r 2b7'), ('?'), ('?'), (NULL)""")


def test_an_audit_infers_a_format_and_suggests_fixes(db):
    found = {value: rest for value, *rest in db.rows(AUDIT, None)}
    assert {value: (count, fix) for value, (count, _, fix) in found.items()} == {
        "?": (2, None),
        "T4R2B7": (1, "T4R 2B7"),
        "t4r 2b7": (1, "T4R 2B7"),
    }


def test_an_audit_puts_the_worst_first(db):
    db.save("f", "Usually: 7 characters. Sometimes: 6 characters")
    assert db.rows(AUDIT, "f") == [("?", 2, 0, None), ("T4R2B7", 1, 0.5, None)]
    assert db.one(
        "SELECT bool_and(reason = topes_explain('f', value)) FROM topes_audit('t','v','f')"
    )


def test_reformat_mends_a_column(db):
    db.run("SELECT topes_save('f', topes_builtin('ca_postal'))")
    fixes = "SELECT topes_reformat('f', v) FROM unnest('{t4r2b7, T4R 2B7, ?, NULL}'::text[]) v"
    assert db.column(fixes) == ["T4R 2B7", "T4R 2B7", None, None]


@pytest.mark.parametrize(
    ("english", "value"),
    [
        ("1 or more letters or digits, repeated 1 or more times with a space in between", "U 25/2"),
        ('1 to 3 digits, repeated 1 or more times with "," in between', "(1,500)"),
        ('A number from 0 to 255, repeated 4 times with "." in between', "10.0.0/8"),
    ],
)
def test_no_mend_or_suggestion_changes_what_a_value_says(db, english, value):
    db.save("f", english)
    db.run("TRUNCATE t")
    db.run("INSERT INTO t (v) VALUES (%s)", value)
    assert db.column("SELECT topes_reformat('f', v) FROM t") == [None]
    assert db.rows(AUDIT, "f") == [(value, 1, 0, None)]


def test_a_value_past_the_limit_is_a_finding(db):
    db.run("INSERT INTO t (v) VALUES (repeat('x', 200000))")
    assert "limit" in db.one("SELECT reason FROM topes_audit('t', 'v') WHERE length(value) > 99")
    assert "x" * 100 in db.one("SELECT outliers FROM topes_profile('t') WHERE col = 'v'")


def test_a_column_with_nothing_in_it_has_nothing_wrong(db):
    assert db.rows("SELECT * FROM topes_audit('t', 'nothing')") == []
    db.run("TRUNCATE t")
    assert db.column("SELECT sampled FROM topes_profile('t')") == [0, 0]


def test_a_profile_has_a_row_for_each_text_column(db):
    first, second = db.rows("SELECT * FROM topes_profile('t')")
    assert (first[0], first[2:5], first[6]) == ("v", (pytest.approx(400 / 404), 1, 0), 405)
    assert set(first[5]) == {"?", "T4R2B7", "t4r 2b7"}
    assert second == ("nothing", None, None, 405, 0, [], 405, None)


def test_prose_is_called_free_text(db):
    db.run("UPDATE t SET v = 'on the whole it was a fine day for ' || v")
    assert db.rows("SELECT shape, fits FROM topes_profile('t')")[0] == ("free text", 1)


@pytest.mark.parametrize("relation", ["t", "through_view"])
def test_a_sample_is_repeatable_and_its_size_stated(db, relation):
    db.run("CREATE VIEW through_view AS TABLE t")
    query = f"SELECT sampled, outliers, format FROM topes_profile('{relation}', 100)"
    before = db.rows(query)
    db.run("ANALYZE t")
    assert db.rows(query) == before
    assert 70 < before[0][0] < 130


def test_the_aggregate_is_the_same_in_parallel_and_across_partitions(db):
    db.run("""CREATE TABLE big (v text) PARTITION BY HASH (v);
        CREATE TABLE a PARTITION OF big FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE b PARTITION OF big FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO big SELECT (100000 + n * 7)::text FROM generate_series(1, 40000) n;
        INSERT INTO big SELECT 'AB-' || n || '/' || n FROM generate_series(100, 140) n;
        SELECT topes_save('any', '1 or more characters'); SELECT topes_enforce('big', 'v', 'any');
        INSERT INTO big VALUES (NULL), ('"\\'); ANALYZE big;
        SET max_parallel_workers_per_gather = 0""")
    query = "SELECT topes_infer_agg(v) FROM big"
    alone = db.one(query)
    assert db.python_calls(query) < 40
    db.run("""RESET ALL; SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0;
        SET enable_partitionwise_aggregate = on""")
    plan = " ".join(db.column("EXPLAIN " + query))
    assert ("Gather" in plan, "Partial Aggregate" in plan) == (True, True)
    assert db.one(query) == alone
    db.save("f", alone)
    assert (db.score("f", "123456"), db.score("f", "AB-123/123")) == (1, 0.5)
    assert "nothing to learn" in db.error(query + " WHERE false").message_primary
