"""How a text comes to point to another, by a canonical link or a match, and where that ends."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from keywd_scrapy.corpus.duplicates.candidates import BUCKET_HEAD, candidate_pairs
from keywd_scrapy.corpus.duplicates.rules import Rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch

CANONICAL_STEPS = 5
MIN_CONTAINED = 0.5
"""A canonical link counts if its target has this share of the page's text."""
MATCH_STEPS = 2
"""A copy of a copy is folded. Further along a chain, texts need have little in common."""


def canonical_pointers(links: Iterable[tuple[Sketch, Sketch]]) -> dict[bytes, bytes]:
    """By digest, the text that each text defers to.

    A link is a page's text, and the text at the URL that it names. Where pages with one text name
    several, the lowest digest wins.
    """
    believed = {(a.digest, b.digest) for a, b in links if a.digest != b.digest and is_related(a, b)}
    return dict(sorted(believed, key=lambda link: link[1], reverse=True))


def is_related(text: Sketch, target: Sketch) -> bool:
    """Whether the texts themselves bear a canonical link out."""
    return text.containment(target) >= MIN_CONTAINED


def match_pointers(lengths: Mapping[Sketch, int], rule: Rule) -> dict[bytes, bytes]:
    """By digest, the first earlier text that each matches. The order is longest first, then digest.

    Two copies of one text may both come before it, and yet not match each other. So a text
    without a match of its own takes the first match of those that match it.
    """
    texts = sorted(lengths, key=lambda text: (-lengths[text], text.digest))
    direct: dict[int, int] = {}
    borrowed: dict[int, int] = {}
    for number, other in candidate_pairs(texts, rule):
        if (number in direct and other in direct) or not rule.alike(texts[number], texts[other]):
            continue
        if (first := direct.setdefault(number, other)) != other:
            borrowed[other] = min(first, borrowed.get(other, first))
    pointing = defaultdict(list)
    for one, target in sorted((borrowed | direct).items()):
        pointing[target].append(texts[one])
    return {
        text.digest: texts[target].digest
        for target, group in pointing.items()
        for text in group
        if may_point(text, [texts[target], *group[:BUCKET_HEAD]], rule)
    }


def may_point(text: Sketch, others: Iterable[Sketch], rule: Rule) -> bool:
    """Whether a text may join its target and the first that point there.

    Two different pages do not become one by way of a third that holds both.
    """
    return not any(rule.conflict(text, other) for other in others if other.digest != text.digest)


def roots(pointers: Mapping[bytes, bytes], max_steps: int) -> dict[bytes, bytes]:
    """The root of each text that is not its own."""
    found = {}
    for start in pointers:
        path = [start]
        for _ in range(max_steps + 1):
            path.append(pointers.get(path[-1], path[-1]))
        if (root := root_of(path)) != start:
            found[start] = root
    return found


def root_of(path: Sequence[bytes]) -> bytes:
    """Where a walk ends, on which a text without a pointer points to itself.

    A cycle's root is its lowest digest. A walk that has not ended leaves its start as it is.
    """
    cycle = path[path.index(path[-1]) : -1]
    return min(cycle, default=path[0])
