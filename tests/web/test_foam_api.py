import io
import zipfile

import pytest

FORM = "https://shop.example/checkout#0"


def values(web, token, **question):
    return [found["value"] for found in web.call("foam/suggestions", token, **question)]


def test_values_are_private_until_shared_and_can_be_forgotten(web):
    *others, ann = (web.token_for(user) for user in ("bo", "cy", "di", "ann"))
    question = {"form": FORM, "field": "city"}
    for token in others:
        web.call("foam/submissions", token, form=FORM, fields={"city": "Oslo"})
    assert values(web, others[0], **question) == ["Oslo"]
    assert values(web, ann, **question, space="public") == []
    for token in others:
        web.call("foam/submissions", token, form=FORM, fields={"city": "Rome"}, space="public")
    assert values(web, ann, **question, space="public") == ["Rome"]
    assert web.call("foam/forget", others[0]) == {"submissions": 2}
    assert values(web, others[0], **question) == []


def test_a_token_is_hashed_opens_nothing_else_and_can_be_revoked(web, db):
    token = web.token_for("eve")
    assert db.one(
        "SELECT hash = sha256(%s) FROM topes.tokens WHERE user_id = 'eve'", token.encode()
    )
    assert db.as_role("visitor").error("TABLE topes.tokens").sqlstate == "42501"
    assert web.request("POST", "users", {"user": "eve"}).status_code == 409
    assert web.request("GET", "formats", token=token).status_code == 401
    assert web.request("POST", "foam/whoami").status_code == 401
    assert web.call("foam/whoami", token) == {"user": "eve"}
    assert web.request("DELETE", "users", {"user": "eve"}).is_success
    assert web.request("POST", "foam/whoami", token=token).status_code == 401


@pytest.mark.parametrize(
    ("change", "origin", "status"),
    [
        ({}, "https://shop.example", 200),
        ({}, "https://other.example", 403),
        ({"form": "https://bank.example/login#0"}, "https://shop.example", 403),
        ({"form": "https://shop.example.org/"}, "https://shop.example", 403),
        ({"form": "public.salaries"}, None, 422),
        ({"user_id": "bo"}, None, 422),
        ({"filled": {"a": {"nested": "x"}}}, None, 422),
        ({"filled": {"a": "\0"}}, None, 400),
        ({"filled": {"a": "x" * 300_000}}, None, 413),
    ],
)
def test_a_question_is_about_the_callers_own_web_form(web, request, change, origin, status):
    question = {"form": FORM, "field": "city", **change}
    token, headers = web.token_for(request.node.name), {"Origin": origin} if origin else {}
    assert web.request("POST", "foam/suggestions", question, token, **headers).status_code == status


def test_the_plug_in_can_be_downloaded(web):
    with zipfile.ZipFile(io.BytesIO(web.http.get("/plug-in.zip").content)) as archive:
        assert "manifest.json" in archive.namelist()


def test_a_plug_in_needs_no_permission_for_the_server(web):
    origin = f"chrome-extension://{'a' * 32}"
    headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    allowed = web.http.options("/api/foam/suggestions", headers=headers)
    assert allowed.headers["Access-Control-Allow-Origin"] == origin
    assert web.http.options("/api/formats", headers=headers).status_code == 403
