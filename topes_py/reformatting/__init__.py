"""Mends a value that is written in another way than its format asks.

A mend changes how a value is written, never what it says. That a result fits the format does not
show this: "(1,500)" is one step from the valid "1,500". So every change is taken to alter the
meaning, unless it is on this list:

- `spacing`: spaces and invisible characters that a reader passes over, as in " AB-12 ".
- `punctuation`: separators that are only for the eye, as in "(415) 555-0123" or "KD 2041".
- `casing`: the case of a code or a listed word that was typed without regard to it, as "t4r 2b7".
- `reordering`: the order of parts that the format itself names in both orders.

No letter or digit is added or dropped, and the result scores 1. If the value could be mended in two
ways that group it differently, choosing one would be a guess, and there is no result.
"""

from topes_py.matching.matcher import score
from topes_py.model.format import Format
from topes_py.reformatting import casing, punctuation
from topes_py.reformatting.layouts import TooManyLayouts, layouts
from topes_py.reformatting.reordering import is_year_day_month, reorderings
from topes_py.reformatting.spacing import respacings, tidy

_LONGEST = 200  # A longer value is prose, and only its spaces are mended.


def reformat(fmt: Format, value: str) -> str | None:
    """The value as the format has it, or None if that could change what the value says."""
    for text in respacings(value):
        if score(fmt, text) == 1:
            return text
    value = tidy(value)
    if len(value) > _LONGEST:
        return None
    try:
        texts = reorderings(fmt, value) or _respellings(fmt, value)
    except TooManyLayouts:
        return None
    is_unambiguous = len({punctuation.words(text) for text in texts}) == 1
    return texts[0] if is_unambiguous and score(fmt, texts[0]) == 1 else None


def _respellings(fmt: Format, value: str) -> list[str]:
    """The layouts nearest to the value, if every one of them says what it says.

    An unsafe one is not just left out, since it shows that the value lacks something. "T5" is no
    more "T-5" than "T+5" where the format has both.
    """
    distances = {
        layout.text: punctuation.distance(value, layout.text)
        for shape in fmt.shapes
        if shape.usual and not is_year_day_month(shape)
        for layout in layouts(shape, value)
    }
    least = min(distances.values(), default=None)
    nearest = [text for text, distance in distances.items() if distance == least]
    are_safe = all(punctuation.is_safe(value, t) and casing.is_safe(value, t) for t in nearest)
    return nearest if are_safe else []
