"""A site whose pages a test writes, and a person who visits it."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Error

# Longer than the filler takes to answer, or to take a key for a yes.
A_MOMENT = 0.5
_STYLE = "<style>input, select, button { display: block; margin: 12px; padding: 6px }</style>"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        page = self.server.pages.get(self.path, "Thank you")
        self.wfile.write(f"<!doctype html>{_STYLE}{page}".encode())

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}

    def publish(self, path, html):
        self.pages[path] = html
        return self.origin + path


@contextmanager
def hosting():
    with Site() as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield site
        finally:
            site.shutdown()


def form(*names, more=""):
    inputs = "".join(f'<input name="{name}" placeholder="{name}">' for name in names)
    return f'<form action="/done">{inputs}{more}<button>Send</button></form>'


def eventually(read):
    deadline = time.monotonic() + 20
    while not (found := read()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def close(page):
    """Chromium drops a request to close a page that is just arriving at another, as after "Send"
    (crbug.com/536385539). A plain `page.close()` would wait for ever, so this one asks again.
    """

    def ask():
        with suppress(Error), page.expect_event("close", timeout=1000):
            page.close(run_before_unload=True)  # This kind does not wait.
        return page.is_closed()

    eventually(lambda: page.is_closed() or ask())


class Visitor:
    def __init__(self, page):
        self.page = page
        self.press = page.keyboard.press
        self._tools = page.context.new_cdp_session(page)

    def field(self, name):
        return self.page.locator(f"[name={name}]")

    def enter(self, **values):
        for name, value in values.items():
            self.field(name).click()
            self.page.keyboard.type(value)
            self.press("Escape")

    def send(self):
        self.page.get_by_role("button", name="Send").click()

    def offers(self):
        """What the overlay shows, and each note. Only the browser's own tools can see it."""

        def within(node):
            pairs = node.get("attributes", [])
            attributes = dict(zip(pairs[::2], pairs[1::2], strict=True))
            if "data-text" in attributes:
                yield attributes["data-text"], attributes["data-note"]
            for inner in ("children", "shadowRoots"):
                for child in node.get(inner, []):
                    yield from within(child)
            if "contentDocument" in node:
                yield from within(node["contentDocument"])

        document = self._tools.send("DOM.getDocument", {"depth": -1, "pierce": True})
        return dict(within(document["root"]))

    def sees(self):
        eventually(self.offers)
        time.sleep(A_MOMENT)
        return eventually(self.offers)

    def sees_nothing(self):
        time.sleep(A_MOMENT)
        return not self.offers()

    def accept(self, name):
        """Goes to the field, takes what stands in it, and returns the field's value."""
        self.field(name).click()
        assert list(self.sees().values()) == ["Tab"]
        self.press("Tab")
        return self.field(name).input_value()
