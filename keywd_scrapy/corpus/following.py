"""What the last crawl has noted of its sources, for those who read the corpus."""

from keywd_scrapy.corpus.store import Store

NEXT = "next"
"""The anchor of a feed's link to its older entries."""
FOUND = "feed"
"""The anchor of a seed's link to the feed that it names."""
LAST_CRAWL = "last_crawl"
"""The key in the store's `meta` for its seeds and limits."""
REFUSED = "crawl_refused"
"""The key for why each source gave no page, on the sites that it has left as they were."""


def last_seeds(store: Store) -> list[str]:
    """The seeds that a refresh asks."""
    return list((store.get(LAST_CRAWL) or {}).get("seeds") or store.get("seeds", []))


def follows_feeds(store: Store) -> bool:
    """Whether the corpus is one of feeds and followed sites."""
    last = store.get(LAST_CRAWL) or {}
    return bool(last.get("follow") or last.get("feeds_only"))
