"""Which canonical links are believed."""

import re
from collections import Counter
from collections.abc import Iterable

from keywd_scrapy.corpus.duplicates.sketches import Sketch

MAX_STEPS = 5
MIN_RESEMBLANCE = 0.5

_HOME_PAGE = re.compile(r"https?://[^/]+/?([a-z]{2}(-[a-z]{2})?/)?(index\.\w+)?", re.IGNORECASE)


def pointers(links: Iterable[tuple[Sketch, str, Sketch]]) -> dict[bytes, bytes]:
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
