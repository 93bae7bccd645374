"""A cell's value as its number format shows it, with the signs and names of US English.

A format has sections between semicolons, of which the value picks one. A section is a row of
tokens: places for digits or for the pieces of a date, and literal text.
"""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import groupby

Tokens = tuple[str, ...]

_TOKEN = re.compile(
    r'"[^"]*"|\[[^]]*]|[\\_*].|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLACES = ("0", "#", "?")
_ELAPSED = {"[h": 3600, "[m": 60, "[s": 1}
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)  # Room for the largest double.
_DAY_ZERO = datetime(1899, 12, 30)


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits, so the noise of binary fractions never shows.
        return _number(Decimal(f"{value:.15g}"), _sections(number_format))
    if isinstance(value, date | time | timedelta):
        return _moment(value, _sections(number_format)[0])
    return "" if value is None else str(value)


def is_code(number_format: str) -> bool:
    """Whether the format shows numbers as codes, such as 00000 or ###-####, and not as amounts."""
    section = "".join(map(_literal, _sections(number_format)[0]))
    return re.search(r"@|^[^.]*(00|[0#][- )]+[0#])[^/]*$", section) is not None


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[Tokens]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return list(map(tuple, sections))


def _literal(token: str) -> str:
    match token[0] if len(token) > 1 else "":
        case '"':
            return token[1:-1]
        case "\\":
            return token[1]
        case "[":  # A currency with its locale. Colours and conditions show nothing.
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
        case "_" | "*":  # Padding.
            return ""
    return token


def _number(number: Decimal, sections: list[Tokens]) -> str:
    tokens, signed = _section_for(number, sections[:3])
    sign = "-" * (signed and number < 0)
    general = f"{abs(number):f}"
    lowered = [token.lower() for token in tokens]
    if "e+" in lowered or "e-" in lowered:
        places = tokens[: lowered.index("e+" if "e+" in lowered else "e-")]
        return f"{float(number):.{len(''.join(places).partition('.')[2])}E}"
    if "?" in tokens and "/" in tokens:  # A fraction is an amount, whose spelling is no format.
        return sign + general
    if not any(token in _PLACES for token in tokens):
        texts = (general if t.lower() in ("general", "@") else _literal(t) for t in tokens)
        return sign + "".join(texts)
    return sign + _fill(abs(number), tokens)


def _section_for(number: Decimal, sections: list[Tokens]) -> tuple[Tokens, bool]:
    """The section, and whether a negative number needs its minus sign there."""
    conditions = [_CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, found in zip(sections, conditions, strict=True):
            if not found or _COMPARISONS[found[1]](number, Decimal(found[2])):
                return section, True
        return ("General",), True
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _fill(number: Decimal, tokens: Tokens) -> str:
    kept: list[str] = []
    grouped = False
    for at, token in enumerate(tokens):
        if token == "," and kept and kept[-1] in _PLACES:
            if tokens[at + 1 : at + 2] and tokens[at + 1] in _PLACES:
                grouped = True
            else:  # After the last place, a comma counts in thousands.
                number /= 1000
        else:
            kept.append(token)
    point = kept.index(".") if "." in kept else len(kept)
    decimals = sum(token in _PLACES for token in kept[point:])
    number = (number * 100 ** kept.count("%")).quantize(
        Decimal(1).scaleb(-decimals), context=_EXACT
    )
    whole, _, fraction = f"{number:f}".partition(".")
    before = _place(whole.lstrip("0"), kept[:point], grouped)
    # Decimals fill their places from the left, which is the same work in a mirror.
    after = _place(fraction.rstrip("0")[::-1], kept[point:][::-1], grouped=False)
    return "".join(before + after[::-1])


def _place(digits: str, tokens: list[str], grouped: bool) -> list[str]:
    """Put digits in the places from the right. The first place takes all that are left."""
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    texts = list(map(_literal, tokens))
    count = 0
    for at in reversed(places):
        size = len(digits) if at == places[0] else 1
        taken, digits = digits[-size:] or "0" * (tokens[at] == "0"), digits[:-size]
        texts[at] = ""
        for digit in reversed(taken):
            texts[at] = digit + "," * (grouped and count > 0 and count % 3 == 0) + texts[at]
            count += 1
    return [*texts, digits]


def _moment(value: date | time | timedelta, tokens: Tokens) -> str:
    if isinstance(value, timedelta):
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    # Zeros stand for the fractions of a second.
    tokens = tuple(t for k, run in groupby(tokens) for t in (["".join(run)] if k == "0" else run))
    codes = [token.lower() for token in tokens]
    units = [(at, code.lstrip("[")[:1]) for at, code in enumerate(codes)]
    units = [(at, unit) for at, unit in units if unit and unit in "ymdhs"]
    minutes = {
        at
        for n, (at, unit) in enumerate(units)
        if unit == "m"
        and ((n and units[n - 1][1] == "h") or [u for _, u in units[n + 1 : n + 2]] == ["s"])
    }
    twelve_hours = "am/pm" in codes or "a/p" in codes
    return "".join(
        _piece(moment, code, at in minutes, twelve_hours) or _literal(tokens[at])
        for at, code in enumerate(codes)
    )


def _piece(moment: datetime, code: str, is_minutes: bool, twelve_hours: bool) -> str | None:
    size = len(code)
    if re.fullmatch(r"\[(h+|m+|s+)]", code):
        return f"{int((moment - _DAY_ZERO).total_seconds()) // _ELAPSED[code[:2]]:0{size - 2}}"
    match code[0]:
        case "y":
            return f"{moment.year:04}"[-2 if size < 3 else 0 :]
        case "m" if size > 2:
            return f"{moment:%B}"[: {3: 3, 5: 1}.get(size)]
        case "m":
            return f"{moment.minute if is_minutes else moment.month:0{size}}"
        case "d":
            return f"{moment.day:0{size}}" if size < 3 else f"{moment:%A}"[: {3: 3}.get(size)]
        case "h":
            return f"{(moment.hour % 12 or 12) if twelve_hours else moment.hour:0{size}}"
        case "s":
            return f"{moment.second:0{size}}"
        case "0":
            return f"{moment:%f}"[:size]
        case "a" if size > 1:
            return code.upper().split("/")[moment.hour >= 12]
    return None
