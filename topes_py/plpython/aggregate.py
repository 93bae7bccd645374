"""The rare steps of topes_infer_agg.

Its state is ten digits, which give the size at which to condense it again, and then items of JSON
with a comma before each. An item is a sketch, or a value that SQL has appended since.
"""

import json

from topes_py.inference.sketch import Sketch, merge
from topes_py.notation.printer import to_english

__all__ = ["condense", "finish"]

_HEADER = 10
_ROOM = 24_000  # In bytes. More makes each row's copy dearer, and less enters Python more often.


def condense(*states: str) -> str:
    summary = json.dumps(vars(_merged(*states)), ensure_ascii=False, separators=(",", ":"))
    return f"{len(summary.encode()) + _ROOM:0{_HEADER}},{summary}"


def finish(state: str) -> str:
    return to_english(_merged(state).format())


def _merged(*states: str) -> Sketch:
    items = json.loads(f"[{''.join(state[_HEADER:] for state in states)[1:]}]")
    sketches = [Sketch(**item) for item in items if isinstance(item, dict)]
    return merge(sketches, [item for item in items if isinstance(item, str)])
