"""Moves a value from one shape to another where the format gives their parts the same names.

With a "day/month/year" shape beside its usual "year-month-day", the format itself says that
"23/04/2020" is "2020-04-23". Names say nothing of signs, though: the amount in "(1500)" is also the
amount in "1500". So both shapes must have only plain separators, and only between their parts.
"""

from topes_py.model.format import Format, Shape
from topes_py.reformatting.layouts import layouts

_PLAIN = {"", " ", "-", "/", ".", ":", ",", ", "}


def reorderings(fmt: Format, value: str) -> list[str]:
    """The value in each usual shape that suits it, by each reading that it has."""
    sources = [(shape, parts) for shape in fmt.shapes for parts in _readings(shape, value)]
    # Any shape in several parts that the value fits may tell of another order.
    if not all(_is_named_and_plain(shape) or len(parts) == 1 for shape, parts in sources):
        return []
    targets = [shape for shape in fmt.shapes if shape.usual and _is_named_and_plain(shape)]
    return [
        text
        for source, parts in sources
        for target in targets
        if len(parts) > 1 and _are_one_thing(_names(source), _names(target))
        for text in _written(target, dict(zip(_names(source), parts, strict=True)))
    ]


def is_year_day_month(shape: Shape) -> bool:
    """Such a shape would take 2020-03-04, which by custom is in March, for a day in April."""
    return _names(shape)[:3] == ["year", "day", "month"]


def _readings(shape: Shape, text: str) -> list[tuple[str, ...]]:
    """The ways to cut the text, as it stands, into the shape's parts."""
    return [layout.parts for layout in layouts(shape, text) if layout.text == text]


def _is_named_and_plain(shape: Shape) -> bool:
    parts = shape.parts
    if not all(part.name and not part.repeat and not part.optional for part in parts):
        return False
    sides = [side.flawless for part in parts for side in (part.before, part.after)]
    return sides[0] == sides[-1] == ("",) and all(_PLAIN.issuperset(side) for side in sides)


def _names(shape: Shape) -> list[str]:
    return [part.name.casefold() for part in shape.parts if part.name]


def _are_one_thing(source: list[str], target: list[str]) -> bool:
    """Two parts in one order may differ by their separator alone, as 1-2, 1/2 and 1.2 do."""
    return sorted(source) == sorted(target) and (len(source) > 2 or source != target)


def _written(shape: Shape, texts: dict[str, str]) -> list[str]:
    """The shape with these texts for its parts, if it reads back so: 1 and 11 do not as "111"."""
    parts = tuple(texts[name] for name in _names(shape))
    written = (layout.text for layout in layouts(shape, " ".join(parts)))
    return [text for text in written if _readings(shape, text) == [parts]]
