"""A text's terms and phrase candidates, found in one pass."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from keywd_scrapy.keyphrases.grammar import GRAMMAR_PATH, Unit, grammar
from keywd_scrapy.keyphrases.passage import Passage
from keywd_scrapy.keyphrases.shortlist import WEIGHTS_PATH, shortlist, weights_for
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.lexicon import edition
from keywd_scrapy.lang.sentences import breaks
from keywd_scrapy.lang.stopwords import stop_lists
from keywd_scrapy.lang.tokens import Tokens
from keywd_scrapy.resources import read_text

ANALYSIS_VERSION = 11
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
    token_keys: str = ""
    """The key of each of `Tokens.distinct`, a key a line. The store keeps these for all texts at
    once, so an analysis that is read from it has none."""
    breaks: str = ""
    """The marks of `lang.sentences` for the title's gaps, then the text's. Stored likewise."""


def analyse_all(texts: Sequence[Tokens]) -> list[Analysis]:
    """Each text's analysis, which does not depend on the others. Many at once are faster."""
    return list(map(analyse, texts))


def analyse(tokens: Tokens) -> Analysis:
    """Count a text's terms, and find its phrase candidates."""
    passage = Passage(tokens)
    units, uses = list(map(passage.unit_of.__getitem__, passage.uses)), passage.uses.values()
    counts, forms = _terms(zip(units, uses, strict=True))
    symbols = _symbols(zip(units, uses, strict=True))
    candidates = shortlist(passage, weights_for(tokens.lang))
    keys = "\n".join([unit.key for unit in passage.unit_of.values()])
    marks = breaks(tokens.title, tokens.lang) + breaks(tokens.text, tokens.lang)
    return Analysis(tokens.lang, counts, "\n".join(forms), candidates, symbols, keys, marks)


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


def _terms(counted: Iterable[tuple[Unit, int]]) -> tuple[dict[str, int], Iterable[str]]:
    """Each term's count and its form."""
    counts: dict[str, int] = {}
    forms: dict[str, str] = {}
    rivals: dict[str, dict[str, int]] = {}  # only for the few terms with several forms
    for unit, count in counted:
        for key, form in unit.terms:
            if key not in counts:
                counts[key], forms[key] = count, form
                continue
            if form != forms[key] or key in rivals:
                uses = rivals.setdefault(key, {forms[key]: counts[key]})
                uses[form] = uses.get(form, 0) + count
            counts[key] += count
    forms.update({key: best_form(uses) for key, uses in rivals.items()})
    return counts, forms.values()


def _symbols(counted: Iterable[tuple[Unit, int]]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for key, count in [(key, n) for unit, n in counted if unit.symbols for key in unit.symbols]:
        counts[key] = counts.get(key, 0) + count
    return counts
