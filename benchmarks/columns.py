"""Generated columns, each with the regex that a person would write for it."""

import random
import string
import uuid
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    make: Callable[[random.Random], str]
    regex: str

    def values(self, count: int, bad_share: float) -> Iterator[str]:
        rng = random.Random(self.name)
        for _ in range(count):
            value = self.make(rng)
            yield damage(value, rng) if rng.random() < bad_share else value


def damage(value: str, rng: random.Random) -> str:
    at = rng.randrange(len(value))
    slips = (value[:at] + rng.choice("#;/") + value[at:], value + " ", "n/a", "?" + value[1:])
    return rng.choice(slips)


def _run(rng: random.Random, alphabet: str, size: int) -> str:
    return "".join(rng.choices(alphabet, k=size))


def _digits(rng: random.Random, size: int) -> str:
    return _run(rng, string.digits, size)


def word(rng: random.Random, vowels: str = "aeiou") -> str:
    syllables = (
        rng.choice("bdfghklmnprstvz") + rng.choice(vowels) for _ in range(rng.randint(2, 4))
    )
    return "".join(syllables)


def _email(rng: random.Random) -> str:
    local = word(rng) + rng.choice(["", f".{word(rng)}", str(rng.randrange(100))])
    return f"{local}@{rng.choice(['', '', 'mail.'])}{word(rng)}.{rng.choice(['com', 'org', 'de'])}"


def _name(rng: random.Random) -> str:
    """About half of these have an accent."""
    first, last, other = (
        word(rng, "aeiou" * 9 + "\u00e9\u00e1\u00f6\u00fc\u0117").title() for _ in range(3)
    )
    return f"{first} {last}" + (f"-{other}" if rng.random() < 0.05 else "")


_LETTER = "[A-Za-z\u00c0-\u017e]"
_OCTET = "(25[0-5]|2[0-4][0-9]|[01]?[0-9][0-9]?)"

KINDS = (
    Kind("ZIP code", lambda r: _digits(r, 5), "^[0-9]{5}$"),
    Kind(
        "phone",
        lambda r: f"{_digits(r, 3)}-{_digits(r, 3)}-{_digits(r, 4)}",
        "^[0-9]{3}-[0-9]{3}-[0-9]{4}$",
    ),
    Kind(
        "SKU",
        lambda r: f"{_run(r, string.ascii_uppercase, 2)}-{_digits(r, 4)}",
        "^[A-Z]{2}-[0-9]{4}$",
    ),
    Kind(
        "date",
        lambda r: str(date(1990, 1, 1) + timedelta(r.randrange(12_000))),
        "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$",
    ),
    Kind(
        "UUID",
        lambda r: str(uuid.UUID(int=r.getrandbits(128))),
        "^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$",
    ),
    Kind("email", _email, r"^[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}$"),
    Kind(
        "IPv4",
        lambda r: ".".join(str(r.randrange(256)) for _ in range(4)),
        rf"^{_OCTET}(\.{_OCTET}){{3}}$",
    ),
    Kind("name", _name, f"^{_LETTER}+([ '-]{_LETTER}+)*$"),
)
