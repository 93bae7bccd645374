"""A folder of formats: NAME.format for each, in English."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from topes_py.client.sources.cells import fold
from topes_py.errors import TopesError

ENDING = ".format"
# What a file's name cannot hold on some system, and the dot that would hide it.
_UNSAFE = re.compile(r'[%/\\<>:"|?*\x00-\x1f\x7f]')


def path_of(name: str, folder: Path) -> Path:
    stem = _UNSAFE.sub(lambda found: quote(found[0], safe=""), name)
    return folder / (re.sub(r"^\.", "%2E", stem) + ENDING)


def files_in(folder: Path) -> dict[str, Path]:
    found = sorted(folder.glob(f"[!.]*{ENDING}"))
    return {unquote(path.name.removesuffix(ENDING)): path for path in found}


def refuse_clashes(names: list[str]) -> None:
    """On macOS and Windows, two such names would be one file."""
    seen: dict[str, str] = {}
    for name in names:
        if seen.setdefault(fold(name), name) != name:
            raise TopesError(
                f'the formats "{seen[fold(name)]}" and "{name}" would share a file on some systems',
                hint="Rename one of them.",
            )
