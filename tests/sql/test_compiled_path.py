import pytest
from hypothesis import given

from tests import strategies
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

SCORES = "SELECT check_pattern('f', v) FROM unnest(%s::text[]) WITH ORDINALITY t (v, n) ORDER BY n"


@given(case=strategies.with_values(60) | strategies.with_recent_values(60))
def test_sql_and_the_matcher_agree(db, case):
    fmt, values = case
    db.save("f", to_english(fmt))
    assert list(zip(values, db.column(SCORES, values), strict=True)) == [
        (value, score(fmt, value)) for value in values
    ]
    passing = db.one("SELECT topes.passing('f', 'v', 1)")
    below_one = db.column(f"SELECT v FROM unnest(%s::text[]) v WHERE NOT {passing}", values)
    assert below_one == [value for value in values if score(fmt, value) < 1]


@pytest.mark.parametrize(
    ("english", "values"),
    [
        ("300 digits", ["1" * 299, "1" * 300, "1" * 301]),
        ('1 to 300 digits, followed by "x"', ["1" * 300 + "x", "1" * 301 + "x", "1x"]),
        (
            '1 digit, repeated 280 times with "," in between',
            [",".join("1" * n) for n in (279, 280)],
        ),
        ("at least 7", ["6", "7", "0006", "0007", "0010", "0" * 90 + "7", "9" * 90]),
        (" or ".join(f'"w{n}"' for n in range(3000)) + "\n1 letter", ["w2999x", "w3000x"]),
        ("1 to 60 letters, optional.\n" * 200, ["abc", "abc1"]),
        ('2 to 20 letters, followed by "-". 1 digit', ["a" * n + "-1" for n in range(24)]),
    ],
    ids=["long", "up to long", "many repeats", "padded", "long list", "many parts", "generous"],
)
def test_formats_past_what_a_regex_can_count(db, english, values):
    db.save("f", english)
    assert db.column(SCORES, values) == [score(from_english(english), value) for value in values]


@pytest.mark.parametrize(
    ("english", "values"),
    [
        ("5 digits", ["98011", "9801", "n/a", "", None]),
        ("Usually: 5 digits. Sometimes: 4 digits", ["98011", "9801", "980"]),
        (
            '3 digits, often more than 199, never ends with "11", followed by "-". 4 digits',
            ["415-1234"],
        ),
        ('a number from 0 to 255, repeated 4 times with "." in between', ["10.0.0.1", "1.2.3.256"]),
        ("1 or more letters, repeated 1 or more times with a space in between", ["Ann Lee", "A1"]),
        ("2 to 30 letters", ["J\u00fcrgo", "\u0418\u0432\u0430\u043d", "\u7530\u4e2d"]),
    ],
)
def test_ordinary_values_do_not_enter_python(db, english, values):
    db.save("f", english)
    db.run("CREATE TABLE t (v text)")
    db.run("INSERT INTO t SELECT unnest(%s::text[])", values)
    assert db.python_calls("SELECT check_pattern('f', v) FROM t") == 0
    assert db.python_calls("SELECT check_pattern('f', v || U&'1\\0301') FROM t") > 0


def test_a_constant_name_leaves_no_lookup_in_the_plan(db):
    db.save("f", "5 digits")
    plan = " ".join(
        db.column("EXPLAIN VERBOSE SELECT check_pattern('f', relname::text) FROM pg_class")
    )
    assert "octet_length" in plan
    assert not any(name in plan for name in ("check_pattern", "bucket", "look_up"))


@pytest.mark.parametrize("function", ["check_pattern", "topes_explain", "topes_reformat"])
def test_a_name_from_a_column_brings_no_format_into_the_plan(db, function):
    db.save("f", "5 digits")
    query = f"EXPLAIN VERBOSE SELECT {function}({{}}, relname::text) FROM pg_class"
    assert "ltrim" in " ".join(db.column(query.format("'f'")))
    assert "ltrim" not in " ".join(db.column(query.format("relkind::text")))


def test_every_format_is_found_among_many(db):
    db.run("SELECT topes_save(n::text, n || ' digits') FROM generate_series(1, 120) n")
    db.run("SELECT topes_drop('7')")
    scores = "SELECT check_pattern(n::text, repeat('1', n)) FROM generate_series(%s::int, 120) n"
    assert set(db.column(scores, 8)) == {1}
    assert db.error(scores, 7).sqlstate == "42704"
    assert {db.score(str(n), "1" * n) for n in range(8, 121)} == {1}


def test_a_parallel_plan_can_reach_the_matcher(db):
    db.save("f", "2 digits, often less than 50")
    db.run("CREATE TABLE t AS SELECT (10 + n % 90)::text AS v FROM generate_series(1, 9000) n")
    for setting in (
        "parallel_setup_cost",
        "min_parallel_table_scan_size",
        "parallel_leader_participation",
    ):
        db.run(f"SET {setting} = 0")
    query = "SELECT count(*) FROM t WHERE check_pattern('f', v) < 1"
    assert "Gather" in " ".join(db.column("EXPLAIN " + query))
    assert db.one(query) == 5000
