"""The server's Python has an older edition of Unicode than the one that runs these tests."""

import json

import pytest

from tests.recent import CAPITAL, EMOJI, MARK, SCORES
from topes_py.matching.matcher import score
from topes_py.matching.reasons import explain
from topes_py.model import unicode
from topes_py.notation.parser import from_english
from topes_py.plpython.saving import tidy

VERDICTS = """
    SELECT check_pattern('f', v), topes_explain('f', v)
    FROM unnest(%s::text[]) WITH ORDINALITY t (v, n) ORDER BY n
"""
RUNS = [run for run in unicode.runs() if unicode.is_recent(chr(run.start))]


def test_the_examples_have_one_text_score_and_reason_on_every_server(db):
    for english, scores in SCORES:
        assert db.save("f", english) == tidy(english)
        fmt = from_english(tidy(english))
        expected = [(scores[value], explain(fmt, value)) for value in scores]
        assert db.rows(VERDICTS, list(scores)) == expected, english


@pytest.mark.parametrize(
    "english",
    [
        "1 letter, often 1 capital letter, almost always 1 capital letter or lowercase letter",
        "1 symbol or digit of any script, often at most 4",
        "2 characters, never only letters",
    ],
)
def test_recent_characters_score_there_as_they_do_here(db, english):
    fmt = from_english(db.save("f", english))
    ends = [chr(code) for run in RUNS for code in {run[0], run[-1]}]
    values = [text for c in ends for text in (c, f"a{c}\u0323")]
    assert db.rows(VERDICTS, values) == [(score(fmt, v), explain(fmt, v)) for v in values]


def test_the_history_of_each_character_is_true_to_the_servers_python(db):
    """So one of the editions that the matcher tries is the one that this server has."""
    db.run("""
        CREATE FUNCTION own_data() RETURNS text LANGUAGE plpython3u AS $$
            import json, unicodedata as u
            categories = [u.category(chr(code)) for code in range(0x110000)]
            return json.dumps([u.unidata_version.rpartition(".")[0], categories])
        $$""")
    edition, categories = json.loads(db.one("SELECT own_data()"))
    if float(edition) > 17:
        pytest.skip("the server's edition is newer than the shipped one")
    for run in unicode.runs():
        history = unicode.history(chr(run.start))
        then = history.category if history.since <= float(edition) else history.former
        found = set(categories[run.start : run.stop])
        assert found == {then} or found | {then} == {"Mn", "Mc"}, hex(run.start)


@pytest.mark.parametrize(
    ("english", "value"),
    [
        ("1 symbol", EMOJI),
        ("1 letter", CAPITAL),
        ("1 character, never only symbols", EMOJI),
        ("2 characters", "q" + MARK),
    ],
)
def test_a_guard_admits_a_row_that_some_edition_does(db, english, value):
    db.save("f", english)
    db.run("CREATE TABLE t (v text); SELECT topes_enforce('t', 'v', 'f')")
    assert db.one("INSERT INTO t VALUES (%s) RETURNING v", value) == value
