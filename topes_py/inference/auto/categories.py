"""Reads a column as a list of its values, if they are categories."""

import re

from topes_py.inference import privacy
from topes_py.inference.auto import codes, nets, placeholders, vocabulary
from topes_py.inference.auto.evidence import (
    ENOUGH_ROWS,
    MANY_ROWS,
    NEARLY_ALL,
    has_letter,
)
from topes_py.inference.tally import Tally, rows, share, where, without
from topes_py.model.constraints import (
    ALMOST_ALWAYS,
    Literal,
)
from topes_py.model.format import Part, Shape

_MANY_STEMS = 5  # More than a column of quantities has units.


def fit(sample: Tally) -> Shape | None:
    values = without(sample, where(sample, placeholders.is_certain))
    if not values or share(values, has_letter) < NEARLY_ALL:
        return None
    _, members = vocabulary.calendar_set(values) or (None, vocabulary.closed_set(values))
    if not members or _are_quantities(members) or all(map(placeholders.is_likely, members)):
        return None
    if not privacy.may_list(members):
        return None
    listed = Literal(tuple(members), confidence=ALMOST_ALWAYS)
    [part] = nets.any_text(values).parts
    if len(members) > 1 and all(map(str.isalpha, members)) and rows(values) >= ENOUGH_ROWS:
        [code] = codes.fit(dict.fromkeys(members, MANY_ROWS)).parts
        part = Part((code.pattern,), code.name) if code.pattern.length.is_fixed else part
    rules = (rule for rule in part.constraints if not any(map(rule.is_broken_by, members)))
    return Shape((Part((*rules, listed), part.name),))


def _are_quantities(members: list[str]) -> bool:
    """Whether it is their digits that tell the members apart, as in "5 kg" and "6 kg"."""
    stems = {re.sub(r"\d+", "", member) for member in members}
    text = "".join(members)
    mostly_letters = sum(map(str.isalpha, text)) > 2 * sum(map(str.isdecimal, text))
    return len(stems) <= len(members) / 2 and not (len(stems) >= _MANY_STEMS and mostly_letters)
