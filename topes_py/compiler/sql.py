"""A format's score as a SQL expression over `value`.

The expression proves the score where that is cheap, and hands every other value to the matcher.
So a proof has to be sound, but need not be complete.
"""

from topes_py import limits
from topes_py.compiler import layouts, regexes, syntax
from topes_py.compiler.alphabets import ASCII, UNICODE
from topes_py.compiler.layouts import Layout
from topes_py.compiler.regexes import Regex
from topes_py.compiler.syntax import SIZE, TEXT, VALUE, all_of, any_of, literal
from topes_py.model.constraints import Wrapped
from topes_py.model.format import Format, Shape

_BEYOND_PROOF = any_of(
    [
        f"{VALUE} IS NULL",
        f"{SIZE} > {limits.VALUE_LENGTH.most}",
        f"{TEXT} ~ " + literal(r"[^\x01-\x7f]"),
    ]
)


_UNPROVEN = "2::float8"  # Above every score, so that it wins among the shapes.
# A product of this many penalties has no more digits than the matcher keeps.
_MOST_PENALTIES = 5


def score_expression(fmt: Format, otherwise: str) -> str:
    """The score of any value. `otherwise` is an expression for those that it cannot settle."""
    best = f"GREATEST({', '.join(map(_shape_score, fmt.shapes))})"
    return _case(
        (any_of(_flawless(shape) for shape in fmt.shapes if shape.usual), _float(1)),
        (f"{SIZE} = 0", _float(fmt.empty / 100)),
        (_BEYOND_PROOF, otherwise),
        otherwise=f"COALESCE(NULLIF({best}, {_UNPROVEN}), {otherwise})",
    )


def unicode_proof(fmt: Format) -> str:
    """True only for valid values, in a UTF8 database."""
    found = (regexes.flawless(shape, UNICODE) for shape in fmt.shapes if shape.usual)
    return any_of(map(_matches, found))


def _flawless(shape: Shape) -> str:
    layout = layouts.layout_of(shape)
    return layout.flawless if layout else _matches(regexes.flawless(shape, ASCII))


def _shape_score(shape: Shape) -> str:
    """The score by one shape, for an ASCII value that is not flawless by a usual one."""
    layout = layouts.layout_of(shape)
    cases = [] if shape.usual else [(_flawless(shape), _float(shape.score))]
    soft = [c for part in shape.parts for c in part.constraints if not c.is_firm]
    settled = not soft and (layout is not None or regexes.flawless(shape, ASCII).exact)
    if layout and (product := _product(shape, layout)):
        cases.append((layout.frame, product))
        settled = not any(isinstance(constraint, Wrapped) for constraint in soft)
    if not settled:
        cases.append((_matches(regexes.possible(shape, ASCII)), _UNPROVEN))
    return _case(*cases, otherwise=_float(0))


def _product(shape: Shape, layout: Layout) -> str | None:
    """The score of a value that fits the frame, if there are soft tests and one way to read it."""
    factors = [
        _case((condition, "1"), otherwise=str(test.penalty))
        for test, condition in layout.tests
        if not test.is_firm
    ]
    sides = (side for part in shape.parts for side in (part.before, part.after))
    # Leaving a separator out shortens the value, but a longer one could make up for that.
    one_reading = all(set(side.separators) <= {*side.flawless, ""} for side in sides)
    if not one_reading or not 0 < len(factors) <= _MOST_PENALTIES:
        return None
    firm = all_of(condition for test, condition in layout.tests if test.is_firm)
    product = " * ".join([str(shape.score), *factors])
    return _case((firm, f"({product})::float8"), otherwise=_float(0))


def _case(*cases: tuple[str, str], otherwise: str) -> str:
    arms = [f"WHEN {when} THEN {then}" for when, then in cases if when != syntax.FALSE]
    return f"CASE {' '.join(arms)} ELSE {otherwise} END" if arms else otherwise


def _float(number: float) -> str:
    return f"{number}::float8"


def _matches(regex: Regex) -> str:
    if regex.pattern is None:
        return syntax.FALSE
    anchored = literal(f"^{regex.pattern}$")
    return all_of([f"{SIZE} BETWEEN 1 AND {regex.longest}", f"{TEXT} ~ {anchored}"])
