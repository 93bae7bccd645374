"""The default predictor.

Each context (everyone, the asker, a filled field, the asker with a filled field) estimates the
value from its own tally, and falls back on a wider context as far as its kind has been unreliable:
if submissions with the same city have nearly always had the same state, one of them is enough. A
softmax with a "none of these" outcome then weighs the estimates. It sees their extremes and means,
never their product, so fields that say the same thing are not counted twice, in any order.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

from topes_py.forms.history import Context, History, Suggestion

# The weight of a submission against the next newer one. A person's habits change faster.
OWN_DECAY, SHARED_DECAY = 0.9, 0.98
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
    unsupported: float  # 1 if the evidence points only to other values.


# By maximum likelihood on three real streams, with the bias then raised from 1.46 to fill in a
# little more often. docs/forms.md has the figures.
WEIGHTS = Features(1.8, 0.06, 0.18, 0.09, 0.19, -0.25, 0.44, -1.37, -1.44, 0.3, 0.82, -0.36)


class Tally(NamedTuple):
    evidence: str | None
    weights: dict[str, float]  # Of the visible values.
    total: float  # Of all values.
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
    recent = history.context(own=False)
    chance = sum(n * (n - 1) for n in Counter(recent.values).values()) / (
        len(recent.values) ** 2 + 1
    )
    doubts = {name: _doubt(keys, recent.values, chance) for name, keys in history.columns.items()}
    everyone = _tally(history, recent, 1)
    asker = _tally(
        history, history.context(own=True), _doubt(recent.authors, recent.values, chance)
    )
    shared: list[Tally] = []
    own: list[Tally] = []
    for context in history.contexts:
        if context.evidence is not None:
            doubt = doubts.get(context.evidence, 1)
            if context.own:
                doubt = 1 / (1 / doubt + 1 / asker.doubt)
            # A context with nothing visible must not show even in the probabilities.
            if (tally := _tally(history, context, doubt)).weights:
                (own if context.own else shared).append(tally)

    nearest = _nearest(history.context(own=True))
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
                bool(shared) and value not in votes,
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


def _tally(history: History, context: Context, doubt: float) -> Tally:
    decay = OWN_DECAY if context.own else SHARED_DECAY
    weights: dict[str, float] = defaultdict(float)
    weight = 1.0
    for value in context.values:
        weights[value] += weight
        weight *= decay
    visible = {value: weights[value] for value in history.visible(context)}
    return Tally(context.evidence, visible, sum(weights.values()), doubt)


def _nearest(own: Context) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for age, (value, differences) in enumerate(zip(own.values, own.differences or (), strict=True)):
        weights[value] += OWN_DECAY**age * AGREEMENT ** (1 - differences)
    total = 1 + sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def _doubt(keys: Sequence[Hashable], values: Sequence[str], chance: float) -> float:
    """The odds against a repeated key bringing the same value again, beyond chance."""
    last: dict[Hashable, str] = {}
    hits = 0
    for key, value in zip(keys, values, strict=True):
        hits += last.get(key) == value
        last[key] = value
    trials = len(values) - len(last)
    reliability = (hits - chance * trials + PRIOR_RELIABILITY) / (trials * (1 - chance) + 1)
    lowest, highest = RELIABILITY_RANGE
    return 1 / min(max(reliability, lowest), highest) - 1


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - SUREST), SUREST)
    return log(bounded / (1 - bounded))
