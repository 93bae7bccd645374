"""`topes serve` as a process, on a free port of loopback, for a database that a test made."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx


class Served:
    def __init__(self, link):
        self.link = link
        self.url, _, self.token = link.partition("/#token=")
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def request(self, method, route, body=None, token=None, **headers):
        headers["Authorization"] = f"Bearer {token or self.token}"
        return self.http.request(method, f"/api/{route}", json=body, headers=headers)

    def call(self, route, token=None, **body):
        """The answer to a request that must succeed."""
        response = self.request("POST", route, body, token)
        assert response.is_success, response.text
        return response.json()

    def token_for(self, user):
        return self.call("users", user=user)["token"]


@contextmanager
def serving(dsn, *options):
    program = Path(sys.executable).with_name("topes")
    command = [program, "serve", "--port", "0", "--dbname", dsn, *options]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            link = process.stdout.readline().strip()
            assert link, "the server did not start"
            served = Served(link)
            with served.http:
                yield served
        finally:
            process.terminate()


@contextmanager
def serving_new_database(server, name, *options):
    """One server for many tests, as it takes a second to start."""
    server.run("createdb", "--template=with_topes", name)
    try:
        with serving(f"{server.dsn} dbname={name}", *options) as served:
            yield served
    finally:
        server.run("dropdb", "--force", name)
