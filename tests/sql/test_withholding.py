"""A refusal or a warning shows a value only to a role that PostgreSQL's own errors would."""

import pytest

TABLE = """SELECT topes_save('f', '5 digits, often less than 900');
CREATE TABLE t (note text, secret text) PARTITION BY LIST (note);
CREATE TABLE p PARTITION OF t DEFAULT;
INSERT INTO t VALUES ('a', 'hunter2');"""
GUARDS = [
    "SELECT topes_enforce('t', 'secret', 'f', new_rows_only => true)",
    "ALTER TABLE t ADD CHECK (check_pattern('f', secret, 0.1) > 0) NOT VALID",
    """CREATE TRIGGER c BEFORE INSERT OR UPDATE ON t
       FOR EACH ROW EXECUTE FUNCTION topes_check('secret', 'f')""",
]
UPDATE = "UPDATE t SET note = 'b'"
INSERT = "INSERT INTO t VALUES ('b', 'hunter2')"
VIEW = "CREATE VIEW v AS SELECT note FROM t; GRANT UPDATE ON v TO visitor"
POLICY = "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (true)"


def told(db, statement):
    refusal = db.as_role("visitor").error(statement)
    assert refusal.sqlstate == "23514"
    return " ".join([refusal.message_primary, refusal.message_detail, refusal.context or ""])


@pytest.mark.parametrize("guard", GUARDS, ids=["enforced", "by hand", "topes_check"])
@pytest.mark.parametrize(
    ("rights", "is_shown"),
    [
        ("GRANT UPDATE (note) ON t TO visitor", False),
        ("GRANT INSERT, UPDATE, SELECT (note) ON t TO visitor", False),
        (f"GRANT ALL ON t TO visitor; {POLICY}", False),
        ("GRANT UPDATE (note), SELECT ON t TO visitor", True),
    ],
)
def test_a_value_that_an_update_carries_over(db, guard, rights, is_shown):
    db.run(f"{TABLE} {guard}; {rights}")
    message = told(db, UPDATE)
    assert ("hunter2" in message, '"h"' in message) == (is_shown, is_shown)


@pytest.mark.parametrize(
    ("setup", "statement", "is_shown"),
    [
        ("", INSERT, True),
        ("GRANT UPDATE (secret) ON t TO visitor", "UPDATE t SET secret = 'hunter2'", True),
        ("ALTER TABLE t ALTER secret SET DEFAULT 'hunter2'", "INSERT INTO t VALUES ('b')", False),
        (VIEW, "UPDATE v SET note = 'b'", False),
    ],
)
def test_a_role_that_cannot_read_sees_only_what_it_supplied(db, setup, statement, is_shown):
    db.run(f"{TABLE} {GUARDS[0]}; GRANT INSERT ON t TO visitor; {setup}")
    assert ("hunter2" in told(db, statement)) == is_shown


def test_a_warning_is_as_discreet(db):
    db.run(f"""{TABLE} UPDATE t SET secret = '98011'; GRANT UPDATE (note) ON t TO visitor;
        SELECT topes_enforce('t', 'secret', 'f', warn => true)""")
    visitor, warnings = db.as_role("visitor"), []
    visitor.connection.add_notice_handler(
        lambda notice: warnings.append(notice.message_primary + notice.message_detail)
    )
    visitor.run(UPDATE)
    [warning] = warnings
    assert "98011" not in warning
