"""Predicting a field from the windows of submissions that SQL has gathered.

The JSON comes and goes as bytes in base64, and each byte stands for one character, since values are
only compared. Read as text, a hidden value that is not Unicode, such as Latin-1 in a SQL_ASCII
database, would raise an error that quotes it.
"""

import json
from base64 import b64decode, b64encode
from typing import Any

from topes_py.forms import foam, predictor
from topes_py.forms.history import Asker, Context, disclose

__all__ = ["predict"]


def predict(method: str, asker: str, quorum: str, windows: str, filled: str) -> str:
    history = disclose(
        Asker(int(asker), int(quorum)),
        _unpack(filled),
        [Context(*window) for window in _unpack(windows)],
    )
    suggestions = (foam if method == "foam" else predictor).predict(history)
    reply = json.dumps([suggestion._asdict() for suggestion in suggestions], ensure_ascii=False)
    return b64encode(reply.encode("latin-1")).decode()


def _unpack(packed: str) -> Any:
    return json.loads(b64decode(packed).decode("latin-1"))
