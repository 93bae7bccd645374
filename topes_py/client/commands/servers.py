"""`topes install` and `topes sandbox`."""

import click

from topes_py.client import terminal
from topes_py.server import conda
from topes_py.server.install import install as install_extension
from topes_py.server.sandbox import visit


@click.command()
@click.option(
    "--pg-config",
    default="pg_config",
    envvar="PG_CONFIG",
    metavar="PROGRAM",
    help="The server's own pg_config.  [default: $PG_CONFIG, or the one on the path]",
)
@click.option("--destdir", default="", metavar="FOLDER", help="Stage the files here, to package.")
def install(pg_config: str, destdir: str) -> None:
    """Put the extension into a PostgreSQL installation on this machine.

    The server needs PL/Python. Nothing connects to it, and it need not restart.

    \b
    Example:
      sudo "$(which topes)" install --pg-config /usr/lib/postgresql/15/bin/pg_config
    """
    share = install_extension(pg_config, destdir)
    terminal.say(f"Installed in {share}. As a superuser, run: CREATE EXTENSION topes CASCADE;")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--pg", default=conda.NEWEST_MAJOR, show_default=True, help="The major version.")
@click.option("--empty", is_flag=True, help="Leave out the sample table, orders.")
@click.argument("psql_arguments", nargs=-1, type=click.UNPROCESSED)
def sandbox(pg: int, empty: bool, psql_arguments: tuple[str, ...]) -> None:
    """Open psql on a throwaway server that has the extension.

    The first run fetches PostgreSQL from conda-forge. The data is deleted when psql ends.

    \b
    Examples:
      topes sandbox
      topes sandbox --pg 15 --empty -f script.sql
    """
    click.get_current_context().exit(visit(pg, psql_arguments, sample=not empty))
