"""The Python API, which `topes_py` exports.

What only one function needs is imported there, since the command starts through this module.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from topes_py.client import files
from topes_py.client.bulk import Checker, Outlier
from topes_py.errors import TopesError
from topes_py.inference import methods
from topes_py.interrupts import BATCH_SIZE
from topes_py.matching.examples import illustrate
from topes_py.model import format as model
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

# Strings and missing values. The missing values of pandas have types that cannot be named here.
Values = Iterable[object]


class Format:
    """A format. Get one from `infer`, `parse` or `load`; `str` gives it in English."""

    def __init__(self, definition: model.Format) -> None:
        self.definition = definition

    def check(self, value: str | None) -> float | None:
        """1 for a valid value, 0 for an invalid one, between for a questionable one.

        A missing value gives None.
        """
        text = _text(value)
        return None if text is None else self._checker.judge.score(text)

    def explain(self, value: str | None) -> str | None:
        """Why the value scores below 1, or None if it does not."""
        text = _text(value)
        verdict = None if text is None else self._checker.judge.verdict(text)
        return verdict.reason if verdict else None

    def reformat(self, value: str | None) -> str | None:
        """The value in the usual shape, or None if that could change what it says."""
        from topes_py.reformatting import reformat

        text = _text(value)
        return None if text is None else reformat(self.definition, text)

    def check_many(self, values: Values) -> list[float | None]:
        """What `check` gives for each value, but faster."""
        scores: list[float | None] = []
        for batch in _batches(values):
            found = [None if value is None else 1.0 for value in batch]
            for outlier in self._checker.outliers(batch):
                found[outlier.position] = outlier.score
            scores += found
        return scores

    def outliers(self, values: Values) -> Iterator[Outlier]:
        """The values that score below 1, in order, with their reasons."""
        start = 0
        for batch in _batches(values):
            for outlier in self._checker.outliers(batch):
                yield outlier._replace(position=start + outlier.position)
            start += len(batch)

    def to_english(self) -> str:
        return to_english(illustrate(self.definition))

    def to_xml(self) -> str:
        from topes_py.notation import xml

        return xml.to_xml(self.definition)

    def to_sql(self, expression: str) -> str:
        """A condition on the SQL expression that is true for scores above 0, in any PostgreSQL."""
        from topes_py.compiler import portable

        return portable.to_sql(self.definition, expression)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the format: as XML if the name ends in .xml, and otherwise in English."""
        path = Path(path)
        files.write_text(path, self.to_xml() if path.suffix.lower() == ".xml" else str(self))

    def __str__(self) -> str:
        return self.to_english()

    def __repr__(self) -> str:
        return f"topes_py.parse({self.to_english()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Format) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return parse, (self.to_english(),)

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.definition)


def infer(examples: Values, method: str = "auto") -> Format:
    """The format of the examples. Missing values are not examples."""
    return Format(methods.infer([value for batch in _batches(examples) for value in batch], method))


def parse(text: str) -> Format:
    """Read a format from English or from XML."""
    if text.lstrip("\ufeff \t\r\n").startswith("<"):
        from topes_py.notation import xml

        return Format(xml.from_xml(text))
    return Format(from_english(text))


def load(path: str | PathLike[str]) -> Format:
    """Read a format from a file, in English or in XML."""
    text = files.read_text(Path(path))
    try:
        return parse(text)
    except TopesError as error:
        message = f"{path}: {error.message}"
        raise type(error)(message, hint=error.hint, detail=error.detail) from None


def builtin(name: str) -> Format:
    """A ready-made format, such as "email"."""
    from topes_py import builtins

    return Format(builtins.load(name))


def _batches(values: Values) -> Iterator[list[Any]]:
    """Lists of strings and None."""
    if isinstance(values, str | bytes) or getattr(type(values), "columns", None) is not None:
        raise TopesError(
            f"the values are one {type(values).__name__}",
            hint="Give a list of strings, or one column of a table.",
        )
    # A column of pandas or Polars gives up its values much faster all at once.
    stream = iter(values.to_list() if hasattr(values, "to_list") else values)
    while batch := list(islice(stream, BATCH_SIZE)):
        is_plain = set(map(type, batch)) <= {str, type(None)}
        yield batch if is_plain else list(map(_text, batch))


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        message = f"the value is a whole {type(value).__name__}, not a string"
        raise TopesError(message, hint="Give a column to check_many or outliers.")
    if type(value).__name__ in ("NAType", "NaTType") or value != value:  # NaN differs from itself.
        return None
    raise TopesError(
        f"the value {value!r:.60} is of type {type(value).__name__}, not a string",
        hint="Read the column as text, so that it keeps its leading zeros: in pandas, dtype=str.",
    )
