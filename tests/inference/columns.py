"""Generated columns. Each takes a seeded Random and gives one value."""

import string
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
