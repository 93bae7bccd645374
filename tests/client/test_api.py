import doctest
import pickle

import pandas as pd
import polars as pl
import pytest

import topes_py

ZIP = topes_py.parse("5 digits")
VALUES = ["02134", None, "9801", ""]


def test_two_lines_infer_and_check():
    fmt = topes_py.infer(str(10007 + n * 397) for n in range(200))
    assert (fmt.check("50001"), fmt.check("5000x"), fmt.check(None)) == (1, 0, None)
    assert fmt.explain("50001") is None


@pytest.mark.parametrize(
    "column",
    [
        VALUES,
        pd.Series(VALUES, index=[9, 8, 7, 6]),
        pd.Series(["02134", float("nan"), "9801", ""], dtype=object),
        pd.Series(VALUES, dtype="string"),
        pd.Series(VALUES, dtype="category"),
        pd.Series(VALUES).to_numpy(),
        pl.Series(VALUES),
        pl.Series(VALUES, dtype=pl.Categorical),
    ],
)
def test_a_column_is_taken_as_it_is(column):
    assert ZIP.check_many(column) == [ZIP.check(value) for value in column] == [1, None, 0, 0]
    assert next(ZIP.outliers(column)) == (2, "9801", 0, "Part 1 has 4 digits; it must have 5.")
    assert topes_py.infer(column) == topes_py.infer(VALUES)


def test_positions_count_across_batches():
    assert [o.position for o in ZIP.outliers(["12345"] * 25_000 + ["x"])] == [25_000]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("12345", "one str"),
        (pd.DataFrame({"zip": VALUES}), "one DataFrame"),
        (pl.DataFrame({"zip": VALUES}), "one DataFrame"),
        (pd.Series([2134]), "of type int"),
        ([None], "nothing to learn from"),
    ],
)
def test_what_is_not_a_column_of_text_is_refused(values, message):
    with pytest.raises(topes_py.TopesError, match=message):
        topes_py.infer(values)


@pytest.mark.parametrize(("name", "start"), [("a.format", "Usually"), ("a.xml", "<")])
def test_a_format_is_saved_and_loaded(folder, name, start):
    ZIP.save(name)
    assert (folder / name).read_text().startswith(start)
    assert topes_py.load(name) == ZIP == pickle.loads(pickle.dumps(ZIP))


def test_the_scores_and_reasons_are_those_of_sql(db):
    english = 'Part 1 is 2 letters, often followed by "-". Part 2 is 3 digits.'
    db.save("f", english)
    fmt, values = topes_py.parse(english), ["ab-123", "ab123", "\u00e9b-123", "ab-12", "", None]
    assert fmt.check_many(values) == [db.score("f", value) for value in values]
    assert list(map(fmt.explain, values)) == [db.explain("f", value) for value in values]


def test_the_manual_is_true(pytestconfig):
    page = pytestconfig.rootpath / "docs" / "python.md"
    result = doctest.testfile(str(page), module_relative=False)
    assert result.attempted
    assert not result.failed


def test_a_column_in_place_of_a_value_is_named():
    with pytest.raises(topes_py.TopesError, match="a whole Series"):
        topes_py.parse("5 digits").check(pd.Series(["12345", "1"]))
