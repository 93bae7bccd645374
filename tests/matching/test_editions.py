import pytest
from hypothesis import given

from tests import strategies
from tests.recent import CAPITAL, EMOJI, SCORES
from topes_py import limits
from topes_py.errors import LimitExceeded
from topes_py.matching.matcher import score
from topes_py.matching.reasons import explain
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english


@pytest.mark.parametrize(("english", "scores"), SCORES)
def test_a_value_gets_the_best_score_that_an_edition_gives(english, scores):
    fmt = from_english(english)
    assert {value: score(fmt, value) for value in scores} == scores
    assert from_english(to_english(fmt)) == fmt


@given(strategies.with_recent_values(12))
def test_a_value_has_a_reason_just_when_it_scores_below_one(case):
    fmt, values = case
    assert [bool(explain(fmt, value)) for value in values] == [score(fmt, v) < 1 for v in values]


def test_a_reason_shows_the_character_and_not_its_spare():
    assert explain(from_english("1 digit"), EMOJI) == (
        f'Part 1 starts with "{EMOJI}" (U+1FAE9); it must be 1 digit.'
    )


def test_a_search_that_only_one_edition_gives_up_does_not_lose_the_value(monkeypatch):
    steps = limits.MATCHING_STEPS._replace(most=1000)
    monkeypatch.setattr(limits, "MATCHING_STEPS", steps)
    hopeless = "Usually:\n" + '1 or more letters, often "b".\n' * 3
    assert score(from_english(hopeless + "Sometimes: 200 characters"), CAPITAL * 200) == 0.5
    with pytest.raises(LimitExceeded, match="steps"):
        score(from_english(hopeless), CAPITAL * 200)
