"""Prints the accuracy of both inference methods, and of a Lapis-style baseline.

The folder holds labelled columns and a score.py that has `load`, `figures` and `extension`.
"""

import argparse
import runpy
from pathlib import Path

import psycopg

from benchmarks import lapis
from topes_py.server.sandbox import sandbox


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    scorer = runpy.run_path(str(parser.parse_args().folder / "score.py"))
    columns = scorer["load"]()
    with sandbox() as server, psycopg.connect(server.dsn, autocommit=True) as connection:
        detectors = {
            method: scorer["extension"](connection, method) for method in ("auto", "topei")
        }
        detectors["lapis"] = lapis.detect
        results = {name: scorer["figures"](columns, detect) for name, detect in detectors.items()}
    print(f"{'':16}", *(f"{name:>8}" for name in results))
    for figure in results["auto"]:
        print(f"{figure:16}", *(f"{result[figure]:8.4f}" for result in results.values()))


if __name__ == "__main__":
    main()
