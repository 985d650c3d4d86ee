"""Settling: from the stored pages to the documents, once the input has ended.

It finds each site's template, tokenizes the main texts, and finds duplicates, PageRank, topics and
names. It works from stored numbers, and reads a page again only if it is new, or if the template
has changed for it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain

from keywd_scrapy.corpus.annotations import annotate, annotator_version, keep_stated_names
from keywd_scrapy.corpus.duplicates import find_duplicates
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.pagerank import rank_pages_and_hosts
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.pages import footprint_in
from keywd_scrapy.corpus.store.texts import TokenizedTexts
from keywd_scrapy.corpus.tokenizing import in_batches, tokenize, tokenizer_version
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage, digest_of
from keywd_scrapy.read.template import SiteTemplate
from keywd_scrapy.read.urls import site_of

Tokenizer = Callable[[list[Page]], list[TokenizedTexts]]
Mapper = Callable[[Tokenizer, Iterable[list[Page]]], Iterable[list[TokenizedTexts]]]
"""`map`, or something like it that uses more cores."""


def rules_version(options: Options) -> str:
    """Changes with everything but the visits that `settle` depends on."""
    others = options.dedupe_threshold, readers.READER_VERSION, annotator_version(options)
    return digest_of(tokenizer_version(options.dedupe), repr(others))


def settle(store: Store, options: Options, index: TermIndex, mapper: Mapper = map) -> None:
    """Make the store's documents those of its visits, in one transaction, and count them."""
    version, rules = index.version, rules_version(options)
    with store.transaction():
        outdated = store.pages.outdated()
        store.pages.replace({old: _read_again(store, old, options) for old in outdated})
        store.entries.fill_in_stored_pages()
        _take_out_templates(store)
        batches = in_batches(store.texts.untokenized(version))
        for some in chain.from_iterable(mapper(partial(tokenize, dedupe=options.dedupe), batches)):
            store.texts.put_tokenized(some, version)
            index.put(some.counted)
        store.documents.copy_depths_and_languages(version)
        _fold_and_rank(store, options, version)
        update_index(store, index)
        annotate(store, options, index)
        store.texts.drop_unused(version)
        store.texts.forget()
        store.pages.drop_unused()
        revision = digest_of(rules, store.documents.digest())
        state = {"settled": True, "rules": rules, "tokenizer": version, "revision": revision}
        for key, value in state.items():
            store.set(key, value)


def update_index(store: Store, index: TermIndex) -> None:
    """Make an index that of the store's documents."""
    texts = store.documents.original_texts()
    index.count(texts, lambda text: store.texts.analysis(text, index.version))


def _read_again(store: Store, digest: str, options: Options) -> str:
    """The key of a page as the present readers see it. One that they refuse stays as it was."""
    page, received = store.pages.get(digest), store.pages.as_received(digest)
    assert received
    with suppress(UnreadablePage):
        return store.pages.put(readers.read(received, options.selectors).with_edits_of(page))
    return store.pages.put(page)


def _take_out_templates(store: Store) -> None:
    """Give every page that has a main text its row among the documents."""
    sites = defaultdict(list)
    for row in store.documents.indexable():
        sites[site_of(row["url"]) if row["has_template"] else None].append(row)
    urls = set()
    for site, rows in sites.items():
        footprints = list(map(footprint_in, rows))
        template = SiteTemplate() if site is None else SiteTemplate.of(footprints)
        for row, effect in zip(rows, map(template.effect_on, footprints), strict=True):
            if effect != row["template"]:
                page = template.settle(store.pages.get_text(row["content"]))
                if not page.text:
                    continue
                store.texts.put(page)
                keep_stated_names(store, row["content"], page)
                store.documents.put(row["url"], row["content"], effect, page)
            urls.add(row["url"])
    store.documents.keep_only(urls)


def _fold_and_rank(store: Store, options: Options, version: str) -> None:
    candidates = store.documents.candidates(version)
    duplicates = find_duplicates(candidates, options)
    originals = [candidate.url for candidate in candidates if candidate.url not in duplicates]
    aliases = _aliases(store.visits.redirects(), duplicates, set(originals))
    store.documents.set_aliases(aliases, duplicates)
    contents = store.documents.contents()
    links = store.documents.link_graph(update=True).of([contents[url] for url in originals])
    store.documents.set_ranks(*rank_pages_and_hosts(originals, links, aliases))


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
