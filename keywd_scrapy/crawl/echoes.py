"""The notices and stubs that show only once all of a site's answers are in."""

from collections import Counter, defaultdict

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.notices import Answer, judge_together
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.urls import site_of

_KNOWN_NOTICES = 50
"""How many of the latest notices an answer is compared with."""


def hold_back_echoes(walk: Walk) -> None:
    """Judge the new texts of a complete refresh together, and those of a feed's first crawl."""
    state, store = walk.state, walk.state.store
    if walk.plan.accept_losses:
        return
    answers, checked = _new_answers(walk)
    known = store.versions.judged(reasons.NOTICE, _KNOWN_NOTICES) if answers else []
    for site, own in answers.items():
        notices = [store.pages.get(v.content) for v in known if site_of(v.url) == site]
        for url, reason in judge_together(own, checked[site], notices).items():
            walk.reached[url] = state.hold_back(walk.reached[url], reason)


def _new_answers(walk: Walk) -> tuple[dict[str, list[Answer]], Counter[str]]:
    """By site: the answers that differ from what the corpus shows, and how many known answered."""
    state, store = walk.state, walk.state.store
    answers, checked = defaultdict(list), Counter[str]()
    for visit in walk.pages_read:
        url, old = visit.url, store.visits.get(visit.url) if state.refreshing else None
        if not visit.content or not (state.refreshing or store.entries.is_in_feed(url)):
            continue
        checked[site_of(url)] += bool(old and old.content)
        if not old or old.content != visit.content:
            page = store.pages.get(visit.content)
            if page.blocks:
                answers[site_of(url)].append(Answer(url, old and state.shown_page(url), page))
    return answers, checked
