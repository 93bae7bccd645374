"""`topes push` and `topes pull`."""

from pathlib import Path

import click

from topes_py.client import api, files, folders, terminal
from topes_py.client.catalog import open_catalog
from topes_py.client.commands import options
from topes_py.client.sources.cells import listing
from topes_py.errors import InvalidFormat, TopesError
from topes_py.model.quoting import escape

_dry_run = click.option("-n", "--dry-run", is_flag=True, help="Only say what would change.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@options.dbname
@click.option("--prune", is_flag=True, help="Also drop the saved formats that have no file.")
@_dry_run
def push(folder: Path, dbname: str | None, prune: bool, dry_run: bool) -> None:
    """Save each NAME.format of a folder in the catalog: all of them, or none.

    \b
    Example:
      topes push formats/ --dbname shop
    """
    local = {name: api.load(path) for name, path in folders.files_in(folder).items()}
    if not local:
        raise TopesError(f"{folder} has no formats", hint=f"Name each file NAME{folders.ENDING}.")
    with open_catalog(dbname, read_only=dry_run) as catalog:
        saved = catalog.formats()
        changed = [n for n in local if n not in saved or api.parse(saved[n]) != local[n]]
        dropped = [name for name in saved if prune and name not in local]
        if not dry_run:
            for name in changed:
                catalog.save(name, str(local[name]), replacing=saved.get(name))
            for name in dropped:
                catalog.drop(name)
    _report(changed, dropped, set(saved), dry_run)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@options.dbname
@click.option("--prune", is_flag=True, help="Also delete the files of formats that are not saved.")
@click.option("--force", is_flag=True, help="Go on even where a file has edits never pushed.")
@_dry_run
def pull(folder: Path, dbname: str | None, prune: bool, force: bool, dry_run: bool) -> None:
    """Write each saved format to NAME.format in a folder.

    It changes nothing if that would lose an edit that the catalog has never held.

    \b
    Example:
      topes pull formats/ --dbname shop
    """
    local = folders.files_in(folder)
    with open_catalog(dbname) as catalog:
        saved = catalog.formats()
        folders.refuse_clashes(list(saved))
        paths = {name: folders.path_of(name, folder) for name in saved} | local
        changed = [name for name in saved if not _holds(paths[name], [saved[name]])]
        dropped = [name for name in local if prune and name not in saved]
        at_risk = [name for name in changed + dropped if paths[name].exists() and not force]
        edited = [
            str(paths[n]) for n in at_risk if not _holds(paths[n], catalog.earlier_versions(n))
        ]
    if edited:
        raise TopesError(
            f"pulling would lose the edits in {listing(edited)}",
            hint="Push them first, or give --force.",
        )
    if not dry_run:
        folder.mkdir(parents=True, exist_ok=True)
        for name in dropped:
            paths[name].unlink()
        for name in changed:
            files.write_text(paths[name], saved[name])
    _report(changed, dropped, set(local), dry_run)


def _holds(path: Path, versions: list[str]) -> bool:
    """Whether the file means the same as one of the versions, however it is worded."""
    try:
        return api.load(path) in map(api.parse, versions)
    except FileNotFoundError, InvalidFormat:
        return False


def _report(changed: list[str], dropped: list[str], existing: set[str], dry_run: bool) -> None:
    for name in changed:
        print("changed" if name in existing else "added", escape(name))
    for name in dropped:
        print("removed", escape(name))
    if not (changed or dropped):
        terminal.say("Already in step.")
    elif dry_run:
        terminal.say("Nothing was changed, as this is a dry run.")
