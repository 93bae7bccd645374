"""Fuzzes a parser with atheris: every input must give a format or a clean error.

Usage: python -m tests.fuzz english|xml [libFuzzer's options, such as -max_total_time=600]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["topes_py"]):
    from topes_py.compiler.sql import score_expression
    from topes_py.errors import TopesError
    from topes_py.matching.examples import illustrate
    from topes_py.notation.parser import from_english
    from topes_py.notation.printer import to_english
    from topes_py.notation.xml import from_xml, to_xml

NOTATIONS = {"english": (from_english, to_english), "xml": (from_xml, to_xml)}
SEED = """Usually like 4-a: The "Day" is 1 to 2 digits, never more than 31, often followed by "-".
Part 2, if present, is only letters or "<U+00A0>", repeated 2 times with a space in between.
Part 2 rarely ends with "x" or "y". Part 2 is "a" 75% of the time.
Sometimes: a number from -1.5 to 2. The value may be empty. Note: a note"""


def main():
    read, write = NOTATIONS[sys.argv.pop(1)]

    def check(data):
        try:
            fmt = read(data.decode(errors="ignore").replace("\0", ""))
        except TopesError:
            return
        assert from_english(to_english(fmt)) == fmt == from_xml(to_xml(fmt))
        score_expression(illustrate(fmt), "NULL")

    builtins = Path(__file__).parents[1].glob("topes_py/builtins/*.txt")
    with tempfile.TemporaryDirectory() as corpus:
        for number, english in enumerate([SEED, *(path.read_text() for path in builtins)]):
            Path(corpus, str(number)).write_text(write(from_english(english)))
        atheris.Setup([*sys.argv, "-max_len=1500", corpus], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
