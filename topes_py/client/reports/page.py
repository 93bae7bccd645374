"""A profile as one HTML file. It is built as a tree, so no value can become markup."""

from pathlib import Path

from lxml import etree
from lxml.builder import E

from topes_py.client.reports.summaries import Summary, basis
from topes_py.model.quoting import escape

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render(name: str, summaries: list[Summary]) -> str:
    title = f"Profile of {escape(name)}"
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.meta({"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        E.title(title),
        E.style(Path(__file__).with_suffix(".css").read_text("utf-8")),
    )
    body = E.body(E.h1(title), E.p(basis(summaries)), *map(_section, summaries))
    page = E.html(head, body, lang="en")
    return etree.tostring(page, method="html", doctype="<!DOCTYPE html>", encoding="unicode")


def _section(summary: Summary) -> etree._Element:
    counts = {"fit": summary.fitting, "outlier": summary.unfitting, "missing": summary.missing}
    bars = (E.div({"class": kind, "style": f"flex: {n}"}) for kind, n in counts.items() if n)
    fit, unfit, missing = map(summary.share, counts.values())
    section = E.section(
        E.h2(summary.name),
        E.div({"class": "bar"}, *bars),
        E.p(
            f"{fit} fit, {unfit} do not, and {missing} are missing. {summary.distinct:,} distinct."
        ),
    )
    if summary.shape:
        section.append(E.p("Usually like ", E.code(summary.shape)))
    if summary.outliers:
        section.append(E.p("Outliers:", *(p for o in summary.outliers for p in (" ", E.code(o)))))
    if summary.english:
        section.append(E.details(E.summary("The format"), E.pre(summary.english)))
    return section
