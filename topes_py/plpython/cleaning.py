"""Finding a column's faults, and mending them."""

import json

from topes_py import profiling, reformatting
from topes_py.compiler import sql
from topes_py.errors import LimitExceeded
from topes_py.notation.printer import to_english
from topes_py.plpython import Examples, read
from topes_py.plpython.checking import judge

__all__ = ["finding", "profile", "reformat", "remote_proof"]


def reformat(english: str, value: str) -> str | None:
    return reformatting.reformat(read(english), value)


def finding(english: str, value: str) -> str:
    try:
        score, reason = judge(english).verdict(value) or (1, None)
        found = {"score": score, "reason": reason, "suggestion": reformat(english, value)}
    except LimitExceeded as error:
        found = {"score": 0, "reason": f"{error.message.capitalize()}."}
    return json.dumps(found, ensure_ascii=False)


def remote_proof(english: str, encoding: str) -> str:
    return sql.remote_proof(read(english), is_utf8=encoding == "UTF8")


def profile(examples: Examples) -> str:
    found = profiling.profile(examples)
    english = found.format and to_english(found.format)
    return json.dumps({**vars(found), "format": english}, ensure_ascii=False)
