import pytest

from tests.database import Database
from tests.serving import serving_new_database


@pytest.fixture(scope="module")
def web(server):
    options = ["--allow-site", "https://shop.example", "--allow-host", "topes.example"]
    with serving_new_database(server, "served", *options) as served:
        yield served


@pytest.fixture(scope="module")
def db(server, web):
    database = Database(server, "served")
    yield database
    database.close()
