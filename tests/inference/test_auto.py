import uuid
from base64 import urlsafe_b64encode
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from tests.inference.columns import column, day, digits, email, name, sentence, sku, word
from topes_py.inference.methods import infer, infer_counted
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english


def flagged(values):
    fmt = infer(values)
    return {value for value in values if score(fmt, value) < 1}


def hexes(rng, count):
    return [f"{rng.getrandbits(8):02X}" for _ in range(count)]


def in_script(first, last):
    return lambda r: "".join(chr(r.randint(first, last)) for _ in range(r.randint(2, 7)))


# For each kind: how to make a value, unseen values that are valid, and values that are not.
KINDS = {
    "zip": (
        lambda r: str(r.randint(20110, 48890)),
        ["73301", "00501"],
        ["7330", "733011", "7330x"],
    ),
    "sku": (sku, ["ZZ-007"], ["KD-20", "kd-204", "KD204", "\u041aD-204"]),
    "id": (lambda r: str(r.randint(1, 5000)), ["7", "123456789"], ["12a", "1 2"]),
    "age": (lambda r: str(r.randint(18, 90)), ["7", "104"], ["4o"]),
    "salary": (lambda r: str(r.randint(30_000, 180_000)), ["9000", "1200000"], ["50k"]),
    "price": (lambda r: f"${r.uniform(1, 90):.2f}", ["$1250.00"], ["$1.5", "1.50", "$1,50"]),
    "signed": (
        lambda r: str(round(r.gauss(0, 50), r.randint(1, 3))),
        ["-1234.5", "3"],
        ["1.", "--1"],
    ),
    "thousands": (lambda r: f"{int(10 ** r.uniform(1, 7)):,}", ["5", "1,000,000,000"], ["1,00"]),
    "european": (lambda r: f"{r.randint(1, 99)}.{digits(r, 3)},{digits(r, 2)}", ["5,00"], ["5.00"]),
    "balance": (
        lambda r: f"{r.choice(['', '', '', '-'])}${r.uniform(1, 5000):,.2f}",
        ["-$1,000,000.00"],
        ["$-5.00", "-5.00"],
    ),
    "tiny": (lambda r: repr(10 ** r.uniform(-9, 3)), ["1e-07", "2.5e+20"], ["1e", "1e-"]),
    "size": (lambda r: f"{r.uniform(1, 999):.1f} {r.choice('KM')}B", ["1.5 KB"], ["1.5 XB"]),
    "place": (
        lambda r: f"{round(r.uniform(-90, 90), 5)}, {round(r.uniform(-180, 180), 5)}",
        ["-1.5, -100.25"],
        ["1.5, 2.5, 3.5", "1.2.3", "1.5"],
    ),
    "release": (lambda r: f"v{r.randrange(4)}.{r.randrange(25)}", ["v10.0"], ["v1", "1.2"]),
    "weight": (lambda r: f"{r.randint(1, 300)} kg", ["1500 kg"], ["15 kq", "15kg"]),
    "uuid": (lambda r: str(uuid.UUID(int=r.getrandbits(128))), [str(uuid.UUID(int=0))], ["0" * 32]),
    "mac": (lambda r: ":".join(hexes(r, 6)), ["00:00:00:00:00:00"], ["00:00:00:00:00:0G"]),
    "colour": (lambda r: "#" + "".join(hexes(r, 3)), ["#FFFFFF"], ["#FFFFF", "FFFFFF"]),
    "ipv4": (lambda r: ".".join(str(r.randrange(256)) for _ in "abcd"), ["0.0.0.0"], ["1.2.3.256"]),
    "date": (lambda r: str(day(r)), ["1999-12-31", "2040-01-01"], ["2026-13-01", "2026-01-32"]),
    "us date": (lambda r: "{0.month}/{0.day}/{0.year}".format(day(r)), ["1/1/1970"], ["13/1/2026"]),
    "month name": (lambda r: f"{day(r):%d %b %Y}", ["01 Jan 1970"], ["01 Jna 2026", "32 Jan 2026"]),
    "timestamp": (
        lambda r: f"{day(r)}T{r.randrange(8, 18):02}:{r.randrange(60):02}:00Z",
        ["2030-01-01T23:59:59Z"],
        ["2030-01-01T25:00:00Z", "2030-01-01T10:60:00Z"],
    ),
    "version": (lambda r: ".".join(str(r.randrange(14)) for _ in "abc"), ["100.0.1"], ["1..2"]),
    "name": (name, ["Zo\u00eb", "Ana de la Cruz-O'Neil"], ["J0hn", "Ann ", "Ann  Lee", "??"]),
    "email": (email, ["a.b.c@x.y.example.info"], ["ann.example.org", "ann@org", "a b@c.org"]),
    "cyrillic": (in_script(0x430, 0x44F), ["\u044f" * 12], ["\u044f1"]),
    "han": (in_script(0x4E00, 0x9FA5), ["\u4e2d"], ["\u4e2d?"]),
    "marks": (lambda r: in_script(0x915, 0x928)(r) + "\u093f", ["\u0915\u094d\u0937"], ["\u093f"]),
    "compact date": (lambda r: f"{day(r):%Y%m%d}", ["19991231"], ["20261301"]),
    "flag": (lambda r: r.choice("01"), [], ["2"]),
    "e164": (lambda r: "+" + r.choice(["1", "44"]) + digits(r, 10), [], ["14155550123"]),
    "token": (lambda r: urlsafe_b64encode(r.randbytes(9)).decode(), ["_" * 12], ["a" * 11]),
    "postal": (
        lambda r: "{}{}{} 1A1".format(*map(r.choice, ["HKMTV", "1234", "ABCD"])),
        ["G9Z 7A1"],
        ["T4A1A1"],
    ),
    "surname first": (
        lambda r: f"{word(r).title()}, {word(r).title()}",
        ["\u00c9a, Zo\u00eb"],
        ["Jan"],
    ),
    "yes or no": (lambda r: r.choice(["yes", "yes", "no"]), [], ["yse", "Yes", "maybe"]),
    "state": (lambda r: r.choice(["CA", "CA", "GA", "NY", "TX", "WA"]), [], ["ZZ", "ca", "C"]),
}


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
