"""The ways in: a format from examples, by one of the methods, or from counted values."""

from collections import Counter
from collections.abc import Mapping, Sequence

from topes_py.errors import TopesError
from topes_py.inference import topei
from topes_py.inference.auto import formats
from topes_py.inference.column import nothing_to_learn, read_column
from topes_py.inference.sample import sample_of
from topes_py.interrupts import batches
from topes_py.matching.examples import illustrate
from topes_py.model.format import Format
from topes_py.model.quoting import excerpt


def infer(examples: Sequence[str | None], method: str = "auto") -> Format:
    if method == "topei":
        return illustrate(topei.infer(read_column(examples)))
    if method != "auto":
        hint = "Use 'auto' or 'topei'."
        raise TopesError(f"there is no inference method {excerpt(method)}", hint=hint)
    counts: Counter[str] = Counter()
    for batch in batches(examples):
        counts.update(filter(None, batch))
    empties = examples.count("") if counts.total() < len(examples) else 0
    return _infer(counts, empties, len(examples))


def infer_counted(counts: Mapping[str, int]) -> Format:
    """The default inference, from distinct values and the number of rows that have each."""
    values = {value: count for value, count in counts.items() if value and count > 0}
    return _infer(values, counts.get("", 0), len(counts))


def _infer(values: Mapping[str, int], empties: int, given: int) -> Format:
    if not values:
        raise nothing_to_learn(given)
    sample, step = sample_of(values)
    return illustrate(formats.infer(sample, empties / step))
