"""The ways in: a format from examples, by one of the methods, or from counted values."""

from collections.abc import Mapping, Sequence

from topes_py.errors import TopesError
from topes_py.inference import topei
from topes_py.inference.auto import formats
from topes_py.inference.column import nothing_to_learn, read_column
from topes_py.inference.sample import Sample, sample_of
from topes_py.matching.examples import illustrate
from topes_py.model.format import Format
from topes_py.model.quoting import excerpt


def infer(examples: Sequence[str | None], method: str = "auto") -> Format:
    if method == "topei":
        return illustrate(topei.infer(read_column(examples)))
    if method != "auto":
        hint = "Use 'auto' or 'topei'."
        raise TopesError(f"there is no inference method {excerpt(method)}", hint=hint)
    values = list(filter(None, examples))
    empties = examples.count("") if len(values) < len(examples) else 0
    return _infer(sample_of(values), empties, len(examples))


def infer_counted(counts: Mapping[str, int]) -> Format:
    """The default inference, from distinct values and the number of rows that have each."""
    values = [value for value, count in counts.items() if value and count > 0]
    sample = sample_of(values, lambda batch: {value: counts[value] for value in batch})
    return _infer(sample, counts.get("", 0), len(counts))


def _infer(sample: Sample, empties: int, given: int) -> Format:
    if not sample.weights:
        raise nothing_to_learn(given)
    return illustrate(formats.infer(sample.weights, empties / sample.step))
