"""What depends on other pages, settled when the input ends: template, duplicates, PageRank."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from keywd_scrapy.corpus import steps
from keywd_scrapy.corpus.duplicates import Candidate, find_duplicates
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.records import Text, inflate, pack_links, pack_page
from keywd_scrapy.corpus.site_template import SiteTemplate
from keywd_scrapy.text.markup import EXTRACTION_VERSION
from keywd_scrapy.text.page import Kind, Page, UnreadablePage
from keywd_scrapy.text.urls import site_of

MAX_REDIRECT_CHAIN = 20

Mapper = Callable[[Callable[[Text], steps.Entry], Iterable[Text]], Iterable[steps.Entry]]
"""`map`, or something like it that uses more cores."""


class _Stored(NamedTuple):
    url: str
    content: str
    depth: int


class _Draft(NamedTuple):
    url: str
    content: str
    text: str
    kind: Kind
    depth: int
    canonical: str | None
    length: int


def settle(library: Library, index: TermIndex, options: Options, mapper: Mapper = map) -> None:
    """Make the documents and df those of the library's visits. Call it inside a transaction."""
    _extract_anew(library)
    drafts = sorted(_drafts(library))
    tokenize_missing(library, index, {draft.text for draft in drafts}, options, mapper)
    duplicates = find_duplicates(
        [Candidate(d.url, d.canonical, d.length, index.entries[d.text].sketch) for d in drafts],
        options,
    )
    originals = [draft for draft in drafts if draft.url not in duplicates]
    index.count(draft.text for draft in originals)
    index.keep_only({draft.text for draft in drafts})
    redirects = dict(
        library.db.execute("SELECT url, target FROM visits WHERE outcome = 'redirect'")
    )
    aliases = _aliases(redirects, duplicates, {draft.url for draft in originals})
    ranks = _rank(library, originals, aliases)
    _replace(library, "documents", [(*d[:5], ranks.get(d.url, 0.0)) for d in drafts])
    _replace(library, "aliases", [(url, to, url in duplicates) for url, to in aliases.items()])
    _drop_unused(library)
    library.set("revision", uuid4().hex)


def tokenize_missing(
    library: Library, index: TermIndex, digests: set[str], options: Options, mapper: Mapper = map
) -> None:
    """Add those of the library's texts to the index that it lacks."""
    texts = map(library.text, sorted(digests - index.entries.keys()))
    for entry in mapper(partial(steps.tokenize, dedupe=options.dedupe), texts):
        index.add(entry)


def _extract_anew(library: Library) -> None:
    outdated = "SELECT digest FROM contents WHERE extraction != ? AND html IS NOT NULL"
    for (digest,) in library.db.execute(outdated, (EXTRACTION_VERSION,)).fetchall():
        url, html, robots_tag = library.db.execute(
            "SELECT url, html, robots_tag FROM contents WHERE digest = ?", (digest,)
        ).fetchone()
        with suppress(UnreadablePage):  # a page that the new rules refuse keeps its old text
            page = steps.extract(url, inflate(html), robots_tag)
            library.db.execute(
                "UPDATE contents SET extraction = ?, links = ?, page = ? WHERE digest = ?",
                (EXTRACTION_VERSION, pack_links(page.links), pack_page(page), digest),
            )


def _drafts(library: Library) -> Iterator[_Draft]:
    """Every page that has a main text, which is stored on the way."""
    for stored, page, template in _pages_with_templates(library):
        text = Text.of(page, template.main_text(page))
        if text.text:
            digest = text.digest
            library.db.execute(
                "INSERT OR IGNORE INTO texts VALUES (?,?,?,?)",
                (digest, text.title, text.lang, text.text),
            )
            url, content, depth = stored
            yield _Draft(url, content, digest, page.kind, depth, page.canonical, len(text.text))


def _pages_with_templates(library: Library) -> Iterator[tuple[_Stored, Page, SiteTemplate]]:
    sites: defaultdict[str | None, list[_Stored]] = defaultdict(list)
    for url, content, depth, has_template in library.db.execute(
        "SELECT visits.url, content, depth, has_template"
        " FROM visits JOIN contents ON digest = content"
    ):
        sites[site_of(url) if has_template else None].append(_Stored(url, content, depth))
    for site, members in sites.items():
        # Read twice, because a large site's pages don't fit into memory.
        alone = site is None or len(members) == 1
        others = (page for _, page in _indexable(library, members))
        template = SiteTemplate() if alone else SiteTemplate.of(others)
        for stored, page in _indexable(library, members):
            yield stored, page, template


def _indexable(library: Library, members: list[_Stored]) -> Iterator[tuple[_Stored, Page]]:
    pages = ((stored, library.page(stored.content)) for stored in members)
    return ((stored, page) for stored, page in pages if not page.noindex)


def _aliases(
    redirects: Mapping[str, str], duplicates: Mapping[str, str], documents: set[str]
) -> dict[str, str]:
    aliases = dict(duplicates)
    for url, target in redirects.items():
        for _ in range(MAX_REDIRECT_CHAIN):
            target = redirects.get(target, target)
        if (target := duplicates.get(target, target)) in documents:
            aliases[url] = target
    return aliases


def _rank(library: Library, drafts: list[_Draft], aliases: dict[str, str]) -> dict[str, float]:
    # numpy takes a tenth of a second to import, which a run that only reads should not pay.
    from keywd_scrapy.corpus.pagerank import rank_pages_and_hosts

    links = (library.links(draft.content) for draft in drafts)
    pages, hosts = rank_pages_and_hosts((draft.url for draft in drafts), links, aliases)
    _replace(library, "hosts", list(hosts.items()))
    return pages


def _replace(library: Library, table: str, rows: list[tuple[object, ...]]) -> None:
    library.db.execute(f"DELETE FROM {table}")
    if rows:
        marks = ",".join("?" * len(rows[0]))
        library.db.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)


def _drop_unused(library: Library) -> None:
    library.db.execute("DELETE FROM texts WHERE digest NOT IN (SELECT text FROM documents)")
    library.db.execute(
        "DELETE FROM contents WHERE digest NOT IN (SELECT content FROM visits WHERE content NOTNULL"
        " UNION SELECT content FROM history WHERE content NOTNULL)"
    )
