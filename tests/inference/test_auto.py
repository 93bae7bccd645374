from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from tests.inference.columns import KINDS, column, day, digits, email, name, sentence, sku, word
from topes_py.inference.methods import infer, infer_counted
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english


def flagged(values):
    fmt = infer(values)
    return {value for value in values if score(fmt, value) < 1}


@pytest.mark.parametrize("size", [200, 5000])
@pytest.mark.parametrize("kind", KINDS)
def test_a_clean_column(kind, size):
    make, valid, invalid = KINDS[kind]
    fmt = infer(column(make, size))
    english = to_english(fmt)
    assert [v for v in column(make, 200, seed=1) + valid if score(fmt, v) < 1] == [], english
    assert [v for v in [*invalid, "n/a"] if score(fmt, v) == 1] == [], english
    assert len(english.splitlines()) <= 12, english


@pytest.mark.parametrize("kind", ["zip", "sku", "uuid", "date", "ipv4", "price", "email"])
def test_a_column_that_is_40_percent_dirty(kind):
    rng = Random(2)
    clean = column(KINDS[kind][0], 1000)
    slips = [
        lambda v: v + " ",
        lambda v: v[:2] + rng.choice("#;x") + v[2:] + "?",
        lambda v: rng.choice(["n/a", "-", "??", "unknown"]),
        *([lambda v: v[1:], lambda v: v + v[-1]] if kind in ("zip", "sku", "uuid", "date") else []),
    ]
    dirty = [rng.choice(slips)(value) for value in clean[600:]]
    assert flagged(clean[:600] + dirty) == set(dirty)


def test_only_the_odd_values_are_flagged_and_they_are_invalid():
    values = [*column(sku, 98), "AB-1", "n/a"]
    assert flagged(values) == {"AB-1", "n/a"}
    assert score(infer(values), "AB-1") == score(infer(values), "n/a") == 0


@pytest.mark.parametrize("make", [sku, name, word, sentence, lambda r: str(r.randint(1, 999))])
@pytest.mark.parametrize("placeholder", ["n/a", "-", "??", "unknown", "NULL"])
def test_a_placeholder_is_flagged_however_common(make, placeholder):
    assert flagged(column(make, 100) + [placeholder] * 300) == {placeholder}


def test_none_can_be_a_category_and_a_shared_word_can_be_meant():
    assert not flagged(["None"] * 80 + ["Minor"] * 15 + ["Severe"] * 5)
    assert not flagged(column(lambda r: str(r.randint(1, 999)), 80) + ["unlimited"] * 20)


def test_a_misspelling_of_a_common_value_is_questionable():
    values = ["shipped"] * 500 + ["pending"] * 200 + ["on hold"] * 20 + ["shiped"] * 8 + ["pnding"]
    assert flagged(values) == {"shiped", "pnding"}
    assert score(infer(values), "shiped") == 0.1


def test_members_that_are_alike_are_not_misspellings():
    assert not flagged(["Type A"] * 900 + ["Type B"] * 30)
    assert not flagged(["L"] * 900 + ["XL"] * 30)


def test_every_member_of_a_closed_set_is_valid():
    assert not flagged(["red", "green", "blue"] * 200 + ["42"] * 12)


def test_a_rare_state_is_still_a_state():
    fmt = infer("AZ CA CO FL GA IL MA NJ NY OH PA TX WA".split() * 40)  # noqa: SIM905
    assert [score(fmt, state) for state in ("WY", "ZZ")] == [1, 0.1]


def test_a_vocabulary_with_a_long_tail_stays_open():
    words = column(word, 400)
    values = Random(1).choices(words, [1 / rank for rank in range(1, 401)], k=1500)
    assert score(infer(values), "unheard") == 1


def test_a_lesser_shape_is_sometimes_and_a_rival_is_usually():
    dashed = column(lambda r: f"{digits(r, 3)}-555-{digits(r, 4)}", 60)
    bracketed = column(lambda r: f"({digits(r, 3)}) 555-{digits(r, 4)}", 50)
    assert score(infer(dashed + bracketed[:15]), bracketed[-1]) == 0.5
    assert not flagged(dashed + bracketed)


def test_deleting_a_paragraph_drops_a_shape():
    patterns = ["202-555-01{:02}"] * 60 + ["(202) 555-01{:02}"] * 30 + ["20255501{:02}"] * 10
    english = to_english(infer([pattern.format(n) for n, pattern in enumerate(patterns)]))
    assert english.count(" like ") == 3
    assert score(from_english(english), "2025550199") > 0
    first_two = from_english("\n".join(english.splitlines()[:-2]))
    assert [score(first_two, v) for v in ("2025550199", "202-555-0141")] == [0, 1]


def test_parts_are_named_where_that_is_plain():
    def names(values):
        return [part.name for part in infer(values).shapes[0].parts]

    assert names(column(lambda r: f"{day(r):%d/%m/%Y}", 50)) == ["day", "month", "year"]
    assert names([f"{n:02}/{13 - n:02}/2026" for n in range(1, 13)]) == [None, None, "year"]


def test_empty_strings_get_one_sentence():
    codes = column(lambda r: digits(r, 4), 70)
    assert (
        to_english(infer(codes + [""] * 30))
        == to_english(infer(codes)) + "\nThe value may be empty."
    )
    assert score(infer([*codes, ""]), "") == 0.1
    assert score(infer(codes), "") == 0


def test_free_text_says_so():
    values = column(sentence, 200)
    assert "free text" in to_english(infer(values))
    assert not flagged(values)


def test_three_examples_give_a_loose_format_that_says_so():
    fmt = infer(["AB-123", "CD-456", "EF-789"])
    assert "too few examples" in to_english(fmt)
    assert 0 < score(fmt, "ABC-1234") < 1


def test_rows_that_contradict_a_rule_keep_it_from_refusing():
    others = ["S-958 22", "WX1 6LT", "05454-876", "B-6000", "1010 AB", "T2F 8M4"]
    fmt = infer(column(lambda r: digits(r, 5), 60) + others)
    assert {score(fmt, value) for value in others} == {0.5}


def test_a_rare_shape_survives_sampling():
    rare = column(lambda r: sku(r) + "/" + digits(r, 2), 40)
    assert score(infer(column(lambda r: digits(r, 9), 200_000) + rare), "QQ-100/10") == 0.5


@pytest.mark.parametrize("size", [3, 60, 50_000])
@pytest.mark.parametrize("make", [name, email, sku, lambda r: f"{word(r)}-{digits(r, 4)}"])
def test_no_rare_value_is_given_away(make, size):
    values = [*column(make, size), "Secret", "Secret", *(f"Secret/{n}" for n in range(4))]
    english = to_english(infer(values))
    assert "Secret" not in english
    assert not any(value in english for value in values[:100] if len(value) > 4)


def test_order_and_counting_make_no_difference():
    values = column(email, 6000) + ["n/a"] * 40 + [""] * 900
    assert infer(values) == infer(sorted(values)) == infer_counted(Counter(values))


texts = st.one_of(
    st.text(strategies.ALPHABET, min_size=1, max_size=8),
    st.text("0123456789.,-", min_size=1, max_size=6),
    st.sampled_from(["n/a", "None", "1,000", "12:30", "a b", "May", "June"]),
)


@given(st.dictionaries(texts, st.sampled_from([1, 1, 1, 6, 80]), min_size=1, max_size=25))
def test_any_column_gives_a_readable_format(counts):
    fmt = infer_counted(counts)
    assert fmt == from_english(to_english(fmt)) == infer_counted(dict(reversed(counts.items())))
    assert any(score(fmt, value) == 1 for value in counts)
