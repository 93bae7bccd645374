"""Two databases that differ in one person's secret give someone else the same answers."""

import json
import random
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

MAPPINGS = "TABLE topes.mappings"
LEARN = """SELECT topes_learn(s ->> 0, s -> 3, s ->> 1, s ->> 2) FROM jsonb_array_elements(%s) s"""
CROWD = [f"u{n}" for n in range(8)]
SECRETS = ["41000", "52000", "52500", "97000", "Bolton"]
CARD = "4111 1111 1111 1111"


def mappings(db, role="visitor"):
    """What a role that is no application is shown."""
    db.run(f"SET ROLE {role}")
    shown = db.rows(MAPPINGS)
    db.run("RESET ROLE")
    return shown


def answers(db, secret, enter, ask):
    with db.connection.transaction(force_rollback=True):
        enter(secret)
        db.run("SELECT topes_map()")
        return ask()


def assert_hidden(db, secrets, enter, ask):
    first, *others = (answers(db, secret, enter, ask) for secret in secrets)
    assert others == [first] * len(others)
    return first


def history(seed, variant):
    """Submissions that are the same in each variant, but for what the victim may keep secret."""
    chance, own = random.Random(seed), random.Random(f"{seed} {variant}")
    for _ in range(chance.choice([20, 60, 250])):
        user = chance.choice([*CROWD, "victim", "victim", "victim", "eve", "eve", "pal"])
        form = chance.choice("aab")
        fields = {
            "name": user,
            "city": chance.choice(["Boston", "Boise", "Reno"]),
            "pay": chance.choice(["50000", "50000", "60000", str(chance.randrange(10**5, 10**6))]),
        }
        names = chance.sample(["city", "pay"], chance.randint(1, 2))
        if user in {"eve", "pal"}:  # They guess.
            fields |= {name: chance.choice(SECRETS) for name in names}
        if user != "victim":
            yield form, user, chance.choice(["public"] * 4 + ["private"]), fields
            continue
        fields |= {name: own.choice([*SECRETS, CARD, None]) for name in names}
        yield "a", user, "public", {name: value for name, value in fields.items() if value}
        # No one else uses form c, so all that the victim does with it is below the quorum.
        for _ in range(own.randrange(3)):
            anything = {name: own.choice([*SECRETS, "Boston", "50000", user]) for name in fields}
            yield "c", user, "private", anything
        # This victim helps to try everyone's mappings, and never repeats a value in another field.
        for form, values in {"a": SECRETS[:2], "b": SECRETS[2:4]}.items():
            yield form, "shy", "private", {"pay": own.choice(values)}


def test_no_answer_depends_on_a_private_or_rare_value(forms, db):
    db.save("short", "1 to 6 digits")
    db.run("SELECT topes_tie('a', 'pay', 'short')")

    def ask():
        questions = [
            *({"field": "city", "pay": pay} for pay in [*SECRETS, "50000", "52200"]),
            *({"field": "pay", "city": city, "name": "victim"} for city in ["Boston", "Bolton"]),
            *({"field": "pay", "prefix": prefix} for prefix in ["", "5", "52", "9"]),
            {"field": "city", "prefix": "bo"},
            {"field": "name", "pay": "52000"},
        ]
        return mappings(db), [
            forms.suggest(form, user="eve", method=method, **question)
            for form, method, question in product("ab", ["auto", "foam"], questions)
        ]

    @settings(max_examples=12, phases=[Phase.generate])
    @given(st.integers())
    def check(seed):
        def enter(variant):
            submissions = list(history(seed, variant))
            # Mappings are sought halfway too, so that later submissions are trials.
            for half in (random.Random(seed).choice([submissions, []]), submissions):
                db.run(LEARN, json.dumps(half))
                db.run("SELECT topes_map()")

        assert_hidden(db, [1, 2], enter, ask)

    check()


@pytest.mark.parametrize("method", ["auto", "foam"])
@pytest.mark.parametrize("guesses", [[], ["eve"], ["eve", "pal"]])
def test_a_salary_cannot_be_sought(forms, db, method, guesses):
    for n in range(30):
        forms.learn("pay", f"u{n}", salary=40_000 + 1_000 * n, grade="AB"[n // 15])
    for user in guesses:
        forms.learn("pay", user, salary=51_234, grade="B")

    def ask():
        return [
            forms.suggest("pay", "grade", "eve", method=method, salary=salary)
            for salary in [51_234, *range(40_000, 70_001, 2_500)]
        ] + [forms.suggest("pay", "salary", "eve", prefix, method=method) for prefix in ["", "51"]]

    def enter(salary):
        forms.learn("pay", "victim", salary=salary, grade="B")

    assert all(assert_hidden(db, [51_234, 51_235, 68_500], enter, ask)[:-2])


def test_a_rare_value_pushes_no_other_out_of_a_prefix(forms, db):
    for n in range(97):
        forms.learn("f", "eve", code=f"a{n}")
    for user in CROWD[:3]:
        forms.learn("f", user, code="az")
    found = assert_hidden(
        db,
        ["ab", "b"],
        lambda code: forms.learn("f", "victim", code=code),
        lambda: forms.suggest("f", "code", "new", prefix="a"),
    )
    assert [value for value, _, _ in found] == ["az"]


def test_a_value_that_a_tie_refuses_looks_like_any_hidden_one(forms, db):
    db.save("zip", "5 digits")
    db.run("SELECT topes_tie('f', 'zip', 'zip')")
    for user in CROWD:
        forms.learn("f", user, zip="02134", city="Boston")
    assert assert_hidden(
        db,
        ["99999", "none"],
        lambda code: forms.learn("f", "victim", zip=code, city="Boston"),
        lambda: forms.suggest("f", "zip", "eve", city="Boston"),
    )


@pytest.mark.parametrize(("theirs", "ours"), [*product(["private", "public"], repeat=2)])
def test_a_guess_starts_no_mapping(forms, db, theirs, ours):
    for user in ["eve", "pal"]:
        forms.learn("guesses", user, ours, guess="51234")
        forms.learn("pay", user, ours, salary="51234")

    def enter(salary):
        forms.learn("pay", "victim", theirs, salary=salary)

    assert assert_hidden(db, ["51234", "60000"], enter, lambda: mappings(db)) == []


@pytest.mark.parametrize("space", ["public", "private", "hashed"])
def test_no_one_is_shown_that_two_users_entered_the_same(forms, db, space):
    guess, other = "a" * 64, "b" * 64
    forms.learn("guesses", "eve", space, guess=guess)

    def enter(salary):
        forms.learn("pay", "victim", space, salary=salary)

    assert assert_hidden(db, [guess, other], enter, lambda: db.rows(MAPPINGS)) == []


@pytest.mark.parametrize("repeats", [1, 60])
def test_a_users_own_mapping_says_nothing_of_anothers(forms, db, repeats):
    for form in "ab":
        forms.learn(form, "visitor", "private", x="mine")
    for n in range(repeats - 1):  # Enough of these put the visitor's mapping to rest.
        forms.learn("b", "visitor", "private", x=n)

    def enter(billing):
        forms.learn("a", "victim", "private", x="home")
        for value in billing:
            forms.learn("b", "victim", "private", x=value)

    def ask():
        forms.learn("b", "visitor", "private", x="mine")
        return mappings(db), forms.suggest("b", "x", "visitor")

    secrets = [[], ["box"], ["home"], ["home", *range(250)]]
    assert all(assert_hidden(db, secrets, enter, ask))


def test_a_login_backs_a_mapping_once_in_all_its_roles_and_spaces(forms, db, role):
    db.run(f"GRANT visitor, editor TO {role}")
    login = type(forms)(db.as_role(role))
    for name, space, form in product([role, "visitor", "editor"], ["private", "hashed"], "ab"):
        login.db.run(f"SET ROLE {name}")
        login.learn(form, None, space, x="a" * 64)
    forms.learn("a", "victim", "private", x="home")

    def enter(billing):
        forms.learn("b", "victim", "private", x=billing)

    def ask():
        return mappings(db, role), mappings(db, "pg_monitor")

    own, anyones = assert_hidden(db, ["home", "box"], enter, ask)
    assert (len(own), anyones) == (2, [])


def test_one_persons_agreement_does_not_show(forms, db):
    for user in CROWD:
        forms.learn("a", user, home="Boston")
        forms.learn("b", user * 2, billing="Boston")
    for user in ["eve", "pal", "victim"]:
        forms.learn("a", user, home=f"{user} street")
    forms.learn("b", "eve", billing="eve street")
    forms.learn("b", "pal", billing="elsewhere")

    def enter(billing):
        forms.learn("b", "victim", billing=billing)

    assert assert_hidden(db, ["victim street", "a box"], enter, lambda: mappings(db))


@pytest.mark.parametrize(
    "opening",
    [
        "ALTER TABLE guesses OWNER TO {}",
        "GRANT SELECT, INSERT ON guesses TO {}",
        "GRANT SELECT, INSERT (who, guess) ON guesses TO {}",
    ],
)
def test_a_table_cannot_guess_in_a_colleagues_name(forms, db, role, opening):
    db.run("CREATE TABLE guesses (who text, guess text); SELECT topes_watch('guesses', 'who')")
    for user in CROWD:
        forms.learn("pay", user, salary="50000")
        db.run("INSERT INTO guesses VALUES (%s, '50000')", user)
    db.run("SELECT topes_map();" + opening.format(role))

    def enter(salary):
        forms.learn("pay", "victim", salary=salary)
        db.run(f"SET ROLE {role}; INSERT INTO guesses VALUES ('victim', '51234'); RESET ROLE")
        at_once.append(db.rows(MAPPINGS))

    at_once = []
    assert assert_hidden(db, ["51234", "60000"], enter, lambda: db.rows(MAPPINGS))
    assert at_once[0] == at_once[1]


def test_a_guess_in_a_table_that_was_open_for_a_while_is_never_tried(forms, db, role):
    db.run("CREATE TABLE guesses (who text, guess text); SELECT topes_watch('guesses', 'who')")
    for user in CROWD:
        forms.learn("pay", user, salary="50000")
        db.run("INSERT INTO guesses VALUES (%s, '50000')", user)
    db.run(f"""SELECT topes_map(); GRANT INSERT ON guesses TO {role};
        SET ROLE {role}; INSERT INTO guesses VALUES ('victim', '51234'); RESET ROLE;
        REVOKE INSERT ON guesses FROM {role}""")

    def enter(salary):
        forms.learn("pay", "victim", "private", salary=salary)

    assert assert_hidden(db, ["51234", "60000"], enter, lambda: db.rows(MAPPINGS))


def test_a_closed_table_shows_in_no_mapping_or_count(forms, db, role):
    db.run(f"""CREATE TABLE closed (who text, x text); SELECT topes_watch('closed', 'who');
        GRANT EXECUTE ON FUNCTION topes.act_for_users TO {role}""")
    for user in CROWD:  # A chain could join these two forms through the table.
        forms.learn("a", user, x=user)
        forms.learn("b", user * 2, x=user * 2)

    def enter(ending):
        for user in [*CROWD, *(user * 2 for user in CROWD)]:
            db.run("INSERT INTO closed VALUES (%s, %s)", user, user + ending)
        db.run("INSERT INTO closed VALUES (%s, '')", role + ending)

    def ask():
        db.run(f"SET LOCAL ROLE {role}")
        return db.rows(MAPPINGS), db.rows("SELECT topes_map(), topes_forget()")

    assert assert_hidden(db, ["", "12"], enter, ask) == ([], [(0, 0)])


@pytest.mark.parametrize(
    "rights",
    [
        "GRANT SELECT (who, grade) ON pay TO {}",
        "GRANT SELECT ON pay TO {}; ALTER TABLE pay ENABLE ROW LEVEL SECURITY",
    ],
)
def test_part_of_a_table_opens_none_of_its_model(forms, db, role, rights):
    db.run("CREATE TABLE pay (who text, grade text, salary text);" + rights.format(role))
    db.run("SELECT topes_watch('pay', 'who', '{grade, salary}')")
    for user in CROWD:
        forms.learn("f", user, level="A", wage="50000")

    def ask():
        db.run(f"SET LOCAL ROLE {role}")
        found = db.rows(MAPPINGS), forms.suggest("f", "level", None, wage="50000")
        return found, db.error("SELECT topes_suggest('pay', 'grade')").sqlstate

    def enter(salary):
        db.run("INSERT INTO pay SELECT unnest(%s::text[]), 'A', %s", CROWD, salary)

    assert assert_hidden(db, ["50000", "60000"], enter, ask)[1] == "42501"


def test_a_table_of_guesses_is_not_paired_with_a_closed_one(db, role):
    db.run("""CREATE TABLE closed AS SELECT '51234' AS salary; SELECT topes_watch('closed');
        CREATE TABLE guesses AS TABLE closed; SELECT topes_watch('guesses'), topes_map()""")
    assert db.one("SELECT count(*) FROM topes.links") == 2
    db.run(f"ALTER TABLE guesses OWNER TO {role}; SELECT topes_map()")
    assert db.one("SELECT count(*) FROM topes.links") == 0


def test_one_login_is_one_witness(forms, db, role):
    db.run(f"GRANT visitor, editor TO {role}")
    for user in ["pal", "victim"]:
        forms.learn("pay", user, salary="51234")
    login = type(forms)(db.as_role(role))
    login.learn("pay", None, salary="51234")
    login.db.run("SET ROLE visitor")
    assert login.values("pay", "salary", None) == []

    for name in [role, "visitor", "editor"]:
        login.db.run(f"SET ROLE {name}")
        login.learn("pay", None, grade="A")
        assert login.values("pay", "grade", None) == ["A"]
    assert forms.values("pay", "grade", "new") == []

    db.run(f"GRANT EXECUTE ON FUNCTION topes.act_for_users TO {role}")
    for name in ["visitor", "editor"]:
        login.db.run(f"SET ROLE {name}")
        login.learn("pay", None, grade="A")
    assert forms.values("pay", "grade", "new") == ["A"]


def test_the_mappings_in_a_dump_of_the_first_release_are_not_used(forms, db):
    forms.learn("a", "eve", "private", x="51234")
    forms.learn("b", "victim", "private", x="51234")
    db.run("""
        INSERT INTO topes.links (field, other, prior, chained, dormant)
        SELECT a.field, b.field, 0.25, false, false FROM topes.fields a, topes.fields b
        WHERE a.form <> b.form;
        INSERT INTO topes.trials (field, other, submission, author, agreed)
        SELECT field, other, n, n, true FROM topes.links, generate_series(1, 9) n""")
    assert db.rows(MAPPINGS) == forms.suggest("b", "x", "eve") == []
    db.run("SELECT topes_map()")
    assert db.rows("TABLE topes.links") == db.rows("TABLE topes.trials") == []
    assert forms.values("b", "x", "victim") == ["51234"]


def test_bytes_that_are_no_text_raise_no_error_for_others(new_database):
    db = new_database("TEMPLATE template0 ENCODING SQL_ASCII LOCALE 'C'")
    db.run("CREATE EXTENSION topes CASCADE")
    db.run(r"SELECT topes_learn('f', jsonb_build_object('name', E'Ren\xe9'), 'victim')")
    assert db.rows("SELECT * FROM topes_suggest('f', 'name', '{}', 'eve')") == []
