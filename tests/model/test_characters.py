from hypothesis import given

from tests import strategies
from topes_py.model.characters import DIGITS, LETTERS, Characters
from topes_py.model.phrases import class_name


@given(strategies.classes, strategies.classes)
def test_set_operations_agree_with_membership(a, b):
    for character in strategies.ALPHABET:
        assert (character in a | b) == (character in a or character in b)
        assert (character in a & b) == (character in a and character in b)
    assert a & b <= a <= a | b


@given(strategies.classes)
def test_decomposing_loses_nothing(characters):
    named, rest = characters.decompose()
    assert Characters.union(n.characters for n in named) | Characters.of(rest) == characters


def test_a_class_gets_its_plainest_name():
    assert class_name(LETTERS | DIGITS | Characters.of("-")) == 'letters, digits or "-"'
    assert class_name(DIGITS | Characters.of("abcdef")) == "lowercase hex digits"
