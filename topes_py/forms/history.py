"""What earlier submissions say about one field, and how much of it the asker may be told."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

QUORUM = 3  # With two, each of a pair could learn what the other entered.


class Context(NamedTuple):
    """The field's values in the latest submissions that have something in common, newest first."""

    evidence: str | None  # The filled field that they agree with, if any.
    own: bool  # Whether they are the asker's alone.
    authors: Sequence[int]
    values: Sequence[str]
    # In the asker's context without evidence, how many filled fields each one differs in.
    differences: Sequence[int] | None = None


class History(NamedTuple):
    asker: int
    quorum: int  # 1 for someone who may read the submissions anyway.
    contexts: Sequence[Context]
    # What each filled field held, row for row with the context of everyone's submissions.
    columns: Mapping[str, Sequence[str | None]]

    def context(self, *, own: bool) -> Context:
        """The context that needs no evidence."""
        plain = (c for c in self.contexts if c.evidence is None and c.own == own)
        return next(plain, Context(None, own, (), ()))

    def visible(self, context: Context) -> set[str]:
        """The values that the asker, or a quorum of users, entered in this very context."""
        if context.own:
            return set(context.values)
        entered_by: dict[str, set[int]] = defaultdict(set)
        for author, value in zip(context.authors, context.values, strict=True):
            entered_by[value].add(author)
        return {
            value
            for value, authors in entered_by.items()
            if len(authors) >= self.quorum or self.asker in authors
        }


class Suggestion(NamedTuple):
    value: str
    probability: float
    source: str
