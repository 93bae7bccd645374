"""Installs the extension into the PostgreSQL that a pg_config describes.

`make install` runs this with a bare Python, so it imports only the standard library.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from topes_py.errors import SetupError

PACKAGE = Path(__file__).parents[1]
SOURCES = Path(__file__).with_name("sources")  # Links in a checkout, and copies in a wheel.
CONTROL = SOURCES / "topes.control"
SECRETS = SOURCES / "browser" / "secrets.json"
OLDEST_MAJOR = 14
# The number of the last migration in each. Add a version here when the next one is begun.
EARLIER_RELEASES: Mapping[str, int] = {"0.1.0": 4}

_PREAMBLE = r"""\echo Use "CREATE EXTENSION topes CASCADE" to load this file. \quit
SET LOCAL search_path = pg_catalog, pg_temp;
"""


def version() -> str:
    return str(re.findall(r"default_version = '(.+)'", CONTROL.read_text("utf-8"))[0])


def script(applied: int = 0) -> str:
    """The migrations after number `applied`, then the current functions."""
    migrations = [m for m in sorted(SOURCES.glob("migrations/*.sql")) if int(m.name[:3]) > applied]
    files = [*migrations, *sorted(SOURCES.glob("sql/*.sql"))]
    text = "\n".join([_PREAMBLE, *(file.read_text("utf-8") for file in files)])
    secrets = _secrets()
    return re.sub(r"@secrets\.(\w+)@", lambda mark: f"$list${secrets[mark[1]]}$list$", text)


def _secrets() -> dict[str, str]:
    """The text for each mark such as @secrets.words@. It is ASCII, to load in any encoding."""
    listed = json.loads(SECRETS.read_text("utf-8"))
    names, values = listed["names"], listed["values"]
    words = _any_of(word for kind in names["words"].values() for word in kind)
    fragments = [fragment for kind in names["fragments"].values() for fragment in kind]
    spellings = sorted({spelling for fragment in fragments for spelling in _spellings(fragment)})
    like_patterns = ",".join(rf"\\x{(b'%' + one + b'%').hex()}" for one in spellings)
    return {
        "fragments": f"{{{like_patterns}}}",  # An array of bytea.
        "words": f"{_any_of(names['prefixes'])}?{words}{_any_of(names['suffixes'])}?",
        "innocent_names": _any_of(names["innocent"]),
        "pincode": listed["pincode"]["name"],
        "postcode": _any_of([listed["pincode"]["postcode"]]),
        "shortest": str(values["shortest"]),
        "shapes": json.dumps(values["shapes"]),
        "any_shape": _any_of(shape["pattern"] for shape in values["shapes"]),
        "innocent_values": _any_of(values["innocent"]),
    }


def _any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _spellings(fragment: str) -> set[bytes]:
    """As UTF-8, with and without accents, and in each case: a server may fold only ASCII."""
    whole = fragment.replace(" ", "")
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", whole))
    texts = (whole, unicodedata.normalize("NFC", plain))
    return {cased.encode().lower() for t in texts for cased in (t, t.capitalize(), t.upper())}


def scripts(releases: Mapping[str, int] = EARLIER_RELEASES) -> dict[str, str]:
    """By file name: the script that installs this version, and one from each earlier release."""
    updates = {f"topes--{old}--{version()}.sql": script(last) for old, last in releases.items()}
    return {f"topes--{version()}.sql": script(), **updates}


def ask(pg_config: Path | str, option: str) -> str:
    try:
        return subprocess.check_output([pg_config, f"--{option}"], text=True).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetupError(
            f"cannot run {pg_config}", hint="Set PG_CONFIG to the server's own pg_config."
        ) from error


def install(pg_config: Path | str, destdir: str = "", python: Path | str = sys.executable) -> Path:
    """Install under the server's share directory, which is returned.

    The server cannot write there, so the modules are compiled now. That saves each connection some
    time if `python` is of the server's version.
    """
    release = ask(pg_config, "version")
    if int(re.findall(r"\d+", release)[0]) < OLDEST_MAJOR:
        raise SetupError(f"{release} is too old", hint=f"Use version {OLDEST_MAJOR} or later.")
    share = Path(destdir + ask(pg_config, "sharedir"))
    try:
        _install_library(share / "topes", python)
        (share / "extension").mkdir(exist_ok=True)
        files = {CONTROL.name: CONTROL.read_text("utf-8"), **scripts()}
        for name, text in files.items():
            (share / "extension" / name).write_text(text, "utf-8")
            _publish(share / "extension" / name)
    except PermissionError as error:
        raise SetupError(f"cannot write to {share}", hint="Run it again with sudo.") from error
    return share


def _install_library(directory: Path, python: Path | str) -> None:
    """Prepare the package aside and swap it in, since a live server may be importing it."""
    directory.mkdir(parents=True, exist_ok=True)
    _publish(directory)
    library = directory / PACKAGE.name
    with tempfile.TemporaryDirectory(dir=directory) as aside:
        new = Path(aside, "new")
        shutil.copytree(
            PACKAGE, new, ignore=shutil.ignore_patterns("__pycache__", "server", "client")
        )
        subprocess.run([python, "-m", "compileall", "-q", "-d", library, new], check=True)
        _publish(new, *new.rglob("*"))
        if library.exists():
            library.rename(Path(aside, "old"))
        new.rename(library)


def _publish(*paths: Path) -> None:
    """The server runs as another user, whatever the umask of this one."""
    for path in paths:
        path.chmod(0o755 if path.is_dir() else 0o644)


def main() -> None:
    parser = argparse.ArgumentParser(description="Install the topes extension.")
    parser.add_argument("--pg-config", default="pg_config")
    parser.add_argument("--destdir", default="")
    options = parser.parse_args()
    try:
        share = install(options.pg_config, options.destdir)
    except SetupError as error:
        sys.exit(f"{error.message}. {error.hint}")
    print(f"Installed in {share}. As a superuser, run: CREATE EXTENSION topes CASCADE;")


if __name__ == "__main__":
    main()
