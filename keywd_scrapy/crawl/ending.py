"""What a crawl writes and says when its requests are over."""

from collections import Counter
from collections.abc import Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.crawl.checks import retire_checks
from keywd_scrapy.crawl.echoes import hold_back_echoes
from keywd_scrapy.crawl.losses import has_document, losses
from keywd_scrapy.crawl.retrying import note_retries
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.crawl.walls import behind_walls
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.questions.view import Line
from keywd_scrapy.terminal import counted

_REASONS_SHOWN = 5
_RENDER = "if the site needs JavaScript, try --render"
_COOKIE = "pass your browser's cookie with -s KEYWD_HEADERS='Cookie: NAME=VALUE'"
_ADVICE = {
    reasons.WALL: _COOKIE,
    reasons.STUB: f"the full text stays; if it needs a login, {_COOKIE}",
    reasons.NOTICE: "`keywd history URL` shows it, and --accept-losses takes it for the page",
    reasons.EMPTY: _RENDER,
    reasons.PDF: "--pdf reads them",
    reasons.PAGE_LIMIT: "raise max_pages (--max-pages) to go on",
}


def record_walk(walk: Walk, *, complete: bool) -> None:
    """Bring the stored visits in line with all that the walk has seen."""
    state = walk.state
    with state.store.transaction():
        for url, seen in walk.reached.items():
            if stored := state.get(url):
                state.amend(stored, depth=seen.depth, reason=_reason(walk, stored))
        if any(walk.pages_read):
            state.note_seeds(walk.has_only_feeds)
            _unread(walk, complete=complete).save(state.store)
        if not complete:
            return
        for url in walk.yielded.keys() - walk.frontier.depths.keys():
            state.pass_over(url, walk.yielded[url], reasons.FILTERED)
        _mark_walls(walk)
        hold_back_echoes(walk)
        _forget_past_failures(walk)


def conclude(walk: Walk) -> list[str]:
    """End a complete crawl. Returns a line for each site that stays as it was for its losses."""
    refused_sites, lines = losses(walk)
    with walk.state.store.transaction():
        note_retries(walk, refused_sites)
        walk.state.take_effect(but=refused_sites)
    if not lines and has_document(walk):
        retire_checks(walk.state.store, walk.state.number)
    return lines


def loss_failure(lines: list[str]) -> KeywdError:
    """The error for a crawl that has left sites as they were."""
    kept = "they stay as they were" if lines[1:] else "it stays as it was"
    return KeywdError(f"{'; '.join(lines)}, so {kept}; --accept-losses overrides this")


def seed_failure(walk: Walk, *, complete: bool) -> KeywdError:
    """The error for a run that has no page to show. Ask before settling, which drops pages."""
    if not complete:
        return KeywdError("stopped before the first page; run the same command again to go on")
    pages = walk.state.store.pages
    read = [v.content for v in walk.pages_read if v.content and not pages.listing(v.content)]
    shy = read and all(pages.get(content).noindex for content in read)
    others = Counter(visit.reason for visit in walk.reached.values() if visit.reason)
    reason = (
        reasons.NOINDEX
        if shy
        else max(sorted(others), key=others.__getitem__, default=reasons.NO_TEXT)
    )
    fallback = f"{walk.plan.seeds[0]} led to no page with a text: {_with_advice(reason)}"
    if read and not shy:
        fallback += f"; {_RENDER}" * (reason != reasons.EMPTY)
    return KeywdError(next(_bad_seeds(walk), fallback))


def summary(walk: Walk, corpus: Corpus, answers: int) -> Iterator[str]:
    """The closing lines, but for the report's path."""
    yield from _bad_seeds(walk)
    if not answers:
        yield "Nothing to fetch: loaded the stored corpus. --refresh (-a refresh=1) crawls again"
    left_out = Counter(visit.reason for visit in corpus.store.visits.omitted())
    copies = sum(map(len, corpus.column("duplicates").values()))
    yield (
        f"{counted(len(corpus), 'document')}, {counted(copies, 'duplicate')}, "
        f"{left_out.total():,} left out; {counted(answers, 'URL')} checked in this run"
    )
    ranked = sorted(left_out, key=lambda reason: (reason not in _ADVICE, -left_out[reason], reason))
    for reason in ranked[:_REASONS_SHOWN]:
        yield f"{left_out[reason]:>7,}  {_with_advice(reason)}"
    yield from (str(Line(text, **values)) for text, values in Unread.of(corpus.store).sentences())
    if trap := walk.frontier.traps.worst():
        yield f"{trap[1]:,} similar URLs gave copies or no page; to skip them: exclude = {trap[0]}"
    if walk.state.refreshing and (unchecked := corpus.store.visits.unchecked(walk.state.number)):
        kept = "stays as it was" if unchecked == 1 else "stay as they were"
        yield f"{counted(unchecked, 'page')} could not be checked, and {kept}"
    elif not walk.waiting and (beyond := _pages_beyond(walk)) > 0:
        yield f"Kept from earlier runs, though outside this one: {counted(beyond, 'page')}"


def _unread(walk: Walk, *, complete: bool) -> Unread:
    """The addresses that the walk knows of, and that no run has asked for."""
    passed_over = Counter(walk.passed_over.values())
    return Unread(
        past_depth=sum(not walk.state.get(url) for url in _past_depth(walk)),
        past_limit=passed_over[reasons.PAGE_LIMIT],
        in_traps=passed_over[reasons.TRAP],
        waiting=0 if complete or walk.state.refreshing else walk.waiting,
        max_pages=walk.plan.max_pages,
    )


def _past_depth(walk: Walk) -> Iterator[str]:
    """A feed's entries are all that was wanted of its site."""
    scope, links = walk.scope, walk.state.store.pages.links
    last = (v for v in walk.pages_read if v.depth >= walk.plan.depth and walk.is_open(v.url))
    urls = {link.url for v in last if v.content for link in links(v.content) if link.follow}
    return (
        u for u in urls - walk.frontier.depths.keys() if scope.covers(u) and not scope.excludes(u)
    )


def _pages_beyond(walk: Walk) -> int:
    reached = sum(bool(visit.content) for visit in walk.reached.values())
    return walk.state.store.visits.count_pages(crawled=True) - reached


def _reason(walk: Walk, visit: Visit) -> str:
    if visit.outcome is not Outcome.REDIRECT:
        return visit.reason
    return "" if walk.scope.covers(visit.target or "") else reasons.OFF_SITE


def _mark_walls(walk: Walk) -> None:
    for url in set(behind_walls(walk.reached, walk.state.store)):
        walk.reached[url] = walk.state.hold_back(walk.reached[url], reasons.WALL)


def _forget_past_failures(walk: Walk) -> None:
    """Mistyped seeds, and failures that nothing leads to any more, would be listed for ever."""
    empty = (visit for visit in walk.state.live() if not (visit.content or visit.target))
    failed = {visit.url for visit in empty if visit.depth == 0 or visit.outcome is Outcome.FAILED}
    walk.state.forgotten |= failed - walk.frontier.depths.keys() - walk.yielded.keys()


def _bad_seeds(walk: Walk) -> Iterator[str]:
    for url, visit in sorted(walk.reached.items()):
        is_bad = visit.reason and visit.outcome is not Outcome.REDIRECT
        if visit.depth == 0 and is_bad and url not in walk.entrances.robots_files:
            yield f"{url} gave no page: {_with_advice(visit.reason)}"


def _with_advice(reason: str) -> str:
    return f"{reason}; {_ADVICE[reason]}" if reason in _ADVICE else reason
