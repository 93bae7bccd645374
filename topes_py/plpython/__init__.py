"""What the extension's SQL functions ask of Python. Python never calls back into SQL.

An action such as "checking.score" is a function that a module here lists in `__all__`. A module is
imported when it is first needed, because every connection pays for its own imports. Any role can
run any action, with its own rights.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from topes_py import interrupts
from topes_py.errors import SetupError, TopesError
from topes_py.notation.parser import from_english

Examples = list[str | None]

# Keyed by content, so that no edit or rollback can leave it stale.
read = lru_cache(maxsize=1024)(from_english)


class Reply(NamedTuple):
    """A result or an error. PL/pgSQL raises the error, since plpy would add a traceback."""

    result: str | None = None
    sqlstate: str | None = None
    message: str | None = None
    detail: str | None = None
    hint: str | None = None


def serve(_plpy: object, action: str, arguments: list[str], examples: list[Any] | None) -> Reply:
    """Its parameters cannot change: an earlier release's SQL calls it until that is updated."""
    try:
        if examples is None:
            return Reply(_find(action)(*arguments))
        if examples and isinstance(examples[0], list):
            raise TopesError(
                "the examples are an array of more than one dimension",
                hint="Give a flat array, such as array_agg(column_name).",
            )
        from topes_py.plpython.cancelling import stop_if_asked  # Checks need not import ctypes.

        with interrupts.polling(stop_if_asked):
            return Reply(_find(action)(examples, *arguments))
    except TopesError as error:
        return Reply(None, error.sqlstate, error.message, error.detail, error.hint)


@cache
def _find(action: str) -> Callable[..., str | None]:
    topic, name = action.split(".")
    try:
        module = import_module(f"{__name__}.{topic}")
    except ModuleNotFoundError as error:
        raise SetupError(
            f"the server's Python does not have {error.name}",
            hint="XML needs lxml there; on Debian, run apt-get install python3-lxml.",
        ) from error
    actions: dict[str, Callable[..., str | None]] = {n: getattr(module, n) for n in module.__all__}
    return actions[name]
