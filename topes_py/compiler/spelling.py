"""How characters and counts are spelled in a regex, alike for PostgreSQL and for Python."""

from collections.abc import Iterable

Range = tuple[int, int]  # Of code points, with both ends.


def exactly(text: str) -> str:
    return "".join(_escape(ord(character)) for character in text)


def ranges_of(codes: Iterable[int]) -> list[Range]:
    ranges: list[Range] = []
    for code in sorted(codes):
        start = ranges.pop()[0] if ranges and ranges[-1][1] == code - 1 else code
        ranges.append((start, code))
    return ranges


def bracket(ranges: Iterable[Range], *, negated: bool = False) -> str:
    spans = (_escape(a) + "-" * (b > a + 1) + _escape(b) * (b > a) for a, b in ranges)
    return f"[{'^' * negated}{''.join(spans)}]"


def one_of(characters: Iterable[str], *, negated: bool = False) -> str:
    return bracket(ranges_of(map(ord, characters)), negated=negated)


def quantifier(low: int, high: int | None) -> str:
    familiar = {(0, 1): "?", (0, None): "*", (1, None): "+", (1, 1): ""}
    return familiar.get((low, high), f"{{{low}}}" if low == high else f"{{{low},{high or ''}}}")


def _escape(code: int) -> str:
    if code > 0xFFFF:
        return f"\\U{code:08x}"
    character = chr(code)
    if not " " <= character <= "~":
        return f"\\u{code:04x}"
    return f"\\{character}" if character in "\\^$.|?*+()[]{}-" else character
