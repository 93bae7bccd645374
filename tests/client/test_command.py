import csv
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import topes_py

ROWS = [
    f"{n},{10007 + n * 397},{chr(65 + n % 26)}{chr(65 + n % 23)}-{n * 7919 % 10000:04}"
    for n in range(200)
]


@pytest.fixture(autouse=True)
def table(folder):
    Path("a.csv").write_text("\n".join(["id,zip,sku", *ROWS, "200,n/a,KD-2041", "201,98011,??"]))


@pytest.mark.parametrize("notation", [[], ["--xml"]])
def test_infer_prints_a_format_and_nothing_else(topes, notation):
    done = topes("infer", "a.csv", "--column", "zip", *notation)
    assert (done.exit_code, done.stderr) == (0, "")
    assert topes_py.parse(done.stdout).check_many(["50001", "n/a"]) == [1, 0]


def test_infer_needs_one_column(refusal):
    assert '"id", "zip", "sku"' in refusal("infer", "a.csv")


def test_an_option_for_another_kind_of_file_is_refused(refusal):
    assert "not a workbook" in refusal("check", "a.csv", "--sheet", "1")
    assert "--xpath is for XML" in refusal("check", "a.csv", "-c", "zip", "--xpath", "//zip")


def test_check_infers_each_column_even_from_a_pipe(topes):
    done = topes("check", "--as", "csv", "--json", input=Path("a.csv").read_text())
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(f["row"], f["column"], f["score"]) for f in found] == [
        (202, "zip", 0),
        (203, "sku", 0),
    ]
    assert done.exit_code == 1


def test_a_line_has_the_row_the_value_and_the_reason(topes):
    done = topes("check", "-f", "zip.format", input="12345\n9801\n")
    assert done.stdout == 'row 2, value: "9801"  Part 1 has 4 digits; it must have 5.\n'
    assert done.stderr == "1 outlier in 2 cells.\n"


def test_questionable_values_can_be_left_out(flagged):
    Path("zip.format").write_text('Part 1 is 5 digits. Part 1 often starts with "9".')
    assert flagged(input="12345\n1\n") == [(1, "12345"), (2, "1")]
    assert flagged("--invalid", input="12345\n98011\n") == []


def test_a_huge_cell_or_a_nul_is_one_more_outlier(topes):
    done = topes("check", input="12345\n" * 300 + "1" * 100_001 + "\n1\x002\n")
    assert [line[:8] for line in done.stdout.splitlines()] == ["row 301,", "row 302,"]
    assert "the limit is 100000" in done.stdout


def test_missing_files_and_bad_formats_are_errors(refusal):
    assert "b.csv: no such file" in refusal("check", "b.csv")
    Path("bad.format").write_text("Part 1 is 5 dijits.")
    assert "bad.format: " in refusal("check", "a.csv", "-f", "bad.format")


def test_values_stay_text_on_a_terminal_and_in_csv(topes, refusal):
    Path("b.csv").write_text("\x1b[31mzip\n\x1b]0;title\x07\n=1+1\n")
    done = topes("check", "b.csv", "-f", "zip.format", "-o", "found.csv")
    assert "\x1b" not in done.output + refusal("check", "b.csv", "-c", "other")
    with Path("found.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.DictReader(file))[1]["value"] == "'=1+1"


def test_the_input_is_never_overwritten(refusal):
    Path("link.csv").symlink_to("a.csv")
    assert "is an input" in refusal("check", "a.csv", "-o", "link.csv")


def test_a_closed_pipe_ends_quietly(program):
    Path("b.txt").write_text("x\n" * 50_000)
    command = [program, "check", "b.txt", "-f", "zip.format"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def on_a_terminal(*arguments, **environment):
    """What the screen gets, with no wait before a progress bar."""
    script = (
        "from topes_py.client import commands, terminal;"
        "terminal._PATIENCE_SECONDS = 0; commands.topes()"
    )
    screen, device = pty.openpty()
    environment = {"TERM": "xterm", "PGHOST": os.environ["PGHOST"], **environment}
    command = [sys.executable, "-c", script, *arguments]
    with subprocess.Popen(command, stdout=device, stderr=device, env=environment):
        os.close(device)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


def test_a_terminal_gets_a_progress_bar_and_colour_unless_it_is_unwanted():
    arguments = ("check", "a.csv", "-c", "zip", "-f", "zip.format")
    shown = on_a_terminal(*arguments)
    assert "100%" in shown
    assert '\x1b[31m"n/a"' in shown
    assert "\x1b[3" not in on_a_terminal(*arguments, NO_COLOR="1")


def test_every_command_has_help_with_examples(topes):
    listed = topes("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    for line in listed.splitlines():
        assert "Example" in topes(line.split()[0], "--help").stdout


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import topes_py", {"topes_py"}),
        ("from topes_py.client.commands import topes", {"topes_py", "click"}),
    ],
)
def test_starting_imports_no_large_library(code, allowed):
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == allowed
    assert "topes_py.model" not in loaded
