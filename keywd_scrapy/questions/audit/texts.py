"""What the audit knows of the pages' main texts, now or at the crawl before."""

from collections.abc import Mapping
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.duplicates.rules import DEFAULT_THRESHOLD
from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.corpus.duplicates.words import words_in
from keywd_scrapy.lang.tokens import Tokens, segment, tokenize
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.changes.snapshot import Snapshot


class Extent(NamedTuple):
    """How many words a text has, and its language."""

    words: int = 0
    lang: str = "und"


class Texts:
    """Those of the corpus as it stands, duplicates included."""

    def __init__(self, corpus: Corpus) -> None:
        self._store = corpus.store
        extents = map(Extent, corpus.word_counts(), corpus.column("lang").values())
        self._extents = dict(zip(corpus.urls, extents, strict=True))
        copies = corpus.column("duplicates").items()
        self.originals = {copy: url for url, some in copies for copy in some}
        """The page that stands for each duplicate."""
        self._extents |= {copy: self._extents[url] for copy, url in self.originals.items()}

    def text(self, url: str) -> str:
        """A page's main text, which may be empty."""
        if url not in self._extents:
            return ""
        return self._store.documents.body_of(url, self._store.get("tokenizer"))[0]

    def words_alone(self, content: str) -> int:
        """The length of a stored page that is no document. It has no stored tokens."""
        return len(segment(self._store.pages.get(content).text, "und")) // 2

    def extent(self, url: str) -> Extent:
        """It reads no text. A duplicate has that of its original."""
        return self._extents.get(url, Extent())


class EarlierTexts(Texts):
    """Those of an earlier crawl. Only pages that have changed since are read.

    Its duplicates are those of today that were copies then as well.
    """

    def __init__(
        self, corpus: Corpus, crawl: Snapshot, then: Site, now: Site, was_at: Mapping[str, str]
    ) -> None:
        """`was_at` has the earlier URL of each page that has moved."""
        super().__init__(corpus)
        self._earlier: dict[str, Tokens] = {}
        for url, head in then.pages.items():
            is_same = url in now.pages and now.pages[url].content == head.content
            if not is_same and (page := crawl.page(url)):
                self._earlier[url] = tokens = tokenize(page.title, page.text, page.stated_lang)
                self._extents[url] = Extent(len(tokens.text) // 2, tokens.lang)
        pairs = ((was_at.get(c, c), was_at.get(url, url)) for c, url in self.originals.items())
        self.originals = {
            copy: url
            for copy, url in pairs
            if copy in then.pages and url in then.pages and self._were_alike(copy, url)
        }

    def text(self, url: str) -> str:
        """A page's main text as it was."""
        return "".join(self._earlier[url].text) if url in self._earlier else super().text(url)

    def _were_alike(self, *urls: str) -> bool:
        if self._earlier.keys().isdisjoint(urls):
            return True
        texts = ((self.text(url), self.extent(url).lang) for url in urls)
        one, other = (Sketch.of(text, words_in(segment(text, lang)[1::2])) for text, lang in texts)
        return one.digest == other.digest or one.resemblance(other) >= DEFAULT_THRESHOLD
