"""The HTML report as a whole. Each of its parts is skipped while its inputs stay the same.

The content hangs on the documents alone, and the faults also on what every URL has answered. The
changes and the overview are always made, the overview from the notes that the parts leave.
"""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

import orjson

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.corpus.following import follows_feeds
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.lang.language import SUPPORTED
from keywd_scrapy.questions.audit.checks import fingerprint
from keywd_scrapy.questions.audit.findings import WORDING
from keywd_scrapy.questions.periods import Timeline, period_number, utc_day
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.report import digest, downloads, paths, scripts, tags
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.drawing import bars
from keywd_scrapy.report.pages import ContentPages, version_keys
from keywd_scrapy.report.publishing import Draft, Notes, drafting
from keywd_scrapy.report.status import Faults, Status
from keywd_scrapy.tagging.tagset import own_list

_WORTH_A_NOTICE = 1000  # pages, which take some seconds
_FIXED_FILES = "style.css", "report.css", "report.js"
_FAULT_PAGES = "audit.html", "advice.html", "skipped.html"

logger = logging.getLogger(__name__)


def write_report(
    corpus: Corpus, extractors: Extractors, language: str = "auto", folder: Path | None = None
) -> Path:
    """Write the report into a folder, by default the corpus's, which the caller has claimed.

    Only the files that differ from the last report's are written. Returns the overview's path.
    Raises `KeywdError`, and then leaves the last report as it was.
    """
    renderer, made_with = _renderer(corpus, language)
    folder = folder or corpus.store.folder
    with drafting(folder) as draft, _without_collecting():
        documents = digest_of(made_with, _documents_digest(corpus))
        # A user's own extractor may have been edited, or may read anything.
        inputs = (
            None if extractors.need_texts else digest_of(documents, _others(corpus, extractors))
        )
        add_content = partial(_add_content, corpus, extractors, renderer, draft, made_with)
        notes = draft.add_part("content", inputs, add_content)
        gc.collect(0)  # so that the audit can use the content's memory
        answers = digest_of(documents, fingerprint(corpus.store))
        counts = draft.add_part("faults", answers, partial(_add_faults, corpus, renderer, draft))
        status = Status(corpus, notes["leading"])
        _add_changes(status, renderer, draft, _is_crawled(corpus))
        for name in _FIXED_FILES:
            draft.add(name, renderer.render(name, rows_per_script=scripts.ROWS_PER_SCRIPT))
        context = {"content": status, "profile": notes["profile"], "counts": counts}
        if follows_feeds(corpus.store):
            edition = digest.edition_of(corpus, made_with)
            page, context["digest"] = digest.render_digest(corpus, renderer, edition)
            draft.add(digest.PAGE, page)
        draft.add(OVERVIEW, renderer.render("overview.html", base=f"{REPORT}/", **context))
    return folder / OVERVIEW


def refresh_report(corpus: Corpus, extractors: Extractors, language: str = "auto") -> Path:
    """`write_report` after a refresh. Of a large archive of feeds it may renew the digest alone."""
    if follows_feeds(corpus.store):
        renderer, made_with = _renderer(corpus, language)
        with _without_collecting():
            if digest.renew_digest(corpus, renderer, digest.edition_of(corpus, made_with)):
                return corpus.store.folder / OVERVIEW
    return write_report(corpus, extractors, language)


def _renderer(corpus: Corpus, language: str) -> tuple[Renderer, str]:
    """With a digest of the templates and rules that every page depends on."""
    renderer = Renderer(choose_language(language, corpus.lang))
    frame = {"is_crawled": _is_crawled(corpus), "selection": corpus.selection.query}
    frame |= {"has_tags": tags.has_tags(corpus), "has_feeds": follows_feeds(corpus.store)}
    renderer.share(paths=paths, bars=bars, supported=SUPPORTED, **frame)
    rules = version("keywd"), corpus.store.get("tokenizer"), frame
    return renderer, digest_of(renderer.fingerprint(), repr(rules))


def _is_crawled(corpus: Corpus) -> bool:
    return corpus is corpus.whole and bool(corpus.store.crawls.in_effect(1))


def _documents_digest(corpus: Corpus) -> str:
    """Changes with the documents, but not with when they were fetched."""
    rows = [{**row, "fetched": None, "first_seen": None} for row in corpus.rows().values()]
    return digest_of(orjson.dumps([corpus.store.get("revision"), rows], default=list))


def _others(corpus: Corpus, extractors: Extractors) -> str:
    """What else `Content` depends on. Of the times of fetching, only their periods matter."""
    timeline, versions = Timeline(corpus), corpus.store.versions
    fetched = max(filter(None, corpus.whole.column("fetched").values()), default=0)
    is_over = period_number(utc_day(fetched), timeline.by) > max([0, *timeline.numbers.values()])
    dates = timeline.days, timeline.dated_by, is_over
    edited = [version_keys(corpus, url) for url in sorted(versions.urls(least=2))]
    return digest_of(repr([extractors.names, extractors.count, dates, edited, own_list()]))


def _add_content(
    corpus: Corpus, extractors: Extractors, renderer: Renderer, draft: Draft, made_with: str
) -> Notes:
    if len(corpus) >= _WORTH_A_NOTICE:
        logger.info("Writing the report on %s pages", f"{len(corpus):,}")
    content = Content(corpus, extractors)
    pages = ContentPages(content, renderer, draft, made_with)
    profile = pages.profile()
    pages.add_others()
    for name, script in scripts.of_content(content):
        draft.add(name, script)
    for name, table in downloads.of_content(content):
        draft.add(name, table)
    for name, text in tags.tag_files(content, renderer) if tags.has_tags(corpus) else ():
        draft.add(name, text)
    leading = {keyword.term: keyword.total for keyword in content.leading.values()}
    return {"profile": profile, "leading": leading}


def _add_faults(corpus: Corpus, renderer: Renderer, draft: Draft) -> Notes:
    faults = Faults(corpus)
    for name in _FAULT_PAGES:
        draft.add(name, renderer.render(name, content=faults, checks=WORDING))
    for name, table in downloads.of_faults(faults):
        draft.add(name, table)
    return faults.counts()


def _add_changes(status: Status, renderer: Renderer, draft: Draft, is_crawled: bool) -> None:
    if is_crawled:
        draft.add("changes.html", renderer.render("changes.html", content=status))
    draft.add(*scripts.of_status(status))
    for name, table in downloads.of_status(status):
        draft.add(name, table)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The analyses make many small objects, which the collector would scan in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
