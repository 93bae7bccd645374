"""`topes infer` and `topes check`."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import click

from topes_py.client import files, findings, listings, sources, terminal
from topes_py.client.api import Format
from topes_py.client.commands import OUTLIERS, options
from topes_py.client.findings import Finding, Search
from topes_py.client.sampling import Sample
from topes_py.client.sources import cells
from topes_py.client.sources.cells import Column, Source
from topes_py.client.terminal import ProgressBar, counted
from topes_py.errors import NothingToLearn, TopesError


@click.command()
@options.source
@options.method
@options.sample()
@click.option("--xml", is_flag=True, help="Print XML in place of English.")
def infer(source: Source, method: str, sample: int, xml: bool) -> None:
    """Print the format of a column, and nothing else.

    \b
    Examples:
      topes infer address.csv --column zip > zip.format
      topes infer --table orders --column sku --dbname shop
      cut -f2 log.tsv | topes infer
    """
    with ProgressBar(source.name) as progress:
        samples = findings.sample(sources.read(source, progress), sample)
    if len(samples) > 1:
        raise TopesError(
            f"{source.name} has {len(samples)} such columns, and a format describes one",
            hint=f"Choose with --column or --sheet: {cells.listing(list(map(str, samples)))}.",
        )
    fmt = findings.learn(next(iter(samples.values()), Sample()), method)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    print((fmt.to_xml() if xml else fmt.to_english()).rstrip("\n"))


@click.command()
@options.source
@click.option(
    "-f",
    "--format",
    "format_name",
    metavar="FORMAT",
    help="A format's file, builtin:NAME or saved:NAME. Without it, each column's is inferred.",
)
@options.method
@options.sample()
@click.option("--invalid", is_flag=True, help="List only scores of 0, which enforcement refuses.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each outlier.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a marked copy of the workbook (.xlsx), or the outliers (.csv).",
)
def check(
    source: Source,
    format_name: str | None,
    method: str,
    sample: int,
    invalid: bool,
    as_json: bool,
    output: Path | None,
) -> None:
    """List the values that do not fit, each with its row and the reason.

    Without --column it checks every text column. The exit status is 0 if all values fit, 1 if
    there are outliers, and 2 for an error.

    \b
    Examples:
      topes check address.csv
      topes check address.csv --column zip --format zip.format --json
      topes check book.xlsx --output marked.xlsx
      topes check feed.xml --xpath //item/contact --format builtin:email
      topes check --table orders --dbname postgresql://me@db.example.com/shop
    """
    write = _writer(source, output, format_name)
    with ProgressBar(source.name) as progress, TemporaryFile() as spool:
        batches = sources.read(source, progress)
        if format_name:
            search = Search(options.find_format(format_name, source.dbname), invalid)
        else:
            samples = findings.sample(findings.record(batches, spool), sample)
            search = Search(_learn_each(samples, method, progress), invalid)
            batches = findings.replay(spool, progress)
        write(_printed(search.findings(batches), as_json, progress))
    sys.stdout.flush()
    terminal.say(_summary(search))
    if search.flagged:
        click.get_current_context().exit(OUTLIERS)


def _learn_each(
    samples: dict[Column, Sample], method: str, progress: ProgressBar
) -> dict[Column, Format]:
    formats = {}
    for done, (column, sample) in enumerate(samples.items()):
        progress(done, len(samples))
        with suppress(NothingToLearn):
            formats[column] = findings.learn(sample, method)
    if not formats:
        raise NothingToLearn(
            "there is nothing to learn from",
            detail="There are no rows, no text columns, or only empty cells.",
            hint="Name a column that has values with --column, or give --format.",
        )
    return formats


def _printed(found: Iterable[Finding], as_json: bool, progress: ProgressBar) -> Iterator[Finding]:
    show = listings.as_json if as_json else listings.as_line
    shares_screen = sys.stdout.isatty()
    for finding in found:
        if shares_screen:
            progress.make_way()
        sys.stdout.write(show(finding) + "\n")
        yield finding


def _writer(
    source: Source, output: Path | None, format_name: str | None
) -> Callable[[Iterable[Finding]], object]:
    """What to do with the findings once they are printed. A bad --output fails before any work."""
    if output is None:
        return lambda found: deque(found, maxlen=0)
    files.refuse_to_overwrite(output, source.file, format_name)
    if output.suffix.lower() == ".csv":
        return lambda found: listings.write_csv(found, output)
    book = Path(source.name)
    ending = ".xlsm" if book.suffix.lower() == ".xlsm" else ".xlsx"
    if sources.kind_of(source) != "xlsx" or not book.is_file() or output.suffix.lower() != ending:
        raise TopesError(
            f"cannot write {output} from {source.name}",
            hint=f"Give --output a name ending in .csv, or in {ending} to mark a workbook's file.",
        )
    from topes_py.client.workbooks.marking import mark

    return lambda found: mark(book, output, found)


def _summary(search: Search) -> str:
    total = search.flagged.total()
    outliers = counted(total, "outlier") if total else "No outliers"
    summary = f"{outliers} in {counted(search.checked.total(), 'cell')}"
    if len(search.checked) <= 1:
        return f"{summary}."
    counts = "".join(f"\n  {column}: {count:,}" for column, count in search.flagged.items())
    return f"{summary} of {len(search.checked)} columns.{counts}"
