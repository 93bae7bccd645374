"""`topes edit`."""

import os
import shlex
import tempfile
from pathlib import Path

import click

from topes_py.client import api, changes, files, folders, sources, terminal
from topes_py.client.catalog import open_catalog
from topes_py.client.commands import ERROR, options
from topes_py.client.sources.cells import Source
from topes_py.errors import TopesError


@click.command()
@click.argument("name")
@options.dbname
@click.option("-t", "--table", metavar="NAME", help="Also show the changes in this table.")
@click.option("-c", "--column", metavar="NAME", help="The column of --table.")
@click.option(
    "--resume",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Go on with an edit that was kept in this file.",
)
@click.option("-y", "--yes", is_flag=True, help="Save without asking.")
def edit(
    name: str,
    dbname: str | None,
    table: str | None,
    column: str | None,
    resume: Path | None,
    yes: bool,
) -> None:
    """Open a saved format in $EDITOR, show which rows would change their verdict, and save it.

    It looks at the columns where the format is enforced. An edit that is not saved is kept in a
    file, whatever goes wrong.

    \b
    Examples:
      topes edit postal --dbname shop
      topes edit postal --table address --column zip
    """
    if bool(table) != bool(column):
        raise click.UsageError("Give --table and --column together.")
    with open_catalog(dbname) as catalog:  # No transaction stays open while the user thinks.
        english = catalog.english(name)
        places = catalog.enforced_on(name) + ([(table, column)] if table and column else [])
    columns = [Source(table=t, columns=(c,), dbname=dbname) for t, c in dict.fromkeys(places)]
    draft = resume or _new_draft(english)
    is_saved = False
    try:
        while True:
            _open_in_editor(draft)
            try:
                is_saved = _review(name, english, api.load(draft), columns, dbname, yes)
                return
            except TopesError as error:
                terminal.complain(error)
                if yes or not click.confirm("Edit it again?", default=True, err=True):
                    raise click.exceptions.Exit(ERROR) from None
    finally:
        if not is_saved:
            again = shlex.join(["topes", "edit", name, "--resume", str(draft)])
            terminal.say(f"The edit is kept. To go on with it, run: {again}")
        elif not resume:
            draft.unlink()


def _new_draft(english: str) -> Path:
    """Not among the temporary files, which a restart would clear."""
    folder = Path(click.get_app_dir("topes"), "drafts")
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(folders.ENDING, "", folder)
    os.close(descriptor)
    files.write_text(Path(name), english)
    return Path(name)


def _open_in_editor(draft: Path) -> None:
    try:
        click.edit(filename=str(draft))
    except click.ClickException as error:
        raise TopesError(error.message, hint="Set EDITOR to an editor that waits.") from None


def _review(
    name: str, english: str, new: api.Format, columns: list[Source], dbname: str | None, yes: bool
) -> bool:
    """Show what the edit does and offer to save it. Returns whether the catalog now holds it."""
    old = api.parse(english)
    if new == old:
        terminal.say("The format is unchanged.")
        return True
    for source in columns:
        with terminal.ProgressBar(source.name) as progress:
            lines = list(changes.describe(old, new, sources.read(source, progress)))
        print(terminal.harmless(f"{source.table}.{source.columns[0]}"), *lines, sep="\n")
    if not columns:
        terminal.say("It is enforced nowhere. To see changes in rows, give --table and --column.")
    if not (yes or click.confirm("Save it?", err=True)):
        return False
    with open_catalog(dbname, read_only=False) as catalog:
        catalog.save(name, str(new), replacing=english)
    terminal.say("Saved.")
    return True
