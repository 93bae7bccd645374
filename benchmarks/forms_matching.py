"""Matches tables made from real ones: python -m benchmarks.forms_matching A.csv B.csv ...

Each file is split into two tables with no row in common and about half of their columns in common.
The columns' names and order are hidden.
"""

import csv
import random
import sys
from itertools import combinations, islice
from pathlib import Path
from statistics import mean

from topes_py.forms.tables import match

ROWS = 4000
CONFIDENT = 0.75


def read(path: str) -> dict[str, list[str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = list(islice(csv.DictReader(file), ROWS))
    random.Random(0).shuffle(rows)
    return {
        name: [row[name] or "" for row in rows] for name in rows[0] if any(r[name] for r in rows)
    }


def recall(table: dict[str, list[str]], seed: int) -> float:
    """The share of the true pairs among as many of the best matches, as in the Valentine suite."""
    chance = random.Random(seed)
    names = chance.sample(list(table), len(table))
    apart = len(names) // 4
    ours, theirs = names[apart:], names[: len(names) - apart]
    chance.shuffle(theirs)
    found = match({n: table[n][::2] for n in ours}, {n: table[n][1::2] for n in theirs})
    true = len(names) - 2 * apart
    best = sorted(found, key=lambda m: -m.probability)[:true]
    return sum(m.field == m.other_field for m in best) / true


def main() -> None:
    tables = {Path(path).stem: read(path) for path in sys.argv[1:]}
    recalls = {name: mean(recall(t, seed) for seed in range(3)) for name, t in tables.items()}
    for name, figure in (recalls | {"mean": mean(recalls.values())}).items():
        print(f"{name:24} recall {figure:.2f}")
    small = {name: {n: column[:500] for n, column in t.items()} for name, t in tables.items()}
    for a, b in combinations(small, 2):
        if found := [m[:2] for m in match(small[a], small[b]) if m.probability >= CONFIDENT]:
            print(f"confident between {a} and {b}: {found}")


if __name__ == "__main__":
    main()
