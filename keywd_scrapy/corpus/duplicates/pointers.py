"""How a text comes to point to another, by a canonical link or a match, and where that ends."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from keywd_scrapy.corpus.duplicates.candidates import candidate_pairs
from keywd_scrapy.corpus.duplicates.rules import Rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch

CANONICAL_STEPS = 5
MIN_RESEMBLANCE = 0.5
"""From here on, the texts bear a canonical link out."""
MATCH_STEPS = 2
"""A copy of a copy is folded. Further along a chain, texts need have little in common."""

_HOME_PAGE = re.compile(r"https?://[^/]+/?([a-z]{2}(-[a-z]{2})?/)?(index\.\w+)?", re.IGNORECASE)


def canonical_pointers(links: Iterable[tuple[Sketch, str, Sketch]]) -> dict[bytes, bytes]:
    """By digest, the text that each text defers to.

    A link is a page's text, the URL that it names, and the text there. Where pages with one text
    name several, the lowest digest wins.
    """
    related = {
        (text.digest, url, target.digest): is_related(text, target)
        for text, url, target in links
        if text.digest != target.digest
    }
    strangers = Counter(url for (_, url, _), resembles in related.items() if not resembles)
    return {
        text: target
        for (text, url, target), resembles in sorted(
            related.items(), key=lambda item: item[0][2], reverse=True
        )
        if is_believed(url, resembles, strangers[url])
    }


def is_related(text: Sketch, target: Sketch) -> bool:
    """Whether the texts themselves bear a canonical link out."""
    return text.resemblance(target) >= MIN_RESEMBLANCE


def is_believed(url: str, related: bool, strangers: int) -> bool:
    """Whether a link to `url` counts. `strangers` is how many unrelated texts name that URL.

    A misconfigured site has all its articles name one URL, most often the home page.
    """
    return related or (strangers == 1 and not _HOME_PAGE.fullmatch(url))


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
    return {texts[one].digest: texts[other].digest for one, other in (direct | borrowed).items()}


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
