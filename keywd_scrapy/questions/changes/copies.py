"""Which edits move a term's count. As in the corpus, near copies count as one page."""

from collections.abc import Iterator

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.duplicates import SketchedPage, find_duplicates
from keywd_scrapy.corpus.settle import tokenize
from keywd_scrapy.questions.changes.edits import Edit


def without_copies(corpus: Corpus, edits: list[Edit]) -> list[Edit]:
    """Of each group of copies one revision, or else one page that came and one that left.

    A page that comes or leaves adds and takes no words while a copy of it stays.
    """
    if not edits:
        return []
    pages = corpus.store.documents.candidates(corpus.store.get("tokenizer"))
    originals = {page.url: corpus.resolve(page.url) or page.url for page in pages}
    originals |= _originals_of_lost(corpus, edits, pages, originals)
    came = {edit.url for edit in edits if not edit.old}
    staying = {originals[page.url] for page in pages if page.url not in came}
    first: dict[tuple[str, bool], Edit] = {}
    for edit in sorted(edits, key=lambda edit: originals.get(edit.url) != edit.url):
        original = originals.get(edit.url, edit.url)
        if (edit.old and edit.new) or original not in staying:
            first.setdefault((original, bool(edit.new)), edit)
    return list(first.values())


def _originals_of_lost(
    corpus: Corpus, edits: list[Edit], pages: list[SketchedPage], originals: dict[str, str]
) -> dict[str, str]:
    """For each page that has left, today's document that it is a copy of, or else a lost one."""
    lost = list(_lost_pages(edits, corpus.options.dedupe))
    folded = find_duplicates([*pages, *lost], corpus.options) if lost else {}
    present = {folded.get(page.url, page.url): originals[page.url] for page in pages}
    roots = {page.url: folded.get(page.url, page.url) for page in lost}
    return {url: present.get(root, root) for url, root in roots.items()}


def _lost_pages(edits: list[Edit], rule: str) -> Iterator[SketchedPage]:
    for url, old, new, _ in edits:
        if old and old.text and not new:
            yield SketchedPage(url, old.canonical, len(old.text), tokenize([old], rule)[0].sketch)
