"""An xlsx file as what it is: a zip of parts, tied together by relationships.

Libraries that load a workbook and save it again drop what they do not model, such as charts,
shapes and slicers. Here, a part that is not edited is copied byte for byte.
"""

import posixpath
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

Element = etree._Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RELATIONSHIP_ID = f"{{{OFFICE}}}id"

_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_CONTENT_TYPES = "[Content_Types].xml"
_ROWS = b"<?topes rows?>"  # Keeps their place in a sheet.
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)


def child(parent: Element, tag: str, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._edited: dict[str, Element | bytes] = {}
        self._rows: dict[str, bytearray] = {}

    def read(self, part: str) -> bytes:
        return self._archive.read(part)

    def write(self, part: str, content: Element | bytes) -> None:
        self._edited[part] = content

    def edit(self, part: str) -> Element:
        """The part's XML. Changes to it are saved."""
        root = self._edited.get(part)
        if not isinstance(root, Element):
            root = self._edited[part] = etree.fromstring(self.read(part), _PARSER)
        return root

    def edit_rows(self, part: str) -> Iterator[Element]:
        """A sheet's rows, each to be changed in its turn. After them, `edit` gives the rest.

        As a tree, a whole sheet would take twenty times the memory that it takes as text.
        """
        self._rows[part] = rows = bytearray()
        with self._archive.open(part) as file:
            parsing = etree.iterparse(file, tag="{*}row", resolve_entities=False, no_network=True)
            for _, row in parsing:
                if etree.QName(next(row.iterancestors())).localname == "sheetData":
                    yield row
                    rows += etree.tostring(row, encoding="UTF-8", with_tail=False)
                    row.clear()
        assert parsing.root is not None
        [data] = parsing.root.findall("{*}sheetData")
        data[:] = [etree.ProcessingInstruction("topes", "rows")]
        self.write(part, parsing.root)

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of a kind that this one refers to, by id. The package itself is ""."""
        return {
            link.attrib["Id"]: _resolve(part, link.attrib["Target"])
            for link in self._links(part).iterfind("{*}Relationship")
            if link.attrib["Type"].endswith(f"/{kind}")
        }

    def add(self, owner: str, kind: str, pattern: str, content_type: str) -> tuple[str, str]:
        """Declare a part, with a free name after the pattern. Returns its id and its name."""
        taken = {name.lower() for name in (*self._archive.namelist(), *self._edited)}
        part = next(name for n in count(1) if (name := pattern.format(n)).lower() not in taken)
        links = self._links(owner)
        ids = {link.get("Id") for link in links}
        link_id = next(name for n in count(1) if (name := f"rId{n}") not in ids)
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(owner)}")
        child(links, "Relationship", Id=link_id, Type=f"{OFFICE}/{kind}", Target=target)
        child(self.edit(_CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)
        return link_id, part

    def save(self, path: Path) -> None:
        with ZipFile(path, "w", ZIP_DEFLATED) as copy:
            for part in dict.fromkeys([*self._archive.namelist(), *self._edited]):
                content = self._edited.get(part)
                if isinstance(content, Element):
                    content = etree.tostring(content, encoding="UTF-8", standalone=True)
                    content = content.replace(_ROWS, self._rows.get(part, b""))
                copy.writestr(part, self.read(part) if content is None else content)

    def _links(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        if links not in self._edited and links not in self._archive.namelist():
            self.write(links, etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>'))
        return self.edit(links)


def _resolve(owner: str, target: str) -> str:
    folder = f"/{posixpath.dirname(owner)}"
    return posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
