"""The FOAM paper's predictor: naive Bayes, with the user's identity as one more field."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import exp, log

from topes_py.forms.history import History, Suggestion

# Stands in for a count of zero, so that evidence seen with no value leaves the others a say.
UNSEEN = 1e-6


def predict(history: History) -> list[Suggestion]:
    recent = history.recent
    counts = Counter(recent.values)  # The hidden values are one outcome, which is never offered.
    scores = {value: log(count) for value, count in counts.items()}
    leaves: list[tuple[Sequence[Hashable], Hashable]] = [(recent.authors, history.asker.key)]
    leaves += [(column, history.filled[name]) for name, column in recent.columns.items()]
    for column, evidence in leaves:
        rows = [row for row, key in enumerate(column) if key == evidence]
        seen = history.asker.sees(
            [recent.authors[r] for r in rows], [recent.values[r] for r in rows]
        )
        together: Counter[str | None] = Counter(value for value in seen if value is not None)
        for value, count in counts.items():
            scores[value] += log(together[value] / count or UNSEEN)
    best = max(scores.values(), default=0)
    total = sum(exp(score - best) for score in scores.values())
    return [
        Suggestion(value, exp(score - best) / total, "foam")
        for value, score in scores.items()
        if value is not None
    ]
