"""Formats that come ready-made, and formats that go to a server without the extension."""

from topes_py import builtins
from topes_py.compiler import portable
from topes_py.plpython import read

__all__ = ["builtin", "to_sql"]


def builtin(name: str) -> str:
    return builtins.english(name)


def to_sql(english: str, expression: str) -> str:
    return portable.to_sql(read(english), expression)
