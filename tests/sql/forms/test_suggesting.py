import json
from itertools import product

import pytest


@pytest.mark.parametrize("method", ["auto", "foam"])
def test_the_papers_example(travel, method):
    mary = {"user": "mary", "method": method, "name": "Mary"}
    assert travel.filled_in("travel", "name", "mary", method=method) is None
    assert travel.filled_in("travel", "origin", **mary) == "San Francisco"
    assert travel.filled_in("travel", "city", **mary) is None
    assert "Boston" in travel.values("travel", "city", **mary)
    assert travel.filled_in("travel", "state", **mary, city="Boston") == "Massachusetts"


@pytest.mark.parametrize("method", ["auto", "foam"])
def test_a_colleagues_name_tells_nothing(travel, method):
    for field in ["address", "city"]:
        told = travel.suggest("travel", field, "eve", method=method, name="Person 3")
        assert told == travel.suggest("travel", field, "eve", method=method, name="Nobody")
    assert travel.values("travel", "address", "eve", prefix="3", method=method) == []
    assert travel.values("travel", "address", "u3", method=method) == ["3 Elm St"]


def test_a_prefix_finds_an_old_value(forms):
    for n in range(120):
        forms.learn("f", f"u{n}", city="Worcester" if n < 3 else "Boston")
    assert forms.values("f", "city", "new", prefix="wo") == ["Worcester"]


@pytest.mark.parametrize("users", [["a", "b", "c"], ["new"]])
def test_numbers_that_may_be_seen_are_evidence_by_range(forms, users):
    for n, user in product(range(30), users):
        amount = n * 17 % 30 * 20
        forms.learn("f", user, amount=amount, by="boss" if amount > 300 else "")
    assert forms.values("f", "by", "new", amount=512.5)[0] == "boss"
    assert forms.values("f", "by", "new", amount=77)[0] == ""


def test_any_number_in_a_readable_table_is_evidence_by_range(forms, db):
    db.run("""CREATE TABLE claims AS SELECT amount, CASE WHEN amount > 300 THEN 'boss' END AS by
        FROM generate_series(0, 599) n, mod(n * 37, 600) amount; SELECT topes_watch('claims')""")
    assert forms.filled_in("claims", "by", None, amount=312.5) == "boss"
    assert forms.filled_in("claims", "by", None, amount=288.5) == ""


def test_a_field_that_a_form_has_gained_is_soon_filled_in(forms):
    for n in range(60):
        forms.learn("f", f"u{n}", **{"city": "Reno"} | ({"state": "NV"} if n >= 50 else {}))
    assert forms.filled_in("f", "state", "new") == "NV"


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1", "SQL_ASCII"])
def test_values_come_back_as_they_were_entered(forms, new_database, encoding):
    forms.db = new_database(f"TEMPLATE template0 ENCODING {encoding} LOCALE 'C'")
    forms.db.run("CREATE EXTENSION topes CASCADE")
    odd = 'Ren\xe9e \x85"\\\x01\n'
    for user in "abc":
        fields = json.dumps({"pr\xe9nom": odd, "nom": odd}, ensure_ascii=False)
        forms.db.run("SELECT topes_learn('f', %s, %s)", fields, user)
    assert forms.db.column("SELECT value FROM topes_suggest('f', 'nom', %s)", fields) == [odd]


def test_spaces_are_kept_apart(travel):
    for user in "abc":
        travel.learn("travel", user, "private", city="Oslo")
    travel.learn("travel", "a", "hashed", city="f" * 64)
    assert "Oslo" not in travel.values("travel", "city", "d")
    assert travel.values("travel", "city", "a", space="private") == ["Oslo"]
    assert travel.values("travel", "city", "a", space="hashed") == ["f" * 64]
    assert travel.db.error("""SELECT topes_learn('f', '{"a": "x"}', 'a', 'hashed')""")
    assert travel.db.one("SELECT topes_forget('a')") == 2


def test_secrets_are_not_stored(forms, db):
    secrets = dict.fromkeys(["Password", "user_pwd", "cardNumber", "cvv2", "one-time-code"], "x")
    forms.learn("f", "u", **secrets, other="4111 1111 1111 1111", shipping="air", passenger="Al")
    assert db.one("SELECT fields FROM topes.submissions") == {"shipping": "air", "passenger": "Al"}
    assert db.one("SELECT count(*) FROM topes.cells") == 2


def test_a_tie_keeps_invalid_values_out(forms, db):
    db.save("zip", "5 digits")
    forms.learn("f", "u", zip="old")
    db.run("SELECT topes_tie('f', 'zip', 'zip')")
    forms.learn("f", "u", zip="new")
    forms.learn("f", "u", zip="02134")
    assert forms.values("f", "zip", "u") == ["02134"]
    db.run("SELECT topes_tie('f', 'zip', NULL)")
    assert forms.values("f", "zip", "u") == ["02134", "old"]


def test_forgetting_leaves_no_trace(travel, db):
    before = travel.suggest("travel", "state", "mary", city="Boston")
    travel.learn("travel", "x", city="Boston", state="Lincolnshire")
    travel.learn("diary", "x", city="Boston")
    db.run("SELECT topes_map(); SELECT topes_forget('x')")
    assert travel.suggest("travel", "state", "mary", city="Boston") == before
    assert db.column("SELECT DISTINCT form_name FROM topes.fields") == ["travel"]
    assert db.rows("TABLE topes.links") == []


def test_a_role_is_only_itself_until_granted(travel, db, role):
    db.run(f"SET ROLE {role}")
    travel.learn("f", None, a="mine")
    assert travel.values("f", "a", role) == ["mine"]
    for refused in [
        "TABLE topes.submissions",
        "TABLE topes.cells",
        "SELECT topes_forget('u1')",
        "SELECT topes_learn('f', '{}', 'u1')",
        "SELECT topes_suggest('travel', 'address', '{}', 'u1')",
        "SELECT topes.windows(topes.digest(0, 'travel'), 'city', '{}', 0, true, true, '', 'auto')",
    ]:
        assert db.error(refused).sqlstate == "42501"
    db.run(f"RESET ROLE; GRANT EXECUTE ON FUNCTION topes.act_for_users TO {role}; SET ROLE {role}")
    assert travel.values("travel", "address", "u1") == ["1 Elm St"]


def test_bad_input_changes_nothing(forms, db):
    for fields, sqlstate in [
        ("{", "22P02"),
        ("[1]", "22023"),
        (None, "22023"),
        ('{"a": {"b": 1}}', "22023"),
        (json.dumps({"a": "x" * 10_001}), "54000"),
        (json.dumps(dict.fromkeys(range(501), 1)), "54000"),
    ]:
        assert db.error("SELECT topes_learn('f', %s, 'u')", fields).sqlstate == sqlstate
    assert db.rows("TABLE topes.submissions") == []
    assert forms.suggest("f", "a", "u") == forms.suggest(None, None, "u", method="foam") == []
