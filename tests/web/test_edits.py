import pytest
from hypothesis import given, settings

from tests import strategies
from topes_py import parse
from topes_py.client.web.editor import edits, sentences
from topes_py.client.web.editor.preview import preview
from topes_py.errors import TopesError

PHONE = """The area code is 3 digits, followed by "-".
The area code is often between 200 and 999. The area code never ends with "11".
Part 2 is 4 digits, repeated 2 times with "." in between."""


def controls(passage):
    for line in (passage.heading, *passage.sentences):
        yield from (word for word in line if word.control)
    for inner in passage.passages:
        yield from controls(inner)


def edited(label, text, english=PHONE):
    fmt = parse(english)
    words = controls(sentences.of_format(fmt.definition))
    word = next(word for word in words if label in (word.label, word.text))
    return str(type(fmt)(edits.apply(fmt.definition, word.edit, text)))


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("Name", "ZIP is", 'The "ZIP is" never ends'),
        ("Name", " ", "Part 1 never ends"),
        ("Length", "2-4", "is 2 to 4 digits"),
        ("Characters", 'letters or "_"', 'is 3 letters or "_"'),
        ("Separators", "/", 'followed by "/"'),
        ("Separators", '"', 'followed by """"'),
        ("Separators", '"/" or a space', 'followed by "/" or a space'),
        ("Side", "preceded by", 'preceded by "-"'),
        ("Bound", "-5", "is often a number from -5 to 999"),
        ("never", "rarely", 'rarely ends with "11"'),
        ("Place", "contains", 'never contains "11"'),
        ("Presence", "optional", "The area code, if present,"),
        ("Repeats", "1 or more", "repeated 1 or more times"),
        ("Remove the repetition", "", "Part 2 is 4 digits."),
        ("Remove the rule", "", "The area code is 1 or more digits"),
        ("Remove the part", "", "Part 1 is 4 digits"),
        ("Add a part", "", "Part 3 is 1 or more digits."),
        ("Add a shape", "", "Sometimes like"),
        ("How usual", "Sometimes", "Sometimes like"),
        ("Empty values", "may be", "The value may be empty."),
    ],
)
def test_a_control_changes_its_word(label, text, expected):
    assert expected in edited(label, text)


@pytest.mark.parametrize("kind", sentences.NEW_RULES)
def test_each_kind_of_rule_can_be_added(kind):
    assert parse(edited("Add a rule", kind, "2 characters")) != parse("2 characters")


@pytest.mark.parametrize(
    ("label", "text", "message"),
    [
        ("Length", "lots", 'cannot read "lots"'),
        ("Length", "5 to 2", "backwards"),
        ("Characters", "digits. Part 9 is 2 letters", 'cannot read "Part"'),
        ("Remove the shape", "", "no parts"),
        ("How often", "perhaps", "does not fit"),
    ],
)
def test_bad_words_are_refused(label, text, message):
    with pytest.raises(TopesError, match=message):
        edited(label, text)


@settings(max_examples=50)
@given(strategies.formats)
def test_every_word_reads_back_as_it_is_shown(fmt):
    for word in controls(sentences.of_format(fmt)):
        if word.edit.action in ("reword", "repeat", "rename", "presence", "usualness"):
            assert edits.apply(fmt, word.edit, word.text) == fmt


@settings(max_examples=50)
@given(strategies.formats)
def test_a_control_is_followed_when_its_rule_moves(fmt):
    for word in controls(sentences.of_format(fmt)):
        if word.edit.action == "confidence":
            after = edits.apply(fmt, word.edit, "often")
            shown = {each.edit: each.text for each in controls(sentences.of_format(after))}
            assert shown[edits.follow(fmt, after, word.edit, "often")] == "often"


def test_a_rule_against_a_class_is_about_the_whole_part():
    [shape] = sentences.of_format(parse("Part 1 is never only digits").definition).passages
    words = shape.passages[0].sentences[-1]
    assert "".join(f"{w.text} " for w in words).startswith("It is never only 1 or more digits")


def test_the_preview_counts_rows_and_marks_the_fault():
    fmt = parse('Part 1 is 2 letters, followed by "-". Part 2 is 3 digits. Part 2 is often "123"')
    seen = preview(fmt.definition, ["ab-123", "ab-124", "ab-124", "e\u0301b-12"])
    assert seen.rows == {"valid": 1, "questionable": 2, "invalid": 1}
    assert [(m.count, m.marked) for m in seen.misfits] == [
        (1, ("\xe9b-", "12", "")),
        (2, ("ab-", "124", "")),
    ]
