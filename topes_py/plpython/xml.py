"""To and from XML: the only actions that need a library."""

from topes_py.matching.examples import illustrate
from topes_py.notation import xml
from topes_py.notation.printer import to_english
from topes_py.plpython import read

__all__ = ["from_xml", "to_xml"]


def to_xml(english: str) -> str:
    return xml.to_xml(read(english))


def from_xml(document: str) -> str:
    return to_english(illustrate(xml.from_xml(document)))
