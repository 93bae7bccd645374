"""Lets a host stop long work.

A Python loop inside PostgreSQL sees neither cancel nor statement_timeout. Long loops here call
`checkpoint`, and a host that needs it installs a function that raises when it is time to stop.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

BATCH_SIZE = 10_000  # Small enough for the processor's cache, and to stop within milliseconds.

_poll: ContextVar[Callable[[], object]] = ContextVar("poll", default=lambda: None)


@contextmanager
def polling(poll: Callable[[], object]) -> Iterator[None]:
    """Call `poll` at every checkpoint inside the block."""
    token = _poll.set(poll)
    try:
        yield
    finally:
        _poll.reset(token)


def checkpoint() -> None:
    _poll.get()()


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Yield the items in slices, with a checkpoint before each."""
    for start in range(0, len(items), BATCH_SIZE):
        checkpoint()
        yield items[start : start + BATCH_SIZE]
