"""The options that several subcommands share."""

import dataclasses
import gc
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from topes_py.client import api, sources
from topes_py.client.sampling import SAMPLE_SIZE
from topes_py.client.sources.cells import Source

Command = Callable[..., None]

dbname = click.option(
    "-d", "--dbname", metavar="DB", help="A database name, connection string or URL, as for psql."
)
method = click.option(
    "--method",
    type=click.Choice(["auto", "topei"]),
    default="auto",
    help="How to infer; topei is the paper's algorithm.",
)


def sample(default: int = SAMPLE_SIZE) -> Callable[[Command], Command]:
    return click.option(
        "--sample",
        type=click.IntRange(min=100),
        default=default,
        show_default=True,
        metavar="ROWS",
        help="Learn from at most this many rows, spread over them all.",
    )


def _delimiter(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    given = "\t" if given in ("tab", r"\t") else given
    if given is not None and (len(given) != 1 or given in '"\r\n'):
        raise click.BadParameter("give one character, or tab")
    return given


_SOURCE = [
    click.argument("file", required=False),
    click.option(
        "-c", "--column", "columns", multiple=True, metavar="NAME", help="A column or a JSON key."
    ),
    click.option("-t", "--table", metavar="NAME", help="Read a table or view in place of a file."),
    dbname,
    click.option("--xpath", "xpaths", multiple=True, metavar="PATH", help="The values in XML."),
    click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
    click.option(
        "--as",
        "kind",
        type=click.Choice(list(sources.READERS)),
        help="The kind of file, if its name does not tell.",
    ),
    click.option("--encoding", metavar="NAME", help="The file's encoding.  [default: utf-8]"),
    click.option("--delimiter", metavar="CHAR", callback=_delimiter, help="What parts CSV cells."),
    click.option("--no-quotes", is_flag=True, help="Take quotes in CSV for plain text."),
    click.option(
        "--header-row", type=click.IntRange(min=0), metavar="N", help="The header's row; 0 if none."
    ),
    click.option("--check-empty", is_flag=True, help="Take empty cells for text, not for missing."),
]


def source(command: Command) -> Command:
    """Adds the options that say where the values are, and passes them on as one `Source`."""

    @wraps(command)
    def gather(**given: Any) -> None:
        found = Source(**{f.name: given.pop(f.name) for f in dataclasses.fields(Source)})
        if found.file and found.table:
            raise click.UsageError("Give a file or --table, not both.")
        if not (found.file or found.table) and sys.stdin.isatty():
            raise click.UsageError("Give a file, or --table, or pipe the values in.")
        # Every row is a new list. By default the collector would visit each of them, in vain.
        gc.set_threshold(100_000)
        command(found, **given)

    for option in reversed(_SOURCE):
        gather = option(gather)
    return gather


def find_format(name: str, dbname: str | None) -> api.Format:
    if name.startswith("builtin:"):
        return api.builtin(name.removeprefix("builtin:"))
    if name.startswith("saved:"):
        from topes_py.client.catalog import open_catalog

        with open_catalog(dbname) as catalog:
            return api.parse(catalog.english(name.removeprefix("saved:")))
    return api.load(name)
