"""XML, such as a feed. A column is an XPath, and a row is a line of the file."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lxml import etree

from topes_py.client.sources import cells
from topes_py.client.sources.cells import Batch, Column, Source, Stretch
from topes_py.errors import TopesError
from topes_py.model.quoting import excerpt

_LATE_DECLARATION = re.compile(rb"\A(\s+)(<\?xml\s[^>]*>)")
_PREFIX = re.compile(r"""'[^']*'|"[^"]*"|([^\W\d][\w.-]*):(?!:)""")  # Outside quotes.

Declarations = Iterable[tuple[str, str]]  # Prefixes and their namespaces.


def read(file: IO[bytes], source: Source, kind: str) -> Iterator[Batch]:
    root = _parse(file, source)
    declared = dict.fromkeys(pair for _, pair in etree.iterwalk(root, events=["start-ns"]) if pair)
    _open_default_namespaces(root, declared)
    if not source.xpaths:
        raise TopesError("XML needs --xpath", hint=_paths_hint(root))
    batch = []
    for xpath in source.xpaths:
        prefixes = _prefixes(xpath, declared)
        rows, values = zip(*map(_cell, _select(root, xpath, prefixes)), strict=True)
        batch.append(Stretch(Column(xpath), rows, cells.blanks_as_missing(list(values), source)))
    yield batch


def _parse(file: IO[bytes], source: Source) -> etree._Element:
    document = file.read()
    try:
        # An entity must never bring in another file.
        parser = etree.XMLParser(
            encoding=source.encoding, resolve_entities="internal", no_network=True
        )
        # Space before the declaration is not allowed. After it, the lines keep their numbers.
        return etree.fromstring(_LATE_DECLARATION.sub(rb"\2\1", document, count=1), parser)
    except LookupError:
        raise cells.undecodable(source, f"there is no encoding {source.encoding!r}") from None
    except etree.XMLSyntaxError as error:
        raise TopesError(
            f"{source.name} is not XML",
            detail=f"{error.msg}.",
            hint="Mend it, or name its encoding with --encoding.",
        ) from None


def _open_default_namespaces(root: etree._Element, declared: Declarations) -> None:
    """Let an XPath name elements just as the document does."""
    for uri in (uri for prefix, uri in declared if uri and not prefix):
        for element in root.iter(f"{{{uri}}}*"):
            if element.prefix is None:
                element.tag = etree.QName(element).localname


def _prefixes(xpath: str, declared: Declarations) -> dict[str, str]:
    """Those that the XPath uses. Taking one of a prefix's two meanings would skip values."""
    used = set(_PREFIX.findall(xpath)) - {""}
    meanings: dict[str, str] = {}
    for prefix, uri in declared:
        if prefix in used and meanings.setdefault(prefix, uri) != uri:
            raise TopesError(
                f"the prefix {excerpt(prefix)} stands for more than one namespace",
                detail=f"Two are {cells.listing([meanings[prefix], uri])}.",
                hint=f"To select by the name as it is written: //*[name()='{prefix}:NAME']",
            )
    return meanings


def _select(root: etree._Element, xpath: str, prefixes: dict[str, str]) -> list[Any]:
    try:
        found = root.xpath(xpath, namespaces=prefixes)
    except etree.XPathError as error:
        message = f"cannot read the XPath {excerpt(xpath)}"
        raise TopesError(message, detail=f"{error}.", hint=_paths_hint(root)) from None
    if not isinstance(found, list) or not found or any(isinstance(f, tuple) for f in found):
        message = f"the XPath {excerpt(xpath)} selects no elements, attributes or text"
        raise TopesError(message, hint=_paths_hint(root))
    return found


def _cell(node: Any) -> tuple[int, str]:
    if isinstance(node, str):  # An attribute or a text, which knows its element.
        return node.getparent().sourceline, str(node)  # type: ignore[attr-defined]
    return node.sourceline, "".join(node.itertext()) if len(node) else node.text or ""


def _paths_hint(root: etree._Element) -> str:
    paths: dict[str, None] = {}
    for element in root.iter(etree.Element):
        names = [_name(each) for each in (element.getparent(), element) if each is not None]
        path = "//" + "/".join(names)
        if element.text and element.text.strip():
            paths[path] = None
        paths |= {f"{path}/@{name}": None for name in element.attrib if "{" not in name}
    return f"The document has {cells.listing(list(paths))}."


def _name(element: etree._Element) -> str:
    return ":".join(filter(None, [element.prefix, etree.QName(element).localname]))
