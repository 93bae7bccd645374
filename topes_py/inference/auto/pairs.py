"""Reads two decimal numbers side by side, as coordinates are written."""

from dataclasses import replace

from topes_py.inference.auto import quantities
from topes_py.inference.auto.evidence import NEARLY_ALL, Fit
from topes_py.inference.tally import Tally, rows, summed, where
from topes_py.model.constraints import Literal
from topes_py.model.format import Part

_DIVIDERS = (", ", "; ", ",", ";", " ")


def fit(values: Tally) -> Fit | None:
    dotted = where(values, lambda value: value.count(".") == 2)
    for divider in _DIVIDERS:
        divided = {value: n for value, n in dotted.items() if value.count(divider) == 1}
        if rows(divided) >= NEARLY_ALL * rows(values):
            return _fit(divided, divider)
    return None


def _fit(values: Tally, divider: str) -> Fit | None:
    halves = {value: value.split(divider) for value in values}
    first, second = (
        quantities.fit(summed((halves[value][side], n) for value, n in values.items()))
        for side in (0, 1)
    )
    if not (first and second):
        return None
    middle = Part((Literal((divider,)),), "divider")
    return Fit(
        (*_named("first", first), middle, *_named("second", second)),
        where(values, lambda v: halves[v][0] in first.covered and halves[v][1] in second.covered),
    )


def _named(which: str, number: Fit) -> list[Part]:
    return [replace(part, name=f"{which} {part.name}") for part in number.parts]
