"""The portable XML notation, as format.xsd beside this file defines it."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from topes_py import limits
from topes_py.errors import InvalidXml
from topes_py.model.characters import NAMED_CLASSES, Characters
from topes_py.model.constraints import (
    ALWAYS,
    NEVER,
    Constraint,
    Literal,
    Numeric,
    Pattern,
    Place,
    Side,
    Span,
    Substring,
    Wrapped,
)
from topes_py.model.format import Format, Part, Repeat, Shape
from topes_py.model.phrases import either
from topes_py.model.quoting import escape, excerpt, unescape
from topes_py.model.unicode import single_spaced

NAMESPACE = "urn:topes:format"
VERSION = "1"

_CLASSES = {named.singular: named.characters for named in NAMED_CLASSES}
_HINT = "Give a document like those that topes_to_xml writes."


def to_xml(fmt: Format) -> str:
    children = [*map(_write_shape, fmt.shapes), *_leaves("note", fmt.notes)]
    root = _element("format", children, version=VERSION, empty=fmt.empty)
    return etree.tostring(root, encoding="unicode", pretty_print=True)


def from_xml(document: str) -> Format:
    root = _parse(document)
    shapes = tuple(map(_read_shape, _children(root, "shape")))
    return Format(shapes, int(root.get("empty", NEVER)), _texts(root, "note"))


def _element(tag: str, children: Iterable[Element] = (), **attributes: object) -> Element:
    element = etree.Element(etree.QName(NAMESPACE, tag), nsmap={None: NAMESPACE})
    for name, value in attributes.items():
        match value:
            case bool():
                element.set(name, "true" if value else "false")
            case Decimal():
                element.set(name, f"{value:f}")
            case str() | int():
                element.set(name, escape(str(value)))
    element.extend(children)
    return element


def _leaves(tag: str, texts: Iterable[str]) -> Iterable[Element]:
    for text in texts:
        leaf = _element(tag)
        leaf.text = escape(text)
        yield leaf


def _write_shape(shape: Shape) -> Element:
    parts = map(_write_part, shape.parts)
    return _element("shape", parts, usual=shape.usual, example=shape.example)


def _write_part(part: Part) -> Element:
    children = [_write_constraint(constraint) for constraint in part.constraints]
    if part.repeat:
        separators = _leaves("text", part.between)
        children.append(_element("repeat", separators, min=part.count.low, max=part.count.high))
    return _element("part", children, name=part.name, optional=part.optional or None)


def _write_constraint(constraint: Constraint) -> Element:
    match constraint:
        case Pattern(characters, length):
            named, rest = characters.decompose()
            classes = _leaves("class", (name.singular for name in named))
            children = [*classes, *_leaves("characters", [rest] if rest else [])]
            element = _element("pattern", children, min=length.low, max=length.high)
        case Numeric(low, high, strict):
            element = _element("numeric", min=low, max=high, strict=strict or None)
        case Literal(texts):
            element = _element("literal", _leaves("text", texts))
        case Substring(texts, place):
            element = _element("substring", _leaves("text", texts), place=place.value)
        case Wrapped(texts, side):
            element = _element("wrapped", _leaves("text", texts), side=side.value)
    element.set("confidence", str(constraint.confidence))
    return element


@cache
def _schema() -> etree.XMLSchema:
    return etree.XMLSchema(file=str(Path(__file__).with_name("format.xsd")))


def _parse(document: str) -> Element:
    limits.XML_LENGTH.enforce(len(document))
    parser = etree.XMLParser(
        encoding="utf-8",  # The document is already text, whatever its declaration says.
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(document.lstrip("\ufeff \t\r\n").encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InvalidXml("the document is not XML", detail=error.msg, hint=_HINT) from None
    if root.getroottree().docinfo.doctype:
        raise InvalidXml("the document has a DOCTYPE", hint="Remove it: entities are never read.")
    if root.tag == f"{{{NAMESPACE}}}format" and root.get("version", VERSION) != VERSION:
        raise InvalidXml(
            f"the document has version {excerpt(root.attrib['version'])}, not {VERSION}",
            hint="Upgrade topes, or move the format as English.",
        )
    if not _schema().validate(root):
        fault = _schema().error_log[0]
        detail = f"Line {fault.line}: {fault.message.replace(f'{{{NAMESPACE}}}', '')}"
        raise InvalidXml("the document is not a format", detail=detail, hint=_HINT)
    return root


def _children(element: Element, tag: str) -> list[Element]:
    return element.findall(f"{{{NAMESPACE}}}{tag}")


def _texts(element: Element, tag: str = "text") -> tuple[str, ...]:
    return tuple(unescape(child.text or "") for child in _children(element, tag))


def _label(element: Element, attribute: str) -> str | None:
    return unescape(element.get(attribute, "")) or None


def _read_shape(element: Element) -> Shape:
    parts = tuple(map(_read_part, element))
    return Shape(parts, element.get("usual") != "false", _label(element, "example"))


def _read_part(element: Element) -> Part:
    repeats = _children(element, "repeat")
    return Part(
        tuple(_read_constraint(child) for child in element if child not in repeats),
        _label(element, "name"),
        element.get("optional") == "true",
        Repeat(_read_span(repeats[0]), _texts(repeats[0])) if repeats else None,
    )


def _read_span(element: Element) -> Span:
    high = element.get("max")
    return Span(int(element.attrib["min"]), int(high) if high else None)


def _read_constraint(element: Element) -> Constraint:
    confidence = int(element.get("confidence", ALWAYS))
    match etree.QName(element).localname:
        case "pattern":
            named = Characters.union(map(_read_class, _texts(element, "class")))
            listed = Characters.of("".join(_texts(element, "characters")))
            return Pattern(named | listed, _read_span(element), confidence=confidence)
        case "numeric":
            low, high = (Decimal(b) if b else None for b in map(element.get, ("min", "max")))
            return Numeric(low, high, element.get("strict") == "true", confidence=confidence)
        case "substring":
            return Substring(_texts(element), Place(element.get("place")), confidence=confidence)
        case "wrapped":
            return Wrapped(_texts(element), Side(element.get("side")), confidence=confidence)
        case _:
            return Literal(_texts(element), confidence=confidence)


def _read_class(name: str) -> Characters:
    if characters := _CLASSES.get(single_spaced(name)):
        return characters
    raise InvalidXml(
        f"there is no character class {excerpt(name)}", hint=f"Use {either(list(_CLASSES))}."
    )
