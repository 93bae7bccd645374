import re

from hypothesis import given
from hypothesis import strategies as st

from topes_py.compiler.numbers import range_regexes


@given(st.integers(0, 999), st.integers(0, 999))
def test_range_regexes_match_just_their_range(a, b):
    first, last = sorted((a, b))
    regex = re.compile("|".join(range_regexes(f"{first:03}", f"{last:03}")))
    assert [n for n in range(1000) if regex.fullmatch(f"{n:03}")] == list(range(first, last + 1))
