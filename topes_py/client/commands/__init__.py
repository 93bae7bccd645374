"""The `topes` command. A subcommand's module is imported only when it runs, so help is instant."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from topes_py.client import terminal
from topes_py.errors import TopesError

OUTLIERS, ERROR, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141  # The last two as a shell gives them.

_COMMANDS = {
    "infer": ("checking", "Print the format of a column."),
    "check": ("checking", "List the values that do not fit."),
    "profile": ("profiling", "Show every text column at a glance."),
    "sql": ("exporting", "Print a CHECK that needs no extension."),
    "edit": ("editing", "Edit a saved format, and see which rows it changes."),
    "push": ("syncing", "Save a folder of formats in a database."),
    "pull": ("syncing", "Write a database's formats to a folder."),
    "serve": ("serving", "Serve the format editor and the form-filling API."),
    "install": ("servers", "Put the extension into a PostgreSQL installation."),
    "sandbox": ("servers", "Open psql on a throwaway server that has the extension."),
}


class _Topes(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Status 1 means outliers, so no failure may end with it, as it would by default."""
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except click.exceptions.Exit, click.UsageError:
            raise
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the last flush.
            ctx.exit(CLOSED_PIPE)
        except KeyboardInterrupt, click.Abort:
            ctx.exit(INTERRUPTED)
        except TopesError as error:
            terminal.complain(error)
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            terminal.complain(TopesError(f"{error.filename or 'output'}: {cause}", hint=""))
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        raise click.exceptions.Exit(ERROR)


@click.group(
    cls=_Topes,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  topes check address.csv
  topes infer address.csv --column zip > zip.format
  topes check --table address --column zip --format zip.format
  topes check book.xlsx --output marked.xlsx""",
)
@click.version_option(package_name="topes", message="topes %(version)s")
def topes() -> None:
    """Learn what a column of text looks like, and find the values that do not fit."""
