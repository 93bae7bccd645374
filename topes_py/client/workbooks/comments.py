"""Adds comments to a sheet. Each has its text in one part, and its box in a VML drawing."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from copy import deepcopy

from lxml import etree
from openpyxl.utils import get_column_letter

from topes_py.client.workbooks.package import MAIN, RELATIONSHIP_ID, Element, Package, child

Cell = tuple[int, int]  # Row and column, from 1.

_AUTHOR = "topes"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.comments+xml"
_DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing"
# Excel refuses a sheet whose elements are out of order. These follow the drawing.
_AFTER_DRAWING = (
    *("legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "webPublishItems"),
    *("tableParts", "extLst", "AlternateContent"),
)
_SHAPES_A_BLOCK = 1024  # A drawing claims the ids of its shapes in blocks.

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:schemas-microsoft-com:{name}"'
    for prefix, name in (("v", "vml"), ("o", "office:office"), ("x", "office:excel"))
)
_DRAWING = (
    f'<xml {_NAMESPACES}><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="{{blocks}}"/>'
    "</o:shapelayout></xml>"
)
_BOX_TYPE = (
    f'<v:shapetype {_NAMESPACES} id="_x0000_t202" coordsize="21600,21600" o:spt="202" '
    'path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    '<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_BOX = (
    f'<v:shape {_NAMESPACES} id="_x0000_s{{id}}" type="#_x0000_t202" fillcolor="#ffffe1" '
    'style="position:absolute;width:220pt;height:80pt;visibility:hidden" o:insetmode="auto">'
    '<v:fill color2="#ffffe1"/><v:shadow on="t" color="black" obscured="t"/>'
    '<v:path o:connecttype="none"/><v:textbox><div style="text-align:left"></div></v:textbox>'
    '<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
    "<x:Anchor>{left}, 15, {row}, 2, {right}, 15, {bottom}, 4</x:Anchor>"
    "<x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{column}</x:Column>"
    "</x:ClientData></v:shape>"
)


def reference(cell: Cell) -> str:
    return f"{get_column_letter(cell[1])}{cell[0]}"


class Commenter:
    def __init__(self, package: Package, sheets: list[str]) -> None:
        self._package = package
        drawings = (part for s in sheets for part in package.related(s, "vmlDrawing").values())
        ids = (int(n) for part in drawings for n in re.findall(rb"_s(\d+)", self._vml(part)))
        self._last_shape = max(ids, default=0)

    def add(self, sheet: str, texts: Mapping[Cell, str]) -> None:
        """A cell that has a comment keeps it, and gets the text below it."""
        root = self._comments(sheet)
        [authors], [listed] = root.findall("{*}authors"), root.findall("{*}commentList")
        child(authors, "author").text = _AUTHOR
        existing = {comment.get("ref"): comment for comment in listed}
        for cell, text in texts.items():
            if (comment := existing.get(reference(cell))) is None:
                author = str(len(authors) - 1)
                comment = child(listed, "comment", ref=reference(cell), authorId=author)
                child(comment, "text")
            _append(comment[0], f"{_AUTHOR}: {text}")
        self._draw(sheet, [cell for cell in texts if reference(cell) not in existing])

    def _comments(self, sheet: str) -> Element:
        for part in self._package.related(sheet, "comments").values():
            return self._package.edit(part)
        _, part = self._package.add(sheet, "comments", "xl/comments{}.xml", _COMMENTS_TYPE)
        root = etree.fromstring(f'<comments xmlns="{MAIN}"><authors/><commentList/></comments>')
        self._package.write(part, root)
        return root

    def _vml(self, part: str) -> bytes:
        """A drawing in an encoding that ASCII can be added to."""
        drawing = self._package.read(part)
        is_wide = drawing.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        return etree.tostring(self._package.edit(part)) if is_wide else drawing

    def _draw(self, sheet: str, cells: list[Cell]) -> None:
        """Excel's VML need not be well-formed XML, so it is edited as bytes."""
        block = self._last_shape // _SHAPES_A_BLOCK + 1
        first = block * _SHAPES_A_BLOCK + 1
        self._last_shape = first + len(cells)
        root = self._package.edit(sheet)
        if (link := root.find("{*}legacyDrawing")) is not None:
            part = self._package.related(sheet, "vmlDrawing")[link.attrib[RELATIONSHIP_ID]]
            drawing = self._vml(part)
        else:
            pattern = "xl/drawings/vmlDrawing{}.vml"
            link_id, part = self._package.add(sheet, "vmlDrawing", pattern, _DRAWING_TYPE)
            _link_drawing(root, link_id)
            blocks = range(block, self._last_shape // _SHAPES_A_BLOCK + 1)
            drawing = _DRAWING.format(blocks=",".join(map(str, blocks))).encode()
        boxes = [] if b'id="_x0000_t202"' in drawing else [_BOX_TYPE]
        boxes += (
            _BOX.format(id=n, row=r - 1, column=c - 1, left=c, right=c + 4, bottom=r + 4)
            for n, (r, c) in enumerate(cells, first)
        )
        end = drawing.rindex(b"</")
        self._package.write(part, drawing[:end] + "".join(boxes).encode() + drawing[end:])


def _link_drawing(sheet: Element, link_id: str) -> None:
    link = child(sheet, "legacyDrawing", **{RELATIONSHIP_ID: link_id})
    [data] = sheet.findall("{*}sheetData")
    for later in data.itersiblings(*(f"{{*}}{tag}" for tag in _AFTER_DRAWING)):
        later.addprevious(link)
        break


def _append(text: Element, addition: str) -> None:
    earlier = "".join(text.itertext())
    if addition in earlier:
        return
    if (plain := text.find("{*}t")) is not None:  # Plain text and runs do not mix.
        child(text, "r").append(deepcopy(plain))
        text.remove(plain)
    run = child(text, "r")
    if (phonetic := next(text.iterchildren("{*}rPh", "{*}phoneticPr"), None)) is not None:
        phonetic.addprevious(run)
    written = child(run, "t", **{"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    # A spreadsheet would read _x0041_ as an escape for a character.
    written.text = "\n\n" * bool(earlier) + re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", addition)
