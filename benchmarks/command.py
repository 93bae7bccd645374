"""Times the topes command against csv.reader, and measures its memory as the file grows."""

import argparse
import csv
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.columns import KINDS
from benchmarks.measuring import TOPES, Cost, cost_of_command

ROWS = 1_000_000
BAD_SHARE = 0.01
_READ = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], newline='')): pass"
_PHONE = (
    'Part 1 is 3 digits, followed by "-". Part 2 is 3 digits, followed by "-". Part 3 is 4 digits.'
)


def best(commands: list[list[str | Path]], runs: int) -> list[Cost]:
    """The commands take turns, so that a busy moment slows them all."""
    rounds = [[cost_of_command(*command) for command in commands] for _ in range(runs)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def write_table(path: Path, rows: int, bad_share: float, quoted: bool) -> None:
    """An id and a column of each kind. Only the phones, which are checked, never repeat."""
    columns = [
        kind.values(rows, bad_share) if kind.name == "phone" else cycle(kind.values(10_000, 0))
        for kind in KINDS
    ]
    with path.open("w", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC if quoted else csv.QUOTE_MINIMAL)
        writer.writerow(["id", *(kind.name for kind in KINDS)])
        writer.writerows(islice(zip(range(rows), *columns, strict=False), rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--large", action="store_true", help="also measure memory at 10M rows")
    options = parser.parse_args()
    print(f"topes --help: {best([[TOPES, '--help']], 10)[0].seconds * 1000:.0f} ms")
    print("      rows quoted  csv.reader   with --format         inferring")
    with tempfile.TemporaryDirectory() as folder:
        table, fmt = Path(folder, "table.csv"), Path(folder, "phone.format")
        fmt.write_text(_PHONE)
        check: list[str | Path] = [TOPES, "check", table, "--column", "phone"]
        read: list[str | Path] = [sys.executable, "-c", _READ, table]
        commands = [read, [*check, "--format", fmt], check]
        for rows, quoted in [(ROWS, False), (ROWS, True), *[(10 * ROWS, False)] * options.large]:
            write_table(table, rows, BAD_SHARE, quoted)
            reading, *checks = best(commands, options.runs if rows == ROWS else 1)
            cells = (f"{c.seconds / reading.seconds:8.2f}x {c.megabytes:5.0f} MB" for c in checks)
            print(f"{rows:10,} {quoted!s:>6} {reading.seconds:9.2f} s", *cells, flush=True)


if __name__ == "__main__":
    main()
