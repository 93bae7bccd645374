"""A format as a condition for a database that does not have the extension.

It is true for exactly the values that score above 0, so only firm constraints count. Each becomes
a lookahead at the start of its part. That is exact only if the lookahead can tell where the part
ends: by its length, or because none of its characters can come next. Anything else is refused.

A value with a recent character is judged by the newest edition of Unicode alone, since each of the
others would need its own copy of the tables. So it may be refused here and still score above 0.
"""

from collections.abc import Iterable, Sequence

from topes_py import limits
from topes_py.compiler.folding import Folding
from topes_py.compiler.numbers import allowed_regexes, widest_bound
from topes_py.compiler.spelling import quantifier
from topes_py.compiler.syntax import literal
from topes_py.errors import TopesError
from topes_py.matching import editions
from topes_py.model import phrases
from topes_py.model.characters import DIGITS, LETTER_KINDS, kind_of
from topes_py.model.constraints import (
    Constraint,
    Listed,
    Numeric,
    Pattern,
    Place,
    Span,
    Substring,
    choices,
    satisfies,
)
from topes_py.model.format import Format, Part, Sequel, Shape
from topes_py.model.text import bases_of, is_mark

_MOST_COUNTED = 255  # PostgreSQL's limit for a count in a regex.
_MOST_STATES = 4_000  # Well below where it gives up on a regex as too complex.
_MOST_WIDTHS = 20  # Each length of a part that runs into the next is an alternative of its own.
_NOTHING = "(?=a)b"
_MARKED_LETTERS = frozenset(bases_of("Q\u0301q\u0301\u4e00\u0301"))


class NotPortable(TopesError):
    """A format that no plain SQL is sure to match exactly."""

    sqlstate = "0A000"  # feature_not_supported

    def __init__(self, detail: str, hint: str) -> None:
        super().__init__("the format cannot be written as plain SQL", detail=detail, hint=hint)


def to_sql(fmt: Format, expression: str) -> str:
    """`expression` is SQL, and is written into the result as it is. NULL gives NULL."""
    text = f'({expression})::text COLLATE "C"'
    fmt = editions.newest(fmt)
    folding = _folding(fmt)
    folded = folding.sql(text)
    matches = [_condition(shapes, folding, folded) for shapes in _batches(fmt.shapes)]
    empty = f"{text} = '' OR " if fmt.empty else f"{text} <> '' AND "
    return f"({empty}length({text}) <= {limits.VALUE_LENGTH.most} AND ({' OR '.join(matches)}))"


def _folding(fmt: Format) -> Folding:
    parts = [part for shape in fmt.shapes for part in shape.parts]
    rules = [rule for part in parts for rule in _firm(part)]
    texts = [text for rule in rules if isinstance(rule, Listed) for text in rule.texts]
    for part in parts:
        texts += [*part.before.separators, *part.between, *part.after.separators]
    classes = {rule.characters for rule in rules if isinstance(rule, Pattern)}
    classes |= {part.pattern.characters for part in parts}
    explicit = [c for part in parts for c in part.constraints if isinstance(c, Pattern)]
    named = set("".join(texts)).union(*(characters.listed for characters in classes))
    if any(map(is_mark, named)) or any(p.characters.listed & _MARKED_LETTERS for p in explicit):
        raise NotPortable(
            "It names a combining mark, or a letter that has one.",
            'Use a class such as "letters" in its place.',
        )
    return Folding(classes, named)


def _firm(part: Part) -> list[Constraint]:
    return [rule for rule in part.tests if rule.is_firm]


def _batches(shapes: Sequence[Shape]) -> list[list[Shape]]:
    """As many shapes to a regex as it can hold, and one that is too large by itself."""
    batches: list[list[Shape]] = []
    for shape in shapes:
        if not batches or sum(map(_states, [*batches[-1], shape])) > _MOST_STATES:
            batches.append([])
        batches[-1].append(shape)
    return batches


def _states(shape: Shape) -> int:
    def size(part: Part) -> int:
        texts = (t for rule in _firm(part) if isinstance(rule, Listed) for t in rule.texts)
        lengths = [
            rule.length for rule in (part.pattern, *_firm(part)) if isinstance(rule, Pattern)
        ]
        return sum(length.high or length.low for length in lengths) + sum(map(len, texts))

    return sum(size(part) * (part.count.high or part.count.low + 1) for part in shape.parts)


def _condition(shapes: list[Shape], folding: Folding, folded: str) -> str:
    if _states(shapes[0]) > _MOST_STATES:
        return _without_counting(shapes[0], folding, folded)
    regex = _either(
        "".join(
            _Part(part, index, sequel, folding).regex()
            for index, (part, sequel) in enumerate(zip(shape.parts, shape.sequels, strict=True))
        )
        for shape in shapes
    )
    return f"{folded} ~ {literal(f'^{regex}$')}"


def _without_counting(shape: Shape, folding: Folding, folded: str) -> str:
    """For a large shape that is one long text, or one long list."""
    part, *others = shape.parts
    rules, bare = _firm(part), part.before.separators == part.after.separators == ("",)
    if bare and not others and not part.repeat:
        if not rules:
            length, members = part.pattern.length, folding.members(part.pattern.characters)
            return (
                f"length({folded}) BETWEEN {length.low} AND {length.cap(limits.VALUE_LENGTH.most)}"
                f" AND {folded} ~ {literal(f'^{folding.bracket(members)}+$')}"
            )
        if (texts := _choices(part)) is not None:
            normal = folded if folding.is_needed else f"normalize({folded}, NFC)"
            return f"{normal} = ANY (ARRAY[{', '.join(map(literal, texts))}]::text[])"
    raise NotPortable(
        "A shape is too large for a regular expression.",
        'Say "1 or more" in place of a large count, or shorten a long list.',
    )


def _choices(part: Part) -> list[str] | None:
    return choices([part.pattern, *_firm(part)])


class _Part:
    def __init__(self, part: Part, index: int, sequel: Sequel, folding: Folding) -> None:
        self._part = part
        self._subject = phrases.subject(part, index)
        self._folding = folding
        self._members = folding.members(part.pattern.characters)
        self._one = folding.bracket(self._members)
        self._is_delimited = not self._members & folding.members(sequel.characters)

    def regex(self) -> str:
        part = self._part
        text = self._occurrence()
        if part.count.high != 1:
            high = part.count.high and part.count.high - 1
            text += _counted(f"(?:{self._one_of(part.between)}{text})", part.count.low - 1, high)
        text = self._one_of(part.before.separators) + text + self._one_of(part.after.separators)
        return f"(?:{text})?" if part.optional else text

    def _occurrence(self) -> str:
        length, rules = self._part.pattern.length, _firm(self._part)
        if (texts := _choices(self._part)) is not None:
            return self._one_of(texts)
        if not rules or (self._is_delimited and not length.is_fixed):
            return self._looking_ahead(rules, None) + _counted(self._one, length.low, length.high)
        if length.high is None or length.high - length.low >= _MOST_WIDTHS:
            raise NotPortable(
                f"{self._subject} has constraints, and could end almost anywhere.",
                "Give it a length, or a separator that it cannot hold.",
            )
        return _either(
            self._looking_ahead(rules, width) + _counted(self._one, width, width)
            for width in range(length.low, length.high + 1)
        )

    def _looking_ahead(self, rules: list[Constraint], width: int | None) -> str:
        """With no width, the part runs as far as its characters do."""
        end = "" if width else f"(?!{self._one})"
        lookaheads = ""
        for rule in rules:
            if isinstance(rule, Numeric):
                lookaheads += f"(?={self._number(rule, width)}{end})"
            else:
                lookaheads += (
                    f"(?{'=' if rule.is_expected else '!'}{self._holds(rule, width)}{end})"
                )
        return lookaheads

    def _holds(self, rule: Constraint, width: int | None) -> str:
        if isinstance(rule, Pattern):
            members = self._members & self._folding.members(rule.characters)
            length = Span(width, width) if width else rule.length
            if not members or length.low not in rule.length:
                return _NOTHING
            return _counted(self._folding.bracket(members), length.low, length.high)
        assert isinstance(rule, Listed)
        texts = [t for t in rule.texts if set(t) <= self._members and len(t) <= (width or len(t))]
        if not isinstance(rule, Substring):
            return self._one_of([text for text in texts if len(text) == (width or len(text))])
        return _either(self._containing(text, rule.place, width) for text in texts)

    def _containing(self, text: str, place: Place, width: int | None) -> str:
        marked = self._part.pattern.characters.kinds & LETTER_KINDS
        if place is not Place.END and kind_of(text[-1]) in marked:
            # The text would also be found in a letter with marks, which folding hides.
            raise NotPortable(
                f"{self._subject} is searched for letters, and may hold those of any script.",
                'Say "ASCII letters" for this part, or soften the constraint to "almost always".',
            )
        room = width and width - len(text)
        least = (room or 0) if place is Place.END else 0
        lead = "" if place is Place.START else _counted(self._one, least, room)
        rest = "" if width or place is Place.END else f"{self._one}*"
        return lead + self._folding.spell(text) + rest

    def _number(self, rule: Numeric, width: int | None) -> str:
        """Matches the texts that do not break the rule."""
        if self._part.pattern.characters != DIGITS:
            raise NotPortable(
                f"{self._subject} has a numeric constraint, and is not simply digits.",
                "Make the sign and the decimals parts of their own, or soften the constraint.",
            )
        if width:
            return _either(allowed_regexes([rule], width))
        widest = widest_bound([rule])
        options = [regex for n in range(1, widest + 1) for regex in allowed_regexes([rule], n)]
        if satisfies(str(10**widest), [rule]):
            options.append(f"[1-9][0-9]{{{widest},}}")
        return "0*" + _either(options)

    def _one_of(self, texts: Sequence[str]) -> str:
        return _either(map(self._folding.spell, texts))


def _either(options: Iterable[str]) -> str:
    options = list(dict.fromkeys(options)) or [_NOTHING]
    return f"(?:{'|'.join(options)})" if len(options) > 1 else options[0]


def _counted(atom: str, low: int, high: int | None) -> str:
    if max(low, high or 0) > _MOST_COUNTED:
        first = min(low, _MOST_COUNTED)
        most = first if high is None else _MOST_COUNTED
        return _counted(atom, first, most) + _counted(atom, low - first, high and high - most)
    return atom + quantifier(low, high)
