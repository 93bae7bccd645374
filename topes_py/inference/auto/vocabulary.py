"""Tells a closed set of texts from an open one.

An open vocabulary has a long tail: texts seen once, twice, five times, and so on up. A closed one
has common members, and then nothing but the odd mistake.
"""

import re
from difflib import SequenceMatcher
from operator import ne

from topes_py.inference.auto.evidence import MANY_ROWS
from topes_py.inference.tally import Tally, commonest, rows

_MOST_MEMBERS = 64  # The states of a country fit, and a longer list is not read.
_MOST_CHARACTERS = 3_500
_HARMLESS_TAIL = 0.005  # So few strangers do not show that a set is open.
_MOST_STRANGERS = 0.1
_MOST_MISTAKES = 0.45
_MISSPELLING_ODDS = 10  # A word is this much commoner than any one way to misspell it.
_MOST_COMPARED = 150  # The strangers that are looked at closely. They speak for the rest.

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_CALENDAR = [
    (name, [case(word[:length]) for word in words.split()])
    for name, words in (("month", _MONTHS), ("weekday", _DAYS))
    for length in (None, 3)
    for case in (str.title, str.upper, str.lower)
]
_US_STATES = frozenset(
    re.findall(
        "[A-Z]{2}",
        "AK AL AR AZ CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE "
        "NH NJ NM NV NY OH OK OR PA RI SC SD TN TX UT VA VT WA WI WV WY",
    )
)
_WORD = re.compile(r"[^\W\d_]{3,}")


def calendar_set(texts: Tally) -> tuple[str, list[str]] | None:
    """The name and all the members of a set that is known whole, though few may be seen."""
    for name, members in _CALENDAR:
        seen = [texts[member] for member in members if member in texts]
        if len(seen) > 1 and sum(seen) >= (1 - _MOST_STRANGERS) * rows(texts):
            return name, members
    return None


def closed_set(texts: Tally, tolerance: float = _MOST_STRANGERS) -> list[str] | None:
    """The members in alphabetical order, or None if new ones are to be expected.

    The tolerance is the share of rows that may be neither members nor misspellings of one.
    """
    total = rows(texts)
    common = [text for text in commonest(texts) if texts[text] >= MANY_ROWS]
    if len(common) > 2 * _MOST_MEMBERS or sum(map(texts.__getitem__, common)) < total / 2:
        return None
    members: list[str] = []
    for text in common:
        rivals = (m for m in members if texts[m] >= _MISSPELLING_ODDS * texts[text])
        if not any(_is_recurring_misspelling(text, rival, texts) for rival in rivals):
            members.append(text)
    listed = sum(map(texts.__getitem__, members))
    if len(members) > _MOST_MEMBERS or sum(map(len, members)) > _MOST_CHARACTERS:
        return None
    if listed < (1 - _MOST_MISTAKES) * total:
        return None

    rare = [text for text in texts if texts[text] < MANY_ROWS]
    step = len(rare) // _MOST_COMPARED + 1
    unexplained = (t for t in rare[::step] if not any(_misspells(t, m) for m in members))
    strangers = step * sum(map(texts.__getitem__, unexplained)) / total
    middling = sum(texts[member] < 2 * MANY_ROWS for member in members)
    has_gap = middling <= len(members) / 10 and listed > _MISSPELLING_ODDS * 2 * len(members)
    if strangers > (tolerance if has_gap else _HARMLESS_TAIL):
        return None
    # Small states are too rare in most tables to be listed on their own evidence.
    are_states = len(_US_STATES.intersection(members)) > max(len(members) / 3, 10)
    return sorted(_US_STATES.union(members) if are_states else members)


def _misspells(text: str, member: str, *, one_in: int = 4) -> bool:
    """Whether the text is the member but for its case, its spacing or one character in so many."""
    if text.casefold().split() == member.casefold().split():
        return True
    allowed = max(1, min(len(text), len(member)) // one_in)
    if abs(len(text) - len(member)) > allowed or len(set(text) - set(member)) > allowed:
        return False
    if len(text) == len(member):
        swapped = sorted(text) == sorted(member)
        # Any two letters are a slip away from some other two.
        return len(text) > 2 and sum(map(ne, text, member)) <= allowed + swapped
    blocks = SequenceMatcher(None, text, member, autojunk=False).get_matching_blocks()
    return max(len(text), len(member)) - sum(block.size for block in blocks) <= allowed


def _is_recurring_misspelling(text: str, member: str, texts: Tally) -> bool:
    """Many rows vouch for the text, so it takes more likeness than "Type B" has to "Type A"."""
    is_dwarfed = texts[member] >= 5 * _MISSPELLING_ODDS * texts[text]
    if not _misspells(text, member, one_in=4 if is_dwarfed else 6):
        return False
    spoils_a_word = not set(_WORD.findall(member)) <= set(_WORD.findall(text))
    retyped = text.casefold().split() == member.casefold().split()
    return spoils_a_word or retyped or len(text) < len(member) <= 2
