"""A text's terms and phrase candidates, found in one pass."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from keywd_scrapy.resources import read_text
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.lexicon import edition
from keywd_scrapy.text.phrases.grammar import GRAMMAR_PATH, grammar
from keywd_scrapy.text.phrases.passage import Passage
from keywd_scrapy.text.phrases.shortlist import WEIGHTS_PATH, shortlist, weights_for
from keywd_scrapy.text.stopwords import stop_lists
from keywd_scrapy.text.tokens import Tokens

ANALYSIS_VERSION = 3
"""Raised whenever new code gives the same text other `Tokens` or another `Analysis`."""


class Analysis(NamedTuple):
    """What the index keeps of one text. The fields are built-in types, and small."""

    lang: str
    counts: dict[str, int]
    """How often each term stands in the text, by key, in order of first use. No stop words."""
    forms: str
    """The form to show for each key of `counts`, in the same order, a form a line."""
    candidates: str
    """The best phrase candidates, packed."""
    symbols: dict[str, int]
    """Like `counts`, for what is neither a term nor a stop word: "MP3", "C++", "COVID-19"."""


def analyse(tokens: Tokens) -> Analysis:
    """Count a text's terms, and find its phrase candidates."""
    passage = Passage(tokens)
    counts, forms = _terms(passage)
    candidates = shortlist(passage, weights_for(tokens.lang))
    return Analysis(tokens.lang, counts, "\n".join(forms), candidates, _symbols(passage))


def word_key(word: str, lang: str) -> str:
    """The key under which `counts` or `symbols` have a word, given in any case or inflection."""
    return grammar(lang).unit(clean(word)).key


def word_keys(word: str, lang: str) -> tuple[str, str]:
    """`word_key`, and the key of the noun that may have been meant: "spiele" for "Spiele"."""
    key = word_key(word, lang)
    is_lemma = key == word.casefold()
    return key, word_key(word.capitalize(), lang) if word.islower() and not is_lemma else key


def analyser_fingerprint() -> str:
    """Changes whenever `analyse` would give other results: new code, weights or stop lists."""
    digest = blake2b(f"{ANALYSIS_VERSION} {edition()}".encode(), digest_size=8)
    rules = {path.name: read_text(path) for path in (GRAMMAR_PATH, WEIGHTS_PATH)}
    lists = {name: text for name, text in stop_lists().items() if name.startswith("stopwords")}
    for name, text in (rules | lists).items():
        digest.update(f"{name}\0{text}\0".encode())
    return digest.hexdigest()


def _terms(passage: Passage) -> tuple[dict[str, int], Iterable[str]]:
    """Each term's count and its form."""
    unit_of = passage.unit_of
    counts: dict[str, int] = {}
    forms: dict[str, str] = {}
    rivals: dict[str, dict[str, int]] = {}  # only for the few terms with several forms
    for text, count in passage.uses.items():
        for key, form in unit_of[text].terms:
            if key in counts:
                uses = rivals.setdefault(key, {forms[key]: counts[key]})
                uses[form] = uses.get(form, 0) + count
                counts[key] += count
            else:
                counts[key], forms[key] = count, form
    forms.update({key: best_form(uses) for key, uses in rivals.items()})
    return counts, forms.values()


def _symbols(passage: Passage) -> dict[str, int]:
    counts: dict[str, int] = {}
    for text, count in passage.uses.items():
        for key in passage.unit_of[text].symbols:
            counts[key] = counts.get(key, 0) + count
    return counts
