from random import Random

import pytest

from topes_py.inference.methods import infer
from topes_py.inference.sketch import merge
from topes_py.matching.matcher import score

CODES = [f"{n * 7919 % 10**8:08}" for n in range(30_000)] + [""] * 50
RARE = [f"AB-{n}/{n}" for n in range(100, 140)]
NOISE = ["".join(Random(n).choices("ab1 -./", k=n % 15 + 1)) for n in range(8_000)]


def in_pieces(values, seed):
    values = Random(seed).sample(values, len(values))
    halves = [merge([]), merge([])]
    for index, start in enumerate(range(0, len(values), 1_000)):
        halves[index % 2] = merge([halves[index % 2]], values[start : start + 1_000])
    return merge(halves)


@pytest.mark.parametrize("values", [CODES + RARE * 2, NOISE * 2], ids=["codes", "noise"])
def test_neither_order_nor_pieces_leave_a_trace(values):
    whole = merge([], values)
    assert in_pieces(values, 1) == in_pieces(values, 2) == whole
    assert len(whole.sample) + sum(map(len, whole.witnesses.values())) <= 2_000


def test_a_rare_shape_is_kept_and_stays_unusual():
    fmt = in_pieces(CODES + RARE, 1).format()
    assert [score(fmt, value) for value in ("12345678", "AB-123/123")] == [1, 0.5]


def test_a_small_column_gives_what_an_array_does():
    values = CODES[-500:] + RARE * 3
    assert merge([], values).format() == infer(values)
