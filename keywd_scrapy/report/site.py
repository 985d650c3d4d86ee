"""The HTML report as a whole, in two layers.

`Content` hangs on the documents alone, and is not worked out while they stay the same. `Status`
is that of the last crawl. The overview shows both: it is rendered with gaps for the status.
"""

import gc
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW, REPORT
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.lang.language import SUPPORTED
from keywd_scrapy.questions.audit.findings import WORDING
from keywd_scrapy.questions.periods import Timeline, period_number, utc_day
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.report import downloads, paths, scripts, tags
from keywd_scrapy.report.content import Content
from keywd_scrapy.report.drawing import bars
from keywd_scrapy.report.pages import ContentPages
from keywd_scrapy.report.publishing import Draft, drafting
from keywd_scrapy.report.status import Status
from keywd_scrapy.tagging.tagset import own_list

_WORTH_A_NOTICE = 1000  # pages, which take some seconds
_FIXED_FILES = "style.css", "report.css", "report.js"
_STATUS_PAGES = "audit.html", "advice.html", "skipped.html"
_GAP = re.compile(r"<!--status:(\w+)-->.*?<!--/status-->", re.DOTALL)

logger = logging.getLogger(__name__)


class _Written(NamedTuple):
    """What the status needs of the content."""

    overview: str
    leading: dict[str, int]


def write_report(
    corpus: Corpus, extractors: Extractors, language: str = "auto", folder: Path | None = None
) -> Path:
    """Write the report into a folder, by default the corpus's, which the caller has claimed.

    Only the files that differ from the last report's are written. Returns the overview's path.
    Raises `KeywdError`, and then leaves the last report as it was.
    """
    renderer = Renderer(choose_language(language, corpus.lang))
    folder = folder or corpus.store.folder
    is_crawled = corpus is corpus.whole and bool(corpus.store.crawls.in_effect(1))
    frame = {"is_crawled": is_crawled, "selection": corpus.selection.query}
    frame["has_tags"] = tags.has_tags(corpus)
    renderer.share(paths=paths, bars=bars, supported=SUPPORTED, **frame)
    rules = version("keywd"), corpus.store.get("tokenizer"), frame
    made_with = digest_of(renderer.fingerprint(), repr(rules))
    with drafting(folder) as draft, _without_collecting():
        inputs = digest_of(made_with, _inputs(corpus, extractors))
        # A user's own extractor may have been edited, or may read anything.
        written = None if extractors.need_texts else _kept_content(draft, inputs)
        written = written or _add_content(corpus, extractors, renderer, draft, made_with, inputs)
        gc.collect(0)  # the content, so that the status can use its memory
        for name in _FIXED_FILES:
            draft.add(name, renderer.render(name, rows_per_script=scripts.ROWS_PER_SCRIPT))
        _add_status(Status(corpus, written.leading), renderer, draft, written.overview, is_crawled)
    return folder / OVERVIEW


def _inputs(corpus: Corpus, extractors: Extractors) -> str:
    """All that `Content` depends on. Of the times of fetching, only their periods matter."""
    store, timeline = corpus.store, Timeline(corpus)
    fetched = max(filter(None, corpus.whole.column("fetched").values()), default=0)
    is_over = period_number(utc_day(fetched), timeline.by) > max([0, *timeline.numbers.values()])
    rows = [{**row, "fetched": None, "first_seen": None} for row in corpus.rows().values()]
    dates = timeline.days, timeline.dated_by, is_over
    return repr(
        [store.get("revision"), extractors.names, extractors.count, dates, rows, own_list()]
    )


def _kept_content(draft: Draft, inputs: str) -> _Written | None:
    """The last report's content, if it has the same inputs and all its files are there."""
    if notes := draft.last_notes(inputs):
        overview = _GAP.sub(r"<!--status:\1--><!--/status-->", draft.last_text(OVERVIEW))
        if digest_of(overview) == notes["overview"] and draft.keep_last():
            return _Written(overview, notes["leading"])
    return None


def _add_content(
    corpus: Corpus,
    extractors: Extractors,
    renderer: Renderer,
    draft: Draft,
    made_with: str,
    inputs: str,
) -> _Written:
    if len(corpus) >= _WORTH_A_NOTICE:
        logger.info("Writing the report on %s pages", f"{len(corpus):,}")
    content = Content(corpus, extractors)
    pages = ContentPages(content, renderer, draft, made_with)
    overview = pages.overview()
    pages.add_others()
    for name, script in scripts.of_content(content):
        draft.add(name, script)
    for name, table in downloads.of_content(content):
        draft.add(name, table)
    for name, text in tags.tag_files(content, renderer) if tags.has_tags(corpus) else ():
        draft.add(name, text)
    leading = {keyword.term: keyword.total for keyword in content.leading.values()}
    draft.remember(inputs, {"overview": digest_of(overview), "leading": leading})
    return _Written(overview, leading)


def _add_status(
    status: Status, renderer: Renderer, draft: Draft, overview: str, is_crawled: bool
) -> None:
    def filled(gap: re.Match[str]) -> str:
        part = renderer.render("status.html", content=status, part=gap[1], base=f"{REPORT}/")
        return f"<!--status:{gap[1]}-->{part}<!--/status-->"

    draft.add(OVERVIEW, _GAP.sub(filled, overview))
    for name in [*_STATUS_PAGES, *["changes.html"] * is_crawled]:
        draft.add(name, renderer.render(name, content=status, checks=WORDING))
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
