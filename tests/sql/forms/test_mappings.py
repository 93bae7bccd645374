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


def test_a_value_that_everyone_is_offered_starts_a_mapping(forms, db):
    for user in "abcd":
        assert db.one("SELECT topes_map()") == 0
        forms.learn("a", user, name="Margaret")
        forms.learn("b", user * 2, fname="Margaret")
    assert db.one("SELECT topes_map()") == 2
    for user in "abc":
        assert strength(db.as_role("visitor"), "b", "a") == 0.25
        forms.learn("b", user, fname="margret")
    assert strength(db.as_role("visitor"), "b", "a") == pytest.approx(3 / 6)


@pytest.mark.parametrize("space", ["public", "private", "hashed"])
def test_a_mapping_serves_those_who_made_it_until_they_are_three(forms, db, space):
    visitor = db.as_role("visitor")
    forms.learn("a", "mary", space, name="0" * 64)
    for n, name in enumerate(NAMES[:3], 1):
        assert visitor.rows("TABLE topes.mappings") == []
        assert forms.values("b", "fname", "mary", space=space) == []
        forms.learn("a", name, space, name=f"{n}" * 64)
        forms.learn("b", name, space, fname=f"{n}" * 64)
        assert db.one("SELECT topes_map()") == 2
    assert strength(visitor, "b", "a") == pytest.approx(3 / 6)
    assert forms.values("b", "fname", "mary", space=space) == ["0" * 64]
    db.run("SELECT topes_forget('Alice'); SELECT topes_map()")
    assert visitor.rows("TABLE topes.mappings") == []


def test_a_users_own_mapping_carries_their_new_details(forms, db):
    visitor = type(forms)(db.as_role("visitor"))
    visitor.learn("a", None, "private", street="7 Elm St")
    visitor.learn("b", None, "private", line="7 Elm St")
    db.run("SELECT topes_map()")
    visitor.learn("a", None, "private", street="9 Ash St")
    assert "9 Ash St" in visitor.values("b", "line", None, prefix="9", space="private")
    assert strength(visitor.db, "b", "a") == 0.25
    assert db.as_role("editor").rows("TABLE topes.mappings") == []


def test_a_forgotten_users_own_mappings_go_at_once(forms, db):
    for form in "ab":
        forms.learn(form, "u", "private", name="Margaret")
        forms.learn(form, "v", "private", name=form)
    assert db.one("SELECT topes_map()") == 2
    db.run("SELECT topes_forget('u')")
    assert db.rows("TABLE topes.links") == db.rows("TABLE topes.mappings") == []


def test_a_chain_takes_over_a_users_own_mapping_with_its_trials(forms, db):
    for name in NAMES:
        for user, ends in {name: "ab", name * 2: "bc"}.items():
            for form in ends:
                forms.learn(form, user, "private", x=user)
    for form in "ac" * 5:
        forms.learn(form, "visitor", "private", x="Mary")
    for _ in range(2):
        db.run("SELECT topes_map()")
        start = strength(db.as_role("editor"), "c", "a")
        assert start == pytest.approx((10 / 13) ** 2)
        assert strength(db.as_role("visitor"), "c", "a") == pytest.approx((4 * start + 4) / 8)


def test_own_details_reach_a_form_from_an_applications_table(forms, db):
    db.run("CREATE TABLE staff (who text, name text); SELECT topes_watch('staff', 'who')")
    for name in NAMES:
        db.run("INSERT INTO staff VALUES (%s, %s)", name, name)
        forms.learn("b", name, fname=name)
    db.run("INSERT INTO staff VALUES ('mary', 'Mary'); SELECT topes_map()")
    assert forms.filled_in("b", "fname", "mary") == "Mary"
