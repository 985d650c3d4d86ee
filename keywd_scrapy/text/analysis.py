"""A text's terms and phrase candidates, found in one pass."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from keywd_scrapy.resources import read_text
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.lexicon import edition
from keywd_scrapy.text.phrases.grammar import GRAMMAR_PATH, Unit, grammar
from keywd_scrapy.text.phrases.passage import Passage
from keywd_scrapy.text.phrases.shortlist import WEIGHTS_PATH, shortlist, weights_for
from keywd_scrapy.text.stopwords import stop_lists
from keywd_scrapy.text.tokens import Tokens

ANALYSIS_VERSION = 4
"""Raised whenever new code gives the same text other `Tokens` or another `Analysis`."""

_KEY, _TERMS, _FORMS, _SYMBOLS = map(attrgetter, ("key", "terms", "forms", "symbols"))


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
    token_keys: str = ""
    """The key of each of `Tokens.distinct`, a key a line. The store keeps these for all texts at
    once, so an analysis that is read from it has none."""


def analyse(tokens: Tokens) -> Analysis:
    """Count a text's terms, and find its phrase candidates."""
    passage = Passage(tokens)
    units = passage.units[passage.title_length :]
    keys = list(chain.from_iterable(map(_TERMS, units)))
    forms = "\n".join(_forms(units, keys))
    candidates = shortlist(passage, weights_for(tokens.lang))
    symbols = Counter(chain.from_iterable(filter(None, map(_SYMBOLS, units))))
    token_keys = "\n".join(map(_KEY, passage.unit_of.values()))
    return Analysis(tokens.lang, dict(Counter(keys)), forms, candidates, dict(symbols), token_keys)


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


def _forms(units: list[Unit], keys: list[str]) -> Iterable[str]:
    """The form to show for each term, in order of first use. `keys` has one for each use."""
    used = list(chain.from_iterable(map(_FORMS, units)))
    key_of, forms = dict(zip(used, keys, strict=True)), dict(zip(keys, used, strict=True))
    if len(key_of) > len(forms):
        uses = Counter(used)
        rivals: dict[str, dict[str, int]] = {}  # only for the few terms with several forms
        for form in key_of.keys() - forms.values():
            key = key_of[form]
            rivals.setdefault(key, {forms[key]: uses[forms[key]]})[form] = uses[form]
        forms.update({key: best_form(counts) for key, counts in rivals.items()})
    return forms.values()
