from itertools import product
from random import Random

import pytest
from hypothesis import assume, given

from tests import strategies
from topes_py import builtins
from topes_py.compiler.portable import NotPortable, to_sql
from topes_py.matching import editions
from topes_py.matching.matcher import best_match, read, score
from topes_py.model import unicode
from topes_py.notation.parser import from_english


@pytest.fixture
def hosted(new_database):
    return new_database("TEMPLATE template0")


def verdicts(hosted, condition, values):
    query = f"SELECT {condition.replace('%', '%%')} FROM unnest(%s::text[]) v"
    return list(zip(values, hosted.column(query, values), strict=True))


def assert_exact(hosted, fmt, values):
    expected = [(value, score(fmt, value) > 0) for value in values]
    assert verdicts(hosted, to_sql(fmt, "v"), values) == expected


@given(case=strategies.with_values(60))
def test_plain_sql_accepts_what_the_matcher_does(hosted, case):
    try:
        assert_exact(hosted, *case)
    except NotPortable:
        assume(False)


NAMES = ["Ren\u00e9e", "Rene\u0301e", "Q\u0301\u0323abcd", "\u0930\u093e\u092e", "\U00010400bcde"]


@pytest.mark.parametrize(
    ("english", "values"),
    [
        ("5 letters", [*NAMES, "Rene", "Ren\u00e9\u00b2", "\u0301abcd", "abcde\n", ""]),
        ("1 capital letter. 1 or more lowercase letters. The value may be empty", [*NAMES, ""]),
        ("2 ASCII capital letters", ["\u212aA", "KA", "K\u0301A"]),
        ("3 to 9000 characters", ["q\u0301q\u0301", "1\u0301\u0301", "x" * 9000, "x" * 9001]),
        ('300 to 600 digits, followed by "x"', ["1" * n + "x" for n in (299, 300, 600, 601)]),
        ("at least 7", ["6", "7", "0006", "0" * 90 + "7", "9" * 90, "\u0669"]),
        (" or ".join(f'"w{n}"' for n in range(3000)), ["w2999", "w3000"]),
    ],
    ids=range(7),
)
def test_the_hard_cases_are_exact(hosted, english, values):
    assert_exact(hosted, from_english(english), values)


@pytest.mark.parametrize(
    "english",
    ["1 letter", "2 letters", "1 character", "2 characters", '"\U000105c9" or "\U00016d6a"'],
)
def test_every_postgresql_judges_recent_characters_by_the_newest_edition(hosted, english):
    fmt, known = editions.newest(from_english(english)), unicode.tables()
    pieces = sorted({*"".join(known.composites), *known.composites.values()})
    values = [
        *map("".join, product(pieces, repeat=2)),
        *map("".join, product("\U00016d63\U00016d67\U00016d68\U00016d69", repeat=3)),
        *known.composites,
        *(f"={mark}\u0338" for mark in known.older_marks),
        *(f"\u00a8{mark}\u0301" for mark in known.older_marks),
    ]
    expected = [(value, best_match(fmt, read(value)) is not None) for value in values]
    assert verdicts(hosted, to_sql(fmt, "v"), values) == expected


@pytest.mark.parametrize("name", builtins.names())
def test_every_builtin_is_portable(hosted, name):
    fmt = builtins.load(name)
    assert_exact(hosted, fmt, [strategies.value_near(fmt, Random(seed)) for seed in range(200)])


def test_a_learned_format_guards_a_table_with_no_extension(db, hosted):
    db.learn("f", [f"{name}-{n}" for name in ("J\u00fcrgo", "Maren") for n in range(100, 200)])
    condition = db.one("SELECT topes_to_sql('f', 'v')")
    hosted.run(f"CREATE TABLE t (v varchar(20) CHECK {condition})")
    hosted.run("INSERT INTO t VALUES (%s), (NULL)", "J\u00fcrgo-150")
    assert hosted.error("INSERT INTO t VALUES ('150')").sqlstate == "23514"


def test_what_cannot_be_exact_is_refused_with_the_part(db):
    db.save("f", "The latitude is a number from -90.0 to 90.0")
    refusal = db.error("SELECT topes_to_sql('f', 'v')")
    assert (refusal.sqlstate, refusal.message_detail[:12]) == ("0A000", "The latitude")
