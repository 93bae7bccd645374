"""Installs the project as users do, away from the checkout, and uses it."""

import re
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.sql.test_docs import BLOCK, words
from topes_py.server import install

pytestmark = pytest.mark.packaging


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(pytestconfig, tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    copy = tmp_path_factory.mktemp("source") / "topes"
    leave_out = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "dist")
    shutil.copytree(pytestconfig.rootpath, copy, symlinks=True, ignore=leave_out)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--message=test"]):
        succeed(*git, *step)
    return copy


def wheel(repository):
    """Built from the sdist, so that this tests both."""
    succeed(sys.executable, "-m", "build", "--outdir", "dist", repository)
    [built] = (repository.cwd() / "dist").glob("*.whl")
    assert "topes_py/py.typed" in zipfile.ZipFile(built).namelist()
    return built


def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_works(package, repository, folder, bindir, pytestconfig):
    venv.create("env", with_pip=False)
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python"]
    succeed(*pip, "install", "--no-compile", package(repository))
    topes = folder / "env" / "bin" / "topes"

    succeed(topes, "install", "--pg-config", bindir / "pg_config", "--destdir", folder / "staged")
    [script] = (folder / "staged").rglob(f"topes--{install.version()}.sql")
    assert script.read_text() == install.script()

    blocks = [b for b in BLOCK.findall((repository / "README.md").read_text()) if b[0] == "sql"]
    statements = "\\copy orders TO orders.csv CSV HEADER\n" + "".join(b[1] for b in blocks)
    major = f"--pg={pytestconfig.getoption('--pg')}"
    done = run(topes, "sandbox", major, "-XAtq", "-F", " | ", input=statements)
    for own_server in re.findall(r"Fetching PostgreSQL \d+ into (.+)", done.stderr):
        shutil.rmtree(own_server)  # No later copy would use it.
    for _, _, shown in blocks:
        assert words(shown) in words(done.stdout + done.stderr)

    done = run(topes, "check", "orders.csv", "--column", "sku")
    assert done.returncode == 1
    assert '"KD-204"' in done.stdout
    assert "outliers in 1,000 cells" in done.stderr
