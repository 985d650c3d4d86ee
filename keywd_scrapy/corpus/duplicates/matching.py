"""Each text's best match, found through an index."""

from collections import defaultdict
from collections.abc import Mapping

from keywd_scrapy.corpus.duplicates.rules import Rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch

BUCKET_HEAD = 8
"""A text is compared with only so many of a bucket's texts, which keeps the work linear."""
MAX_STEPS = 2
"""A copy of a copy is folded. Further along a chain, texts need have little in common."""


def pointers(lengths: Mapping[Sketch, int], rule: Rule) -> dict[bytes, bytes]:
    """By digest, the first text that each is a copy of. The order is longest first, then digest."""
    texts = sorted(lengths, key=lambda text: (-lengths[text], text.digest))
    heads: defaultdict[bytes, list[int]] = defaultdict(list)
    matches = {}
    for number, text in enumerate(texts):
        buckets = [heads[key] for key in rule.keys(text)]
        earlier = (texts[n] for n in sorted(set().union(*buckets)))
        if match := next((other for other in earlier if rule.alike(text, other)), None):
            matches[text.digest] = match.digest
        for head in buckets:
            if len(head) < BUCKET_HEAD:
                head.append(number)
    return matches
