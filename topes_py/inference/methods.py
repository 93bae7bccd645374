"""The ways in: a format from examples, by one of the methods, or from counted values."""

from collections import Counter
from collections.abc import Mapping, Sequence

from topes_py.errors import TopesError
from topes_py.inference import topei
from topes_py.inference.auto import formats
from topes_py.inference.column import nothing_to_learn, read_column
from topes_py.inference.sample import Sample, abridged, sample_of
from topes_py.inference.tally import summed
from topes_py.interrupts import batches
from topes_py.matching.examples import illustrate
from topes_py.model.format import Format
from topes_py.model.quoting import excerpt

# Counting first saves time while the counts fit the processor's cache. The result is the same.
_MOST_COUNTED = 50_000


def infer(examples: Sequence[str | None], method: str = "auto") -> Format:
    if method == "topei":
        return illustrate(topei.infer(read_column(examples)))
    if method != "auto":
        hint = "Use 'auto' or 'topei'."
        raise TopesError(f"there is no inference method {excerpt(method)}", hint=hint)
    values = abridged(list(filter(None, examples)))
    empties = examples.count("") if len(values) < len(examples) else 0
    counts: Counter[str] = Counter()
    for batch in batches(values):
        counts.update(batch)
        if len(counts) > _MOST_COUNTED:
            return _infer(sample_of(values), empties, len(examples))
    return _infer(_sample_of_counted(counts), empties, len(examples))


def infer_counted(counts: Mapping[str, float]) -> Format:
    """The default inference, from distinct values and the number of rows that have each."""
    counts = summed(zip(abridged(list(counts)), counts.values(), strict=True))
    return _infer(_sample_of_counted(counts), counts.get("", 0), len(counts))


def _sample_of_counted(counts: Mapping[str, float]) -> Sample:
    values = [value for value, count in counts.items() if value and count > 0]
    return sample_of(values, lambda batch: {value: counts[value] for value in batch})


def _infer(sample: Sample, empties: float, given: int) -> Format:
    if not sample.weights:
        raise nothing_to_learn(given)
    return illustrate(formats.infer(sample.weights, empties / sample.step))
