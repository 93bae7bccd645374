"""Fetches PostgreSQL with PL/Python from conda-forge, once for each major version."""

import asyncio
import fcntl
import os
import shutil
import sys
import zlib
from pathlib import Path

import rattler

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
                asyncio.run(_install(major, prefix, cache))
                complete.touch()
    finally:
        os.umask(umask)
    return prefix


async def _install(major: int, prefix: Path, cache: Path) -> None:
    try:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"postgresql-plpython {major}.*", "python >=3.11", "lxml"],
            gateway=rattler.Gateway(cache_dir=cache / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=cache / "packages", show_progress=False)
    except Exception as error:  # The errors of rattler have no narrower base.
        raise SetupError(
            f"cannot fetch PostgreSQL {major} from conda-forge",
            detail=str(error),
            hint="Check the version and the network, then try again.",
        ) from error
