"""The shipped data against this Python's own, which must be of Unicode 17 or later."""

import ast
import re
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import topes_py
from topes_py.model import unicode

ASSIGNED = [
    chr(code)
    for run in unicode.runs()
    if unicode.category(chr(run.start)) not in ("Cn", "Co")
    for code in run
]
COMPOSED = "".join([*unicode.tables().composites, *unicode.tables().composites.values()])


@pytest.mark.skipif(unicodedata.unidata_version != "17.0.0", reason="the data is of Unicode 17")
def test_every_category_is_that_of_unicode_17():
    every = range(sys.maxunicode + 1)
    shipped = [category for run in unicode.runs() for category in [_category(run)] * len(run)]
    assert shipped == [unicodedata.category(chr(code)) for code in every]


def _category(run):
    [category] = {unicode.category(chr(run[0])), unicode.category(chr(run[-1]))}
    return category


def test_every_assigned_character_is_seen_as_python_sees_it():
    space = re.compile(rf"[{unicode.SPACES}\n]")
    for c in ASSIGNED:
        assert unicode.is_alphanumeric(c) == c.isalnum()
        assert unicode.is_visible(c) == c.isprintable()
        assert bool(space.match(c)) == c.isspace()
        assert unicode.ascii_digit(c) == str(unicodedata.decimal(c, c))
        assert unicode.normalize(unicodedata.normalize("NFD", c)) == unicodedata.normalize("NFC", c)


@given(
    st.lists(
        st.sampled_from(COMPOSED)
        | st.sampled_from(list(unicode.tables().older_marks))
        | st.sampled_from("a=\u00e2\u212b\u0958\u0301\u0323\u0338\u0344\u1100\u1161\u11a8\uac00"),
        max_size=40,
    ).map("".join)
)
def test_normalizing_agrees_with_python(text):
    assert unicode.normalize(text) == unicodedata.normalize("NFC", text)
    assert unicode.normalize(unicode.normalize_settled(text)) == unicode.normalize(text)


def test_python_is_asked_to_change_only_settled_characters(monkeypatch):
    asked = set()

    def spy(form):
        return lambda text: asked.update(text) or unicodedata.normalize(form, text)

    monkeypatch.setattr(unicode, "_NFC", spy("NFC"))
    monkeypatch.setattr(unicode, "_NFD", spy("NFD"))
    assert unicode.normalize("e\u0301\u0558a\u0897\u0323") == "\u00e9\u0558\u1ea1\u0897"
    assert unicode.normalize("e\u0301\u0558\U0001fae9") == "\u00e9\u0558\U0001fae9"
    assert asked
    assert all(map(unicode.is_settled, asked))
    assert unicode.lower("\u00c9\ua7cb") == unicode.casefold("\u00c9\ua7cb") == "\u00e9\ua7cb"


# These answer from Python's own Unicode data. Splitting and stripping do when given no argument.
METHODS = re.compile(
    r"is(alnum|alpha|decimal|digit|identifier|lower|numeric|printable|space|title|upper)"
    r"|capitalize|casefold|lower|swapcase|title|upper|split|[lr]?strip"
)
REGEX_CLASS = re.compile(r"(?<!\\)\\[bBdDsSwW]|\[\[:|\\[pP]\{")


def asks_python(node, line):
    match node:
        case ast.Import() | ast.ImportFrom():
            return "unicodedata" in ast.unparse(node)
        case ast.Attribute(value=ast.Name("re"), attr="IGNORECASE" | "I"):
            return "re.ASCII" not in line
        case ast.Attribute(value=ast.Name("str"), attr=method):
            return METHODS.fullmatch(method)
        case ast.Call(func=ast.Attribute(attr=method), args=[]):
            return METHODS.fullmatch(method)
        case ast.Constant(str(text)):
            return REGEX_CLASS.search(text)
    return False


def test_only_one_module_of_the_scoring_code_asks_python_about_unicode():
    package = Path(topes_py.__file__).parent
    layers = ("model", "matching", "notation", "compiler")
    files = {file for layer in layers for file in (package / layer).rglob("*.py")}
    for file in {*files, package / "client" / "bulk.py"} - {Path(unicode.__file__)}:
        source = file.read_text("utf-8")
        lines = source.split("\n")
        for node in ast.walk(ast.parse(source)):
            line = lines[getattr(node, "lineno", 1) - 1]
            assert not asks_python(node, line), f"{file.name}: {line}"
