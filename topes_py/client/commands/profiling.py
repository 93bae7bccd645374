"""`topes profile`."""

import sys
from pathlib import Path

import click

from topes_py.client import files, findings, sources
from topes_py.client.commands import options
from topes_py.client.reports import page, screen
from topes_py.client.reports.summaries import Summary, summarize
from topes_py.client.sources.cells import Source
from topes_py.client.terminal import ProgressBar
from topes_py.errors import NothingToLearn

_SAMPLE_SIZE = 20_000  # Every share comes out within about one point.


@click.command()
@options.source
@options.sample(_SAMPLE_SIZE)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a report, as one HTML file.",
)
def profile(source: Source, sample: int, output: Path | None) -> None:
    """Show every text column at a glance: its shape, the share that fits, and outliers.

    \b
    Examples:
      topes profile address.csv
      topes profile --table orders --dbname shop --output report.html
    """
    if output:
        files.refuse_to_overwrite(output, source.file)
    summaries: list[Summary] = []
    with ProgressBar(source.name) as progress:
        samples = findings.sample(sources.read(source, progress), sample)
        for column, drawn in samples.items():
            progress(len(summaries), len(samples))
            summaries.append(summarize(column, drawn))
    if not any(summary.rows for summary in summaries):
        raise NothingToLearn(
            f"{source.name} has no rows, or no text columns",
            hint="To profile a column of another type, name it with --column.",
        )
    if output:
        files.write_text(output, page.render(Path(source.name).name, summaries))
    sys.stdout.write(screen.render(summaries))
