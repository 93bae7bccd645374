import datetime

import pytest

from topes_py import builtins
from topes_py.errors import TopesError
from topes_py.matching.matcher import score

# Valid values, then invalid ones.
CASES = {
    "email": ("mira+shop@example.org|o'n.x@a.b.example|a@b.xn--p1ai", "a@b|a..b@c.org|a@-b.org"),
    "url": ("http://a.example:8080/x?y=1#z|https://[::1]", "example.org|http://a b|http://a:99999"),
    "ipv4": ("0.0.0.0|10.200.0.255", "1.2.3|1.2.3.256|01.2.3.4"),
    "uuid": ("123E4567-e89b-12d3-a456-426614174000", "123e4567e89b12d3a456426614174000"),
    "iso_date": ("2000-02-29", "2024-1-1|2024-00-10"),
    "iso_time": ("23:59|00:00:00.123Z|12:00:00-05:30", "24:00|12:60|12:00.5|9:30"),
    "iso_datetime": ("2024-01-31T09:30:00Z|2024-01-31 09:30:00+01", "2024-13-01T09:30|2024-01-31"),
    "e164_phone": ("+442079460018", "442079460018|+0123456789|+1234567890123456"),
    "us_phone": ("415-555-0123", "015-555-0123|415-555-012|(415-555-0123"),
    "us_postal": ("02134|98011-1234", "2134|98011-"),
    "uk_postal": ("M1 1AE|B33 8TH|EC1A 1BB|GIR 0AA", "M11AE|Q1 1AE|M1 1AC"),
    "ca_postal": ("T4R 2B7", "D4R 2B7|T4R2B7|T4O 2B7"),
}


@pytest.mark.parametrize("name", builtins.names())
def test_a_builtin_tells_good_from_bad(name):
    fmt = builtins.load(name)
    for expected, values in zip((1, 0), CASES[name], strict=True):
        assert [value for value in values.split("|") if score(fmt, value) != expected] == []


@pytest.mark.parametrize("year", [1900, 2000, 2023, 2024])
def test_iso_date_knows_the_calendar(year):
    fmt = builtins.load("iso_date")
    days = (datetime.date(year, 1, 1) + datetime.timedelta(n) for n in range(366))
    texts = (f"{year}-{month:02}-{day:02}" for month in range(14) for day in range(33))
    assert {t for t in texts if score(fmt, t)} == {str(day) for day in days if day.year == year}


def test_an_unknown_name_lists_the_known():
    with pytest.raises(TopesError) as caught:
        builtins.english("../email")
    assert "'email'" in caught.value.hint
