"""Crawls that are written straight into a corpus, with no server."""

import time

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome, Visit, visit_for_status
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.corpora import parse_html

SITE = "https://a.test"
UNLINKED = Visit("", Outcome.UNLINKED, reasons.UNLINKED, 200)


def moved(target, status=301):
    return Visit("", Outcome.REDIRECT, status=status, target=address(target))


def address(path):
    return SITE + path if path.startswith("/") else path


def path_of(url):
    return url.removeprefix(SITE)


def record_crawl(folder, answers, checks=()):
    """Add a crawl from "/". It maps a path or a URL to HTML, a status or a `Visit`."""
    with write_corpus(folder) as writer:
        store = writer.store
        number = 1 + (latest.number if (latest := store.crawls.latest()) else 0)
        store.crawls.begin(number)
        store.set("seeds", [address("/")])
        known = map(address, answers)
        store.visits.remove({visit.url for visit in store.visits}.difference(known))
        for path, answer in answers.items():
            page = parse_html(answer, address(path)) if isinstance(answer, str) else None
            writer.add(_visit(path, answer, number), page)
            if page:
                store.versions.see(page.url, store.visits.get(page.url).content, time.time())
        for visit in list(store.checks):
            store.earlier_checks.put(visit)
        for path, answer in dict(checks).items():
            store.checks.put(_visit(path, answer, number))
        store.crawls.finish()
        writer.finish()
    return folder


def _visit(path, answer, number):
    if isinstance(answer, str) or answer == 200:
        answer = Visit("", Outcome.PAGE, status=200)
    elif isinstance(answer, int):
        answer = visit_for_status("", answer)
    return answer._replace(url=address(path), crawl=number, fetched=time.time())
