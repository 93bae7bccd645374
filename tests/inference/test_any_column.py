"""Whatever a column holds, each way to learn from it gives a format that reads back."""

import json
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests import strategies
from tests.inference.columns import KINDS, day, digits, sentence, word
from topes_py import profiling
from topes_py.errors import NothingToLearn
from topes_py.inference.methods import infer
from topes_py.inference.sketch import merge
from topes_py.inference.widening import widen
from topes_py.matching.matcher import score
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english
from topes_py.plpython.inference import shapes

DATE_RANGES = ["26-jul-2021 to 30-jul-2021", "23-aug-2021 to 27-aug-2021"]
RIGHT_ALIGNED = [" -143.026", " -166.552", "  122.870", "   99.345", "   75.818"]

ODDITIES = (
    strategies.ALPHABET
    + "\t\r\x01\x1b\x7f\x85\u200b\u200d\u202e\u2028\ufeff\U0010ffff"  # Controls and invisibles.
    + "\u0338\u20e3\ufe0f\u093f\u0344\u0958\u1100\u1161\u0130\u00df\u01c5\uff11\u00bd"
    + ":,;/@()<=+"
)
DATE_STYLES = ["%d-%b-%Y", "%B %d, %Y", "%a %d %b", "%Y%m%d", "%m/%d/%y", "%A", "%H:%M:%S"]
WORDS = ["n/a", "None", "unknown", "to", "May", "open", "<U+0041>", "Note:", "like", '""', "1e5"]

odd_texts = st.text(ODDITIES, max_size=3)
# A maker gives one value of a column each time that it is called with a Random.
plain_makers = st.one_of(
    st.sampled_from([make for make, *_ in KINDS.values()] + [word, sentence]),
    st.sampled_from(DATE_STYLES).map(lambda style: lambda r: f"{day(r):{style}}"),
    st.sampled_from(["9.3f", "<8.1f", "+,.2f", "08.2f", ".2e", "6.0f", ".0%"]).map(
        lambda style: lambda r: f"{r.gauss(0, 150):{style}}"
    ),
    st.sampled_from([1, 2, 4, 9, 45]).map(lambda size: lambda r: digits(r, size)),
    st.lists(odd_texts | st.sampled_from(WORDS), min_size=1, max_size=4).map(
        lambda texts: lambda r: r.choice(texts)
    ),
    st.text(ODDITIES, min_size=1, max_size=6).map(
        lambda letters: lambda r: "".join(r.choices(letters, k=r.randint(1, 6)))
    ),
)
dividers = st.sampled_from(["", " ", " to ", "-", ", ", "/", ".", "  "]) | odd_texts


def compounds(makers):
    def joined(divider, some):
        return lambda r: divider.join(make(r) for make in some)

    return st.one_of(
        st.builds(joined, dividers, st.lists(makers, min_size=2, max_size=3)),
        st.builds(lambda d, make, n: joined(d, [make] * n), dividers, makers, st.integers(2, 3)),
        st.builds(lambda a, make, b: lambda r: a + make(r) + b, odd_texts, makers, odd_texts),
        st.builds(lambda make, n: lambda r: make(r).rjust(n), makers, st.integers(2, 12)),
        st.builds(
            lambda make, case: lambda r: case(make(r)),
            makers,
            st.sampled_from([str.upper, str.lower]),
        ),
    )


makers = st.recursive(plain_makers, compounds, max_leaves=4)


@st.composite
def structured_columns(draw):
    rng = Random(draw(st.integers(0, 99)))
    values = []
    for make in draw(st.lists(makers, min_size=1, max_size=3)):
        made = [make(rng) for _ in range(draw(st.sampled_from([1, 2, 5, 12, 40])))]
        if parts := draw(strategies.sometimes(st.sampled_from([11, 70, 260]), one_in=12)):
            divider = draw(dividers)
            made = [divider.join([value[:20]] * parts) for value in made[:3]]
        values += made * draw(st.sampled_from([1, 1, 6, 30]))
    return values


any_texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
columns = st.one_of(structured_columns(), structured_columns(), st.lists(any_texts, max_size=8))


def read_back(fmt):
    english = to_english(fmt)
    assert to_english(from_english(english)) == english
    return from_english(english)


@given(columns)
@example(DATE_RANGES)
@example(RIGHT_ALIGNED)
def test_inference_gives_a_format_that_reads_back(values):
    learners = [infer, lambda v: infer(v, "topei"), lambda v: merge([], v).format()]
    if not any(values):
        assert profiling.profile(values).format is None
        for learn in learners:
            with pytest.raises(NothingToLearn):
                learn(values)
        return
    for learn in (*learners, lambda v: profiling.profile(v).format):
        fmt = read_back(learn(values))
        assert any(score(fmt, value) for value in set(values) if value)
    for row in json.loads(shapes(values, "english")):
        from_english(row["shape"])
    assert sum(row["count"] for row in json.loads(shapes(values, "signature"))) == sum(
        map(bool, values)
    )


@settings(max_examples=settings().max_examples // 4)  # Each widens by up to a hundred values.
@given(structured_columns().filter(any), columns, st.sampled_from(["auto", "topei"]))
def test_widening_gives_a_format_that_reads_back(values, examples, method):
    wider = read_back(widen(infer(values, method), examples))
    assert [value for value in set(examples) if score(wider, value) < 1] == []


@pytest.mark.parametrize("values", [DATE_RANGES, RIGHT_ALIGNED])
def test_ranges_of_dates_and_padded_numbers_are_valid(values):
    assert {score(infer(values), value) for value in values} == {1}
