"""The ways in: a format by one of the methods, or the list of a column's shapes."""

from collections.abc import Callable, Sequence

from topes_py.errors import TopesError
from topes_py.inference import topei
from topes_py.inference.column import Column, read_column
from topes_py.matching.examples import illustrate
from topes_py.model.format import Format
from topes_py.model.phrases import either
from topes_py.model.quoting import excerpt

METHODS: dict[str, Callable[[Column], Format]] = {"auto": topei.infer, "topei": topei.infer}


def infer(examples: Sequence[str | None], method: str = "auto") -> Format:
    if method not in METHODS:
        hint = f"Use {either([repr(name) for name in METHODS])}."
        raise TopesError(f"there is no inference method {excerpt(method)}", hint=hint)
    return illustrate(METHODS[method](read_column(examples)))
