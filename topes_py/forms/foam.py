"""The FOAM paper's predictor: naive Bayes, with the user's identity as one more field."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from math import exp, log

from topes_py.forms.history import Context, History, Suggestion

# Stands in for a count of zero, so that evidence seen with no value leaves the others a say.
UNSEEN = 1e-6


def predict(history: History, filled: Mapping[str, str]) -> list[Suggestion]:
    recent = history.context(own=False)
    counts = Counter(recent.values)
    scores = {value: log(count) for value, count in counts.items()}
    offered = history.visible(recent)
    leaves: list[tuple[Sequence[Hashable], Hashable]] = [(recent.authors, history.asker)]
    leaves += [(column, filled[name]) for name, column in history.columns.items()]
    for column, evidence in leaves:
        rows = [row for row, key in enumerate(column) if key == evidence]
        values = [recent.values[row] for row in rows]
        visible = history.visible(Context(None, False, [recent.authors[r] for r in rows], values))
        together = Counter(value for value in values if value in visible)
        for value, count in counts.items():
            scores[value] += log(together[value] / count or UNSEEN)
    best = max(scores.values(), default=0)
    total = sum(exp(score - best) for score in scores.values())
    return [Suggestion(value, exp(scores[value] - best) / total, "foam") for value in offered]
