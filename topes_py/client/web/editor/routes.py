"""The editor's API."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from anyio import from_thread
from fastapi import APIRouter
from psycopg.errors import CheckViolation
from psycopg.sql import Identifier

from topes_py.client import api, changes, findings, sources
from topes_py.client.catalog import Catalog
from topes_py.client.database import Connection
from topes_py.client.sampling import SAMPLE_SIZE, Sample
from topes_py.client.sources.cells import Batch, Source
from topes_py.client.web.editor import edits, sentences
from topes_py.client.web.editor.preview import Preview, preview
from topes_py.client.web.editor.samples import Samples
from topes_py.client.web.messages import Message
from topes_py.client.web.pool import Database
from topes_py.errors import TopesError
from topes_py.inference import widening
from topes_py.matching.examples import illustrate
from topes_py.model.quoting import escape

# What judges a column that has no format yet.
_ANYTHING = api.parse("1 or more characters. The value may be empty.")

_COLUMNS = """
    SELECT c.oid::regclass::text AS table, a.attname AS column,
           (SELECT min(fmt) FROM topes.enforced WHERE tbl = c.oid AND col = a.attname) AS format
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, topes.text_columns(c.oid) a
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
      AND nspname !~ '^(pg_|information_schema$|topes$)' AND has_schema_privilege(n.oid, 'USAGE')
      AND has_column_privilege(c.oid, a.attnum, 'SELECT')
    ORDER BY 1, a.attnum
"""
_SHAPES = "SELECT shape, share, example FROM topes_shapes(%s::text[]) LIMIT 6"
_ENFORCE = "SELECT topes_enforce(%s::regclass, %s::name, %s, new_rows_only => %s)"


class Column(Message):
    table: str
    column: str


class Subject(Message):
    """What a format is about: a column, or some examples."""

    source: Column | None = None
    examples: list[str] = []  # noqa: RUF012 - Pydantic copies it.
    infer: bool = True


class Draft(Message):
    english: str
    sample: str
    edit: sentences.Edit | None = None
    text: str = ""
    accept: str | None = None


class Proposal(Message):
    name: str
    english: str
    replacing: str | None = None
    source: Column | None = None
    enforce: Literal["no", "all rows", "new rows"] = "no"


class Export(Message):
    english: str
    notation: Literal["english", "xml", "sql"]
    column: str = "value"


@dataclass(frozen=True)
class View:
    english: str
    passage: sentences.Passage
    preview: Preview
    moved: sentences.Edit | None  # The control that made the edit, as it now stands.


def routes(database: Database) -> APIRouter:
    router = APIRouter(tags=["Editor"])
    samples = Samples()

    def read(place: Column) -> Iterator[Batch]:
        return sources.read(
            Source(table=place.table, columns=(place.column,), dbname=database.conninfo)
        )

    @router.get("/columns")
    async def list_columns() -> list[dict[str, Any]]:
        """The text columns that the server's role may read, and the formats enforced on them."""
        return await database.rows(_COLUMNS)

    @router.get("/formats")
    async def list_formats() -> list[dict[str, Any]]:
        """The saved formats, in English."""
        return await database.rows(
            "SELECT name, format AS english FROM topes.formats ORDER BY name"
        )

    @router.post("/samples")
    def draw_sample(subject: Subject) -> dict[str, Any]:
        """Draw a sample for previews, count its shapes, and infer its format."""
        drawn = Sample()
        if subject.source:
            drawn = next(iter(findings.sample(read(subject.source), SAMPLE_SIZE).values()), drawn)
        else:
            drawn.add(subject.examples)
        is_blank = subject.source and not any(drawn.values())  # A new table needs a format too.
        english = None
        if subject.infer:
            english = str(_ANYTHING if is_blank else findings.learn(drawn, "auto"))
        key = samples.keep(findings.examples(drawn))
        shapes = from_thread.run(database.rows, _SHAPES, samples[key]) if any(samples[key]) else []
        for shape in shapes:
            shape.update({name: escape(shape[name] or "") for name in ("shape", "example")})
        return {"sample": key, "rows": drawn.seen, "shapes": shapes, "english": english}

    @router.post("/preview")
    def preview_draft(draft: Draft) -> View:
        """Make one edit or accept one value, and try the result on the sample."""
        fmt = before = api.parse(draft.english).definition
        moved = None
        if draft.edit:
            fmt = edits.apply(before, draft.edit, draft.text)
            moved = edits.follow(before, fmt, draft.edit, draft.text)
        if draft.accept is not None:
            fmt = widening.widen(fmt, [draft.accept])
        english = str(api.Format(fmt))
        fmt = illustrate(api.parse(english).definition)  # As the next request will read it.
        return View(english, sentences.of_format(fmt), preview(fmt, samples[draft.sample]), moved)

    @router.post("/changes")
    def count_changes(proposal: Proposal) -> list[dict[str, Any]]:
        """Which rows would change their verdict, in the source and wherever it is enforced."""
        old = api.parse(proposal.replacing) if proposal.replacing else _ANYTHING
        new = api.parse(proposal.english)
        with database.transaction() as connection:
            enforced = Catalog(connection).enforced_on(proposal.name)
        places = [Column(table=table, column=column) for table, column in enforced]
        places += [proposal.source] if proposal.source else []
        return [
            {**place.model_dump(), "changes": changes.compare(old, new, read(place))}
            for place in dict.fromkeys(places)
        ]

    @router.post("/formats")
    def save_format(proposal: Proposal) -> dict[str, str]:
        """Save and enforce, or do neither. Answers 409 unless the saved one is `replacing`."""
        with database.transaction() as connection:
            catalog = Catalog(connection)
            catalog.save(proposal.name, proposal.english, replacing=proposal.replacing)
            if (place := proposal.source) and proposal.enforce != "no":
                _enforce(connection, place, proposal)
            return {"english": catalog.english(proposal.name)}

    @router.post("/export")
    def export_format(export: Export) -> dict[str, str]:
        """The format in English, in XML, or as a CHECK that needs no extension."""
        fmt = api.parse(export.english)
        if export.notation == "sql":
            return {"text": f"CHECK {fmt.to_sql(Identifier(export.column).as_string())}"}
        return {"text": fmt.to_xml() if export.notation == "xml" else str(fmt)}

    return router


def _enforce(connection: Connection, place: Column, proposal: Proposal) -> None:
    only_new = proposal.enforce == "new rows"
    try:
        connection.execute(_ENFORCE, [place.table, place.column, proposal.name, only_new])
    except CheckViolation as error:  # Its hint is a query on a format that is not saved after all.
        raise TopesError(
            str(error.diag.message_primary),
            detail=error.diag.message_detail,
            hint="Nothing was saved. Mend or accept those values, or enforce for new rows only.",
        ) from None
