import pytest


@pytest.mark.parametrize(
    ("query", "sqlstate", "cause"),
    [
        ("SELECT check_pattern('nope', '1')", "42704", 'format "nope" does not exist'),
        ("SELECT check_pattern('nope', NULL)", "42704", '"nope"'),
        ("SELECT topes_explain('nope', '1')", "42704", '"nope"'),
        ("SELECT topes_describe('nope')", "42704", '"nope"'),
        ("SELECT topes_to_xml('nope')", "42704", '"nope"'),
        ("SELECT topes_drop('nope')", "42704", '"nope"'),
        ("SELECT topes_save('f', 'Part 1 is purple')", "22P02", '"purple"'),
        ("SELECT topes_save('f', NULL)", "22004", "NULL"),
        ("SELECT topes_save('', '1 digit')", "42602", "name"),
        ("SELECT topes_save(NULL, '1 digit')", "42602", "name"),
        ("SELECT topes_save('f', repeat('1 digit. ', 200000))", "54000", "limit"),
        ("SELECT topes_save('f', topes_from_xml('<format'))", "2200M", "not XML"),
        ("SELECT topes_infer('{}')", "22023", "nothing to learn from"),
        ("SELECT topes_infer(array_agg(name)) FROM topes.formats WHERE false", "22023", "nothing"),
        ("SELECT topes_infer('{NULL,NULL}')", "22023", "nothing to learn from"),
        ("SELECT topes_infer(ARRAY['', ''])", "22023", "nothing to learn from"),
        ("SELECT topes_infer('{{a,b},{c,d}}')", "22023", "more than one dimension"),
        ("SELECT topes_shapes('{{a,b},{c,d}}')", "22023", "more than one dimension"),
        ("SELECT topes_infer('{a}', 'magic')", "22023", '"magic"'),
        ("SELECT topes_shapes('{a}', 'magic')", "22023", '"magic"'),
        ("SELECT topes_infer(ARRAY[repeat('1', 100001)])", "54000", "100001 characters"),
        ("SELECT check_pattern('f', repeat('1', 100001))", "54000", "100001 characters"),
        ("SELECT topes_explain('f', repeat('1', 10000000))", "54000", "the limit is 100000"),
        ("SELECT check_pattern('f', '1', 60)", "22023", "threshold 60"),
    ],
)
def test_bad_input_gets_a_clean_error(db, query, sqlstate, cause):
    english = db.save("f", "1 or more digits")
    error = db.error(query)
    assert error.sqlstate == sqlstate
    assert cause in error.message_primary
    assert error.message_hint
    assert "Traceback" not in f"{error.message_primary} {error.message_detail} {error.context}"
    assert db.rows("SELECT name, format FROM topes.formats") == [("f", english)]


def test_an_unknown_format_before_any_is_saved(db):
    assert db.error("SELECT check_pattern('nope', '1')").sqlstate == "42704"
