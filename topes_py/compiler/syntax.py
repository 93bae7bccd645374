"""The few pieces of SQL that conditions are built from."""

from collections.abc import Iterable

VALUE = "value"
# Other collations make regexes and LIKE slower, or make them raise.
TEXT = f'{VALUE} COLLATE "C"'
BYTES = f"{VALUE}::topes.bytes::bytea"
SIZE = f"octet_length({VALUE})"
TRUE, FALSE = "true", "false"


def literal(text: str) -> str:
    """A string constant that reads the same whatever standard_conforming_strings says."""
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def bytes_literal(text: str) -> str:
    return literal("\\x" + text.encode().hex()) + "::bytea"


def is_among(expression: str, texts: Iterable[str]) -> str:
    """Whether some bytes are one of the texts. One array is quicker to plan than a list."""
    items = ",".join(rf"\\x{text.encode().hex()}" for text in texts)
    return f"{expression} = ANY ({literal('{' + items + '}')}::bytea[])" if items else FALSE


def like_escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")


def all_of(conditions: Iterable[str]) -> str:
    return _join("AND", conditions, neutral=TRUE, decisive=FALSE)


def any_of(conditions: Iterable[str]) -> str:
    return _join("OR", conditions, neutral=FALSE, decisive=TRUE)


def negation(condition: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(condition, f"NOT ({condition})")


def case(*cases: tuple[str, str], otherwise: str) -> str:
    arms = [f"WHEN {when} THEN {then}" for when, then in cases if when != FALSE]
    return f"CASE {' '.join(arms)} ELSE {otherwise} END" if arms else otherwise


def _join(operator: str, conditions: Iterable[str], *, neutral: str, decisive: str) -> str:
    needed = [condition for condition in dict.fromkeys(conditions) if condition != neutral]
    if decisive in needed:
        return decisive
    if len(needed) > 1:
        return "(" + f" {operator} ".join(needed) + ")"
    return needed[0] if needed else neutral
