import pytest

from tests.inference.test_topei import EMAILS

SKUS = [
    f"{a}{b}-{n}"
    for a, b, n in zip("KQMZRTAB" * 9, "DXWNPELCS" * 8, range(104, 999, 12), strict=False)
]


def test_shapes_lists_the_secondary_formats(db):
    assert db.rows("SELECT * FROM topes_shapes(%s)", EMAILS) == [
        ("aA0@aA.a", 4, pytest.approx(4 / 6), "DATE@UNIVERSITY.edu"),
        ("a@a-a.a", 1, pytest.approx(1 / 6), "eggplant@firm-name.com"),
        ("a.a@a.a.a", 1, pytest.approx(1 / 6), "fig.plant@mail.univ.edu"),
    ]
    primary, second, _ = db.column("SELECT shape FROM topes_shapes(%s, 'english')", EMAILS)
    assert primary == db.one("SELECT topes_infer(%s, method => 'topei')", EMAILS)
    db.save("second", second)
    assert db.score("second", "eggplant@firm-name.com") == 1


@pytest.mark.parametrize(
    ("examples", "value", "named"),
    [
        (SKUS, "KD-204\n", "line break"),
        ([str(n) for n in range(1000, 9999, 77)], "41\u00b27", "\u00b2"),
        ([sku.replace("-", " ") for sku in SKUS], "QX\u00a0418", "no-break space"),
    ],
)
def test_a_stray_character_is_refused_and_named(db, examples, value, named):
    db.learn("f", examples)
    assert db.score("f", value) == 0
    assert named in db.explain("f", value)


@pytest.mark.parametrize(
    "examples",
    [
        ["\u0661\u0662\u0663", "\u0664\u0665\u0666", "\u0667\u0668\u0669", "\u0669\u0660\u0661"],
        ["Maren", "J\u00fcrgo", "\u00c9lise", "Tomas"],
    ],
)
def test_any_script_is_one_part(db, examples):
    assert "Part 2" not in db.learn("f", examples)
    assert {db.score("f", example) for example in examples} == {1}


def test_composed_and_decomposed_accents_are_alike(db):
    assert db.learn("f", ["Ren\u00e9e", "Tomas"]) == db.learn("f", ["Rene\u0301e", "Tomas"])
    assert db.score("f", "Ren\u00e9e") == db.score("f", "Rene\u0301e") == 1


def test_nulls_are_not_examples_and_have_no_score(db):
    assert db.learn("f", ["AB12", None, "CD34", None]) == db.learn("f", ["AB12", "CD34"])
    assert (db.score("f", None), db.explain("f", None)) == (None, None)


def test_shapes_come_with_counts_and_shares(db):
    values = [f"MS-{2000 + n}" + "-B" * (n >= 90) for n in range(98)] + ["unknown"] * 2
    assert db.rows("SELECT shape, count, share FROM topes_shapes(%s)", values) == [
        ("A-0", 90, 0.9),
        ("A-0-A", 8, 0.08),
        ("a", 2, 0.02),
    ]


def test_a_shapes_example_is_its_commonest_value(db):
    assert db.column("SELECT example FROM topes_shapes('{Open,open,open}')") == ["open"]


def test_widening_a_saved_format(db):
    db.save("f", "5 digits")
    db.run("SELECT topes_save('f', topes_widen(topes_describe('f'), '{1234,NULL}'))")
    assert [db.score("f", value) for value in ("123", "1234", "12345")] == [0, 1, 1]
    assert db.error("SELECT topes_widen('f', '{1}')").sqlstate == "22P02"


@pytest.mark.parametrize(
    "learning",
    [
        "topes_infer(array_agg(v))",
        "topes_infer(array_agg(v), 'topei')",
        "topes_infer_agg(v)",
        "topes_widen('\"nobody\"', array_agg(v))",
    ],
)
def test_another_role_cannot_tell_whose_address_a_format_was_learned_from(new_database, learning):
    emails = [f"{user}@example.org" for user in ("ann", "omar", "keiko", "li", "priyanka")]
    answers = []
    for secret in ("maria@example.org", "laura@example.org"):
        db = new_database()
        rows = [*emails, secret] * 30
        db.run(f"SELECT topes_save('f', {learning}) FROM unnest(%s::text[]) v", rows)
        visitor = db.as_role("visitor")
        scores = [visitor.score("f", f"{user}@example.org") for user in ("maria", "laura")]
        answers.append((visitor.one("SELECT topes_describe('f')"), scores))
    assert answers[0] == answers[1]
    assert not any(email in answers[0][0] for email in emails)


def test_the_aggregate_keeps_only_the_start_of_a_long_value(db):
    db.run(
        "CREATE AGGREGATE state(text) (STYPE = text, SFUNC = topes.gather, INITCOND = '0000024000')"
    )
    texts = "FROM generate_series(1, 100) n, repeat(md5(n::text) || ' ', 2700) v"
    assert db.one(f"SELECT length(state(v)) {texts}") < 2 * 90_000
    assert "free text" in db.one(f"SELECT topes_infer_agg(v) {texts}")


def test_digits_that_are_newer_than_the_servers_python(db):
    tolong_siki = {ord("0") + n: 0x11DE0 + n for n in range(10)}  # From Unicode 17.
    numbers = [str(n).translate(tolong_siki) for n in range(5, 120)]
    db.learn("f", numbers)
    db.run("SELECT topes_save('g', topes_widen('a number from 1 to 12', %s))", numbers)
    assert db.score("f", numbers[-1]) == db.score("g", numbers[-1]) == 1
