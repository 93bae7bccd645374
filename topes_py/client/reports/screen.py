"""A profile as a table with bars."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from topes_py.client.reports.summaries import Summary, basis

_BAR_WIDTH = 16
_OUTLIERS_SHOWN = 3
_PIPED_WIDTH = 200  # A file has no edge to wrap at.
# Each share has a sign of its own, so that the bar reads without colour.
_SIGNS, _ASCII_SIGNS = "\u2588\u2592\u00b7", "#x."
_COLOURS = ("green", "red", "dim")


def render(summaries: list[Summary]) -> str:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    signs = _SIGNS if console.encoding.startswith("utf") else _ASCII_SIGNS
    table = Table(
        Column("Column", overflow="fold"),
        Column("Usually like", overflow="fold"),
        Column("", no_wrap=True, min_width=_BAR_WIDTH),
        Column("Fit", justify="right", no_wrap=True),
        Column("Missing", justify="right", no_wrap=True),
        Column("Outliers", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        collapse_padding=True,
    )
    for summary in summaries:
        table.add_row(
            Text(summary.name),  # A plain string would be read as markup.
            Text(summary.shape),
            _bar(summary, signs),
            summary.share(summary.fitting),
            summary.share(summary.missing),
            Text(", ".join(summary.outliers[:_OUTLIERS_SHOWN])),
        )
    meanings = zip(signs, ("fit", "outliers", "missing"), _COLOURS, strict=True)
    legend = Text("  ").join(Text.assemble((sign, colour), f" {m}") for sign, m, colour in meanings)
    with console.capture() as captured:
        console.print(table, "", Text.assemble(legend, "  ", basis(summaries)), sep="\n")
    return captured.get()


def _bar(summary: Summary, signs: str) -> Text:
    """Even one outlier shows."""
    counts = (summary.fitting, summary.unfitting, summary.missing)
    sizes = [count and max(1, round(count / summary.sampled * _BAR_WIDTH)) for count in counts]
    sizes[sizes.index(max(sizes))] += _BAR_WIDTH - sum(sizes) if summary.sampled else 0
    pieces = zip(signs, sizes, _COLOURS, strict=True)
    return Text.assemble(*((sign * size, colour) for sign, size, colour in pieces))
