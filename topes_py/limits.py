"""How large an input may be. Past these, work is refused before it starts."""

from typing import NamedTuple

from topes_py.errors import LimitExceeded


class Limit(NamedTuple):
    most: int
    owner: str
    unit: str
    hint: str

    def enforce(self, size: int) -> None:
        if size > self.most:
            raise LimitExceeded(
                f"{self.owner} has {size} {self.unit}; the limit is {self.most}", hint=self.hint
            )


VALUE_LENGTH = Limit(
    100_000, "value", "characters", "Leave out long documents, with length() for example."
)
NOTATION_LENGTH = Limit(
    1_000_000, "format", "characters", "Keep a long list of values in a table, with a foreign key."
)
XML_LENGTH = NOTATION_LENGTH._replace(most=20_000_000, owner="document")
SHAPES = Limit(100, "format", "shapes", "Merge shapes that are alike, with optional parts.")
PARTS = Limit(250, "shape", "parts", "Use one repeated part in place of many that are alike.")
NUMBER_LENGTH = Limit(40, "number", "digits", "Round the number.")
MATCHING_STEPS = Limit(
    2_000_000,
    "the search for the value's parts",
    "steps",
    "Give the format's parts separators or lengths, so that it is plain where each ends.",
)
