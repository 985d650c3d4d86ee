"""The near-duplicate rules, by name."""

from typing import Protocol

from keywd_scrapy.corpus.duplicates.fingerprint import Fingerprint
from keywd_scrapy.corpus.duplicates.minhash import DEFAULT_THRESHOLD, MinHash
from keywd_scrapy.corpus.duplicates.signature import Signature
from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.text.analysis import Analysis


class Rule(Protocol):
    """A way to tell that two different texts are copies of one another."""

    def detail(self, text: str, analysis: Analysis) -> bytes:
        """What the rule needs of a text, beyond what every `Sketch` holds."""

    def keys(self, sketch: Sketch) -> list[bytes]:
        """The text's buckets. Only texts that share one are compared."""

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether two texts are copies."""


def near_rule(options: Options) -> Rule | None:
    """The rule in force. `exact` and `none` have none."""
    rules: dict[str, Rule] = {
        "minhash": MinHash(options.dedupe_threshold or DEFAULT_THRESHOLD),
        "fingerprint": Fingerprint(),
        "signature": Signature(),
    }
    return rules.get(options.dedupe)
