import pytest
from click.testing import CliRunner

from tests.serving import serving
from topes_py.client.commands import topes
from topes_py.server import cluster


def test_it_listens_on_loopback(web):
    assert web.url.startswith("http://127.0.0.1:")


def test_every_route_to_data_needs_a_token(web):
    paths = web.http.get("/openapi.json").json()["paths"]
    assert "/api/formats" in paths
    for path, methods in paths.items():
        for method in methods:
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                assert web.http.request(method, path, headers=headers).status_code == 401, path


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "topes.example", "Origin": "https://topes.example"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://shop.example"}, 403),  # It may use FOAM, but not the editor.
    ],
)
def test_host_and_origin_are_checked(web, headers, status):
    assert web.request("GET", "formats", **headers).status_code == status


def test_pages_load_nothing_from_elsewhere(web):
    assert "default-src 'self'" in web.http.get("/").headers["Content-Security-Policy"]


def test_requests_are_limited_in_size(web):
    assert web.request("POST", "samples", {"examples": ["x" * 4_000_000]}).status_code == 413
    assert web.http.post("/api/samples", content=iter([b"{}"])).status_code == 411


def test_it_recovers_when_the_database_comes_back(bindir):
    with cluster.running(bindir) as server:
        server.run("psql", "-X", "-c", "CREATE EXTENSION topes CASCADE")
        with serving(server.dsn) as web:
            assert web.request("GET", "formats").status_code == 200
            server.stop()
            server.start()  # A restart between two requests goes unnoticed.
            assert web.request("GET", "formats").status_code == 200
            server.stop()
            column = {"source": {"table": "t", "column": "c"}}
            for response in (web.request("GET", "formats"), web.request("POST", "samples", column)):
                assert response.status_code == 503
                assert response.json()["message"] == "the database is unavailable"
            server.start()
            assert web.request("GET", "formats").status_code == 200


def test_an_ordinary_role_needs_only_the_documented_rights(new_database):
    db = new_database("")
    db.run("""CREATE SCHEMA aside; CREATE EXTENSION topes SCHEMA aside CASCADE;
              CREATE ROLE app LOGIN; GRANT USAGE ON SCHEMA aside TO app;
              CREATE TABLE own AS SELECT '12345' AS zip; ALTER TABLE own OWNER TO app;
              CREATE TABLE secret (pay text)""")
    source = {"table": "own", "column": "zip"}
    proposal = {"name": "zip", "english": "5 digits", "source": source, "enforce": "all rows"}
    with serving(f"{db.server.dsn} dbname={db.name} user=app") as web:
        assert web.request("GET", "columns").json() == [{**source, "format": None}]
        assert web.call("samples", source=source)["rows"] == 1
        assert web.request("POST", "formats", proposal).status_code == 403
        db.run("""GRANT INSERT, UPDATE, DELETE ON topes.formats TO app;
                  GRANT EXECUTE ON FUNCTION topes.act_for_users TO app;
                  GRANT SELECT, INSERT, DELETE ON topes.tokens TO app""")
        web.call("formats", **proposal)
        token = web.token_for("ann")
        web.call("foam/submissions", token, form="https://a.example/", fields={"a": "b"})
        web.call("mappings")
        assert web.call("foam/forget", token) == {"submissions": 1}
    db.run("DROP OWNED BY app CASCADE; DROP ROLE app")


@pytest.mark.parametrize(
    ("options", "token", "message"),
    [
        ([], None, "cannot listen on port"),
        ([], "short", "TOPES_TOKEN"),
        (["--allow-site", "https://shop.example/cart"], None, "no path"),
    ],
)
def test_a_bad_start_names_its_cause(web, db, options, token, message):
    place = ["--dbname", f"{db.server.dsn} dbname={db.name}", "--port", web.url.split(":")[-1]]
    done = CliRunner().invoke(topes, ["serve", *place, *options], env={"TOPES_TOKEN": token})
    assert done.exit_code == 2
    assert message in done.stderr
