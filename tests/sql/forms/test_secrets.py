import json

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
