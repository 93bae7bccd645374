import gc
import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from topes_py.client.commands import topes as command


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty folder to work in, and no way to reach a server that the test did not start."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PGHOST", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
    Path("zip.format").write_text("5 digits")
    thresholds = gc.get_threshold()
    yield tmp_path
    gc.set_threshold(*thresholds)


@pytest.fixture
def topes():
    """Runs the command in this process."""
    return lambda *arguments, **options: CliRunner().invoke(command, arguments, **options)


@pytest.fixture
def program():
    """The command as a process of its own."""
    return Path(sys.executable).with_name("topes")


@pytest.fixture
def flagged(topes):
    """The rows and values that are not five digits."""

    def check(*arguments, **options):
        done = topes("check", "--format", "zip.format", "--json", *arguments, **options)
        found = [json.loads(line) for line in done.stdout.splitlines()]
        assert done.exit_code == bool(found), done.stderr
        return [(finding["row"], finding["value"]) for finding in found]

    return check


@pytest.fixture
def refusal(topes):
    """The message of a command that must fail."""

    def run(*arguments, **options):
        done = topes(*arguments, **options)
        assert done.exit_code == 2, done.output
        assert "Traceback" not in done.stderr
        return done.stderr

    return run


@pytest.fixture
def dsn(db):
    return f"{db.server.dsn} dbname={db.name}"
