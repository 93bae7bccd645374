"""The default predictor.

Each context (everyone, the asker, a filled field, the asker with a filled field) estimates the
value from its own tally, and falls back on a wider context as far as its kind has been unreliable:
if submissions with the same city have nearly always had the same state, one of them is enough. A
softmax with a "none of these" outcome then weighs the estimates. It sees their extremes and means,
never their product, so fields that say the same thing are not counted twice, in any order.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

from topes_py.forms.history import Column, Context, History, Suggestion

# The weight of a submission against the next newer one. A person's habits change faster.
OWN_DECAY, SHARED_DECAY = 0.94, 0.96
PRIOR_RELIABILITY = 0.6  # Worth one observation: a new kind of context ranks, but does not fill.
RELIABILITY_RANGE = 0.05, 0.98  # No context is ignored, and none is infallible.
AGREEMENT = 4  # How much more an own submission weighs for each filled field that it agrees with.
SUREST = 0.998  # Keeps the odds finite.


class Features(NamedTuple):
    """What is known of a candidate. Estimates are log odds."""

    bias: float
    own: float
    highest_shared: float
    lowest_shared: float
    highest_own: float
    lowest_own: float
    highest: float
    newcomer: float  # 1 for an asker with no history, falling toward 0.
    own_share: float  # Of the asker's submissions that share a filled field.
    pooled: float  # The contexts' mean estimate, weighted by their reliability.
    nearest: float  # Its share of the asker's submissions, weighted by how well they agree.


# Fitted to three real streams, for likelihood and for how often the first suggestion is right.
# docs/forms.md has the figures.
WEIGHTS = Features(2.14, -0.09, 0.32, -0.12, 0.13, 0.13, 0.41, -2.02, -1.75, 0.16, 1.01)


class Tally(NamedTuple):
    evidence: str | None
    weights: dict[str, float]
    total: float  # With the weight of the hidden values.
    doubt: float  # The weight of the wider context.

    def estimate(self, value: str, wider: float) -> float:
        return (self.weights.get(value, 0) + self.doubt * wider) / (self.total + self.doubt)


def predict(history: History) -> list[Suggestion]:
    described = describe(history)
    odds = [exp(sum(map(mul, WEIGHTS, features))) for _, features, _ in described]
    total = 1 + sum(odds)
    return [
        Suggestion(value, share / total, source)
        for (value, _, source), share in zip(described, odds, strict=True)
    ]


def describe(history: History) -> list[tuple[str, Features, str]]:
    """Each value that may be offered, with its features and its source."""
    doubts = _doubts(history)
    everyone = _tally(history.recent, 1)
    asker = _tally(history.own, doubts[None])
    shared: list[Tally] = []
    own: list[Tally] = []
    for context in history.by_evidence:
        doubt = doubts.get(context.evidence, 1)
        if context.own:
            own.append(_tally(context, 1 / (1 / doubt + 1 / asker.doubt)))
        else:
            shared.append(_tally(context, doubt))

    nearest = _nearest(history)
    own_total = 1 + sum(tally.total for tally in own)
    votes: dict[str, float] = defaultdict(float)
    all_votes = 1.0
    for tally in (*shared, *own):
        trust = 1 / (tally.total + tally.doubt) / tally.doubt
        all_votes += trust * tally.total
        for value, weight in tally.weights.items():
            votes[value] += trust * weight

    described = []
    for value in sorted({v for tally in (everyone, asker, *shared, *own) for v in tally.weights}):
        by_everyone = everyone.estimate(value, 0)
        by_asker = asker.estimate(value, by_everyone)
        by_shared = [tally.estimate(value, by_everyone) for tally in shared] or [by_everyone]
        by_own = [tally.estimate(value, by_asker) for tally in own] or [by_asker]
        highest = max(by_everyone, by_asker, *by_shared, *by_own)
        estimates = by_asker, max(by_shared), min(by_shared), max(by_own), min(by_own), highest
        own_weight = sum(tally.weights.get(value, 0) for tally in own)
        features = Features._make(
            (
                1,
                *map(_log_odds, estimates),
                1 / (1 + asker.total),
                own_weight / own_total,
                _log_odds((by_asker + votes.get(value, 0)) / all_votes),
                nearest.get(value, 0),
            )
        )
        if value in asker.weights or own_weight:
            source = "user"
        elif max(by_shared) > by_everyone:
            source = f"field {shared[by_shared.index(max(by_shared))].evidence}"
        else:
            source = "everyone"
        described.append((value, features, source))
    return described


def _tally(context: Context, doubt: float) -> Tally:
    decay = OWN_DECAY if context.own else SHARED_DECAY
    weights: dict[str, float] = defaultdict(float)
    total, weight = 0.0, 1.0
    for value in context.values:
        if value is not None:
            weights[value] += weight
        total += weight
        weight *= decay
    return Tally(context.evidence, weights, total, doubt)


def _nearest(history: History) -> dict[str | None, float]:
    own = history.own
    weights: dict[str | None, float] = defaultdict(float)
    for age, value in enumerate(own.values):
        differences = sum(own.columns[name][age] != given for name, given in history.filled.items())
        weights[value] += OWN_DECAY**age * AGREEMENT ** (1 - differences)
    total = 1 + sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def _doubts(history: History) -> dict[str | None, float]:
    """How unreliable each filled field has been as evidence and, under None, the user."""
    recent = history.recent
    repeats = sum(n * (n - 1) for value, n in Counter(recent.values).items() if value is not None)
    chance = repeats / (len(recent.values) ** 2 + 1)
    # The asker's rows are compared only with each other, or one of them could be a guess at what
    # the last person from Boston entered.
    others = recent.only([r for r, who in enumerate(recent.authors) if who != history.asker.key])
    groups = others, history.own
    return {None: _doubt([(c.authors, c.values) for c in groups], chance)} | {
        name: _doubt([(c.columns[name], c.values) for c in groups], chance)
        for name in history.filled.keys() & {context.evidence for context in history.by_evidence}
    }


def _doubt(keyed: Iterable[tuple[Sequence[Hashable], Column]], chance: float) -> float:
    """The odds against a repeated key bringing the same value again, beyond chance."""
    hits = trials = 0
    for keys, values in keyed:
        last: dict[Hashable, str | None] = {}
        for key, value in zip(keys, values, strict=True):
            # Of two hidden values, it is not known whether they are the same.
            if key is not None and key in last and (value, last[key]) != (None, None):
                trials += 1
                hits += last[key] == value
            last[key] = value
    reliability = (hits - chance * trials + PRIOR_RELIABILITY) / (trials * (1 - chance) + 1)
    lowest, highest = RELIABILITY_RANGE
    return 1 / min(max(reliability, lowest), highest) - 1


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - SUREST), SUREST)
    return log(bounded / (1 - bounded))
