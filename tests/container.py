"""The test server for `make test-docker`."""

from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from testcontainers.core.image import DockerImage
from testcontainers.postgres import PostgresContainer

ROOT = Path(__file__).parents[1]


class Container:
    directory = PurePosixPath("/tmp")

    def __init__(self, container):
        self._container = container.get_wrapped_container()
        self.dsn = container.get_connection_url()

    def run(self, program, *arguments):
        status, (output, errors) = self._container.exec_run(
            [program, *map(str, arguments)], user="postgres", demux=True
        )
        assert status == 0, errors
        return (output or b"").decode()


@contextmanager
def running():
    account = {"username": "postgres", "password": "postgres", "dbname": "postgres"}
    with (
        DockerImage(path=ROOT, dockerfile_path="extension/Dockerfile") as image,
        PostgresContainer(str(image), driver=None, **account) as container,
    ):
        yield Container(container)
