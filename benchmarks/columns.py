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
            yield _damage(value, rng) if rng.random() < bad_share else value


def _damage(value: str, rng: random.Random) -> str:
    at = rng.randrange(len(value))
    slips = (value[:at] + rng.choice("#;/") + value[at:], value + " ", "n/a", "?" + value[1:])
    return rng.choice(slips)


def _run(rng: random.Random, alphabet: str, size: int) -> str:
    return "".join(rng.choices(alphabet, k=size))


def _digits(rng: random.Random, size: int) -> str:
    return _run(rng, string.digits, size)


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
)
