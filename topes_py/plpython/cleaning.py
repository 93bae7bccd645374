"""Finding a column's faults, and mending them."""

import json

from topes_py import profiling, reformatting
from topes_py.compiler import regexes
from topes_py.compiler.alphabets import ASCII, UNICODE
from topes_py.compiler.syntax import any_of, literal
from topes_py.errors import LimitExceeded
from topes_py.matching import matcher, reasons
from topes_py.notation.printer import to_english
from topes_py.plpython import Examples, read

__all__ = ["finding", "profile", "reformat", "remote_proof"]


def reformat(english: str, value: str) -> str | None:
    return reformatting.reformat(read(english), value)


def finding(english: str, value: str) -> str:
    fmt = read(english)
    try:
        score, reason = matcher.score(fmt, value), reasons.explain(fmt, value)
        found = {"score": score, "reason": reason, "suggestion": reformat(english, value)}
    except LimitExceeded as error:
        found = {"score": 0, "reason": f"{error.message.capitalize()}."}
    return json.dumps(found, ensure_ascii=False)


def remote_proof(english: str, encoding: str) -> str:
    """True only for a valid `value`. postgres_fdw sends it on, since it has no COLLATE."""
    alphabet = UNICODE if encoding == "UTF8" else ASCII
    found = (regexes.flawless(shape, alphabet) for shape in read(english).shapes if shape.usual)
    return any_of(
        f"(octet_length(value) BETWEEN 1 AND {regex.longest}"
        f" AND value ~ {literal(f'^{regex.pattern}$')})"
        for regex in found
        if regex.pattern is not None
    )


def profile(examples: Examples) -> str:
    found = profiling.profile(examples)
    english = found.format and to_english(found.format)
    return json.dumps({**vars(found), "format": english}, ensure_ascii=False)
