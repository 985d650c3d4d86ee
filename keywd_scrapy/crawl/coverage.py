"""How much of its sites a crawl has left unread."""

from collections.abc import Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.crawl.walk import Walk


def unread_by(walk: Walk, *, complete: bool) -> Unread:
    """The addresses that the walk knows of, and that no run has asked for."""

    def count(reason: str) -> int:
        return sum(why == reason for why in walk.passed_over.values())

    return Unread(
        past_depth=sum(not walk.state.get(url) for url in set(_past_depth(walk))),
        past_limit=count(reasons.PAGE_LIMIT),
        in_traps=count(reasons.TRAP),
        waiting=0 if complete or walk.state.refreshing else walk.waiting,
        max_pages=walk.plan.max_pages,
    )


def _past_depth(walk: Walk) -> Iterator[str]:
    """A feed's entries are all that was wanted of its site."""
    scope, met = walk.scope, walk.frontier.depths
    for visit in walk.pages_read:
        if visit.content and visit.depth >= walk.plan.depth and walk.is_open(visit.url):
            links = (k.url for k in walk.state.store.pages.links(visit.content) if k.follow)
            yield from (
                u for u in links if u not in met and scope.covers(u) and not scope.excludes(u)
            )
