"""What each page's title names, and how much its text says about that."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import distinct
from keywd_scrapy.read.page import Kind, Link

MAX_TITLE_WORDS = 20
MAIN_TERMS = 3
MIN_MIRRORED = 3
"""Two folders that share so many paths are editions: for two products, versions or regions."""
SMALL_SITE = 50
"""Beyond so many pages, two are ever more often alike by chance, and the rules get stricter."""
EVERYDAY = 4e-6
"""A word with this share of general language is too common to name a subject on its own."""
UBIQUITOUS = 2e-4
"""Such a word, like "new", adds nothing to another."""

_NUMBERING = re.compile(
    r"(?:\w+ )?(?:\d{1,2}|[A-Z]|[IVX]+)(?:\.\d{1,2})*\. |\d{1,2}(?:\.\d+)+ |第 ?\d+ ?章"
)

Scope = tuple[str, str]
"""A site and a language. Advice never crosses these."""


class TitleWord(NamedTuple):
    """A word of a title. `key` is a number of `Positions.keys`."""

    key: int
    form: str
    gap: str
    """What stands before it."""
    is_stop: bool
    tf: int
    """How often the page's text has it."""
    weight: float
    """Its share in the text's tf-idf vector, whose length is 1."""


class Subject(NamedTuple):
    """A page with its title, without the number of its chapter."""

    page: int
    """Its place in the corpus's order."""
    url: str
    scope: Scope
    words: tuple[TitleWord, ...]

    @property
    def terms(self) -> list[TitleWord]:
        """The words that are no stop words."""
        return [word for word in self.words if not word.is_stop]

    @property
    def lead(self) -> TitleWord:
        """The term that weighs most in the text."""
        return max(self.terms, key=lambda word: word.weight)


class Subjects:
    """A corpus's stored tokens and tf-idf vectors, and the `Subject` of each page with a title."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.positions = positions = corpus.positions(titles=True)
        places = np.arange(len(positions.tokens))
        self.in_text = positions.is_word & (places >= positions.text_starts[positions.documents])
        self._weigh()
        self.is_front = [kind is Kind.FRONT for kind in corpus.column("kind").values()]
        self.scopes = list(zip(corpus.column("site").values(), positions.langs, strict=True))
        pages = Counter(site for site, _ in self.scopes)
        self.sizes = {scope: pages[scope[0]] for scope in self.scopes}
        """How many pages each scope's site has, in all its languages."""
        self._sorted_urls, self._paths = sorted(corpus.urls), cache(self._paths_under)
        self.text = lru_cache(64)(lambda page: corpus.text(corpus.urls[page]))
        self.links = cache(self._links)
        self.is_html = [kind == "text/html" for kind in corpus.column("media_type").values()]
        self.titles = list(corpus.column("title").values())
        subjects = (self._subject(page, title) for page, title in enumerate(self.titles))
        self.titled = [subject for subject in subjects if subject.terms]

    def similarity(self, page: int, other: int, without: tuple[int, ...] = ()) -> float:
        """The cosine of two pages' texts, less what some keys add to it."""
        one, two = self._cells(page), self._cells(other)
        keys, a, b = np.intersect1d(self._keys[one], self._keys[two], True, return_indices=True)
        products = self._weights[one][a] * self._weights[two][b]
        return float(products.sum() - sum(products[keys == key].sum() for key in set(without)))

    def tf(self, page: int, key: int) -> int:
        """How often a page's text has a word."""
        cells = self._cells(page)
        return int(self._counts[cells][self._keys[cells] == key].sum())

    def is_on_small_site(self, subject: Subject) -> bool:
        """Whether the lenient rules hold for a page."""
        return self.sizes[subject.scope] <= 2 * SMALL_SITE

    def is_borne_out(self, subject: Subject) -> bool:
        """Whether a title's lead is among the weightiest terms of its text.

        On a small site df says little, and so more terms count as the weightiest.
        """
        lead, most = subject.lead, max(MAIN_TERMS, 20 * SMALL_SITE / self.sizes[subject.scope])
        return bool(
            lead.tf and (self._weights[self._cells(subject.page)] > lead.weight).sum() < most
        )

    def main_terms(self, subject: Subject) -> dict[int, int]:
        """The tf of each term that weighs nearly as much as a title's lead."""
        cells = self._cells(subject.page)
        keys, counts = self._keys[cells], self._counts[cells]
        main = self._weights[cells] >= 0.6 * subject.lead.weight
        return dict(zip(keys[main].tolist(), counts[main].tolist(), strict=True))

    def size(self, page: int) -> int:
        """How many words a page's text has."""
        return int(self.positions.starts[page + 1] - self.positions.text_starts[page] - 1)

    def links_to(self, page: int, other: int) -> list[Link]:
        """A page's links to another, or to its copies and redirects."""
        url = self.corpus.urls[other]
        return [link for link in self.links(page) if self.corpus.resolve(link.url) == url]

    def in_two_editions(self, page: int, other: int) -> bool:
        """Whether two pages stand in folders that mirror each other."""
        urls = self.corpus.urls[page], self.corpus.urls[other]
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(*urls, strict=False))
        fork = urls[0].rfind("/", 0, len(list(shared))) + 1
        ours, theirs = (url[: url.find("/", fork) + 1] for url in urls)
        return (
            bool(ours and theirs) and len(self._paths(ours) & self._paths(theirs)) >= MIN_MIRRORED
        )

    def _paths_under(self, folder: str) -> set[str]:
        start = bisect_right(self._sorted_urls, folder)
        stop = bisect_right(self._sorted_urls, folder + "\U0010ffff")
        return {url.removeprefix(folder) for url in self._sorted_urls[start:stop]}

    def _links(self, page: int) -> tuple[Link, ...]:
        return self.corpus.store.documents.links(self.corpus.urls[page])

    def _weigh(self) -> None:
        """Count each key on each page. A stop word weighs nothing.

        The corpus's df would not do: it counts "IT" and not "it", which has the same key.
        """
        positions, size = self.positions, len(self.corpus)
        keys, names = positions.keys[self.in_text], positions.vocabulary.key_numbers
        cells = positions.documents[self.in_text].astype(np.int64) * len(names) + keys
        used, self._counts = distinct(cells)
        pages, self._keys = np.divmod(used, len(names))
        self._starts = np.searchsorted(pages, np.arange(size + 1))
        stops = keys[positions.is_stop_word[self.in_text]]
        uses, stop_uses = (np.bincount(some, minlength=len(names)) for some in (keys, stops))
        df = np.bincount(self._keys, minlength=len(names))
        idf = np.log((size + 1) / np.maximum(df, 1)) * (2 * stop_uses < uses)
        weights = self._counts * idf[self._keys]
        lengths = np.sqrt(np.bincount(pages, weights**2, minlength=size))
        self._weights = weights / np.where(lengths, lengths, 1)[pages]

    def _cells(self, page: int) -> slice:
        return slice(self._starts[page], self._starts[page + 1])

    def _subject(self, page: int, title: str) -> Subject:
        positions, forms, cells = self.positions, self.positions.vocabulary.forms, self._cells(page)
        own = slice(positions.starts[page], positions.text_starts[page] - 1)
        keys, words = positions.keys[own], []
        places = (np.searchsorted(self._keys[cells], keys) + cells.start).tolist()
        to_skip = numbering.end() if (numbering := _NUMBERING.match(title)) else 0
        columns = keys.tolist(), positions.tokens[own].tolist(), positions.gaps[own].tolist()
        stops = positions.is_stop_word[own].tolist()
        for at, is_stop, key, token, gap in zip(places, stops, *columns, strict=True):
            form = forms[token]
            if (to_skip := to_skip - len(forms[gap]) - len(form)) < 0:
                is_used = at < cells.stop and self._keys.item(at) == key
                use = (self._counts.item(at), self._weights.item(at)) if is_used else (0, 0.0)
                words.append(TitleWord(key, form, forms[gap], is_stop, *use))
        url = self.corpus.urls[page]
        return Subject(page, url, self.scopes[page], tuple(words[:MAX_TITLE_WORDS]))


def rarity(words: Iterable[TitleWord], lang: str) -> int:
    """From 2 on, words can name a subject: a rare word counts 2, and an everyday one 1.

    In a language without a word list, any word may be an everyday one.
    """
    lists = _word_lists(lang)
    terms = (word.form.casefold() for word in words if not word.is_stop)
    shares = (max((each.get(term, 0) for each in lists), default=EVERYDAY) for term in terms)
    return sum((share < EVERYDAY) + (share < UBIQUITOUS) for share in shares)


def is_technical(word: TitleWord, lang: str) -> bool:
    """Whether general language has a word less than once in a million."""
    return not any(word.form.casefold() in each for each in _word_lists(lang))


@cache
def _word_lists(lang: str) -> list[dict[str, float]]:
    """English words stand in the texts of every language."""
    from wordfreq import available_languages, get_frequency_dict  # slow to import

    known = lang in available_languages("small")
    return [get_frequency_dict(code, "small") for code in (lang, "en") if known]


def spelled(words: tuple[TitleWord, ...]) -> str:
    """Words in a row, as their title has them."""
    return "".join([words[0].form, *(word.gap + word.form for word in words[1:])])
