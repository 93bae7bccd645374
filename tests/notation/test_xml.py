import pytest
from hypothesis import given

from tests import strategies
from topes_py.errors import InvalidFormat
from topes_py.notation.parser import from_english
from topes_py.notation.xml import from_xml, to_xml

POSTAL = """<format xmlns="urn:topes:format" version="1"><!-- US -->
<shape><part><pattern min="5" max="5"><class>digit</class></pattern></part></shape></format>"""


@given(strategies.formats)
def test_writing_loses_nothing(fmt):
    assert from_xml(to_xml(fmt)) == fmt


@pytest.mark.parametrize("start", ["", "\ufeff", '\n<?xml version="1.0" encoding="UTF-16"?>'])
def test_a_document_written_by_hand(start):
    assert from_xml(start + POSTAL) == from_english("5 digits")


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("", "not XML"),
        (POSTAL[:-3], "not XML"),
        ("<format/>", "not a format"),
        (POSTAL.replace('min="5"', 'min="five"'), "not a format"),
        (POSTAL.replace('version="1"', 'version="2"'), 'version "2"'),
        (POSTAL.replace("digit", "rune"), 'no character class "rune"'),
        (POSTAL.replace('max="5"', 'max="4"'), "backwards"),
        ("<a>" * 1000 + "</a>" * 1000, "not XML"),
    ],
)
def test_bad_documents(document, message):
    with pytest.raises(InvalidFormat, match=message):
        from_xml(document)


def test_entities_are_never_read(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("digit")
    doctype = f'<!DOCTYPE format [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InvalidFormat, match="DOCTYPE"):
        from_xml(doctype + POSTAL.replace("digit", "&e;"))
