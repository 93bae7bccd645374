"""Reading and writing the user's files, with errors that say what to do."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topes_py.errors import TopesError


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise TopesError(f"{path} is not UTF-8 text", hint="Save it as UTF-8.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text.rstrip("\n") + "\n", "utf-8", "backslashreplace", newline="\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        yield path
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise TopesError(f"there is no folder {path.parent}", hint="Create it first.")
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def refuse_to_overwrite(output: Path, *inputs: str | Path | None) -> None:
    for name in filter(None, inputs):
        if output.exists() and Path(name).exists() and output.samefile(name):
            raise TopesError(f"{output} is an input", hint="Give --output another name.")
