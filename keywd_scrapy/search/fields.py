"""What a back end stores of a page's words. Plain functions, which can run on any machine."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import chain, repeat
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.keyphrases.analysis import analyser_fingerprint
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.tokens import Segments, Tokens, segment
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.search.page_text import SEPARATOR, PageText
from keywd_scrapy.search.terms import (
    STEMMED,
    character_pairs,
    german_words,
    keys_of,
    option_key,
    pieces_of,
    plain,
    terms_of,
    word_keys,
)

FIELDS_VERSION = 7
"""Raised whenever new code gives the same document other fields."""
MAX_ANCHORS = 100
MAX_COPIES = 20
LINE_END = "¶"
"""Stands between paragraphs, so that no phrase runs from one into the next."""

_SIGNS_OF_A_LANGUAGE = 3
"""How many different stop words of its own show that a short paragraph is in a language."""
_OPTION = re.compile(f"[ \n]--?{SEPARATOR}([^{SEPARATOR}]+)")
_LONG_VOWEL = re.compile("(?<=[aou])e")

Paragraphs = list[list[str]]


class IndexField(StrEnum):
    """A list of terms. Their order matters only in the `POSITIONAL` fields."""

    KEYS = "keys"
    """Each key of the page's words, of its copies' titles and of the links to it, once."""
    TEXT = "text"
    """The stems of title and text, stop words among them."""
    WORDS = "words"
    """The same words unstemmed, without stop words."""
    PARTS = "parts"
    """The stems of the words inside compounds."""
    GRAMS = "grams"
    """Runs of letters, by which near forms score."""
    TITLE = "title"
    TITLE_GRAMS = "title_grams"
    ANCHORS = "anchors"
    """The stems in links to the page."""
    TERMS = "terms"
    """The keys of the tf/df index, for the cosine."""
    FILTERS = "filters"
    """See `filters.filter_terms`."""


POSITIONAL = (IndexField.TEXT, IndexField.TITLE)


class Labels(NamedTuple):
    """What else a page is called."""

    copies: dict[str, str]
    """The titles of its copies, by URL."""
    anchors: dict[str, int]
    """The texts of links to it. One that n pages use counts 1 + log2(n) times."""

    @classmethod
    def of(
        cls, url: str, title: str, copies: Mapping[str, str], anchors: Mapping[str, int]
    ) -> "Labels":
        """The copies with another title or site, and the anchors that most other pages use."""
        first = {(title, site_of(url)): url}
        for other in sorted(copies):
            first.setdefault((copies[other], site_of(other)), other)
        usual = sorted(anchors, key=lambda anchor: (-anchors[anchor], anchor))[:MAX_ANCHORS]
        return cls(
            {other: copies[other] for other in [*first.values()][1 : MAX_COPIES + 1]},
            {anchor: anchors[anchor].bit_length() for anchor in usual},
        )

    @property
    def texts(self) -> list[str]:
        """The titles, then the anchors."""
        return [*self.copies.values(), *self.anchors]


class IndexedPage(NamedTuple):
    """All that is derived from a page's words."""

    fields: dict[IndexField, list[str]]
    """All but `FILTERS`."""
    text: PageText
    assumed: dict[str, bool]
    """For each word that might be part of a compound here, whether the corpus has it."""


class Word(NamedTuple):
    """An entry of the vocabulary: a word, or a keyword of several."""

    plain: str
    text: str
    """As the corpus mostly spells it."""
    pages: int
    langs: list[str]
    """The languages of those pages."""


def index_page(
    tokens: Tokens, counts: Mapping[str, int], labels: Labels, corpus: Statistics
) -> IndexedPage:
    """Analyse a page. `counts` are those of its `Analysis`."""
    lang = tokens.lang
    named = [segment(text, lang) for text in labels.texts]
    sections = [tokens.title, tokens.text, *named]
    others = (own for own in named[: len(labels.copies)] if own != tokens.title)
    titles = [tokens.title[1::2], *(own[1::2] for own in others)]
    paragraphs = [*titles, *_paragraphs(tokens.text)]
    keys, assumed = _keys(sections, paragraphs, lang, corpus)
    text = PageText.of(sections, keys, lang)
    options = {option_key(pieces_of(token)[0]) for token in _OPTION.findall(text.segments)}
    uses = zip(named[len(labels.copies) :], labels.anchors.values(), strict=True)
    fields = _ranking_fields(titles, paragraphs, [own[1::2] * n for own, n in uses], lang)
    fields[IndexField.TITLE_GRAMS] += character_pairs("".join(tokens.title))
    fields[IndexField.GRAMS] += character_pairs("".join([*tokens.title, "\n", *tokens.text]))
    fields[IndexField.KEYS] = list(options.union(*keys.values()))
    fields[IndexField.TERMS] = list(Counter(counts).elements())
    return IndexedPage(fields, text, assumed)


def spellings_of(tokens: Tokens) -> set[str]:
    """The words that a page adds to the vocabulary, beside its keywords of several words."""
    distinct = {*tokens.title[1::2], *tokens.text[1::2]}
    return set[str]().union(*(keys_of(token, tokens.lang).spellings for token in distinct))


def fields_version() -> str:
    """Changes whenever `index_page` would give other results."""
    return f"{FIELDS_VERSION} {analyser_fingerprint()}"


def labels_of(corpus: Corpus) -> dict[str, Labels]:
    """Each document's labels."""
    anchors, titles = incoming_anchors(corpus), corpus.store.documents.duplicate_titles()
    return {
        url: Labels.of(url, row["title"], {u: titles[u] for u in row["duplicates"]}, anchors[url])
        for url, row in corpus.rows().items()
    }


def incoming_anchors(corpus: Corpus) -> defaultdict[str, Counter[str]]:
    """For each document's URL, how many other documents link to it with each text."""
    anchors: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for url in corpus.urls:
        links = corpus.store.documents.links(url)
        resolved = ((corpus.resolve(to), text, follow) for to, text, follow in links)
        for target, anchor in anchors_given(url, resolved):
            anchors[target][anchor] += 1
    return anchors


def anchors_given(url: str, links: Iterable[tuple[str | None, str, bool]]) -> set[tuple[str, str]]:
    """The other documents that a page links to, each with each text. Targets are resolved."""
    return {(to, text) for to, text, follow in links if follow and text and to and to != url}


def has_word(corpus: Statistics, word: str) -> bool:
    """Whether a word stands on its own on some page."""
    return bool(corpus.df_of_key(language("de").key(word)))


def vocabulary(spellings: Mapping[tuple[str, str], int]) -> Iterator[Word]:
    """The entries, from how many pages offer each spelling in each language."""
    groups: defaultdict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for (spelling, lang), pages in spellings.items():
        groups[plain(spelling)].append((spelling, lang, pages))
    for key, group in groups.items():
        usual = max(group, key=lambda entry: (entry[2], entry[0]))[0]
        yield Word(key, usual, sum(n for _, _, n in group), sorted({lang for _, lang, _ in group}))


def completion_key(spelling: str) -> str:
    """A `plain` spelling with u for ue, so that "Mun" and "Muen" both begin "München"."""
    return _LONG_VOWEL.sub("", spelling)


def _paragraphs(segments: Segments) -> Paragraphs:
    """Each paragraph's tokens."""
    tokens = segments[1::2]
    starts = [0, *(n for n, gap in enumerate(segments[2:-1:2], 1) if "\n" in gap)]
    return [tokens[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _ranking_fields(
    titles: Paragraphs, paragraphs: Paragraphs, anchors: Paragraphs, lang: str
) -> dict[IndexField, list[str]]:
    distinct = set().union(*paragraphs, *anchors)
    terms = {token: terms_of(token, lang) for token in distinct}
    stems = {token: own.stems for token, own in terms.items()} | {"\n": (LINE_END,)}
    grams = {token: own.grams for token, own in terms.items()}
    words = {token: own.words for token, own in terms.items()}
    parts = {token: keys_of(token, lang).parts for token in distinct}

    def field(view: Mapping[str, tuple[str, ...]], lines: Paragraphs) -> list[str]:
        tokens = [*chain.from_iterable([*line, "\n"] for line in lines)][:-1]
        return [*chain.from_iterable(map(view.get, tokens, repeat(())))]

    return {
        IndexField.TEXT: field(stems, paragraphs),
        IndexField.WORDS: field(words, paragraphs),
        IndexField.PARTS: field(parts, paragraphs),
        IndexField.GRAMS: field(grams, paragraphs),
        IndexField.TITLE: field(stems, titles),
        IndexField.TITLE_GRAMS: field(grams, titles),
        IndexField.ANCHORS: field(stems, [[*chain(*anchors)]]),
    }


def _keys(
    sections: list[Segments], paragraphs: Paragraphs, lang: str, corpus: Statistics
) -> tuple[dict[str, frozenset[str]], dict[str, bool]]:
    """Each token's keys, and `IndexedPage.assumed`."""
    keys: dict[str, frozenset[str]] = {}
    assumed: dict[str, bool] = {}
    everything = set().union(*(section[1::2] for section in sections))
    for code, tokens in {lang: everything, **_foreign(paragraphs, everything, lang)}.items():
        for token in tokens:
            found, _, _, guesses = keys_of(token, code)
            for unknown, parts in guesses:
                if assumed.setdefault(unknown, has_word(corpus, unknown)):
                    found = found.union(*(word_keys(part, code) for part in parts))
            keys[token] = keys[token] | found if token in keys else found
    return keys, assumed


def _foreign(paragraphs: Paragraphs, tokens: set[str], lang: str) -> dict[str, set[str]]:
    """For each other language on a page, the tokens of the paragraphs that may be in it.

    German also has the words that can be nothing else, as in a heading or a single sentence.
    """
    foreign = defaultdict(set, de=german_words(tokens, lang))
    for code in STEMMED:
        if code == lang or len(signs := _signs(code) & tokens) < _SIGNS_OF_A_LANGUAGE:
            continue
        counts = [len(signs.intersection(paragraph)) for paragraph in paragraphs]
        is_in = [n >= _least_signs(len(p)) for n, p in zip(counts, paragraphs, strict=True)]
        if any(is_in):
            # A heading has no signs, and may be in any language of its page.
            own = (len(_signs(lang).intersection(p)) if lang in STEMMED else 2 for p in paragraphs)
            votes = zip(paragraphs, is_in, counts, own, strict=True)
            foreign[code].update(*(p for p, sure, n, against in votes if sure or n >= against))
    return {code: own for code, own in foreign.items() if own}


def _least_signs(tokens: int) -> int:
    """A long paragraph has a few by chance: Portuguese has the French "que" and "mais"."""
    return min(max(_SIGNS_OF_A_LANGUAGE, tokens // 10), 10)


@per_stop_lists
def _signs(lang: str) -> frozenset[str]:
    """The stop words that one language has and the others lack, as they may be written."""

    def own(code: str) -> set[str]:
        stop_list = language(code).stop_list
        return stop_list.entries - stop_list.foreign

    words: Iterable[str] = own(lang).difference(*(own(code) for code in STEMMED if code != lang))
    return frozenset(form for word in words if len(word) > 2 for form in (word, word.capitalize()))
