"""Scores and reasons, for the values that the compiled SQL leaves."""

from topes_py import limits
from topes_py.matching import matcher, reasons
from topes_py.matching.examples import valid_example
from topes_py.model.quoting import escape
from topes_py.plpython import read

__all__ = ["example", "explain", "longest_value", "score"]


def score(english: str, value: str) -> str:
    return repr(matcher.score(read(english), value))


def explain(english: str, value: str) -> str | None:
    return reasons.explain(read(english), value)


def example(english: str) -> str | None:
    found = valid_example(read(english))
    return found and escape(found)


def longest_value() -> str:
    return str(limits.VALUE_LENGTH.most)
