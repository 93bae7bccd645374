from concurrent.futures import ThreadPoolExecutor

import pytest

SOURCE = {"table": '"Odd; table"', "column": 'zip "%s"'}


@pytest.fixture(scope="module", autouse=True)
def table(db):
    db.run('''CREATE TABLE "Odd; table" (id int, "zip ""%s""" text);
              INSERT INTO "Odd; table" SELECT n, 10000 + n * 89 FROM generate_series(1, 999) n;
              INSERT INTO "Odd; table" VALUES (1000, '9801'), (1001, NULL)''')


def test_a_column_is_sampled_inferred_and_widened(web):
    assert web.request("GET", "columns").json() == [{**SOURCE, "format": None}]
    drawn = web.call("samples", source=SOURCE)
    assert (drawn["rows"], drawn["shapes"][0]["share"]) == (1001, 1)
    draft = {"english": drawn["english"], "sample": drawn["sample"]}
    assert [m["value"] for m in web.call("preview", **draft)["preview"]["misfits"]] == ["9801"]
    assert web.call("preview", **draft, accept="9801")["preview"]["misfits"] == []


def test_shapes_show_what_cannot_be_seen(web):
    [shape] = web.call("samples", examples=["a\xa0b"])["shapes"]
    assert shape["example"] == "a<U+00A0>b"


def test_of_saves_at_the_same_time_only_one_succeeds(web):
    saved = web.call("formats", name="raced", english="1 digit")["english"]

    def save(length):
        proposal = {"name": "raced", "english": f"{length} digits", "replacing": saved}
        return web.request("POST", "formats", proposal).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(save, range(2, 6))) == [200, 409, 409, 409]


def test_a_save_over_a_newer_edit_is_caught(web, db):
    mine = web.call("formats", name="a/b", english="5 digits")["english"]
    theirs = db.save("a/b", "6 digits")
    for replacing in (mine, None):
        proposal = {"name": "a/b", "english": "7 digits", "replacing": replacing}
        assert web.request("POST", "formats", proposal).status_code == 409
    assert {"name": "a/b", "english": theirs} in web.request("GET", "formats").json()


def test_a_failed_enforcement_saves_nothing_and_changes_are_counted_where_it_is_enforced(web, db):
    proposal = {"name": "zip", "english": "5 digits", "source": SOURCE, "enforce": "all rows"}
    refusal = web.request("POST", "formats", proposal).json()
    assert "9801" in refusal["detail"]
    assert refusal["hint"].startswith("Nothing was saved.")
    assert db.one("SELECT count(*) FROM topes.formats WHERE name = 'zip'") == 0
    saved = web.call("formats", **proposal | {"enforce": "new rows"})["english"]
    [place] = web.call("changes", name="zip", english="4 to 5 digits", replacing=saved)
    assert [(c["count"], c["was"], c["now"]) for c in place["changes"]] == [(1, "invalid", "valid")]
    db.run("SELECT topes_release(%s, %s)", *SOURCE.values())


def test_the_exported_check_works(web, db):
    check = web.call("export", english="5 digits", notation="sql", column='a"b')["text"]
    db.run(f'CREATE TEMP TABLE plain ("a""b" text {check}); INSERT INTO plain VALUES (12345)')
    assert db.error("INSERT INTO plain VALUES (1234)").sqlstate == "23514"


@pytest.mark.parametrize(
    ("route", "body", "status", "message"),
    [
        ("samples", '{"examples": []}', 400, "nothing to learn"),
        ("samples", '{"examples": ["\\ud800"]}', 422, "examples.0"),
        ("samples", '{"source": {"table": "nope", "column": "x"}}', 400, "no table"),
        ("samples", "{", 422, "JSON"),
        ("formats", '{"name": "a\\u0000", "english": "5 digits"}', 400, "NUL"),
        ("formats", '{"name": "a", "english": "5 dijits"}', 400, "dijits"),
        ("preview", '{"english": "5 digits", "sample": "old"}', 410, "gone"),
    ],
)
def test_bad_input_is_named(web, route, body, status, message):
    headers = {"Authorization": f"Bearer {web.token}", "Content-Type": "application/json"}
    response = web.http.post(f"/api/{route}", content=body, headers=headers)
    assert response.status_code == status
    assert message in response.json()["message"]
