"""Predicting a field from the history that SQL has gathered."""

import json

from topes_py.forms import foam, predictor
from topes_py.forms.history import QUORUM, Context, History

__all__ = ["predict"]


def predict(method: str, asker: str, readable: str, gathered: str, filled: str) -> str:
    contexts, columns = json.loads(gathered)
    history = History(
        int(asker),
        1 if json.loads(readable) else QUORUM,
        [Context(*context) for context in contexts or ()],
        {name: column for name, column in (columns or {}).items() if column},
    )
    if method == "foam":
        suggestions = foam.predict(history, json.loads(filled))
    else:
        suggestions = predictor.predict(history)
    return json.dumps([suggestion._asdict() for suggestion in suggestions], ensure_ascii=False)
