"""Random formats, and values that nearly fit them."""

from dataclasses import replace
from decimal import Decimal
from random import Random

from hypothesis import strategies as st

from topes_py.model.characters import DIGITS, NAMED_CLASSES, Characters
from topes_py.model.constraints import (
    Literal,
    Numeric,
    Pattern,
    Place,
    Side,
    Span,
    Substring,
    Wrapped,
)
from topes_py.model.format import Format, Part, Repeat, Shape
from topes_py.notation.parser import from_english
from topes_py.notation.printer import to_english

# Few enough to collide, and each troublesome to LIKE, a regex, a quote or normalization.
SIGNS = "-. _%\\'\"]^$\n"
FOREIGN = "\u00e9\u00c9\u0416\u4e2d\u0663\u00b2\u00a0\u0301\u212a\u201c\U0001f600"
ALPHABET = "0123569abfzABFZ" + SIGNS + FOREIGN


def sometimes(strategy, otherwise=None, one_in=4):
    return st.integers(1, one_in).flatmap(lambda n: strategy if n == one_in else st.just(otherwise))


def several(strategy, low, high):
    return st.lists(strategy, min_size=low, max_size=high).map(tuple)


confidences = st.sampled_from([100, 100, 0, 0, 90, 60, 50, 40, 10, 75, 1])
words = st.one_of(
    st.text("019aB", min_size=1, max_size=3), st.text(ALPHABET, min_size=1, max_size=3)
)
separators = several(st.one_of(st.sampled_from(SIGNS), st.sampled_from("-."), words), 1, 2)
spans = st.builds(
    lambda low, extra: Span(low, None if extra is None else low + extra),
    st.integers(1, 3),
    st.sampled_from([0, 0, 0, 1, 2, None, 12, 70]),
)
classes = st.one_of(
    st.just(DIGITS),
    several(
        st.one_of(st.sampled_from([n.characters for n in NAMED_CLASSES]), words.map(Characters.of)),
        1,
        3,
    ).map(Characters.union),
)
numbers = st.one_of(
    st.integers(-2, 130).map(Decimal), st.sampled_from(["2.5", "999", "1000"]).map(Decimal)
)
tests = st.one_of(
    st.builds(Pattern, classes, spans, confidence=confidences),
    st.builds(Literal, several(words, 1, 3), confidence=confidences),
    st.builds(Substring, several(words, 1, 2), st.sampled_from(Place), confidence=confidences),
    st.builds(
        lambda a, b, c: Numeric(min(a, b), max(a, b), confidence=c), numbers, numbers, confidences
    ),
    st.builds(Numeric, numbers, st.none(), st.booleans(), confidence=confidences),
    st.builds(Numeric, st.none(), numbers, st.booleans(), confidence=confidences),
)
wrappings = st.builds(
    Wrapped, separators, st.sampled_from(Side), confidence=st.one_of(st.just(100), confidences)
)


@st.composite
def parts(draw, name):
    pattern = draw(st.one_of(st.builds(Pattern, classes, spans).map(lambda p: (p,)), st.just(())))
    constraints = pattern + draw(several(tests, 0, 2)) + draw(several(wrappings, 0, 2))
    optional = draw(sometimes(st.just(True), False))
    return Part(constraints, name, optional, draw(sometimes(st.builds(Repeat, spans, separators))))


fixed_parts = st.builds(
    lambda characters, width, rules, sides: Part(
        (Pattern(characters, Span(width, width)), *rules, *sides)
    ),
    classes,
    st.integers(1, 3),
    several(tests, 0, 2),
    several(wrappings.map(lambda w: replace(w, texts=w.texts[:1])), 0, 1),
)
# These compile without a regex, and are rare among the others.
fixed_shapes = st.builds(Shape, several(fixed_parts, 1, 3), st.sampled_from([True, True, False]))
# So are shapes of one part, which have rules of their own.
repeated_shapes = st.builds(
    lambda characters, length, rules, repeat, usual: Shape(
        (Part((Pattern(characters, length), *rules), repeat=repeat),), usual
    ),
    classes,
    st.one_of(st.just(Span()), spans),
    several(st.one_of(tests, st.builds(Pattern, classes, confidence=confidences)), 0, 1),
    st.one_of(st.none(), st.builds(Repeat, st.sampled_from([Span(), Span(3, 3)]), separators)),
    st.booleans(),
)


@st.composite
def shapes(draw):
    names = draw(
        st.permutations([None, None, None, "day", "area code 2", "ZIP", 'is "odd"', "value"])
    )
    chosen = tuple(draw(parts(name)) for name in names[: draw(st.integers(1, 3))])
    example = draw(sometimes(st.text(ALPHABET + ": ", min_size=1, max_size=6)))
    return Shape(chosen, draw(sometimes(st.just(False), True)), example)


formats = st.builds(
    Format,
    several(st.one_of(shapes(), fixed_shapes, repeated_shapes), 1, 2),
    st.sampled_from([0, 0, 100, 10, 25]),
    several(st.sampled_from(["free text: few rules.", 'a "note", <U+0041> & more']), 0, 1),
)


def _text_for(part, rng):
    pattern = part.pattern
    members = [c for c in ALPHABET if c in pattern.characters] or sorted(pattern.characters.listed)
    if rng.random() < 0.7:
        members = [c for c in members if c.isascii()] or members
    size = rng.randint(pattern.length.low, pattern.length.cap(pattern.length.low + 2))
    text = "".join(rng.choices(members, k=size + (rng.random() < 0.05)))
    match rng.choice([None, *part.tests]):
        case Literal(texts):
            return rng.choice(texts)
        case Substring(texts, place):
            piece = rng.choice(texts)
            rest = text[len(piece) :]
            return rest + piece if place is Place.END else piece + rest
        case Numeric() as numeric:
            return str(rng.choice(numeric.bounds) + rng.randint(-1, 1)).zfill(size)
    return text


def value_near(fmt, rng):
    """A value built from one of the format's shapes, and sometimes then damaged."""
    value = ""
    for part in rng.choice(fmt.shapes).parts:
        if part.optional and rng.random() < 0.4:
            continue
        count = rng.randint(part.count.low, part.count.cap(part.count.low + 1))
        between = rng.choice(part.between or [""])
        value += rng.choice(part.before.separators or [""])
        value += between.join(_text_for(part, rng) for _ in range(count))
        value += rng.choice(part.after.separators or [""])
    if rng.random() < 0.3:
        at = rng.randint(0, len(value))
        value = value[:at] + rng.choice(["", *ALPHABET]) + value[at + rng.randint(0, 1) :]
    return value


def with_values(count):
    return st.builds(
        lambda fmt, seed: (fmt, [value_near(fmt, Random(seed + n)) for n in range(count)]),
        formats,
        st.integers(0, 10**6),
    )


# Editions of Unicode differ on these: two letters, an ideograph, a digit, an emoji, a mark.
_RECENT = str.maketrans(
    "\u00e9\u0416\u4e2d\u0663\U0001f600\u00b2", "\u0295\ua7cb\U0002ebf0\U00011f50\U0001fae9\u0897"
)


def with_recent_values(count):
    def recent(case):
        fmt, values = case
        english = to_english(fmt).translate(_RECENT)
        return from_english(english), [value.translate(_RECENT) for value in values]

    return with_values(count).map(recent)
