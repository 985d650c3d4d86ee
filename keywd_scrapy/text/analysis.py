"""A text's terms and phrase candidates, found in one pass."""

from collections.abc import Iterable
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
    counts, forms = _terms(passage)
    return Analysis(lang, counts, "\n".join(forms), shortlist(passage, weights_for(lang)))


def analyser_fingerprint() -> str:
    """Changes whenever `analyse` would give other results: new code, weights or stop lists."""
    digest = blake2b(f"{ANALYSIS_VERSION} {Stemmer.version()}".encode(), digest_size=8)
    for path in (GRAMMAR_PATH, WEIGHTS_PATH, *stop_list_paths()):
        digest.update(f"{path.name}\0{read_text(path)}\0".encode())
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
