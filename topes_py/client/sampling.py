"""A repeatable sample of a stream whose length is not known, in bounded memory."""

from collections.abc import Sequence
from random import Random

# A shape that one row in a thousand has is still seen dozens of times.
SAMPLE_SIZE = 100_000


class Sample:
    """Every value while they fit, and after that every second, fourth, eighth...

    Each batch starts at an offset of its own, so that no rhythm in the rows can skew the sample.
    """

    def __init__(self, size: int = SAMPLE_SIZE) -> None:
        self.seen = 0
        self._size = size
        self._stride = 1
        self._kept = 0
        self._batches: list[Sequence[str | None]] = []
        self._random = Random(0)

    def add(self, values: Sequence[str | None]) -> None:
        self.seen += len(values)
        self._batches.append(self._thin(values, self._stride))
        self._kept += len(self._batches[-1])
        while self._kept > self._size:
            self._stride *= 2
            self._batches = [thinned for b in self._batches if (thinned := self._thin(b, 2))]
            self._kept = sum(map(len, self._batches))

    def values(self) -> list[str | None]:
        return [value for batch in self._batches for value in batch]

    def _thin(self, values: Sequence[str | None], stride: int) -> Sequence[str | None]:
        return values[self._random.randrange(stride) :: stride]
