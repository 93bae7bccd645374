import pytest

NAMES = ["Alice", "Bruno", "Chidi", "Daria", "Emeka", "Farah", "Goran", "Hanna", "Idris", "Julia"]


def strength(db, form, other):
    query = "SELECT probability FROM topes.mappings WHERE form = %s AND other_form = %s"
    return db.one(query, form, other)


def test_a_mapping_starts_at_a_quarter_and_moves_one_way(forms, db):
    forms.learn("a", "u", name="Margaret")
    forms.learn("b", "u", fname="Margaret")
    assert db.one("SELECT topes_map()") == 2
    assert strength(db, "b", "a") == 0.25
    forms.learn("b", "u", fname="margret")
    assert strength(db, "b", "a") == pytest.approx(2 / 5)
    forms.learn("b", "u", fname="Peggy")
    forms.learn("b", "stranger", fname="Sam")
    assert strength(db, "b", "a") == pytest.approx(2 / 6)
    assert strength(db, "a", "b") == 0.25


def test_own_details_reach_a_new_form_and_chains_seed_mappings(forms, db):
    for name in NAMES:
        forms.learn("a", name, "private", name=name)
        forms.learn("b", name, "private", fname=name)
        forms.learn("b", name * 2, fname=name * 2)
        forms.learn("c", name * 2, given=name * 2)
    db.run("SELECT topes_map()")
    forms.learn("a", "mary", name="Mary")
    discounted = pytest.approx(strength(db, "b", "a"))
    assert forms.suggest("b", "fname", "mary") == [("Mary", discounted, "mapping a.name")]
    assert forms.filled_in("b", "fname", "mary") == "Mary"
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
    forms.learn("a", "u", name="n/a")
    for value in ["n/a", *range(60)]:
        forms.learn("b", "u", code=value)
    db.run("SELECT topes_map()")
    hopeless = strength(db, "b", "a")
    for name in NAMES:
        forms.learn("a", "u", name=name)
        forms.learn("b", "u", code=name)
    assert strength(db, "b", "a") == hopeless < 0.02
    db.run("SELECT topes_map()")
    assert strength(db, "b", "a") > 0.1
