"""Generated columns. Each takes a seeded Random and gives one value."""

import string
import uuid
from base64 import urlsafe_b64encode
from datetime import date, timedelta
from random import Random

SYLLABLES = ["an", "bel", "cor", "da", "e", "fin", "gus", "hal", "i", "jo", "kim", "lu", "mar", "o"]


def column(make, size, seed=0):
    rng = Random(seed)
    return [make(rng) for _ in range(size)]


def digits(rng, size):
    return "".join(rng.choices(string.digits, k=size))


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4)))


def sku(rng):
    return "".join(rng.choices(string.ascii_uppercase, k=2)) + f"-{rng.randint(100, 999)}"


def name(rng):
    return " ".join(word(rng).title() for _ in range(rng.choice([1, 2, 2, 2, 3])))


def email(rng):
    local = rng.choice([word(rng), f"{word(rng)}.{word(rng)}", f"{word(rng)}{rng.randint(1, 99)}"])
    return f"{local}@{rng.choice(['', '', 'mail.'])}{word(rng)}.{rng.choice(['com', 'org', 'de'])}"


def day(rng):
    return date(2026, 1, 1) + timedelta(rng.randrange(365))


def sentence(rng):
    return " ".join(word(rng) for _ in range(rng.randint(3, 20))).capitalize() + rng.choice(".?!")


def hexes(rng, count):
    return [f"{rng.getrandbits(8):02X}" for _ in range(count)]


def in_script(first, last):
    return lambda r: "".join(chr(r.randint(first, last)) for _ in range(r.randint(2, 7)))


# For each kind: how to make a value, unseen values that are valid, and values that are not.
KINDS = {
    "zip": (
        lambda r: str(r.randint(20110, 48890)),
        ["73301", "00501"],
        ["7330", "733011", "7330x"],
    ),
    "sku": (sku, ["ZZ-007"], ["KD-20", "kd-204", "KD204", "\u041aD-204"]),
    "id": (lambda r: str(r.randint(1, 5000)), ["7", "123456789"], ["12a", "1 2"]),
    "age": (lambda r: str(r.randint(18, 90)), ["7", "104"], ["4o"]),
    "salary": (lambda r: str(r.randint(30_000, 180_000)), ["9000", "1200000"], ["50k"]),
    "price": (lambda r: f"${r.uniform(1, 90):.2f}", ["$1250.00"], ["$1.5", "1.50", "$1,50"]),
    "signed": (
        lambda r: str(round(r.gauss(0, 50), r.randint(1, 3))),
        ["-1234.5", "3"],
        ["1.", "--1"],
    ),
    "aligned": (lambda r: f"{r.gauss(0, 90):9.3f}", ["-1234.500", "    0.250"], ["  1.500 "]),
    "thousands": (lambda r: f"{int(10 ** r.uniform(1, 7)):,}", ["5", "1,000,000,000"], ["1,00"]),
    "european": (lambda r: f"{r.randint(1, 99)}.{digits(r, 3)},{digits(r, 2)}", ["5,00"], ["5.00"]),
    "balance": (
        lambda r: f"{r.choice(['', '', '', '-'])}${r.uniform(1, 5000):,.2f}",
        ["-$1,000,000.00"],
        ["$-5.00", "-5.00"],
    ),
    "tiny": (lambda r: repr(10 ** r.uniform(-9, 3)), ["1e-07", "2.5e+20"], ["1e", "1e-"]),
    "size": (lambda r: f"{r.uniform(1, 999):.1f} {r.choice('KM')}B", ["1.5 KB"], ["1.5 XB"]),
    "place": (
        lambda r: f"{round(r.uniform(-90, 90), 5)}, {round(r.uniform(-180, 180), 5)}",
        ["-1.5, -100.25"],
        ["1.5, 2.5, 3.5", "1.2.3", "1.5"],
    ),
    "release": (lambda r: f"v{r.randrange(4)}.{r.randrange(25)}", ["v10.0"], ["v1", "1.2"]),
    "weight": (lambda r: f"{r.randint(1, 300)} kg", ["1500 kg"], ["15 kq", "15kg"]),
    "uuid": (lambda r: str(uuid.UUID(int=r.getrandbits(128))), [str(uuid.UUID(int=0))], ["0" * 32]),
    "mac": (lambda r: ":".join(hexes(r, 6)), ["00:00:00:00:00:00"], ["00:00:00:00:00:0G"]),
    "colour": (lambda r: "#" + "".join(hexes(r, 3)), ["#FFFFFF"], ["#FFFFF", "FFFFFF"]),
    "ipv4": (lambda r: ".".join(str(r.randrange(256)) for _ in "abcd"), ["0.0.0.0"], ["1.2.3.256"]),
    "date": (lambda r: str(day(r)), ["1999-12-31", "2040-01-01"], ["2026-13-01", "2026-01-32"]),
    "us date": (lambda r: "{0.month}/{0.day}/{0.year}".format(day(r)), ["1/1/1970"], ["13/1/2026"]),
    "month name": (lambda r: f"{day(r):%d %b %Y}", ["01 Jan 1970"], ["01 Jna 2026", "32 Jan 2026"]),
    "timestamp": (
        lambda r: f"{day(r)}T{r.randrange(8, 18):02}:{r.randrange(60):02}:00Z",
        ["2030-01-01T23:59:59Z"],
        ["2030-01-01T25:00:00Z", "2030-01-01T10:60:00Z"],
    ),
    "version": (lambda r: ".".join(str(r.randrange(14)) for _ in "abc"), ["100.0.1"], ["1..2"]),
    "name": (name, ["Zo\u00eb", "Ana de la Cruz-O'Neil"], ["J0hn", "Ann ", "Ann  Lee", "??"]),
    "email": (email, ["a.b.c@x.y.example.info"], ["ann.example.org", "ann@org", "a b@c.org"]),
    "cyrillic": (in_script(0x430, 0x44F), ["\u044f" * 12], ["\u044f1"]),
    "han": (in_script(0x4E00, 0x9FA5), ["\u4e2d"], ["\u4e2d?"]),
    "marks": (lambda r: in_script(0x915, 0x928)(r) + "\u093f", ["\u0915\u094d\u0937"], ["\u093f"]),
    "compact date": (lambda r: f"{day(r):%Y%m%d}", ["19991231"], ["20261301"]),
    "flag": (lambda r: r.choice("01"), [], ["2"]),
    "e164": (lambda r: "+" + r.choice(["1", "44"]) + digits(r, 10), [], ["14155550123"]),
    "token": (lambda r: urlsafe_b64encode(r.randbytes(9)).decode(), ["_" * 12], ["a" * 11]),
    "postal": (
        lambda r: "{}{}{} 1A1".format(*map(r.choice, ["HKMTV", "1234", "ABCD"])),
        ["G9Z 7A1"],
        ["T4A1A1"],
    ),
    "surname first": (
        lambda r: f"{word(r).title()}, {word(r).title()}",
        ["\u00c9a, Zo\u00eb"],
        ["Jan"],
    ),
    "yes or no": (lambda r: r.choice(["yes", "yes", "no"]), [], ["yse", "Yes", "maybe"]),
    "state": (lambda r: r.choice(["CA", "CA", "GA", "NY", "TX", "WA"]), [], ["ZZ", "ca", "C"]),
}
