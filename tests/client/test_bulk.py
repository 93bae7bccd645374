from hypothesis import given
from hypothesis import strategies as st

from tests import strategies
from topes_py.client.bulk import Checker
from topes_py.client.sampling import Sample
from topes_py.matching import matcher, reasons
from topes_py.notation.parser import from_english


@given(strategies.with_values(20))
def test_the_outliers_are_the_matchers(case):
    fmt, near = case
    checker = Checker(fmt)
    for values in (near, [v for v in near if v.isascii()], ["", *near, None, near[0] + "\n", ""]):
        expected = [
            (at, value, score, reasons.explain(fmt, value))
            for at, value in enumerate(values)
            if value is not None and (score := matcher.score(fmt, value)) < 1
        ]
        assert list(checker.outliers(values)) == expected


@given(strategies.with_values(5), st.randoms(use_true_random=True))
def test_a_remembered_verdict_is_the_matchers(case, rng):
    fmt, near = case
    checker = Checker(fmt)
    for value in near * 4:
        swaps = {ord(c): rng.choice(kind) for kind in ("0123569", "abfz", "ABFZ") for c in kind}
        alike = value.translate(swaps)
        expected = matcher.score(fmt, alike), reasons.explain(fmt, alike)
        assert (checker.judge.verdict(alike) or (1, None)) == expected
        assert checker.judge.score(alike) == expected[0]


def test_valid_values_never_reach_the_matcher():
    checker = Checker(from_english("Part 1 is 2 to 5 letters."))
    assert checker.unproven(["ab", "a", None, "Ren\u00e9e", "ab\n", "", "abc"]) == [1, 4, 5]


def test_a_nul_cannot_pass_for_two_values():
    outliers = Checker(from_english("2 digits")).outliers(["12", "12\x0034", "5"])
    assert [outlier.position for outlier in outliers] == [1, 2]


def test_a_regex_that_would_backtrack_for_ever_gives_way():
    sentences = (f"Part {n} is 1 to 40 digits." for n in range(1, 21))
    outliers = Checker(from_english(" ".join(sentences))).outliers(["1" * 90, "1" * 90 + "x"])
    assert [(outlier.position, outlier.score) for outlier in outliers] == [(1, 0)]


def test_a_sample_is_bounded_and_even_whatever_the_order_of_the_rows():
    sample = Sample(10_000)
    for batch in range(400):
        sample.add([f"{batch // 200}{row % 2}" for row in range(1000)])
    values = sample.values()
    assert 5_000 <= len(values) <= 10_000
    assert all(0.18 < values.count(v) / len(values) < 0.32 for v in ("00", "01", "10", "11"))
