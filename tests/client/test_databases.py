import shlex
from pathlib import Path

import pytest

import topes_py


@pytest.fixture
def hosted(new_database):
    """A database with no extension."""
    db = new_database("TEMPLATE template0")
    db.run("""
        CREATE SCHEMA "Odd; schema";
        CREATE TABLE "Odd; schema"."100%" (id int PRIMARY KEY, "Zip%s ""code" char(6), n int);
        INSERT INTO "Odd; schema"."100%" VALUES (10, '12345', 1),
            (20, '9801', 12345), (30, NULL, NULL);
        CREATE TABLE bare AS SELECT 'x' AS zip;
        CREATE TABLE pairs (a int, b text, PRIMARY KEY (a, b));
        INSERT INTO pairs VALUES (1, 'x');
        CREATE VIEW seen AS TABLE bare;
        CREATE SEQUENCE counter;
        CREATE VIEW writing AS SELECT nextval('counter')::text AS zip""")
    return f"{db.server.dsn} dbname={db.name}"


def test_a_table_needs_no_extension_and_its_rows_can_be_found_again(hosted, flagged):
    assert flagged("-d", hosted, "-t", '"Odd; schema"."100%"') == [(20, "9801")]
    assert flagged("-d", hosted, "-t", '"Odd; schema"."100%"', "-c", "N") == [(10, "1")]
    assert flagged("-d", hosted, "-t", "bare") == [("(0,1)", "x")]
    assert flagged("-d", hosted, "-t", "pairs") == [("(1,x)", "x")]
    assert flagged("-d", hosted, "-t", "seen") == [(1, "x")]


def test_mistakes_about_a_database_are_named(hosted, refusal):
    assert "no table" in refusal("check", "-d", hosted, "-t", "nowhere")
    assert 'The columns are "zip"' in refusal("check", "-d", hosted, "-t", "bare", "-c", "post")
    assert "read-only" in refusal("check", "-d", hosted, "-t", "writing")
    assert "does not have the topes extension" in refusal("pull", "formats", "-d", hosted)
    assert "Check --dbname" in refusal("check", "-d", f"{hosted} dbname=nowhere", "-t", "bare")


def test_the_printed_check_works_without_the_extension(new_database, topes, refusal):
    db = new_database("TEMPLATE template0")
    db.run("""CREATE TABLE "A b" ("Z""; --" text); INSERT INTO "A b" VALUES ('old')""")
    db.run(topes("sql", "zip.format", "-c", 'Z"; --', "-t", '"A b"').stdout)
    db.run("""INSERT INTO "A b" VALUES ('12345'), (NULL)""")
    assert db.error("""INSERT INTO "A b" VALUES ('9801')""").sqlstate == "23514"
    db.run(f"CREATE TABLE c (e text {topes('sql', 'builtin:email', '-c', 'e').stdout})")
    assert db.error("INSERT INTO c VALUES ('nobody')").sqlstate == "23514"
    assert "as in SQL" in refusal("sql", "zip.format", "-c", "z", "-t", "a; DROP TABLE b")


def test_libpq_settings_and_saved_formats_are_used(db, topes, monkeypatch):
    for keyword in db.connection.pgconn.info:
        if keyword.keyword in (b"host", b"port", b"user", b"password") and keyword.val:
            monkeypatch.setenv(keyword.envvar.decode(), keyword.val.decode())
    db.save("postal", "5 digits")
    done = topes("check", "-d", db.name, "-f", "saved:postal", input="9801\n")
    assert "it must have 5" in done.stdout


def saved(db):
    return {name: topes_py.parse(english) for name, english in db.rows("TABLE topes.formats")}


def test_push_and_pull_keep_a_folder_in_step(db, dsn, topes):
    db.save("../odd: 100%", "2 digits")
    db.save("postal", "5 digits")
    assert topes("pull", "formats", "-d", dsn).stdout == "added ../odd: 100%\nadded postal\n"
    assert len(list(Path("formats").iterdir())) == 2
    assert topes("push", "formats", "-d", dsn).output == "Already in step.\n"

    Path("formats/postal.format").write_text("4 digits")
    assert topes("push", "formats", "-d", dsn, "--dry-run").stdout == "changed postal\n"
    assert db.score("postal", "1234") == 0
    db.save("extra", "1 digit")
    assert (
        topes("push", "formats", "-d", dsn, "--prune").stdout == "changed postal\nremoved extra\n"
    )
    assert db.score("postal", "1234") == 1

    db.save("postal", "3 digits")
    db.run("SELECT topes_drop('../odd: 100%')")
    assert topes("pull", "formats", "-d", dsn, "--prune").exit_code == 0
    assert [topes_py.load(path) for path in Path("formats").iterdir()] == [saved(db)["postal"]]


def test_pull_keeps_an_edit_that_was_never_pushed(db, dsn, topes, refusal):
    db.save("zip", "4 digits")
    assert "would lose the edits" in refusal("pull", ".", "-d", dsn)
    assert Path("zip.format").read_text() == "5 digits"
    assert topes("pull", ".", "-d", dsn, "--force").stdout == "changed zip\n"


@pytest.fixture
def enforced(db):
    db.save("zip", "4 to 5 digits")
    db.run("""CREATE TABLE address (id int PRIMARY KEY,
                                    zip text CHECK (check_pattern('zip', zip) > 0));
              INSERT INTO address VALUES (1, '12345'), (2, '9801')""")
    return saved(db)


def test_push_saves_all_or_nothing(db, dsn, enforced, refusal):
    Path("a.format").write_text("1 digit")
    assert "9801" in refusal("push", ".", "-d", dsn)
    assert saved(db) == enforced


@pytest.fixture
def typing(monkeypatch):
    """Makes $EDITOR write these texts, one each time that it opens."""

    def arrange(*texts, then=":"):
        Path("typed").write_text("\n".join(texts) + "\n")
        script = f'head -n 1 typed > "$1"; tail -n +2 typed > rest; mv rest typed; {then}'
        monkeypatch.setenv("VISUAL", shlex.join(["sh", "-c", script, "editor"]))

    return arrange


def drafts():
    return list(Path("config").rglob("*.format"))


SOFTER = "Part 1 is 4 to 5 digits. Part 1 is often 5 digits."


def test_edit_lets_a_mistake_be_mended_then_shows_the_rows_and_saves(
    db, dsn, enforced, typing, topes
):
    typing("5 dijits", SOFTER)
    done = topes("edit", "zip", "-d", dsn, input="y\ny\n")
    assert "dijits" in done.stderr
    assert '1 row would go from valid to questionable:\n    row 2: "9801"' in done.stdout
    assert (done.exit_code, saved(db), drafts()) == (0, {"zip": topes_py.parse(SOFTER)}, [])


@pytest.mark.parametrize(
    ("typed", "then", "answers", "status"),
    [
        (SOFTER, ":", "n\n", 0),
        (SOFTER, ":", "", 130),
        (SOFTER, "false", "", 2),
        ("5 dijits", ":", "n\n", 2),
        ("5 digits", ":", "y\nn\n", 2),  # The server refuses: a stored row would break its CHECK.
    ],
)
def test_an_edit_that_is_not_saved_is_kept(
    db, dsn, enforced, typing, topes, typed, then, answers, status
):
    typing(typed, then=then)
    done = topes("edit", "zip", "-d", dsn, input=answers)
    [draft] = drafts()
    assert (done.exit_code, draft.read_text(), saved(db)) == (status, typed + "\n", enforced)
    assert f"--resume {draft.absolute()}" in done.stderr


def test_edit_does_not_overwrite_a_change_made_meanwhile(db, dsn, topes, monkeypatch):
    def editor(filename):
        Path(filename).write_text("3 digits")
        db.save("zip", "4 digits")

    db.save("zip", "5 digits")
    monkeypatch.setattr("click.edit", editor)
    assert "someone else" in topes("edit", "zip", "-d", dsn, "--yes").stderr
    assert db.score("zip", "1234") == 1
    assert topes("edit", "zip", "-d", dsn, "--yes", "--resume", str(drafts()[0])).exit_code == 0
    assert db.score("zip", "123") == 1
