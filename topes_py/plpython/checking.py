"""Scores and reasons, for the values that the compiled SQL leaves."""

from functools import lru_cache

from topes_py import limits
from topes_py.matching.examples import valid_example
from topes_py.matching.verdicts import Judge
from topes_py.model.quoting import escape
from topes_py.plpython import read

__all__ = ["example", "explain", "longest_value", "score"]


@lru_cache(maxsize=16)  # Fewer than of formats, since each remembers thousands of values.
def judge(english: str) -> Judge:
    return Judge(read(english))


def score(english: str, value: str) -> str:
    return repr(judge(english).score(value))


def explain(english: str, value: str) -> str | None:
    verdict = judge(english).verdict(value)
    return verdict.reason if verdict else None


def example(english: str) -> str | None:
    found = valid_example(read(english))
    return found and escape(found)


def longest_value() -> str:
    return str(limits.VALUE_LENGTH.most)
