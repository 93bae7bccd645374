"""Decides whether two texts with the same letters and digits say the same, for all their signs.

A gap is the run of spaces and signs before, between or after the other characters. It is often
empty: "KD-20" has the gaps "", "", "-", "" and "". Gaps may differ in two cases only:

- Both texts are in one of the known `notations`, such as that of phone numbers.
- The gap is where the letters of a code meet its digits. That break shows with or without a
  separator, so "KD2041", "KD 2041" and "KD-2041" are one code.
"""

import re
import string

from topes_py.model.characters import DIGITS, LETTERS
from topes_py.reformatting.notations import is_address, share_a_notation

SIGNS = string.punctuation + " "

_NOT_A_SIGN = re.compile(f"[^{re.escape(SIGNS)}]")
_WORD = re.compile(f"{_NOT_A_SIGN.pattern}+")
# Here a hyphen is a minus, even if every value has one: UTC-5, 1e-5 and x-2.5.
_SIGNED = re.compile(r"(?:UTC|GMT|^[-+]?[0-9.,]+ ?e)-|-[0-9]+[.,%]", re.IGNORECASE)


def words(text: str) -> tuple[str, ...]:
    """What stands between the signs."""
    return tuple(_WORD.findall(text))


def distance(value: str, text: str) -> tuple[bool, int]:
    """How far the text is from the value: whether it breaks elsewhere, and how many gaps differ."""
    return _breaks(value) != _breaks(text), len(_changes(value, text))


def is_safe(value: str, text: str) -> bool:
    changes = _changes(value, text)
    if not changes:
        return True
    before, after = _breaks(value), _breaks(text)
    if not (before <= after or after <= before):  # Moving a break regroups: "12 345" to "123 45".
        return False
    if share_a_notation(value, text):
        return True
    core = "".join(words(value))
    return (
        _is_code(value)
        and _is_code(text)
        and not _SIGNED.search(text)
        and all(_parts_a_code(core, at, old, new) for at, old, new in changes)
    )


def _is_code(text: str) -> bool:
    """More words make a phrase, where a space matters: "12A Elm" is not "12 A Elm"."""
    return text.replace(" - ", "-").count(" ") <= 1 and not is_address(text)


def _parts_a_code(core: str, at: int, old: str, new: str) -> bool:
    """Whether a letter meets a digit at this place, and the gap only goes to show it."""
    if not 0 < at < len(core):
        return False
    left, right = core[at - 1], core[at]
    if not ((left in LETTERS and right in DIGITS) or (left in DIGITS and right in LETTERS)):
        return False
    # A hyphen never goes, since it may be a minus, as in "USD-500", or make "10-K" no amount.
    return new == "-" if old.strip() == "-" else old in ("", " ", "_") and new in ("", " ", "-")


def _gaps(text: str) -> list[str]:
    return _NOT_A_SIGN.split(text)


def _breaks(text: str) -> set[int]:
    """The places where a gap parts two characters."""
    return {at for at, gap in enumerate(_gaps(text)[1:-1]) if gap}


def _changes(value: str, text: str) -> list[tuple[int, str, str]]:
    """The place of each gap that differs, with the value's gap and the text's."""
    pairs = enumerate(zip(_gaps(value), _gaps(text), strict=True))
    return [(at, old, new) for at, (old, new) in pairs if old != new]
