"""What speaks for and against a phrase on one page."""

from collections import Counter
from math import log

from keywd_scrapy.text.phrases.passage import Passage, Span

_OPEN = "NXInaegvz"


class Evidence:
    """Describes the phrases of one passage by named numbers, for a linear model to weigh."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._counts = Counter(passage.keys)
        self._classes = f".{passage.classes}."

    def features(self, keys: tuple[str, ...], spans: list[Span]) -> dict[str, float]:
        """A feature that is left out is 0."""
        passage, classes = self._passage, self._classes
        count, (start, end) = len(spans), spans[0]
        found = {
            "count": log(count),
            "position": log(1 + max(0, start - passage.title_length) / 10),
            "title": start < passage.title_length,
            f"length {len(keys)}": 1.0,
            "vague": sum(key in passage.grammar.vague for key in keys) / len(keys),
            f"last {classes[2 * end]}": 1.0,
        }
        whole = 0
        for start, end in spans:
            left = classes[2 * start] if classes[2 * start + 1] == " " else "."
            right = classes[2 * end + 2] if classes[2 * end + 1] == " " else "."
            whole += left not in _OPEN and right not in _OPEN
        found["whole"] = log(1 + whole)
        return found
