"""A text's terms and phrase candidates, found in one pass."""

from collections import Counter
from hashlib import blake2b
from typing import NamedTuple

import Stemmer

from keywd_scrapy.resources import read_text
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.language import detect
from keywd_scrapy.text.phrases.grammar import GRAMMAR_PATH
from keywd_scrapy.text.phrases.passage import Passage
from keywd_scrapy.text.phrases.shortlist import WEIGHTS_PATH, shortlist, weights_for
from keywd_scrapy.text.stopwords import stop_list_paths

ANALYSIS_VERSION = 1
"""Raised whenever new code gives the same text another `Analysis`."""


class Analysis(NamedTuple):
    """What the index keeps of one text. The fields are built-in types, and small."""

    lang: str
    counts: dict[str, int]
    """How often each term stands in the text, by key, in order of first use. No stop words."""
    forms: str
    """The form to show for each key of `counts`, in the same order, a form a line."""
    candidates: str
    """The best phrase candidates, packed."""


def analyse(title: str, text: str, lang: str | None = None) -> Analysis:
    """Tokenize a clean text. Its language is detected unless given."""
    lang = lang or detect(f"{title}\n{text}")
    passage = Passage(title, text, lang)
    terms = _terms(passage)
    counts = {key: sum(forms.values()) for key, forms in terms.items()}
    forms = "\n".join(map(best_form, terms.values()))
    return Analysis(lang, counts, forms, shortlist(passage, weights_for(lang)))


def analyser_fingerprint() -> str:
    """Changes whenever `analyse` would give other results: new code, weights or stop lists."""
    digest = blake2b(f"{ANALYSIS_VERSION} {Stemmer.version()}".encode(), digest_size=8)
    for path in (GRAMMAR_PATH, WEIGHTS_PATH, *stop_list_paths()):
        digest.update(f"{path.name}\0{read_text(path)}\0".encode())
    return digest.hexdigest()


def _terms(passage: Passage) -> dict[str, dict[str, int]]:
    """How often each form stands in the text, under its key."""
    terms: dict[str, dict[str, int]] = {}
    for text, count in Counter(passage.parts[2 * passage.title_length + 1 :: 2]).items():
        for key, form in passage.grammar.unit(text).terms:
            if forms := terms.get(key):
                forms[form] = forms.get(form, 0) + count
            else:
                terms[key] = {form: count}
    return terms
