"""Learning from an array of examples."""

import json
from collections.abc import Callable

from topes_py.errors import TopesError
from topes_py.inference import methods, topei, widening
from topes_py.inference.column import read_column
from topes_py.inference.signatures import Alignment, align
from topes_py.matching.examples import illustrate
from topes_py.model.quoting import excerpt
from topes_py.notation.printer import to_english
from topes_py.plpython import Examples, read

__all__ = ["infer", "shapes", "widen"]

_NOTATIONS: dict[str, Callable[[Alignment], str]] = {
    "signature": Alignment.signature,
    "english": lambda alignment: to_english(illustrate(topei.format_of(alignment))),
}


def infer(examples: Examples, method: str) -> str:
    return to_english(methods.infer(examples, method))


def widen(examples: Examples, english: str) -> str:
    return to_english(widening.widen(read(english), examples))


def shapes(examples: Examples, notation: str) -> str:
    if notation not in _NOTATIONS:
        hint = "Use 'signature' or 'english'."
        raise TopesError(f"there is no notation {excerpt(notation)}", hint=hint)
    column = read_column(examples)
    rows = [
        {
            "shape": _NOTATIONS[notation](alignment),
            "count": alignment.count,
            "share": alignment.count / column.size,
            "example": alignment.example(),
        }
        for alignment in align(column)
    ]
    return json.dumps(rows, ensure_ascii=False)
