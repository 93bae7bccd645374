"""Long values cost little memory beyond their own, however they are made."""

import json
import tracemalloc

import pytest

from tests.inference.columns import column, sentence, sku
from topes_py import profiling
from topes_py.errors import LimitExceeded
from topes_py.inference.methods import infer
from topes_py.inference.sketch import merge
from topes_py.inference.widening import widen
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english
from topes_py.plpython.inference import shapes

LENGTH = 90_000
PIECES = {
    "prose": sentence,
    "no spaces": lambda r: r.randbytes(16).hex(),
    "many parts": lambda r: "".join(r.choice("ab1") + r.choice("-/.,") for _ in range(20)),
}
USES = {
    "infer": infer,
    "aggregate": lambda values: merge([], values).format(),
    "shapes": lambda values: shapes(values, "signature"),
    "widen": lambda values: widen(from_english("5 digits"), values),
    "profile": profiling.profile,
}


def long_values(kind, count):
    return [(piece * (LENGTH // len(piece))) for piece in column(PIECES[kind], count)]


def peak_of(work, values):
    tracemalloc.start()
    try:
        work(values)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", PIECES)
def test_the_column_is_never_copied(kind, use):
    assert peak_of(USES[use], long_values(kind, 200)) < 200 * LENGTH / 2


@pytest.mark.parametrize("kind", PIECES)
def test_the_papers_method_copies_the_column_once_at_most(kind):
    assert peak_of(lambda v: infer(v, "topei"), long_values(kind, 200)) < 200 * LENGTH * 1.5


def test_a_value_with_more_parts_than_a_shape_can_have_is_free_text():
    values = ["AB-1", "1-" * 300, "a b " * 400]
    assert "free text" in to_english(infer(values, "topei"))
    rows = json.loads(shapes(values, "signature"))
    assert [(row["shape"], row["count"]) for row in rows] == [("free text", 2), ("A-0", 1)]


def test_any_number_of_long_examples_add_one_shape():
    values = long_values("prose", 120)
    wider = widen(infer(column(sku, 50)), values)
    assert len(wider.shapes) == 2
    assert [score(wider, value) for value in (values[0], "AB-12")] == [1, 0]


@pytest.mark.parametrize("use", ["infer", "aggregate", "shapes", "widen"])
def test_a_value_past_the_limit_is_refused(use):
    with pytest.raises(LimitExceeded, match="100001 characters"):
        USES[use](["short", "x" * 100_001])
