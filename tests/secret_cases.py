"""The cases in secrets.json, which the browser and the server must both get right."""

import json
from pathlib import Path

_CASES = json.loads(Path(__file__).with_name("secrets.json").read_text("utf-8"))

# The fields of a form, and those of them that may be kept.
FORMS = [
    *(({name: "x"}, {}) for name in _CASES["secret names"]),
    *(({name: "x"}, {name: "x"}) for name in _CASES["ordinary names"]),
    *(({"note": value}, {}) for value in _CASES["secret values"]),
    *(({"note": value}, {"note": value}) for value in _CASES["ordinary values"]),
    *(
        (form["fields"], {k: v for k, v in form["fields"].items() if k not in form["secret"]})
        for form in _CASES["forms"]
    ),
]


def mistakes(keep, forms=FORMS):
    """The forms of which `keep` gives the wrong fields."""
    return [fields for fields, kept in forms if keep(fields) != kept]
