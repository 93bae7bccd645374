"""A format is the same whether one person's value is this or that, and quotes neither."""

import re

import pytest

from tests.inference.columns import column, digits
from topes_py import profiling
from topes_py.inference.methods import infer
from topes_py.inference.sketch import merge
from topes_py.inference.widening import widen
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

# Each has the values of three people, and another that the first might have had, of its shape.
PEOPLE = {
    "email": "maria@acme.com|omar@zorg.org|li.na@acme.com|keiko@brio.com",
    "phone": "415-555-0141|202-555-0172|646-555-0199|312-867-5309",
    "national id": "QQ123456C|AB654321D|ZX918273A|JM246813B",
    "social security": "078-05-1120|219-09-9999|457-55-5462|536-90-4399",
    "card": "4111 1111 1111 1111|5500 0055 5555 5559|6011 0009 9013 9424|4242 4242 4242 4242",
    "account": "GB82WEST12345698765432|GB33BUKB20201555555555|GB94BARC10201530093459|"
    "GB29NWBK60161331926819",
    "salary": "52417|61830|48215|77362",
    "birthday": "14 March 1985|27 March 1962|23 April 1979|19 March 1991",
    "full name": "Maria Garcia|John Smith|Priya Patel|David Miller",
    "rare name": "Oriol Brzeszcz|Thandeka Mokoena|Xu Qing|Ngozi Oyelaran",
    "name of words": "Mark Brown|Rose Hill|Bill White|Jack Stone",
    "surname first": "GARCIA, MARIA|SMITH, JOHN|PATEL, PRIYA|MILLER, DAVID",
    "given name": "Alice|Bob|Carol|Laura",
    "cyrillic name": "\u0418\u0432\u0430\u043d \u041f\u0435\u0442\u0440\u043e\u0432|"
    "\u041e\u043b\u044c\u0433\u0430 \u041e\u0440\u043b\u043e\u0432\u0430|"
    "\u041f\u0451\u0442\u0440 \u041a\u0438\u043c|"
    "\u0410\u043d\u043d\u0430 \u0411\u0435\u043b\u043e\u0432\u0430",
    "han name": "\u738b\u4f1f|\u674e\u5a1c|\u5f20\u654f|\u5218\u6d0b",
    "street": "742 Evergreen Terrace|12 Main St|9 Mill Road|318 Riverside Parkway",
    "foreign street": "Hauptstrasse 15|Kerkstraat 7|Storgatan 12|Bahnhofplatz 28",
    "user name": "jsmith|mgarcia|bob42|akumar",
    "handle": "darkwolf|shadow99|alice_w|bluefish",
    "home": "/home/jsmith|/home/mgarcia|/home/alice|/home/akumar",
    "link": "https://a.org/u/zkow|https://a.org/u/qx|https://a.org/u/vvp|https://a.org/u/plim",
    "ipv4": "203.0.113.7|198.51.100.23|192.0.2.44|172.9.254.3",
    "uuid": "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed|6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b|"
    "f47ac10b-58cc-4372-a567-0e02b2c3d479|2c8e7dfa-ccea-5c3e-8a6f-dc7ecaae5cfa",
    "token": "xKfQmZpRtWvB|aJdLnYcHsGeU|oPiTrEwQzMxN|bVcXzLkJhGfD",
}
LEARNERS = {
    "auto": infer,
    "topei": lambda values: infer(values, "topei"),
    "aggregate": lambda values: merge([], values).format(),
    "profile": lambda values: profiling.profile(values).format,
    "widened list": lambda values: widen(from_english('"none" or "unassigned"'), values),
    "widened range": lambda values: widen(from_english("a number from 1 to 12"), values),
    "widened prefix": lambda values: widen(from_english('starts with "none"'), values),
}


@pytest.mark.parametrize("people", [1, 3])
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("kind", PEOPLE)
def test_one_persons_value_leaves_no_trace(kind, learner, people):
    *values, other = PEOPLE[kind].split("|")
    one, another = (
        to_english(LEARNERS[learner]([first, *values[1:people]] * 30))
        for first in (values[0], other)
    )
    assert one == another
    assert not any(value in one for value in values)


@pytest.mark.parametrize("method", ["auto", "topei"])
@pytest.mark.parametrize(
    ("pattern", "piece"),
    [("jsmith-{}", "jsmith"), ("/home/alice/{}.txt", "alice"), ("40128888-{}", "40128888")],
)
def test_a_name_or_a_number_is_not_quoted_however_many_values_share_it(pattern, piece, method):
    assert piece not in to_english(infer([pattern.format(n) for n in range(100, 400)], method))


@pytest.mark.parametrize("method", ["auto", "topei"])
def test_a_piece_needs_five_values_and_not_five_rows(method):
    codes = [f"INVX-{n}" for n in (20417, 31852, 48306, 57291, 66023)]
    assert "INVX" not in to_english(infer(codes[:4] * 100, method))
    assert "INVX" in to_english(infer(codes, method))


@pytest.mark.parametrize("stranger", ["John Smith", "ann@example.org", "call 415-555-0141"])
def test_a_person_among_labels_is_not_listed(stranger):
    fmt = infer(["open", "closed", "on hold", "pending", stranger] * 30)
    assert stranger not in to_english(fmt)
    assert score(fmt, stranger) > 0


@pytest.mark.parametrize("word", ["jsmith", "Alice"])
def test_a_name_among_numbers_is_no_keyword_and_no_unit(word):
    assert word not in to_english(infer([*map(str, range(1, 80)), *[word] * 20]))
    assert "Anna" not in to_english(infer([f"{n}.5 Anna" for n in range(80)]))


def test_the_papers_bounds_are_no_ones_salary():
    salaries = column(lambda r: str(r.randint(30_000, 99_000)), 300)
    [(low, high)] = re.findall(r"from (\d+) to (\d+)", to_english(infer(salaries, "topei")))
    assert (low[-3:], high[-3:]) == ("000", "999")
    assert sum(int(low) <= int(s) <= int(high) for s in salaries) / 300 >= 0.95


def test_the_papers_method_keeps_what_many_phones_share():
    phones = column(lambda r: f"{digits(r, 3)}-555-{digits(r, 4)}", 100)
    assert 'Part 2 is often "555".' in to_english(infer(phones, "topei"))


@pytest.mark.parametrize(
    "labels",
    [
        "active",
        "pending|shipped|in_progress|backordered",
        "In Progress|On Hold|Awaiting Payment",
        "offen|in Bearbeitung|geschlossen|storniert",
        "\u5df2\u53d1\u8d27|\u5f85\u4ed8\u6b3e|\u5df2\u5b8c\u6210",
        "\u0412 \u0440\u0430\u0431\u043e\u0442\u0435|\u0417\u0430\u043a\u0440\u044b\u0442",
        "CA|NY|TX|WA",
        "DEU|FRA|USA|JPN",
        "en-US|de-DE|pt-BR",
        "Costa Rica|Sierra Leone|Sri Lanka|Jordan",
        "Virginia|Georgia|North Carolina",
        "Lincoln|Omaha|Tulsa|Santa Clara",
        "Howard County|Anne Arundel County|Charles County",
        "https://example.org/help|https://example.org/terms",
        "Black|White|Brown|Green",
        "Home & Garden|Toys & Games|Consumer Electronics",
        "Less than $25,000|Over $100,000|Not stated",
        "image/png|text/html|application/json",
        "signup|login|logout|checkout",
        "inbound|outbound",
        "A+|A-|AB+|O-",
    ],
)
def test_labels_are_listed(labels):
    english = to_english(infer(labels.split("|") * 30))
    assert [label for label in labels.split("|") if f'"{label}"' not in english] == []
