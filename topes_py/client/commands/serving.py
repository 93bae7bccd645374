"""`topes serve`."""

import gc
import os
import re
import secrets
import socket

import click

from topes_py.client import terminal
from topes_py.client.catalog import open_catalog
from topes_py.client.commands import options
from topes_py.errors import SetupError

_ORIGIN = re.compile(r"https?://[a-z0-9.\[\]:-]+")
_SHORTEST_TOKEN = 20


@click.command()
@options.dbname
@click.option("--port", type=click.IntRange(0, 65535), default=8432, show_default=True)
@click.option("--listen", default="127.0.0.1", show_default=True, metavar="ADDRESS")
@click.option(
    "--allow-host", "hosts", multiple=True, metavar="NAME", help="Also answer to this name."
)
@click.option(
    "--allow-site", "sites", multiple=True, metavar="ORIGIN", help="Let this site use foam.js."
)
def serve(
    dbname: str | None, port: int, listen: str, hosts: tuple[str, ...], sites: tuple[str, ...]
) -> None:
    """Serve the format editor and the form-filling API, and print a link to them.

    The link holds a token that is new at each start, unless TOPES_TOKEN gives one.

    \b
    Examples:
      topes serve --dbname shop
      topes serve --allow-host topes.example.com --allow-site https://intranet.example.com
    """
    if not all(map(_ORIGIN.fullmatch, sites)):
        raise click.UsageError("Write --allow-site with no path, such as https://example.com.")
    token = os.environ.get("TOPES_TOKEN") or secrets.token_urlsafe()
    if not re.fullmatch(rf"[\w-]{{{_SHORTEST_TOKEN},}}", token, re.ASCII):
        raise click.UsageError(f"Give TOPES_TOKEN {_SHORTEST_TOKEN} or more letters and digits.")
    try:
        import uvicorn

        from topes_py.client.web import app
    except ModuleNotFoundError as error:
        hint = "Install topes with its web extra: pip install '.[web]'"
        raise SetupError(f"the server needs {error.name}", hint=hint) from None
    with open_catalog(dbname):  # A wrong database is better told now than on a page.
        pass
    with _listener(listen, port) as listener:
        host = f"[{listen}]" if ":" in listen else listen
        config = uvicorn.Config(app.create(dbname, token, (host, *hosts), sites), log_level="error")
        print(f"http://{host}:{listener.getsockname()[1]}/#token={token}", flush=True)
        terminal.say("Open that link in a browser. Ctrl-C stops the server.")
        gc.freeze()  # Or each full collection walks the libraries, in the middle of a request.
        uvicorn.Server(config).run([listener])


def _listener(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family)
    except OSError as error:
        message = f"cannot listen on port {port} of {address}"
        raise SetupError(message, detail=error.strerror, hint="Try another --port.") from None
