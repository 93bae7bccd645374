import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topes_py.client.sources import delimited
from topes_py.client.sources.cells import Source

CLEAN = "id,zip,city\n1,02134,Boston\n2,NA,Salem\n3, 98011,Kent\n4,,Troy\n"
SAVED = {
    "clean": (CLEAN, 0),
    "byte order mark": ("\ufeff" + CLEAN, 0),
    "semicolons": (CLEAN.replace(",", ";").replace("Kent", "Kent, WA"), 0),
    "tabs": (CLEAN.replace(",", "\t"), 0),
    "declared delimiter": ("sep=|\n" + CLEAN.replace(",", "|"), 0),
    "CRLF": (CLEAN.replace("\n", "\r\n"), 0),
    "CR": (CLEAN.replace("\n", "\r"), 0),
    "blank rows": (CLEAN.replace("\n1", "\n\n,,\n1") + "\n\n", 2),
    "title": ("Addresses, 2024\n\n" + CLEAN, 2),
    "padded title": ("Zip,,\n,,\n" + CLEAN, 2),
    "header in another case": (CLEAN.replace("zip", " ZIP "), 0),
    "short row": (CLEAN.replace("NA,Salem", "NA"), 0),
    "trailing delimiters": (CLEAN.replace("\n", ",\n").replace("city,", "city"), 0),
    "line break in a cell": (CLEAN.replace("Boston", '"Bos\nton"'), 0),
}


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize(("content", "shift"), SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(flagged, topes, content, shift):
    assert flagged(write("a.csv", content), "-c", "zip") == [
        (3 + shift, "NA"),
        (4 + shift, " 98011"),
    ]
    assert "of 3 columns" in topes("check", "a.csv", "-f", "zip.format").stderr


@given(
    st.lists(st.lists(st.text('ab,"\n\r', max_size=2), max_size=2), max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["a", "a,b"]),
    st.integers(1, 30),
)
def test_blocks_read_as_the_csv_module_reads_them(rows, ending, header, block):
    width = len(header.split(","))
    text = io.StringIO(newline="")
    for row in [header.split(","), *[["x"] * width] * 205, *rows]:
        line = io.StringIO(newline="")
        csv.writer(line).writerow(row[:width])
        text.write(line.getvalue().removesuffix("\r\n") + ending)
    text.seek(0)
    expected = {
        (number, at, cell)
        for number, row in enumerate(csv.reader(text), 1)
        for at, cell in enumerate(row, 1)
        if cell.strip() and number > 1
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK", block)
        batches = list(delimited.read(io.BytesIO(text.getvalue().encode()), Source(), "csv"))
    assert expected == {
        (row, column.number, value)
        for batch in batches
        for column, numbers, values in batch
        for row, value in zip(numbers, values, strict=True)
        if value and value.strip()
    }


def test_an_empty_cell_is_missing_unless_asked_for(flagged):
    assert flagged(write("a.csv", CLEAN), "-c", "zip", "--check-empty")[-1] == (5, "")


def test_a_header_below_a_title_is_mentioned(topes):
    assert "Row 3 of a.csv" in topes("check", write("a.csv", SAVED["title"][0])).stderr


def test_a_tsv_may_really_have_commas(flagged):
    assert flagged(write("a.tsv", CLEAN), "-c", "zip")[0] == (3, "NA")


def test_a_single_column_may_hold_other_delimiters(flagged):
    assert flagged(write("a.csv", "zip\n1|2\n3|4\n"), "-c", "zip") == [(2, "1|2"), (3, "3|4")]


def test_with_no_header_columns_go_by_number(flagged):
    assert flagged(write("a.tsv", "a\t1\nb\t12345\n"), "--header-row=0", "-c", "2") == [(1, "1")]


def test_lines_come_from_a_file_or_standard_input(flagged):
    lines = "\ufeff12345\r\n\r\n1,2\r\n12345 "
    assert flagged(write("a.txt", lines)) == flagged(input=lines) == [(3, "1,2"), (4, "12345 ")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl"])
def test_another_encoding_is_asked_for(refusal, flagged, name, encoding):
    write(name, '"Z\u00fc"\n"Z\u00fc"\n'.encode(encoding))
    assert "--encoding" in refusal("check", name)
    assert "Z\u00fc" in flagged(name, "--encoding", encoding)[-1][1]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", CLEAN, ["-c", "post"], 'The columns are "id", "zip", "city".'),
        ("a.csv", CLEAN + "5,1,2,3\n", [], "row 6 of a.csv has 4 cells, but the header has 3"),
        ("a.csv", CLEAN + '5,"1,x\n6,2,y\n', [], "row 6 of a.csv has a quote"),
        ("a.csv", CLEAN, ["--encoding", "klingon"], "there is no encoding"),
        ("a.csv", "", ["-f", "zip.format"], "a.csv is empty"),
        ("a.csv", "id,zip\n", [], "nothing to learn from"),
        ("a.xls", "", [], "Save it as .xlsx or .csv"),
        ("a.xlsx", CLEAN, [], "not an xlsx workbook"),
        ("a.jsonl", '{"a": "1"}\n\n{"a": }\n', [], "line 3 of a.jsonl is not JSON"),
        ("a.json", '[{"a": {"b": "1"}}]', ["-c", "c"], 'The columns are "a.b".'),
        ("a.json", "[" * 50_000, [], "nested more than 100 deep"),
        ("a.json", "[" * 5_000_000, [], "nested more than 100 deep"),
        ("a.json", '{"a":' * 5_000 + "1" + "}" * 5_000, [], "nested more than 100 deep"),
        ("a.json", '["' + "[" * 500 + '", ', [], "line 1 of a.json is not JSON"),
        ("a.xml", "<a><b c='1'>x</b></a>", [], '"//a/b", "//a/b/@c"'),
        ("a.xml", "<a><b>x</b></a>", ["--xpath", "//c"], "selects no elements"),
        ("a.xml", "<a><b>x</b></a>", ["--xpath", "//["], "cannot read the XPath"),
        ("a.xml", "<a><b>", ["--xpath", "//b"], "a.xml is not XML"),
    ],
    ids=lambda given: str(given)[:20],
)
def test_bad_input_is_named(refusal, name, content, options, message):
    assert message in refusal("check", write(name, content), *options)


RECORDS = ['{"to": {"zip": 12345}}', '{"to": {"zip": 1.50}}', "{}", '{"to": [{"zip": "x"}, null]}']


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(RECORDS)),
        ("a.json", f"[{','.join(RECORDS)}]"),
        ("a.json", f'{{"page": 1, "data": {{"items": [{",".join(RECORDS)}]}}}}'),
    ],
)
def test_json_is_read_by_key_with_numbers_as_written(flagged, name, content):
    assert flagged(write(name, content), "-c", "to.zip") == [(2, "1.50"), (4, "x")]


def test_a_feed_is_read_by_xpath_with_its_own_prefixes(flagged):
    write(
        "a.atom",
        """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="urn:g">
        <entry to="1"><g:zip>12345</g:zip></entry>
        <entry to="12345"><g:zip><![CDATA[9 & 8]]></g:zip></entry></feed>""",
    )
    assert flagged("a.atom", "--xpath", "//entry/g:zip", "--xpath", "//@to") == [
        (2, "1"),
        (3, "9 & 8"),
    ]


def test_a_prefix_with_two_meanings_skips_no_values(flagged, refusal):
    write("a.xml", '<a><g:zip xmlns:g="urn:1">1</g:zip>\n<g:zip xmlns:g="urn:2">2</g:zip></a>')
    assert "more than one namespace" in refusal("check", "a.xml", "--xpath", "//g:zip")
    assert flagged("a.xml", "--xpath", "//*[name()='g:zip']") == [(1, "1"), (2, "2")]


def test_an_entity_cannot_bring_in_another_file(topes, folder):
    write("other.txt", "private")
    entity = f'<!ENTITY e SYSTEM "{(folder / "other.txt").as_uri()}">'
    write("a.xml", f"<!DOCTYPE a [{entity}]><a>&e;</a>")
    done = topes("check", "a.xml", "--xpath", "/a", "-f", "zip.format")
    assert done.exit_code == 2
    assert "private" not in done.output
