"""The samples that open editors are working on."""

import secrets
from collections import OrderedDict
from collections.abc import Sequence
from random import Random
from threading import Lock

from topes_py.errors import TopesError

PREVIEWED_ROWS = 20_000
_MOST_KEPT = 32  # One for each column that was opened lately.


class Expired(TopesError):
    """The server no longer has a sample. The page can ask for it again."""


class Samples:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, list[str]] = OrderedDict()
        self._lock = Lock()

    def keep(self, values: Sequence[str | None]) -> str:
        """Keep some of the values in random order, so that any first few are a fair sample."""
        present = [value for value in values if value is not None]
        key = secrets.token_urlsafe()
        with self._lock:
            self._kept[key] = Random(0).sample(present, min(len(present), PREVIEWED_ROWS))
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
        return key

    def __getitem__(self, key: str) -> list[str]:
        with self._lock:
            if key not in self._kept:
                raise Expired("the sample is gone", hint="Open the column again.")
            self._kept.move_to_end(key)
            return self._kept[key]
