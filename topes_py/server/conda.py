"""Fetches PostgreSQL with PL/Python from conda-forge, once for each major version."""

import fcntl
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

from topes_py.errors import SetupError

NEWEST_MAJOR = 18


def cache_directory() -> Path:
    if chosen := os.environ.get("TOPES_CACHE"):
        return Path(chosen).absolute()
    if os.geteuid() == 0:  # The server will run as another user, who cannot enter root's home.
        return Path("/var/cache/topes")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "topes"


def fetch(major: int) -> Path:
    """The prefix of an installation, which has bin/ and share/ in it."""
    cache = cache_directory()
    # Each copy of topes installs itself into a prefix of its own. They share files, by hard links.
    prefix = cache / f"postgresql-{major}-{zlib.crc32(os.fsencode(__file__)):08x}"
    complete = prefix / ".complete"
    umask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                print(f"Fetching PostgreSQL {major} into {prefix}", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                _download(major, prefix, cache)
                complete.touch()
    finally:
        os.umask(umask)
    return prefix


def _download(major: int, prefix: Path, cache: Path) -> None:
    command = [sys.executable, "-m", "topes_py.server.download", str(major), prefix, cache]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise SetupError(
            f"cannot fetch PostgreSQL {major} from conda-forge",
            detail=done.stderr.strip().rpartition("\n")[2] or None,
            hint="Check the version and the network, then try again.",
        )
