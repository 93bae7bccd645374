"""Installs PostgreSQL with PL/Python from conda-forge. Usage: download.py MAJOR PREFIX CACHE

This is a process of its own because rattler's threads can crash Python while it shuts down.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(major: str, prefix: Path, cache: Path) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        [f"postgresql-plpython {major}.*", "python >=3.11", "lxml"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    os._exit(0)
