"""`topes sql`."""

import re

import click

from topes_py.client.commands import options

_IDENTIFIER = r'(?:[^\W\d][\w$]*|"(?:[^"]|"")+")'
_TABLE = re.compile(rf"{_IDENTIFIER}(?:\.{_IDENTIFIER})?")


@click.command()
@click.argument("format_name", metavar="FORMAT")
@click.option("-c", "--column", required=True, metavar="NAME", help="The column's exact name.")
@click.option("-t", "--table", metavar="NAME", help="Print a whole ALTER TABLE, for new rows only.")
@options.dbname
def sql(format_name: str, column: str, table: str | None, dbname: str | None) -> None:
    """Print a CHECK that refuses what the extension would, and needs no extension.

    FORMAT is a file, builtin:NAME or saved:NAME.

    \b
    Examples:
      topes sql zip.format --column zip
      topes sql builtin:email --column email --table customers | psql
    """
    if table and not _TABLE.fullmatch(table):
        raise click.UsageError('Write --table as in SQL, such as sales.orders or "Old orders".')
    quoted = '"' + column.replace('"', '""') + '"'
    check = f"CHECK {options.find_format(format_name, dbname).to_sql(quoted)}"
    print(f"ALTER TABLE {table} ADD {check} NOT VALID;" if table else check)
