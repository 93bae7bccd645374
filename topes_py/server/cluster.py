"""A throwaway PostgreSQL server on a private socket."""

import os
import pwd
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from topes_py.errors import SetupError

SUPERUSER = "postgres"


@dataclass(frozen=True)
class Cluster:
    """`directory` holds the data, the log and the socket. Only its owner can enter it."""

    bindir: Path
    directory: Path

    @property
    def dsn(self) -> str:
        return f"host='{self.directory}' port=5432 user={SUPERUSER} dbname=postgres"

    @property
    def environment(self) -> dict[str, str]:
        """Points every client at this server, and at no other that the user has configured."""
        return {
            "PGHOST": str(self.directory),
            "PGUSER": SUPERUSER,
            "PGDATA": str(self.directory / "data"),
            "PGCLIENTENCODING": "UTF8",
            # PL/Python takes its library from the first python3 on the path.
            "PATH": f"{self.bindir}{os.pathsep}{os.defpath}",
            "LC_ALL": "C",
        }

    def run(self, program: str, *arguments: str | Path) -> str:
        """Run one of PostgreSQL's programs as the server's user, and return its output."""
        owner = _owner()
        done = subprocess.run(
            [self.bindir / program, *arguments],
            env=self.environment,
            cwd=self.directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            user=owner and owner.pw_uid,
            group=owner and owner.pw_gid,
            extra_groups=owner and [],
        )
        if done.returncode:
            log = self.directory / "log"
            tail = log.read_text(errors="replace")[-2000:] if log.exists() else ""
            raise SetupError(
                f"{program} failed: {done.stderr.strip()}",
                detail=tail or None,
                hint="Set TMPDIR and TOPES_CACHE to folders where programs may run.",
            )
        return done.stdout

    def initialize(self) -> None:
        self.run("initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "-U", SUPERUSER)
        with (self.directory / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.directory}'\n")
            settings.write("fsync = off\n")  # The data lasts only as long as the server.

    def start(self) -> None:
        self.run("pg_ctl", "start", "--wait", "--log", self.directory / "log")

    def stop(self) -> None:
        if (self.directory / "data" / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--wait", "--mode=immediate")


@contextmanager
def vacant(bindir: Path) -> Iterator[Cluster]:
    """The place for a server, which is stopped and deleted on the way out."""
    with tempfile.TemporaryDirectory(prefix="topes-") as directory:
        if owner := _owner():
            os.chown(directory, owner.pw_uid, owner.pw_gid)
        cluster = Cluster(bindir, Path(directory))
        try:
            yield cluster
        finally:
            cluster.stop()


@contextmanager
def running(bindir: Path) -> Iterator[Cluster]:
    """A new server from the programs in `bindir`, deleted on the way out."""
    with vacant(bindir) as cluster:
        cluster.initialize()
        cluster.start()
        yield cluster


def _owner() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root, so for root it runs as nobody."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None
