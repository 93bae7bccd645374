"""A format's way into the catalog: tidied, then compiled."""

from topes_py.compiler import sql
from topes_py.matching.examples import illustrate
from topes_py.notation.printer import to_english
from topes_py.plpython import read

__all__ = ["quick_proof", "score_expression", "tidy", "unicode_proof"]


def tidy(english: str) -> str:
    tidied = to_english(illustrate(read(english)))
    read(tidied)  # What is stored must be within the limits too.
    return tidied


def score_expression(english: str, otherwise: str) -> str:
    return sql.score_expression(read(english), otherwise)


def quick_proof(english: str) -> str:
    return sql.quick_proof(read(english))


def unicode_proof(english: str) -> str:
    return sql.unicode_proof(read(english))
