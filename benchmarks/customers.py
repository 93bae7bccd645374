"""A generated table of customers, whose columns are of other kinds than those in `columns`."""

import csv
import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.columns import damage, word

COLUMNS = ("name", "street", "city", "state", "plate", "price", "seen", "site", "note", "agent")
_BAD_SHARE = 0.02
_HAN = [chr(code) for code in range(0x4E00, 0x4F00)]


def rows(count: int) -> Iterator[list[str]]:
    rng = random.Random(count)
    cities = [(word(rng).title(), word(rng)[:3].upper()) for _ in range(300)]
    for _ in range(count):
        is_chinese = rng.random() < 0.2
        row = [
            "".join(rng.choices(_HAN, k=3)) if is_chinese else f"{word(rng)} {word(rng)}".title(),
            f"{rng.randrange(1, 3000)} {word(rng).title()} {rng.choice(['St', 'Ave', 'Rd.'])}",
            *rng.choice(cities),
            f"{word(rng)[:2].upper()}{rng.randrange(10, 75)} {word(rng)[:3].upper()}",
            f"${rng.lognormvariate(5, 2):,.2f}",
            f"{datetime(2019, 1, 1) + timedelta(seconds=rng.randrange(10**8)):%m/%d/%Y %H:%M:%S}",
            f"https://{word(rng)}.example/{word(rng)}/{rng.randrange(10**5)}",
            " ".join(word(rng) for _ in range(rng.randint(2, 15))).capitalize() + ".",
            f"agent{rng.randrange(50)}",
        ]
        yield [damage(cell, rng) if rng.random() < _BAD_SHARE else cell for cell in row]


def write(path: Path, count: int) -> None:
    """In the kind of file that the name says."""
    records = (dict(zip(COLUMNS, row, strict=True)) for row in rows(count))
    if path.suffix == ".xlsx":
        import xlsxwriter  # type: ignore[import-untyped]

        with xlsxwriter.Workbook(path, {"strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([COLUMNS, *rows(count)]):
                sheet.write_row(number, 0, row)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([COLUMNS, *rows(count)])
        elif path.suffix == ".json":
            json.dump(list(records), file)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps(record) + "\n" for record in records)
        else:
            items = ("".join(f"<{k}>{escape(v)}</{k}>" for k, v in r.items()) for r in records)
            file.writelines(["<feed>", *(f"<item>{item}</item>\n" for item in items), "</feed>"])
