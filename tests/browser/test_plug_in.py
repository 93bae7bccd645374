import re

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import Visitor, eventually, form, hosting
from tests.database import Database
from tests.serving import serving_new_database

HABITS = {"city": "Boston", "month": "1"}
STORED = "SELECT fields FROM topes.submissions ORDER BY id"


@pytest.fixture(scope="module")
def site():
    with hosting() as site:
        yield site


@pytest.fixture(scope="module")
def web(server, site):
    with serving_new_database(server, "filling", "--allow-site", site.origin) as served:
        yield served


@pytest.fixture
def db(server, web):
    database = Database(server, "filling")
    database.run("TRUNCATE topes.submissions, topes.cells, topes.tokens")
    yield database
    database.close()


@pytest.fixture(scope="module")
def worker(chromium):
    return next(iter(chromium.service_workers), None) or chromium.wait_for_event("serviceworker")


@pytest.fixture
def set_up(worker, web, site, db):
    """Sets the plug-in up for a new user, as its popup would, and returns their token."""

    def set_up(user, mode="private", sites=(site.origin,)):
        token = web.token_for(user)
        settings = {"server": web.url, "token": token, "mode": mode, "sites": [*sites]}
        worker.evaluate("settings => storage.set(settings).then(registerInTurn)", settings)
        return token

    return set_up


@pytest.fixture
def ann(page, web, site, set_up):
    """She always enters HABITS in the form of /trip, which `open` writes anew and visits."""
    visitor = Visitor(page)
    visitor.token = set_up("ann")
    for _ in range(8):
        web.call("foam/submissions", visitor.token, form=f"{site.origin}/trip#0", fields=HABITS)
    visitor.open = lambda html: page.goto(site.publish("/trip", html))
    return visitor


def test_the_papers_story(page, web, site, db, set_up):
    travel = site.publish("/travel", form("name", "address", "city", "state"))
    news = site.publish("/news", form("f1", "f2"))
    visitor = Visitor(page)

    def submit(token, url, **values):
        if db.one("SELECT count(*) > 1 FROM topes.tokens"):  # The rest need not use the browser.
            return web.call(
                "foam/submissions", token, form=f"{url}#0", fields=values, space="public"
            )
        before = len(db.rows(STORED))
        page.goto(url)
        visitor.enter(**values)
        visitor.send()
        return eventually(lambda: len(db.rows(STORED)) > before)

    colleagues = ["Al", "Bea", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]
    for n, name in enumerate(colleagues):
        token = set_up(name, "public")
        city, state = [("Boston", "MA"), ("Austin", "TX")][n % 2]
        submit(token, travel, name=name, address=f"{n} {name} St", city=city, state=state)
        submit(token, news, f1=name, f2=f"{n} {name} St")
        web.call("mappings")

    set_up("mary", "public")
    page.goto(travel)
    visitor.enter(name="Bea")
    visitor.field("address").click()
    assert visitor.sees_nothing()

    page.goto(travel)
    visitor.enter(name="Mary", address="7 Elm St")
    visitor.field("city").click()
    menu = list(visitor.sees())
    assert sorted(menu) == ["Austin", "Boston"]
    for key in ["ArrowDown"] * (menu.index("Boston") + 1) + ["Enter"]:
        visitor.press(key)
    assert visitor.accept("state") == "MA"
    visitor.send()
    eventually(lambda: db.column(STORED)[-1].get("name") == "Mary")

    page.goto(news)
    for name, own in {"f1": "Mary", "f2": "7 Elm St"}.items():
        visitor.field(name).click()
        assert list(visitor.sees()) == [own]
        visitor.press("ArrowDown")
        visitor.press("Tab")
        expect(visitor.field(name)).to_have_value(own)

    page.goto(web.link.replace("/#", "/forms.html#"))
    expect(page.locator("#mappings tr").first).to_contain_text(re.compile("f[12]"))
    page.get_by_label("Revoke mary").click()
    expect(page.locator("#users tr")).to_have_count(len(colleagues))


def test_the_popup_connects_turns_a_site_on_and_forgets(ann, chromium, worker, web, db):
    worker.evaluate("storage.clear().then(registerInTurn)")
    ann.open(form("city"))
    ann.field("city").click()
    assert ann.sees_nothing()
    # A tab in the background stands in for the popup, which cannot be driven.
    with chromium.expect_page() as opened:
        worker.evaluate("chrome.tabs.create({url: 'popup.html', active: false})")
    with opened.value as popup:
        expect(popup.locator("#on")).to_be_enabled()
        popup.fill("#server", web.url)
        popup.fill("#token", ann.token)
        popup.get_by_text("Connect").click()
        expect(popup.locator("#status")).to_have_text("Connected as ann.")
        popup.check("#on")
        eventually(lambda: worker.evaluate("chrome.scripting.getRegisteredContentScripts()"))
        ann.open(form("city"))
        assert ann.accept("city") == "Boston"
        popup.on("dialog", lambda dialog: dialog.accept())
        popup.click("#forget")
        expect(popup.locator("#status")).to_contain_text("erased")
    assert db.rows(STORED) == []


def test_hashed_values_come_back_though_the_server_cannot_read_them(page, site, db, set_up):
    set_up("bo", "hashed")
    visitor, url = Visitor(page), site.publish("/hashed", form("city"))
    page.goto(url)
    visitor.enter(city="Zürich")
    visitor.send()
    [stored] = eventually(lambda: db.column(STORED))
    assert re.fullmatch("[0-9a-f]{64}", stored["city"])
    page.goto(url)
    visitor.field("city").press_sequentially("z")
    assert list(visitor.sees()) == ["Zürich"]


def test_a_site_can_include_the_script_in_place_of_the_plug_in(ann, web, db, set_up):
    set_up("no one", sites=[])
    ann.open(f'<script src="{web.url}/foam.js" data-token="{ann.token}"></script>{form("city")}')
    assert ann.accept("city") == "Boston"
    ann.send()
    eventually(lambda: db.column(STORED)[-1] == {"city": "Boston"})
    ann.page.wait_for_url(re.compile("/done"))
    ann.page.go_back()
    ann.page.evaluate("topes.forget()")
    assert db.rows(STORED) == []


@pytest.mark.parametrize("by_script", [False, True])
def test_the_pages_own_state_sees_a_filled_value(ann, web, set_up, by_script):
    # As React does: an event counts only if the value was not set through the field's own setter.
    tracker = """<script>
        const field = document.forms[0].city;
        const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        let known = "";
        Object.defineProperty(field, "value", {
          get: () => native.get.call(field), set: (v) => native.set.call(field, (known = v)) });
        addEventListener("input", () => { if (field.value !== known) window.state = field.value; });
    </script>"""
    if by_script:
        set_up("no one", sites=[])
        tracker += f'<script src="{web.url}/foam.js" data-token="{ann.token}"></script>'
    ann.open(form("city") + tracker)
    ann.accept("city")
    assert ann.page.evaluate("state") == "Boston"


@pytest.mark.parametrize("name", ["city", "month"])
def test_a_filled_field_is_drawn_shaded(ann, name):
    def pixel(selector):
        box = ann.page.locator(selector).bounding_box()
        spot = {"x": round(box["x"]) + 5, "y": round(box["y"]) + 5, "width": 1, "height": 1}
        return ann.page.screenshot(clip=spot)

    fields = {"city": "<input name=city>", "month": "<select name=month><option><option>1</select>"}
    ann.open(form(more=fields[name]) + '<p style="background: #fff4c2">Shade</p>')
    ann.press("Tab")
    ann.sees()
    ann.press("Tab")
    assert pixel(f"[name={name}]") == pixel("p")


def test_a_form_that_a_script_sends_is_reported(ann, db):
    ann.open(form("city").replace("<button", '<button type="button" onclick="form.submit()"'))
    ann.enter(city="Lund")
    ann.send()
    eventually(lambda: db.column(STORED)[-1] == {"city": "Lund"})


def test_a_revoked_token_gets_nothing_and_the_form_still_works(ann, web):
    assert web.request("DELETE", "users", {"user": "ann"}).is_success
    ann.open(form("city"))
    ann.field("city").click()
    assert ann.sees_nothing()
    ann.enter(city="Oslo")
    ann.send()
    expect(ann.page).to_have_url(re.compile("city=Oslo"))


def test_typed_text_is_never_overwritten(ann):
    ann.open(form("city"))
    ann.field("city").click()
    ann.sees()
    ann.page.keyboard.type("Bos")
    assert ann.sees()["Boston"] != "Tab"
    ann.press("Tab")
    assert ann.field("city").input_value() == "Bos"


def test_fields_in_shadow_dom_and_added_later_are_filled_and_reported(ann, db):
    ann.open("<div></div>")
    add = "html => document.querySelector('div').attachShadow({mode: 'open'}).innerHTML = html"
    ann.page.evaluate(add, form("city"))
    assert ann.accept("city") == "Boston"
    ann.send()
    eventually(lambda: db.column(STORED)[-1] == {"city": "Boston"})


def test_a_select_takes_01_for_1(ann):
    ann.open(form(more='<select name="month"><option><option>01<option>11</select>'))
    ann.press("Tab")
    assert ann.sees() == {"01": "Tab"}
    ann.press("Tab")
    assert ann.field("month").input_value() == "01"


@pytest.mark.parametrize(
    "style",
    [
        "opacity: 0",
        "position: fixed; left: -999px",
        "position: fixed; top: 200vh",
        "scale: 0.01",
        "clip-path: inset(50%)",
        "position: relative; z-index: -1",
    ],
)
def test_a_field_that_cannot_be_seen_is_not_filled(ann, style):
    ann.open(form(more=f'<input name="city" style="{style}">'))
    ann.press("Tab")
    expect(ann.field("city")).to_be_focused()
    assert ann.sees_nothing()
    ann.press("Tab")
    assert ann.field("city").input_value() == ""


def test_a_frame_and_another_origin_get_nothing(ann, site):
    url = site.publish("/trip", form("city"))
    with hosting() as other:
        ann.page.goto(other.publish("/trip", f'{form("city")}<iframe src="{url}"></iframe>'))
        for field in (ann.field("city"), ann.page.frame_locator("iframe").locator("input")):
            field.click()
            assert ann.sees_nothing()


def test_a_page_cannot_pose_as_another_sites_form(ann, site, worker, db):
    url = site.publish("/trip", form("city"))
    with hosting() as other:
        worker.evaluate("sites => storage.set({sites}).then(registerInTurn)", [other.origin])
        posing = form("city").replace("/done", url)
        ann.page.goto(other.publish("/trip", f'<base href="{url}">{posing}'))
        ann.field("city").click()
        assert ann.sees_nothing()
        ann.enter(city="Oslo")
        ann.send()
        named = "SELECT 1 FROM topes.fields WHERE form_name = %s"
        eventually(lambda: db.rows(named, f"{other.origin}/trip#0"))


def test_a_page_can_neither_ask_for_a_suggestion_nor_read_or_accept_one(ann):
    ann.open(form("city"))
    pretend = """() => {
        const field = document.forms[0].city;
        field.focus();
        field.click();
        for (const type of ["keydown", "keyup"])
          field.dispatchEvent(new KeyboardEvent(type, { key: "Tab", bubbles: true }));
    }"""
    ann.page.evaluate(pretend)
    assert ann.sees_nothing()
    ann.field("city").click()
    assert ann.sees() == {"Boston": "Tab"}
    ann.page.evaluate(pretend)
    assert ann.field("city").input_value() == ""
    assert "Boston" not in ann.page.content()
    assert ann.page.evaluate("document.documentElement.lastChild.shadowRoot") is None
    assert not ann.page.evaluate("find('Boston')")


@pytest.fixture(params=["plug-in", "script"])
def sent(request, ann, web, worker, set_up):
    """Gives the bodies of the requests so far. The server drops secrets too, so look at these."""
    spy = """() => {
        const real = (self.realFetch ??= fetch);
        self.sent = [];
        self.fetch = (url, request) => {
            if (request) sent.push(JSON.parse(request.body));
            return real(url, request);
        };
    }"""
    if request.param == "plug-in":
        worker.evaluate(spy)
        return lambda: worker.evaluate("sent")
    set_up("no one", sites=[])
    scripts = f"""<script>({spy})(); onsubmit = () => false</script>
        <script src="{web.url}/foam.js" data-token="{ann.token}"></script>"""
    plainly = ann.open
    ann.open = lambda html: plainly(scripts + html)
    return lambda: ann.page.evaluate("sent")


def test_secrets_never_leave_the_page(ann, sent):
    secrets = """<input type="password" name="a" value="hunter2">
        <input type="hidden" name="b" value="x"> <input name="c" value="x" style="display: none">
        <input name="d" autocomplete="one-time-code" value="123456">
        <input name="e" value="4111 1111 1111 1111">
        <input name="f" autocomplete="cc-exp" value="1">
        <label>Security code <input name="g" value="123"></label> <input name="userPin" value="1">
        <input name="h" maxlength="1" value="1">"""
    ann.open(form("city", more=secrets))
    ann.accept("city")
    ann.field("a").evaluate("field => field.type = 'text'")
    ann.send()
    reports = eventually(lambda: [body["fields"] for body in sent() if "fields" in body])
    assert reports == [{"city": "Boston"}]
    assert sent()[0]["filled"] == {}


def test_no_digit_is_sent_while_it_is_typed(ann, sent):
    ann.open(form("note", "city"))
    ann.enter(note="Visa 4111 1111 1111 111", city="B")
    eventually(lambda: sent() and sent()[-1]["prefix"] == "B")
    assert {body["prefix"] for body in sent()} <= {"", "V", "Vi", "Vis", "Visa", "Visa ", "B"}
    assert not any(body["filled"] for body in sent())


def test_typed_digits_narrow_the_menu(ann, web, site):
    for street in ("7 Elm St", "72 Oak St", "9 Ash St"):
        web.call("foam/submissions", ann.token, form=f"{site.origin}/trip#0", fields={"to": street})
    ann.open(form("to"))
    ann.field("to").press_sequentially("7")
    assert sorted(ann.sees()) == ["7 Elm St", "72 Oak St"]


@pytest.mark.parametrize(
    "html",
    [
        '<input name="city" list="own"><datalist id="own"><option>Oslo</datalist>',
        '<input name="city" role="combobox">',
        '<input name="city"><ul style="position: absolute; margin: -12px 12px; width: 200px">'
        "<li>Oslo<li>Rome</ul>",
    ],
)
def test_the_pages_own_menu_is_not_covered(ann, html):
    ann.open(form(more=html))
    ann.field("city").click()
    assert ann.sees_nothing()
