import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visiting import close
from topes_py.client.web.foam.downloads import BROWSER

PATIENCE = 20_000  # Milliseconds.
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """A browser with the plug-in loaded, which can reach only this machine."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "chromium is not on the path"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=program,
            viewport={"width": 1280, "height": 800},
            ignore_default_args=["--disable-extensions"],
            args=[
                f"--load-extension={BROWSER.resolve()}",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-quic",
                "--disable-sync",
                "--no-proxy-server",
            ],
        )
        context.set_default_timeout(PATIENCE)
        yield context
        context.close()


@pytest.fixture
def page(chromium):
    errors = []
    page = chromium.new_page()
    page.on("pageerror", errors.append)
    yield page
    close(page)
    assert errors == []
