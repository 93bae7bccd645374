import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from topes_py.inference.methods import infer
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

EMAILS = [
    "apple@gmail.com",
    "banana1@hotmail.com",
    "carrot@company.com",
    "DATE@UNIVERSITY.edu",
    "eggplant@firm-name.com",
    "fig.plant@mail.univ.edu",
]


def sentences(examples):
    return [line.strip() for line in to_english(infer(examples, "topei")).splitlines()[1:]]


def test_the_papers_email_addresses():
    assert sentences(EMAILS) == [
        'Part 1 is 4 to 7 letters or digits, often followed by "@".',
        'Part 2 is 5 to 10 letters, often followed by ".".',
        "Part 3 is 3 lowercase letters.",
        'Part 3 is often "com" or "edu".',
    ]


def test_lengths_and_ranges_cover_95_percent():
    assert sentences([str(n) for n in range(100, 195)] + ["1", "22", "900", "9000", "90000"]) == [
        "Part 1 is 3 digits.",
        "Part 1 is often a number from 100 to 194.",
    ]


def test_a_range_counts_texts_that_are_not_numbers_against_it():
    assert sentences([f"{n}" for n in range(10, 28)] + ["xy", "zz"]) == [
        "Part 1 is 2 lowercase letters or digits."
    ]


def test_three_literals_at_most():
    assert sentences(["c"] * 50 + ["a"] * 30 + ["b"] * 15 + list("vwxyz"))[1:] == [
        'Part 1 is often "c", "a" or "b".'
    ]
    assert sentences(["c"] * 50 + ["a"] * 30 + ["b"] * 14 + list("uvwxyz"))[1:] == []


def test_the_longest_prefix_and_suffix():
    assert sentences([f"INV{n:02}xz" for n in range(19)] + ["ABC00yy"])[1:] == [
        'Part 1 often starts with "INV".',
        'Part 1 often ends with "xz".',
    ]


def test_separators_at_both_ends():
    assert sentences(["(a)"])[0] == (
        'Part 1 is 1 lowercase letter, often preceded by "(", often followed by ")".'
    )


@pytest.mark.parametrize(
    "examples", [["--", "--", "?"], ["\u0939\u093f\u0902\u0926\u0940"], ["1\u0301a"]]
)
def test_the_commonest_odd_value_fits(examples):
    assert score(infer(examples, "topei"), examples[0]) == 1


@given(st.lists(st.text(strategies.ALPHABET, min_size=1, max_size=8), min_size=1, max_size=15))
def test_any_column_gives_a_readable_format_whatever_its_order(examples):
    fmt = infer(examples, "topei")
    assert fmt == infer(examples[::-1], "topei") == from_english(to_english(fmt))
    assert any(score(fmt, example) > 0 for example in examples)
