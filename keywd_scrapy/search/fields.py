"""What a back end stores of one document. Plain functions, which can run on any machine."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, repeat
from urllib.parse import unquote

from keywd_scrapy.corpus.document import Document
from keywd_scrapy.search.terms import character_pairs, plain, terms_of, words_of
from keywd_scrapy.text.language import MAX_WORD_LENGTH
from keywd_scrapy.text.urls import site_of

FIELDS_VERSION = 1
"""Raised whenever new code gives the same document other fields."""
MAX_ANCHORS = 100
MAX_FOLDERS = 5
LINE_END = "¶"
"""Stands between paragraphs, so that no phrase runs from one into the next."""


class Field(StrEnum):
    """A list of terms. Only in `TEXT` does their order matter."""

    TEXT = "text"
    """The stems of title and text, stop words among them."""
    WORDS = "words"
    """The same words unstemmed, in their `plain` spelling, without stop words."""
    GRAMS = "grams"
    """Runs of letters, by which parts of compounds and near forms score."""
    TITLE = "title"
    TITLE_GRAMS = "title_grams"
    ANCHORS = "anchors"
    """The stems in links to the page."""
    TERMS = "terms"
    """The keys of the tf/df index, for the cosine."""
    SITE = "site"
    """Every value of `site:` that takes the page in."""
    LANG = "lang"


def fields_of(document: Document, anchors: Mapping[str, int]) -> dict[Field, list[str]]:
    """A document's terms. `anchors` counts the other pages that link to it with each text."""
    lang = document.lang
    text, words, grams = _analyse(f"{document.title}\n{document.text}", lang)
    title, _, title_grams = _analyse(document.title, lang)
    return {
        Field.TEXT: text,
        Field.WORDS: words,
        Field.GRAMS: grams,
        Field.TITLE: title,
        Field.TITLE_GRAMS: title_grams,
        Field.ANCHORS: _analyse(anchor_text(anchors), lang)[0],
        Field.TERMS: list(Counter(document.analysis.counts).elements()),
        Field.SITE: _scopes(document.url),
        Field.LANG: [lang],
    }


def anchor_text(anchors: Mapping[str, int]) -> str:
    """The most used anchors. A text on n pages stands 1 + log2(n) times."""
    usual = sorted(anchors, key=lambda anchor: (-anchors[anchor], anchor))[:MAX_ANCHORS]
    return " ".join(anchor for anchor in usual for _ in range(anchors[anchor].bit_length()))


def spellings_of(document: Document) -> set[str]:
    """The words that a document adds to the vocabulary, beside its keywords of several words."""
    words = set().union(*_lines(f"{document.title}\n{document.text}", document.lang))
    offered = (word for word in words if not terms_of(word, document.lang).is_stop_word)
    return {word for word in offered if 1 < len(word) <= MAX_WORD_LENGTH}


def vocabulary(spellings: Mapping[str, int]) -> Iterable[tuple[str, str, int]]:
    """From the pages that offer each spelling: its plain form, its usual one, and their sum."""
    groups: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for spelling, pages in spellings.items():
        groups[plain(spelling)].append((pages, spelling))
    return ((key, max(group)[1], sum(n for n, _ in group)) for key, group in groups.items())


def scope(text: str) -> str:
    """A site or folder, as a user may type or paste it, as a term of `Field.SITE`."""
    host, _, path = text.split("://", 1)[-1].partition("/")
    site = site_of(f"{text.split('://')[0] if '://' in text else 'http'}://{host.lstrip('*.')}/")
    return "+".join(f"{site or host}/{unquote(path)}".lower().rstrip("/").split())


def _scopes(url: str) -> list[str]:
    if not site_of(url):
        return []
    site, *path = scope(url.partition("?")[0]).split("/")
    labels = site.split(".")
    domains = {".".join(labels[start:]) for start in range(len(labels))}
    portless = {name.rpartition(":")[0] for name in domains} - {""}
    folders = accumulate(path[:MAX_FOLDERS], "{}/{}".format, initial=site)
    return sorted(domains.union(portless, folders))


def _analyse(text: str, lang: str) -> tuple[list[str], list[str], list[str]]:
    keys: list[str] = []
    words: list[str] = []
    grams = character_pairs(text)
    for line in _lines(text, lang):
        for own_keys, spelling, own_grams, is_stop_word in map(terms_of, line, repeat(lang)):
            keys += own_keys
            if not is_stop_word:
                words.append(spelling)
                grams += own_grams
        keys.append(LINE_END)
    return keys[:-1], words, grams


@lru_cache(maxsize=3)  # a document's three texts, the first of which `spellings_of` needs again
def _lines(text: str, lang: str) -> list[list[str]]:
    return [words_of(line, lang) for line in text.split("\n")]
