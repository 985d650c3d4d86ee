"""Each text's best match, found through an index."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from keywd_scrapy.corpus.duplicates.rules import Rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch

BUCKET_HEAD = 8
"""A text is compared with only so many of a bucket's texts, which keeps the work linear."""
MAX_STEPS = 2
"""A copy of a copy is folded. Further along a chain, texts need have little in common."""


def pointers(lengths: Mapping[Sketch, int], rule: Rule) -> dict[bytes, bytes]:
    """By digest, the first earlier text that each matches. The order is longest first, then digest.

    Two copies of one text may both come before it, and yet not match each other. So a text
    without a match of its own takes the first match of those that match it.
    """
    texts = sorted(lengths, key=lambda text: (-lengths[text], text.digest))
    direct: dict[int, int] = {}
    borrowed: dict[int, int] = {}
    for number, candidates in enumerate(_candidates(texts, rule)):
        for other in candidates:
            if (number in direct and other in direct) or not rule.alike(
                texts[number], texts[other]
            ):
                continue
            if (first := direct.setdefault(number, other)) != other:
                borrowed[other] = min(first, borrowed.get(other, first))
    return {texts[one].digest: texts[other].digest for one, other in (direct | borrowed).items()}


def _candidates(texts: Sequence[Sketch], rule: Rule) -> Iterator[list[int]]:
    """For each text, the positions of the earlier ones in the heads of its buckets, ascending."""
    heads: defaultdict[bytes, list[int]] = defaultdict(list)
    for number, text in enumerate(texts):
        buckets = [heads[key] for key in rule.keys(text)]
        yield sorted(set().union(*buckets))
        for head in buckets:
            if len(head) < BUCKET_HEAD:
                head.append(number)
