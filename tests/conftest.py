import itertools
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from tests.database import Database, parallel_settings
from topes_py.server import cluster, conda, install, sandbox

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=5_000
)
settings.load_profile("quick")

_serial = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--pg", type=int, default=conda.NEWEST_MAJOR, help="embedded major version")
    parser.addoption("--pg-config", help="use this installation, after make install")
    parser.addoption("--docker", action="store_true", help="use the image of extension/Dockerfile")
    parser.addoption("--force-parallel", action="store_true", help="make parallel plans free")


def force_parallel_plans(server):
    with psycopg.connect(server.dsn, autocommit=True) as admin:
        for name, value in parallel_settings(admin).items():
            admin.execute(f"ALTER ROLE ALL SET {name} = {value}")


@pytest.fixture(scope="session")
def bindir(pytestconfig):
    if pg_config := pytestconfig.getoption("--pg-config"):
        return Path(install.ask(pg_config, "bindir"))
    return sandbox.embedded_bindir(pytestconfig.getoption("--pg"))


@pytest.fixture(scope="session")
def server(request):
    """A running server: it has a `dsn`, a `directory` for files, and can `run` its programs."""
    if request.config.getoption("--docker"):
        from tests.container import running

        starting = running()
    else:
        starting = cluster.running(request.getfixturevalue("bindir"))
    with starting as started:
        started.run("createdb", "with_topes")
        started.run("psql", "-X", "-d", "with_topes", "-c", "CREATE EXTENSION topes CASCADE")
        started.run("psql", "-X", "-c", "CREATE ROLE visitor; CREATE ROLE editor LOGIN")
        if request.config.getoption("--force-parallel"):
            force_parallel_plans(started)
        yield started


@pytest.fixture
def new_database(server):
    """Makes databases, by default with the extension, and drops them afterwards."""
    made = []

    def make(options="TEMPLATE with_topes"):
        name = f"test_{next(_serial)}"
        admin.execute(f"CREATE DATABASE {name} {options}")
        made.append(Database(server, name))
        return made[-1]

    with psycopg.connect(server.dsn, autocommit=True) as admin:
        yield make
        for database in made:
            database.close()
            admin.execute(f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture
def new_server(bindir):
    """Makes servers of a test's own, and connects to each. `prepare` fills the data directory."""
    with ExitStack() as stack:

        def make(prepare=cluster.Cluster.initialize, **settings):
            made = stack.enter_context(cluster.vacant(bindir))
            prepare(made)
            settings["unix_socket_directories"] = made.directory
            with (made.directory / "data" / "postgresql.conf").open("a") as file:
                file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
            made.start()
            return stack.enter_context(closing(Database(made, "postgres")))

        yield make


@pytest.fixture
def db(new_database):
    return new_database()
