import json
import subprocess

from topes_py.server import install


def test_make_install_honours_pg_config_and_destdir(pytestconfig, bindir, tmp_path):
    command = ["make", "install", f"PG_CONFIG={bindir / 'pg_config'}", f"DESTDIR={tmp_path}"]
    subprocess.run(command, cwd=pytestconfig.rootpath, check=True, umask=0o077)
    share = tmp_path / install.ask(bindir / "pg_config", "sharedir").lstrip("/")
    for file in (
        "extension/topes.control",
        f"extension/topes--{install.version()}.sql",
        "topes/topes_py/errors.py",
    ):
        assert (share / file).stat().st_mode & 0o777 == 0o644


def test_a_missing_pg_config_is_named(pytestconfig):
    command = ["make", "install", "PG_CONFIG=/nowhere"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert "cannot run /nowhere. Set PG_CONFIG" in done.stderr


def test_the_pgxn_metadata_has_the_control_files_version(pytestconfig):
    meta = json.loads((pytestconfig.rootpath / "extension" / "META.json").read_text())
    assert meta["version"] == meta["provides"]["topes"]["version"] == install.version()
