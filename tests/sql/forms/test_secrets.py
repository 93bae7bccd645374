import json
from contextlib import contextmanager

import pytest

from tests.secret_cases import FORMS, mistakes


def keeping(db):
    """A function that submits fields, and gives those that were stored."""

    def keep(fields):
        with db.connection.transaction(force_rollback=True):
            db.run("SELECT topes_learn('f', %s)", json.dumps(fields, ensure_ascii=False))
            return next(iter(db.column("SELECT fields FROM topes.submissions")), {})

    return keep


def test_the_shared_cases(db):
    assert mistakes(keeping(db)) == []


@pytest.mark.parametrize(("encoding", "codec"), [("LATIN1", "latin-1"), ("SQL_ASCII", "ascii")])
def test_the_shared_cases_in_other_encodings(new_database, encoding, codec):
    def is_writable(fields):
        text = "".join([*fields, *fields.values()])
        return text.encode(codec, "replace").decode(codec) == text

    db = new_database(f"TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'")
    db.run("CREATE EXTENSION topes CASCADE")
    assert mistakes(keeping(db), [form for form in FORMS if is_writable(form[0])]) == []


def test_a_watched_table_keeps_its_secrets(db):
    db.run("""CREATE TABLE staff (city text, "taxId" text, note text);
        INSERT INTO staff VALUES ('Oslo', '1', 'pay DE89 3704 0044 0532 0130 00');
        SELECT topes_watch('staff');
        INSERT INTO staff VALUES ('Rome', '2', 'charge 4111 1111 1111 1111 today')""")
    stored = db.column("SELECT fields FROM topes.submissions ORDER BY id")
    assert stored == [{"city": "Oslo"}, {"city": "Rome"}]


OLD_SECRETS = {"passport": "X1234567", "note": "pay DE89370400440532013000", "pincode": "4821"}


@contextmanager
def without_a_list(db):
    """Stores whatever is submitted, as a release with a shorter list did."""
    stubs = {
        "is_secret_field(name text)": "boolean RETURN false",
        "has_secret_shape(value text)": "boolean RETURN false",
        "is_pin(name text, value text)": "boolean RETURN false",
        "secrets_in_context(fields jsonb)": "text[] RETURN '{}'::text[]",
    }
    definition = "SELECT pg_get_functiondef(%s::regproc)"
    real = [db.one(definition, f"topes.{stub.partition('(')[0]}") for stub in stubs]
    for stub, body in stubs.items():
        db.run(f"CREATE OR REPLACE FUNCTION topes.{stub} RETURNS {body}")
    yield
    for function in real:
        db.run(function)


def test_secrets_that_are_already_stored_can_be_erased(forms, db):
    with without_a_list(db):
        forms.learn("f", "u", city="Oslo", **OLD_SECRETS)
        forms.learn("f", "u", n1="078", n2="05", n3="1120")
        forms.learn("f", "u", note="hello")
    assert db.as_role("visitor").error("SELECT topes.erase_secrets()").sqlstate == "42501"
    assert db.one("SELECT topes.erase_secrets()") == 6
    stored = db.column("SELECT fields FROM topes.submissions ORDER BY id")
    assert stored == [{"city": "Oslo"}, {"note": "hello"}]
    assert sorted(db.column("SELECT term FROM topes.cells")) == ["hello", "oslo"]
    assert sorted(db.column("SELECT name FROM topes.fields")) == ["city", "note"]


@pytest.mark.parametrize("method", ["auto", "foam"])
def test_secrets_that_are_already_stored_are_kept_but_never_suggested(forms, db, method):
    fields = {"city": "Oslo", **OLD_SECRETS}
    with without_a_list(db):
        for user in "abcde":
            forms.learn("f", user, **fields)
            forms.learn("g", user, f1=fields["passport"], f2=fields["note"])
        forms.learn("f", "u", **fields)
        db.run("SELECT topes_map()")
        assert forms.values("g", "f1", "a", method=method) == [fields["passport"]]
    for name in OLD_SECRETS:
        assert forms.values("f", name, "u", method=method) == []
    assert forms.values("g", "f2", "u", method=method) == []
    sources = [source for _, _, source in forms.suggest("g", "f1", "u", method=method)]
    assert "mapping f.passport" not in sources
    assert forms.values("f", "city", "u", method=method) == ["Oslo"]
    assert fields in db.column("SELECT fields FROM topes.submissions")
