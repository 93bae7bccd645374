import pytest


@pytest.fixture
def tables(db):
    db.run("""
        CREATE TABLE staff AS SELECT n AS id, format('(%s) 555-%s', 200 + n, 1000 + 7 * n) AS phone,
            (ARRAY['Boston', 'Austin', 'Reno'])[n % 3 + 1] AS city,
            (ARRAY['MA', 'TX', 'NV'])[n % 3 + 1] AS state, date '2020-01-01' + n AS since
        FROM generate_series(1, 90) n;
        CREATE TABLE clients AS SELECT format('(%s) 555-%s', 600 + n, 4000 + 9 * n) AS "A b"
        FROM generate_series(1, 50) n;
        CREATE TABLE parts AS SELECT n, md5(n::text), date '2020-01-01' + n AS made,
            (ARRAY['bolt', 'nut'])[n % 2 + 1] AS kind FROM generate_series(1, 90) n""")


def test_phones_match_with_no_value_in_common(db, tables):
    confident = "SELECT field, other_field FROM topes_match('staff', %s) WHERE probability >= 0.5"
    assert db.rows(confident, "clients") == [("phone", "A b")]
    assert db.rows(confident, "parts") == []
    db.run("TRUNCATE clients")
    assert db.rows(confident, "clients") == []


def test_a_matching_column_is_offered_the_format(db, tables):
    db.learn("phone", db.column("SELECT phone FROM staff"))
    db.run("SELECT topes_enforce('staff', 'phone', 'phone')")
    assert db.rows("SELECT col, fmt FROM topes_offer_formats('clients')") == [("A b", "phone")]
    assert db.rows("SELECT * FROM topes_offer_formats('parts')") == []


def test_boston_california_is_surprising(db, tables):
    assert db.rows("SELECT * FROM topes_surprises('staff')") == []
    db.run("UPDATE staff SET state = 'CA' WHERE id = 3")
    found = "SELECT field, value, expected, evidence, row -> 'id' FROM topes_surprises('staff')"
    assert db.rows(found) == [("state", "CA", "MA", {"city": "Boston"}, 3)]
