"""What the filler would send of a page. test_plug_in.py follows it to the network."""

import json

import pytest

from tests.browser.visiting import form, hosting
from tests.secret_cases import mistakes
from topes_py.client.web.foam.downloads import BROWSER
from topes_py.server.install import SECRETS

CITY = '<label>City <input name="city" value="Oslo"></label>'
SUBMISSION = "reader.submission(document.forms[0]) ?? {fields: {}}"


@pytest.fixture(scope="module")
def site():
    with hosting() as site:
        yield site


@pytest.fixture
def show(page, site):
    def show(html, path="/"):
        page.goto(site.origin + path)
        for name in ("secrets", "fields", "captions", "passwords", "reader"):
            page.add_script_tag(path=BROWSER / f"{name}.js")
        start = "list => { window.reader = new Reader(list); watchPasswords(); }"
        page.evaluate(start, json.loads(SECRETS.read_bytes()))
        page.evaluate("html => { document.body.innerHTML = html; }", html)

    return show


def boxes(values, attributes=""):
    pairs = zip("abcd", values.split(), strict=False)
    return "-".join(f'<input name="{n}" value="{v}" {attributes.format(len(v))}>' for n, v in pairs)


def test_the_shared_cases(page, show):
    show("<form></form>")
    keep = f"""fields => {{
        const area = ([name, value]) =>
            Object.assign(document.createElement("textarea"), {{name, value}});
        document.forms[0].replaceChildren(...Object.entries(fields).map(area));
        return ({SUBMISSION}).fields;
    }}"""
    assert mistakes(lambda fields: page.evaluate(keep, fields)) == []


def test_a_secret_is_known_however_the_page_names_it(page, show):
    field = '<input name="q" value="1" {}>'.format
    secrets = [
        field('autocomplete="off"'),
        field('autocomplete="OFF"'),
        field('autocomplete="nope"'),
        field('autocomplete="billing cc-family-name"'),
        field('autocomplete="new-password"'),
        field('title="Passport number"'),
        field('aria-label="IBAN"'),
        field('placeholder="MM/YY"'),
        field('placeholder="XXX-XX-XXXX"'),
        field('style="-webkit-text-security: disc"'),
        field('aria-labelledby="x y"') + '<p id="x">Social</p><p id="y" hidden>security</p>',
        field('aria-describedby="x"') + '<p id="x">On the back of your card</p>',
        '<label for="x"><b>S</b>SN</label>' + field('id="x"'),
        f"<label><span>Sort code {field('')}</span></label>",
        f"<table><tr><td>Tax ID<td>{field('')}</table>",
        f"<div>{field('')}<label>Routing number</label></div>",
        "<label>Driving licence</label>" + field('placeholder="Type it here"'),
        '<fieldset><legend>Expiry</legend><select name="month"><option>1</select></fieldset>',
        f'<div role="group" aria-label="Bank account">{field("aria-label=First")}</div>',
        "<label>PIN code " + '<input name="q" value="482193"></label>',
        '<input name="role[ann@example.com]" value="1">',
        boxes("4111 1111 1111 1111"),
        boxes("4111 1111 1111 1112", 'maxlength="{}"'),
        "Sort code " + boxes("12 34 56", 'maxlength="{}"'),
    ]
    for html in secrets:
        show(form(more=CITY + html))
        assert page.evaluate(SUBMISSION)["fields"] == {"city": "Oslo"}, html


def test_ordinary_fields_beside_secrets_are_read(page, show):
    show(
        form(
            more="""<label>PIN Code <input name="pincode" value="560001"></label>
            <label>SSN <input name="f1"></label> <label>Town <input name="f2" value="Pune"></label>
            <label>Pay by <select name="by"><option>Cash<option>Credit card</select></label>
            <input name="company" value="Acme"> Phone"""
            + boxes("617 555 0123", 'maxlength="{}"')
        )
    )
    assert list(page.evaluate(SUBMISSION)["fields"]) == ["pincode", "f2", "by", "company", *"abc"]


def test_a_form_can_turn_autocomplete_off_and_a_field_turn_it_on(page, show):
    show(f'<form autocomplete="off">{CITY}<input name="a" value="1" autocomplete="on"></form>')
    assert page.evaluate(SUBMISSION)["fields"] == {"a": "1"}


@pytest.mark.parametrize(
    "reveal",
    [
        "field.type = 'text'",
        "field.outerHTML = '<input name=a value=hunter3>'",
        "field.insertAdjacentHTML('afterend', '<input name=b value=hunter2>')",
    ],
)
def test_a_password_that_is_shown_stays_secret(page, show, reveal):
    password = '<input id="field" type="password" name="a" value="hunter2">'
    show(form(more=CITY + password) + f'<p onmousedown="{reveal}">Show</p>')
    page.get_by_text("Show").click()
    assert page.evaluate(SUBMISSION)["fields"] == {"city": "Oslo"}


def test_a_password_that_the_page_shows_by_itself_stays_secret(page, show):
    show(form(more=f'{CITY}<input type="password" name="a" value="hunter2">'))
    page.evaluate("document.forms[0].a.type = 'text'")
    assert page.evaluate(SUBMISSION)["fields"] == {"city": "Oslo"}


def test_an_unfinished_number_is_no_evidence(page, show):
    more = '<input name="note" value="4111 1111 111"> <input name="zip" value="02134">'
    show(form(more=more + CITY + boxes("4111 1111 11")))
    assert page.evaluate("reader.question(document.forms[0].c)")["filled"] == {
        "zip": "02134",
        "city": "Oslo",
    }


def test_a_forms_name_gives_no_one_away(page, show):
    for path, attributes, name in [
        ("/account/ann@example.com/edit", "", "/account/*/edit#0"),
        ("/account/ann%40example.com", "", "/account/*#0"),
        ("/users/ann/orders/17", "", "/users/*/orders/*#0"),
        ("/~ann/guestbook", "", "/*/guestbook#0"),
        ("/reset-password/abc", "", "/reset-password/*#0"),
        ("/s/xKqPzWmTab", "", "/s/*#0"),
        ("/cart;jsessionid=abc", "", "/*#0"),
        ("/trip?who=ann#token", 'action="/done/ann@example.com?key=1"', "/trip#0"),
        ("/trip", 'id="edit_user_4821"', "/trip#0"),
        ("/trip", 'name="ann@example.com"', "/trip#0"),
        ("/users/sign_up", 'id="newUser"', "/users/sign_up#newUser"),
        ("/v2/checkout/shippingAddress", 'name="form1"', "/v2/checkout/shippingAddress#form1"),
    ]:
        show(f"<form {attributes}>{CITY}</form>", path)
        assert page.evaluate(SUBMISSION)["path"] == name
