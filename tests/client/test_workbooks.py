import base64
import io
import re
from datetime import datetime, time, timedelta
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from lxml import etree

from topes_py.client.workbooks.marking import INVALID_COLOUR
from topes_py.client.workbooks.package import MAIN, OFFICE
from topes_py.client.workbooks.shown import is_code, shown

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PHONE = r"[<=9999999]###\-####;\(###\)\ ###\-####"
MOMENT = datetime(2024, 3, 7, 15, 4, 5)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (2134, "00000", "02134"),
        (2134, "General", "2134"),
        (2134.0, "@", "2134"),
        (0.1 + 0.2, "General", "0.3"),
        (4155550123456, "General", "4155550123456"),
        (21340001, r"00000\-0000", "02134-0001"),
        (4155550123, PHONE, "(415) 555-0123"),
        (5550123, PHONE, "555-0123"),
        (7, '"KD-"000', "KD-007"),
        (1234567.125, "#,##0.00", "1,234,567.13"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (-5.5, "[$\u20ac-407]0.0#", "-\u20ac5.5"),
        (0, '0;-0;"none"', "none"),
        (0.256, "0.0%", "25.6%"),
        (0.5, "#.00", ".50"),
        (1500000, '0.0,,"M"', "1.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (True, "General", "TRUE"),
        (MOMENT, "yyyy-mm-dd hh:mm:ss", "2024-03-07 15:04:05"),
        (MOMENT, "[$-409]ddd, d mmmm yy;@", "Thu, 7 March 24"),
        (time(15, 4), "h:mm AM/PM", "3:04 PM"),
        (timedelta(hours=30, seconds=5.25), "[h]:mm:ss.00", "30:00:05.25"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, number_format, text):
    assert shown(value, number_format) == text


def test_codes_are_told_from_amounts():
    assert all(map(is_code, ["00000", PHONE, '"KD-"000', "@"]))
    assert not any(map(is_code, ["General", "0", "#,##0.00", "0.00%", "yyyy-mm-dd", "dd/mm/yy;@"]))


@pytest.fixture
def book(folder):
    with xlsxwriter.Workbook("book.xlsx") as made:
        padded, bold = made.add_format({"num_format": "00000"}), made.add_format({"bold": True})
        sheet = made.add_worksheet("East")
        sheet.write("A1", "Customers")
        sheet.write_row("A3", ["Amount", "ZIP"])
        sheet.write_column("A4", [1.5, 20, 300, 4, 5])
        sheet.write("B4", 2134, padded)
        sheet.write("B5", 2134, bold)
        sheet.write("B6", '="n/"&"a"', None, "n/a")
        sheet.write("B7", "98011")
        sheet.write_comment("B5", "Asked twice")
        sheet.write_comment("A4", "In euros")
        chart = made.add_chart({"type": "bar"})
        chart.add_series({"values": "=East!$A$4:$A$7"})
        sheet.insert_chart("D3", chart)
        sheet.insert_image("D20", "logo.png", {"image_data": io.BytesIO(PIXEL)})
        west = made.add_worksheet("West")
        west.add_table("A1:A3", {"columns": [{"header": "zip"}], "data": [["98011"], ["<&>"]]})
        made.add_worksheet("Notes").write_column("A1", ["Remark", "12345"])
    return "book.xlsx"


def test_a_column_is_read_from_every_sheet_that_has_it(book, flagged, refusal):
    assert flagged(book, "-c", "zip") == flagged(book) == [(5, "2134"), (6, "n/a"), (3, "<&>")]
    assert flagged(book, "--sheet", "west") == [(3, "<&>")]
    assert '"Amount", "ZIP", "zip", "Remark"' in refusal("check", book, "-c", "post")
    assert '"East", "West", "Notes"' in refusal("check", book, "--sheet", "North")


def test_a_sheet_that_has_only_some_of_the_columns_is_read(book, flagged):
    assert (3, "<&>") in flagged(book, "-c", "zip", "-c", "amount")
    assert flagged(book, "-c", "zip", "-c", "remark") == flagged(book)


def test_the_copy_has_highlights_and_reasons_and_loses_nothing(book, flagged):
    original = Path(book).read_bytes()
    found = flagged(book, "--output", "marked.xlsx")
    assert Path(book).read_bytes() == original
    assert flagged("marked.xlsx", "--output", "again.xlsx") == found

    east, west, _ = openpyxl.load_workbook("again.xlsx")
    assert [cell.fill.fgColor.rgb for cell in (east["B5"], east["B6"], west["A3"])] == [
        INVALID_COLOUR
    ] * 3
    assert east["B4"].fill.patternType is None
    assert east["B5"].font.bold
    assert east["B5"].comment.text == "Asked twice\n\ntopes: Part 1 has 4 digits; it must have 5."
    assert east["A4"].comment.text == "In euros"
    assert east["B6"].value == '="n/"&"a"'
    assert '"<"' in west["A3"].comment.text

    before, after = ZipFile(book), ZipFile("marked.xlsx")
    for part in ("xl/charts/chart1.xml", "xl/media/image1.png", "xl/worksheets/sheet3.xml"):
        assert before.read(part) == after.read(part)
    for part in after.namelist():
        if not part.endswith(".png"):
            etree.fromstring(after.read(part))
    order = [
        etree.QName(e).localname for e in etree.fromstring(after.read("xl/worksheets/sheet2.xml"))
    ]
    assert order[-2:] == ["legacyDrawing", "tableParts"]


def rewritten(book, change):
    with ZipFile(book) as before, ZipFile("other.xlsx", "w") as after:
        for part in before.namelist():
            content = before.read(part)
            after.writestr(part, content if part.endswith(".png") else change(content.decode()))
    return "other.xlsx"


def in_utf16(xml):
    return xml.replace("UTF-8", "UTF-16").encode("utf-16")


def with_prefixes(xml):
    if f'xmlns="{MAIN}"' not in xml:
        return xml
    return re.sub(r"<(/?)(\w+[ />])", r"<\1x:\2", xml).replace("xmlns=", "xmlns:x=")


@pytest.mark.parametrize("change", [in_utf16, with_prefixes])
def test_other_spellings_of_the_xml_are_marked_alike(book, flagged, change):
    assert flagged(rewritten(book, change), "-o", "marked.xlsx") == flagged(book)
    cell = openpyxl.load_workbook("marked.xlsx")["East"]["B6"]
    assert (cell.fill.fgColor.rgb, cell.comment.author) == (INVALID_COLOUR, "topes")
    drawing = etree.fromstring(ZipFile("marked.xlsx").read("xl/drawings/vmlDrawing1.vml"))
    assert len(drawing.findall("{*}shape")) == 3


def test_strict_open_xml_does_not_pass_for_clean(book, refusal):
    def strictly(xml):
        xml = xml.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main")
        return xml.replace(OFFICE, "http://purl.oclc.org/ooxml/officeDocument/relationships")

    assert "Strict Open XML" in refusal("check", rewritten(book, strictly), "-f", "zip.format")


def test_an_empty_cell_can_be_marked(book, flagged):
    assert (8, "") in flagged(book, "-c", "zip", "--check-empty", "-o", "marked.xlsx")
    assert "empty" in openpyxl.load_workbook("marked.xlsx")["East"]["B8"].comment.text


def test_only_a_copy_of_a_workbook_is_marked(book, refusal):
    assert "is an input" in refusal("check", book, "-o", f"./{book}")
    assert "cannot write" in refusal("check", "zip.format", "-o", "marked.xlsx")


def test_a_formula_with_no_result_does_not_pass_for_empty(refusal):
    made = openpyxl.Workbook()
    for row in (["zip"], ["12345"], ["=A2+1"]):
        made.active.append(row)
    made.save("new.xlsx")
    assert "the formula in A3" in refusal("check", "new.xlsx", "-f", "zip.format")
