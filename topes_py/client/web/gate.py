"""What every request must pass before it reaches a route, and the headers of every answer."""

import re
from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from topes_py.client.web.messages import refusal

FOAM = "/api/foam/"
PLUG_IN = re.compile(r"chrome-extension://[a-p]{32}")
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")

_LARGEST = 4_000_000  # Bytes. A format at its limit fits twice, as an edit brings the old one too.
_LARGEST_FOR_FOAM = 256_000
_PORT = re.compile(r":\d+$")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Gate:
    """`hosts` are this server's names, and `sites` the origins that include FOAM's script."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], sites: Collection[str]) -> None:
        self._app = app
        self._hosts = {*LOOPBACK, *(host.lower() for host in hosts)}
        self._sites = sites

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        is_foam = scope["path"].startswith(FOAM)
        if _PORT.sub("", host) not in self._hosts:  # Or any site could point its name here.
            hint = "Start the server with --allow-host and the name."
            return refusal(HTTPStatus.FORBIDDEN, "the server is not known by that name", hint)
        if origin not in (None, f"http://{host}", f"https://{host}") and not (
            is_foam and (origin in self._sites or PLUG_IN.fullmatch(origin or ""))
        ):
            hint = "For a site that includes foam.js, start the server with --allow-site."
            return refusal(HTTPStatus.FORBIDDEN, "requests from that origin are refused", hint)
        if "transfer-encoding" in headers:
            hint = "Send a Content-Length."
            return refusal(HTTPStatus.LENGTH_REQUIRED, "the request does not give its size", hint)
        largest = _LARGEST_FOR_FOAM if is_foam else _LARGEST
        if (size := int(headers.get("content-length", 0))) > largest:
            message = f"the request has {size} bytes; the limit is {largest}"
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message, "Send less at once.")
        return None
