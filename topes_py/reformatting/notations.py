"""The kinds of value that are known to read the same with any of several separators, or none.

Between digits, a separator usually says something: compare 12, 1.2, 1-2, 1/2 and 1:2. Each pattern
here is narrow enough that no amount, range, fraction, time, version or IP address is written so.
Two texts that match the same one, with the same letters and digits, say the same thing.
"""

import re

_YEAR = r"(?:19|20)\d\d"
_MONTH = "(?:0?[1-9]|1[0-2])"
_MONTH_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_LATE_DAY = r"(?:1[3-9]|2\d|3[01])"  # It cannot be a month.
_DAY = f"(?:{_MONTH}|{_LATE_DAY})"
# 03.04.2020 and 03/04/2020 are often different days, so the order must show, or not matter.
_DAY_AND_MONTH = rf"(?:{_LATE_DAY}\D?{_MONTH}|{_MONTH}\D?{_LATE_DAY}|(?P<n>{_MONTH})\D?(?P=n))"
_TIME = r"(?P<time>[ T]\d\d?:.*)?"
_EIGHT_DIGITS = r"(?=(?:\D*\d){8})"  # Or more: too many for a time or a house number.


def _compiled(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.ASCII | re.IGNORECASE) for pattern in patterns]


# In these the letters are never a word or a unit, so their case says nothing either.
_CODES = _compiled(
    r"[a-z]\d[a-z][- ]?\d[a-z]\d",  # A Canadian postal code: T4R 2B7
    r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}",  # A British one: SW1A 1AA
    r"[\da-f]{8}(-?)(?:[\da-f]{4}\1){3}[\da-f]{12}",  # A UUID
    r"[\da-f]{2}([-:]?)(?:[\da-f]{2}\1){4}[\da-f]{2}",  # A network card: 00:1B:63:84:45:E6
    _EIGHT_DIGITS + r"[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?[a-z\d]{1,3})?",  # An IBAN
)
_NOTATIONS = _CODES + _compiled(
    r"\d\d ?\d{3}",  # A ZIP code, or a number with a space for its thousands: 98 011
    r"\d{5}[- ]?\d{4}",  # A ZIP+4 code. It is no range, since its second number is the shorter.
    # A North American phone number: (415) 555-0123. Dots count only if both are there.
    r"(?:\(\d{3}\)[- ]?|\d{3}(?:[/ ]| ?- ?))\d{3} ?-? ?\d{4}|\d{3}\.\d{3}\.\d{4}|\d{10}",
    # A number to dial from abroad: +1 (415) 555-0123. A "(0)" in one is not dialled, and two
    # groups with a hyphen may be a range.
    _EIGHT_DIGITS + r"(?!\+\d+-\d+$)\+\d+(?: ?\([1-9]\d*\) ?\d+)?(?:[- ]\d+)*",
    r"97[89](?:\d{10}|([- ])(?:\d+\1){3}\d)",  # An ISBN: 978-0-306-40615-7
    # A serial number, too long for a date: 123-45-6789 or ORD 2024 0017. It is unbroken, or in
    # three or more groups with one kind of separator. Two groups may be a range.
    _EIGHT_DIGITS + r"(?=(?:\W?\w){9})[a-z\d]+(?:([- ])(?:[a-z\d]{2,}\1)+[a-z\d]+)?",
    # A date that starts with its year: 2020/3/4 or 20200304
    rf"{_YEAR}(?:([-/. ]){_MONTH}\1{_DAY}|(?=\d{{4}}){_MONTH}{_DAY}){_TIME}",
    # One that ends with it: 3-24-2020, or 03/242020 with a slash left out. But 2006/2008 is years.
    rf"(?=\d\d?([-/. ])\d\d?\1|(?!{_YEAR})\d\d/?\d\d/?\d{{4}}){_DAY_AND_MONTH}\D?{_YEAR}{_TIME}",
    rf"{_DAY}[-/. ]?{_MONTH_NAME}[-/. ]?{_YEAR}{_TIME}",  # 4 Mar 2020
)
# What programs read: an email address, a URL, a path, a file's name or a variable's.
_ADDRESS = re.compile(r"[@\\]|//|^/|[/._=][A-Za-z]")


def share_a_notation(first: str, second: str) -> bool:
    """Whether both texts are in one notation, and have the same time after it if any."""
    for notation in _NOTATIONS:
        if (one := notation.fullmatch(first)) and (other := notation.fullmatch(second)):
            return one.groupdict().get("time") == other.groupdict().get("time")
    return False


def is_known_code(text: str) -> bool:
    return any(notation.fullmatch(text) for notation in _CODES)


def is_address(text: str) -> bool:
    """Whether the text may name something to a program, for which every character counts."""
    return _ADDRESS.search(text) is not None
