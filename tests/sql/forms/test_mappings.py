from itertools import cycle

import pytest

NAMES = ["Alice", "Bruno", "Chidi", "Daria", "Emeka", "Farah", "Goran", "Hanna", "Idris", "Julia"]


def strength(db, form, other):
    query = "SELECT probability FROM topes.mappings WHERE form = %s AND other_form = %s"
    return db.one(query, form, other)


def test_a_mapping_starts_at_a_quarter_and_moves_one_way(forms, db):
    for user in "abcd":
        forms.learn("a", user, name="Margaret")
        forms.learn("b", user * 2, fname="Margaret")
    assert db.one("SELECT topes_map()") == 2
    for user in "abc":
        assert strength(db, "b", "a") == 0.25
        forms.learn("b", user, fname="margret")
    assert strength(db, "b", "a") == pytest.approx(4 / 7)
    forms.learn("b", "a", fname="Peggy")
    forms.learn("b", "stranger", fname="Sam")
    assert strength(db, "b", "a") == pytest.approx(4 / 8)
    assert strength(db, "a", "b") == 0.25


def test_three_users_who_repeat_themselves_begin_a_mapping(forms, db):
    for name in NAMES[:3]:
        assert db.one("SELECT topes_map()") == 0
        forms.learn("a", name, name=name)
        forms.learn("b", name, fname=name)
    assert db.one("SELECT topes_map()") == 2
    db.run("SELECT topes_forget('Alice')")
    assert db.one("SELECT topes_map()") == 0


def test_own_details_reach_a_form_from_an_applications_table(forms, db):
    db.run("CREATE TABLE staff (who text, name text); SELECT topes_watch('staff', 'who')")
    for name in NAMES:
        db.run("INSERT INTO staff VALUES (%s, %s)", name, name)
        forms.learn("b", name, fname=name)
    db.run("INSERT INTO staff VALUES ('mary', 'Mary'); SELECT topes_map()")
    assert forms.filled_in("b", "fname", "mary") == "Mary"


def test_own_details_reach_a_new_form_and_chains_seed_mappings(forms, db):
    for name in NAMES:
        forms.learn("a", name, name=name)
        forms.learn("b", name, fname=name)
        forms.learn("b", name * 2, fname=name * 2)
        forms.learn("c", name * 2, given=name * 2)
    db.run("SELECT topes_map()")
    forms.learn("a", "mary", "private", name="Mary")
    discounted = pytest.approx(strength(db, "b", "a"))
    assert forms.suggest("b", "fname", "mary") == [("Mary", discounted, "mapping a.name")]
    assert forms.filled_in("b", "fname", "mary") == "Mary"
    assert forms.values("b", "fname", "mary", space="private") == ["Mary"]
    assert forms.values("c", "given", "mary") == ["Mary"]
    assert forms.values("b", "fname", "eve") == []


@pytest.mark.parametrize(
    ("other", "is_near"),
    [
        *((slip, True) for slip in ["argaret", "margare", "margaretx", "xmargaret", "mazgaret"]),
        *((slip, True) for slip in ["amrgaret", "margarte", "margaret"]),
        *((other, False) for other in ["margaret2", "mzrgarzt", "margar", "ragmaret"]),
    ],
)
def test_one_slip_is_a_near_spelling(db, other, is_near):
    assert db.one("SELECT topes.is_near('margaret', %s)", other) == is_near


def test_a_hopeless_mapping_rests_until_the_next_search(forms, db):
    for user in "uvw":
        forms.learn("a", user, name="n/a")
        forms.learn("b", user, code="n/a")
    for value in range(210):
        forms.learn("b", "uvw"[value % 3], code=value)
    db.run("SELECT topes_map()")
    hopeless = strength(db, "b", "a")
    for name, user in zip(NAMES * 2, cycle("uvw")):
        forms.learn("a", user, name=name)
        forms.learn("b", user, code=name)
    assert strength(db, "b", "a") == hopeless < 0.02
    db.run("SELECT topes_map()")
    assert strength(db, "b", "a") > 0.1
