"""Values that stand for a missing one, however many rows have them."""

import re

# These say nothing but "missing", in any column.
_CERTAIN = re.compile(
    r"""[\W_]+
      | \W*( n[/.]a | n\.d | null | (?-i:nan|NaN) | tb[acd] | undefined | x{3,} | no\ (data|value)
           | not\ (applicable|available|known|provided|set|specified) )\W*
      | \\N | [(\[<]( none | na | blank | empty | unknown | missing )[)\]>]""",
    re.IGNORECASE | re.VERBOSE,
)
# These can also be one of a column's real categories, as "None" is among kinds of damage.
_LIKELY = re.compile(r"NA|na|(?i:none|nil|unknown|unk|missing|unspecified|blank)")


def is_certain(value: str) -> bool:
    return _CERTAIN.fullmatch(value) is not None


def is_likely(value: str) -> bool:
    return is_certain(value) or _LIKELY.fullmatch(value) is not None
