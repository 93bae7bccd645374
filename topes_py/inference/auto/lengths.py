"""Tells codes, which have one length, from numbers and words, which have any."""

from topes_py.inference.auto.evidence import MANY_ROWS, NEARLY_ALL, SLIP_SHARE
from topes_py.inference.tally import Tally, grouped, rows, share, summed, where, without
from topes_py.model.constraints import ascii_digits
from topes_py.model.text import bases_of

# Words in capitals are nearly always codes, so they keep a fixed length despite more mistakes.
_CAPITALS_AGREEING = 0.75
_LONGEST_QUANTITY = 15
_SMOOTH_RATIO = 4  # Between the rows just below a power of ten and those just above it.
_NARROW, _WIDE = 1.25, 2.0  # What "just below" and "just above" mean, with many values or few.
_ENOUGH_NEARBY = 10
_NOTICEABLE = 0.01


def length_of(text: str) -> int:
    return len(bases_of(text))


def letter_width(texts: Tally, *, capitals: bool) -> int | None:
    """The length that nearly all distinct texts share. Words of a language never do."""
    width, agreeing = grouped(texts, length_of)[0]
    needed = _CAPITALS_AGREEING if capitals else NEARLY_ALL
    return width if len(agreeing) >= needed * len(texts) else None


def digit_width(texts: Tally) -> int | None:
    """The length of a code, or None for a quantity.

    A quantity gains a digit by passing a power of ten, so it has values close by on both sides. A
    code gains or loses one by a slip, which lands anywhere.
    """
    texts = summed((ascii_digits(text), count) for text, count in texts.items())
    by_length = dict(grouped(texts, len))
    width, usual = next(iter(by_length.items()))
    if rows(usual) < rows(texts) / 2 and not _stands_apart(by_length):
        return None
    padded = width > 1 and share(usual, lambda text: text[0] == "0") >= SLIP_SHARE
    if padded or width > _LONGEST_QUANTITY:
        return width
    # Numbers that count up from 1 have every length, even if some stretches are missing.
    counts_up = width > 2 and all(length in by_length for length in range(1, width))
    smooth = counts_up
    for neighbour in (width + 1,) if counts_up else (width - 1, width + 1):
        if others := by_length.get(neighbour):
            boundary = 10 ** min(width, neighbour)
            minority = rows(others) / rows(texts)
            if _is_smooth(usual | others, boundary, minority):
                smooth = True
            elif (
                len(others) >= MANY_ROWS
                and minority >= _NOTICEABLE
                and _is_strewn(others, boundary)
            ):
                return width
    return None if smooth else width


def _stands_apart(by_length: dict[int, Tally]) -> bool:
    """Whether the two commonest lengths have none between them, as two kinds of code do."""
    first, second, *_ = by_length
    low, high = sorted((first, second))
    return high - low > 1 and rows(by_length.get(low + 1, {})) < rows(by_length[second]) / 4


def _is_smooth(texts: Tally, boundary: int, minority: float) -> bool:
    narrow = _near(texts, boundary, _NARROW)
    near = narrow if len(narrow) >= _ENOUGH_NEARBY else _near(texts, boundary, _WIDE)
    below = where(near, lambda text: int(text) < boundary)
    fewer, more = sorted((below, without(near, below)), key=rows)
    enough = len(fewer) >= 3 or (len(fewer) > 0 and minority >= 5 * _NOTICEABLE)
    return enough and rows(more) <= _SMOOTH_RATIO * rows(fewer) + 2


def _is_strewn(texts: Tally, boundary: int) -> bool:
    return rows(_near(texts, boundary, _WIDE)) < 0.8 * rows(texts)


def _near(texts: Tally, boundary: int, window: float) -> Tally:
    return where(texts, lambda text: boundary / window <= int(text) < boundary * window)
