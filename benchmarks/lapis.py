"""A baseline after Lapis, as section 4.3 of the Topei paper describes it.

Each cell is a point whose coordinates are its features, 0 or 1. Cells at least half as far from
the centroid as the furthest one are outliers, unless that would be ten or more, or most of them.
The paper does not list the features, so these are plain ones: words, numbers and delimiters.
"""

import math
import re
from collections import Counter

_MOST_OUTLIERS = 9
_TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)


def detect(examples: list[str], values: list[str]) -> dict[str, float]:
    counts = Counter(feature for example in examples for feature in _features(example))
    centroid = {feature: count / len(examples) for feature, count in counts.items()}
    from_origin = sum(share**2 for share in centroid.values())

    def distance(value: str) -> float:
        squared = from_origin + sum(1 - 2 * centroid.get(f, 0) for f in _features(value))
        return math.sqrt(max(squared, 0))

    distances = [distance(example) for example in examples]
    limit = max(distances) / 2
    outliers = sum(found >= limit for found in distances)
    if outliers > min(_MOST_OUTLIERS, len(examples) / 2):
        return dict.fromkeys(values, 1.0)
    return {value: float(distance(value) < limit) for value in values}


def _features(value: str) -> set[str]:
    kinds = [_kind(token) for token in _TOKEN.findall(value)]
    ends = (f"starts {kinds[0]}", f"ends {kinds[-1]}") if kinds else ()
    return {*(f"has {kind}" for kind in kinds), *ends, f"{len(kinds)} tokens"}


def _kind(token: str) -> str:
    if token.isdecimal():
        return "number"
    if token.isalpha():
        return "capitals" if token.isupper() else "lowercase" if token.islower() else "word"
    return token
