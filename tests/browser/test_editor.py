import re

import pytest
from playwright.sync_api import expect

from tests.serving import serving
from topes_py.server.sandbox import SAMPLE


@pytest.fixture
def editor(page, db):
    db.run(SAMPLE.read_text())
    with serving(f"{db.server.dsn} dbname={db.name}") as web:
        page.goto(web.link)
        yield page


def open_orders(page):
    page.locator("#table").select_option("orders")
    page.locator("#column").select_option("sku")
    expect(page.locator("#misfits li")).to_have_count(4)


def retype(field, text):
    field.fill(text)
    field.press("Enter")


def test_a_format_is_inferred_edited_saved_and_enforced(editor, db):
    open_orders(editor)
    assert "token" not in editor.url
    expect(editor.locator("#misfits li", has_text="KD-204").locator("mark")).to_have_text("204")
    retype(editor.get_by_label("Name", exact=True).last, "serial")
    expect(editor.locator("#misfits")).to_contain_text("The serial has 3 digits")
    retype(editor.get_by_label("Length", exact=True).last, "3 to 4")
    expect(editor.locator("#misfits li")).to_have_count(3)
    editor.get_by_label("Accept RT 5521").click()
    expect(editor.locator("#misfits li")).to_have_count(2)

    editor.get_by_role("button", name="Review and save").click()
    expect(editor.locator("#changes")).to_contain_text("2 rows would go from valid to invalid")
    editor.locator("#enforce").select_option("For new rows")
    editor.locator("#save").click()
    expect(editor.locator("#status")).to_have_text("Saved and enforced")
    db.run("INSERT INTO orders VALUES (2000, 'AB-123'), (2002, 'AB 1234')")
    refusal = db.error("INSERT INTO orders VALUES (2001, 'AB-12')")
    assert refusal.sqlstate == "23514"
    assert "serial has 2 digits" in refusal.message_detail


def test_a_newer_edit_is_shown_before_it_is_replaced(editor, db):
    mine = db.save("code", "5 digits")
    editor.reload()
    editor.locator("#format").select_option("code")
    editor.locator("#review").click()
    theirs = db.save("code", "6 digits")
    editor.locator("#save").click()
    expect(editor.locator("#saving [role=alert]")).to_contain_text("Someone else has changed")
    expect(editor.locator("#theirs")).to_contain_text("6 digits")
    assert db.one("SELECT topes_describe('code')") == theirs
    editor.get_by_role("button", name="Replace it with mine").click()
    expect(editor.locator("#status")).to_have_text("Saved")
    assert db.one("SELECT topes_describe('code')") == mine


def test_pasted_examples_stay_text_and_the_keyboard_does_it_all(editor):
    def tab_to(target):
        for _ in range(40):
            editor.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    markup = "<img src=x onerror=alert(1)>"
    tab_to(editor.locator("#paste"))
    editor.keyboard.press("Enter")
    editor.keyboard.insert_text("\n".join([markup, *map(str, range(10_007, 99_999, 701))]))
    tab_to(editor.get_by_role("button", name="Use these"))
    editor.keyboard.press("Enter")
    expect(editor.locator("#misfits code")).to_have_text(markup)

    length = editor.get_by_label("Length", exact=True)
    tab_to(length)
    editor.keyboard.type("lots\n")
    expect(editor.locator("#problem")).to_contain_text('Cannot read "lots"')
    expect(length).to_have_value("5")
    editor.keyboard.press("Control+a")
    editor.keyboard.type("6")
    editor.keyboard.press("Tab")
    expect(editor.locator("#verdicts")).to_contain_text("100% invalid")
    expect(editor.get_by_label("Characters", exact=True)).to_be_focused()
    tab_to(editor.locator("#undo"))
    editor.keyboard.press("Enter")
    expect(length).to_have_value("5")


def test_each_notation_can_be_downloaded(editor):
    open_orders(editor)
    for notation, text in {"English": "4 digits", "XML": "<format", "SQL": "CHECK ("}.items():
        with editor.expect_download() as download:
            editor.locator("#download").select_option(notation)
        assert text in download.value.path().read_text()


def test_arrow_keys_choose_nothing_unseen_and_the_focus_follows_a_rule(editor):
    open_orders(editor)
    editor.get_by_label("How often").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):  # The first opens the list.
        editor.keyboard.press(key)
    expect(editor.locator("#english")).to_have_value(re.compile("Part 1 is often 2 "))
    expect(editor.locator(":focus")).to_have_value("often")
    editor.locator("#undo").click()
    expect(editor.locator("#undo")).to_be_disabled()


def test_a_double_click_accepts_or_removes_only_one(editor):
    open_orders(editor)
    for button in (editor.locator("#misfits button"), editor.get_by_label("Remove the rule")):
        button.first.dblclick(delay=100)
        editor.locator("#undo").click()
        expect(editor.locator("#undo")).to_be_disabled()


def test_text_that_cannot_be_read_is_not_passed_over_by_a_save(editor):
    open_orders(editor)
    editor.get_by_text("Edit as text").click()
    editor.locator("#english").fill("5 dijits")
    editor.locator("#review").click()
    expect(editor.locator("#problem")).to_contain_text("dijits")
    expect(editor.locator("#saving")).to_be_hidden()
    editor.locator("#english").fill("5 digits")
    editor.locator("#review").click()
    expect(editor.locator("#changes")).to_contain_text("5 digits")


def test_a_format_can_be_enforced_on_an_empty_table(editor, db):
    db.run("CREATE TABLE fresh (zip text)")
    editor.reload()
    editor.locator("#table").select_option("fresh")
    editor.locator("#column").select_option("zip")
    expect(editor.locator("#more")).to_have_text("There are no values to check.")
    retype(editor.get_by_label("Length", exact=True), "5")
    editor.locator("#review").click()
    editor.locator("#enforce").select_option("For all rows")
    editor.locator("#save").click()
    expect(editor.locator("#status")).to_have_text("Saved and enforced")
    assert db.error("INSERT INTO fresh VALUES ('1234')").sqlstate == "23514"


def test_a_taken_name_is_not_replaced_unseen(editor, db):
    theirs = db.save("sku", "6 digits")
    open_orders(editor)
    editor.locator("#review").click()
    editor.locator("#save").click()
    expect(editor.locator("#saving [role=alert]")).to_contain_text("already a format")
    editor.locator("#name").fill("mine")
    expect(editor.locator("#save")).to_have_text("Save")
    editor.locator("#save").click()
    expect(editor.locator("#status")).to_have_text("Saved")
    assert db.one("SELECT topes_describe('sku')") == theirs
