"""Decides what a format may quote from a column. Every role can read a format.

A format quotes only what is no one's own. Rows cannot show that, since one person can fill any
number of them: a value is one witness, however often it stands. So a whole value is quoted only if
it is a label, such as "shipped" or "NY", and not a name, an address or a number that someone has.
A piece of a value, such as the "INV" of "INV-20417", must also have five witnesses.

Some texts identify someone wherever they stand. Others only look as if they might: "Lincoln" is a
person among "Alice" and "Omar", but not among "Omaha" and "Tulsa". Those are judged as a set.
"""

import re
from collections.abc import Collection, Mapping

from topes_py.inference.lexicon import is_common, is_name, starts_oddly, words_of
from topes_py.inference.sample import LONGEST_READ

WITNESSES = 5  # A piece that so many distinct values share is none of theirs.

_EVERYONES = frozenset({"com", "edu", "gov", "net", "org"})  # These need no witnesses.
_PLAIN_NUMBER = re.compile(
    r"""^ \d{1,3} $                         # 42, with nothing else
      | ^ (?P<words> \D* ) \b (19|20)\d\d $ # 2031, or Spring 2031
      | \b \d{1,3} ( ,? (000|999) )+ \b     # 25,000 and 49,999, as the ends of a bracket are
    """,
    re.VERBOSE,
)
_IDENTIFIER = re.compile(
    r"""\S @ \S | ^ @ \w                    # ann@example.org or @ann
      | \d{5} | \d ( \W{0,2} \d ){6}        # an account, a card or a phone
      | \d ( \. \d+ ){3}                    # 10.0.0.7
      | ( \d [a-z] \S* ){3}                 # a key, such as 1b9d6bcd
      | \b p \.? o \.? [ ] box [ ] \d       # PO Box 7, or 12 Main St
      | \b \d+ [a-z]? ,? ( [ ] \S+ ){1,3} [ ]
        ( st | street | rd | road | ave | avenue | ln | lane | dr | drive | blvd | boulevard | way
        | ct | court | pl | place | sq | square | terrace | circle | crescent | highway ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LIKE_AN_IDENTIFIER = re.compile(
    r"""\d{3}                               # EMP-042
      | [a-z]{3} [._]? \d\d                 # shadow99
      | ( [a-z\d] [A-Z] \S* ){3}            # xKfQ7Zp
      | ^ \d\d ( [ ] [A-Z] \w+ ){2}         # 12 Maple Grove
      | ^ \d+ , [ ]                         # 66, rue du Four
      | ^ ( Mr | Mrs | Ms | Dr | Prof ) \.? [ ] [A-Z]
    """,
    re.VERBOSE,
)
# "Howard County" is named after someone, and is no one.
_PLACE = re.compile(
    r"""\D+ [ ] ( county | parish | borough | township | city | district | region | province
                | island | valley | river | airport | station | hospital | school | university )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_RUN = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_CODE = 6  # In letters and digits, as "CO2" and "en-US" are.
_LONGEST_WORD = 15


def may_list(values: Collection[str]) -> bool:
    """Whether the values are labels. The answer is one for all, so that none stands out."""
    if any(map(_identifies, values)):
        return False
    # "Brown" and "Rose" are as much names as words, so they tell nothing about the set.
    telling = [value for value in values if not _is_name_and_word(value)]
    return not telling or 2 * sum(map(_looks_personal, telling)) < len(telling)


def may_quote(pieces: Mapping[str, Collection[str]]) -> bool:
    """Whether pieces of values may be quoted, given the distinct values that have each."""
    rare = (pieces[piece] for piece in pieces.keys() - _EVERYONES if len(pieces[piece]) < WITNESSES)
    return may_list(pieces) and may_list({value for values in rare for value in values})


def _identifies(text: str) -> bool:
    if len(text) > LONGEST_READ or _IDENTIFIER.search(_without_plain_numbers(text)):
        return True
    words = words_of(text)
    is_full_name = sum(map(is_name, words)) > max(len(words) / 2, 1)
    return is_full_name and not all(map(is_common, words)) and not _is_known(text, words)


def _is_known(text: str, words: list[str]) -> bool:
    """Whether it is a common word or a place, as "Costa Rica" is, whatever its pieces are."""
    return is_common("".join(words)) or _PLACE.fullmatch(text) is not None


def _without_plain_numbers(text: str) -> str:
    return _PLAIN_NUMBER.sub(r"\g<words>", text)


def _is_name_and_word(text: str) -> bool:
    return is_name(text.casefold()) and is_common(text.casefold())


def _looks_personal(text: str) -> bool:
    if _LIKE_AN_IDENTIFIER.search(_without_plain_numbers(text)):
        return True
    words = words_of(text)
    if _is_known(text, words):
        return False
    if "://" in text and words and not is_common(words[-1]):  # A link to someone's page.
        return True
    uncommon = [word for word in words if not is_common(word)]
    if any(map(str.isdecimal, text)):
        # Among digits, a few letters are a code. More may be a street, as in "Kerkstraat 7".
        is_named = len(words) <= 5 and any(len(word) > 4 for word in uncommon)
        is_plain = any(is_common(word) and len(word) > 2 for word in words)
    else:
        is_run_together = " " not in text and not text.istitle()
        is_named = any(is_name(w) or (is_run_together and _is_user_name(w)) for w in uncommon)
        is_plain = any(is_common(word) and not is_name(word) for word in words)
    return is_named or (not is_plain and _is_strange(text))


def _is_user_name(word: str) -> bool:
    """Whether the word is a name with an initial, as "jsmith" is, or two words run together."""
    if len(word) <= 4:
        return False
    if is_name(word[1:]) or is_name(word[:-1]) or starts_oddly(word):
        return True
    for at in range(3, len(word) - 2):
        halves = (word[:at], word[at:])
        known = [is_name(half) or (is_common(half) and len(half) > 3) for half in halves]
        if all(known) or any(is_name(half) and len(half) > 4 for half in halves):
            return True
    return False


def _is_strange(text: str) -> bool:
    """Whether a text with no common word is more than a word, a phrase or a short code.

    It may then be a name from anywhere, such as "Oriol Puigdemont", or a token.
    """
    runs = _RUN.findall(text)
    size = sum(map(len, runs))
    if len(runs) == 1 and len(words_of(text)) <= 1:
        return size > _LONGEST_WORD
    is_phrase = text[0].isupper() and text[1:].islower() and all(map(str.isalpha, runs))
    return not is_phrase and (size > _LONGEST_CODE or (text.istitle() and " " in text))
