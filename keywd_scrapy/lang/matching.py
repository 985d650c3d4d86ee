"""Which spellings are one keyword. `corpus.matcher` finds where they stand."""

import re
import sys
from functools import cache, lru_cache

from keywd_scrapy.lang.folders import in_every_language
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import fold, word_spans

Span = tuple[int, int]
"""Where something begins and ends in a text, in characters."""

PLAIN = "\0"
"""What ends the `lemma_key` of a word that is no noun, in a language whose nouns have capitals."""

_STOP = "\0"
_UNSPACED = "\u3000"  # where the scripts begin that are written without spaces
_WORD = re.compile(r"[\w-]+")
_JOINERS = dict.fromkeys("'’", " ")
_SHORTEST_STEM = 3


@per_stop_lists
def keyword_key(keyword: str, lang: str) -> str:
    """What all forms of a word or phrase share. For a single term it is the key of tf and df."""
    parts = segment(keyword, lang)
    if len(parts) < 3:
        return ""
    pairs = zip(parts[1:-2:2], parts[2:-1:2], strict=True)
    leading = [modifier_key(token, lang) + _JOINERS.get(gap, gap) for token, gap in pairs]
    return sys.intern("".join(leading) + head_key(parts[-2], lang))


def overlap(key: str, other: str) -> bool:
    """Whether one keyword is among the other's words. "Rat" is not among those of "Stadtrat"."""
    if max(key + other, default="") >= _UNSPACED:
        return key in other or other in key
    words, others = (f" {' '.join(map(_bare, _WORD.findall(k)))} " for k in (key, other))
    return words in others or others in words


def lemma_key(token: str, lang: str) -> str:
    """What the forms of a token's likeliest lemma share."""
    rules = language(lang)
    if rules.capitalises_nouns and (lemma := rules.lemmas(token)[0]).islower():
        return lemma.casefold() + PLAIN
    return rules.token_key(token)


def inner_words(token: str, lang: str) -> list[tuple[str, int, int]]:
    """The key and span of each word in a token that has several, as COVID-19 has."""
    if token.isalpha() or len(word_spans(token)) < 2:
        return []
    words = language(lang).words(token)
    return [word[:3] for word in words if not word.stop or token[word.start : word.end].isalnum()]


def head_key(token: str, lang: str, key: str | None = None) -> str:
    """The key of a keyword's last token, whose `token_key` may be given.

    A stop word may share that with a term, as "us" does with "US", yet is no form of it.
    """
    rules = language(lang)
    key = key or rules.token_key(token)
    return _STOP + key if key < _UNSPACED and rules.is_stop_word(token) else key


def modifier_key(token: str, lang: str) -> str:
    """Before a phrase's last word only the ending varies: "Grüner Strom", "grünen Strom"."""
    return language(lang).token_key(token) if token >= _UNSPACED else _bare(fold(token))


@lru_cache(maxsize=10_000)
def modifier_forms(word: str) -> list[str]:
    """A word in lower case, and the others that differ from it in their ending alone."""
    if len(bare := _bare(word)) < _SHORTEST_STEM:
        return [word]
    forms = [bare + ending for ending in ("", *_endings())]
    # Only a stem that looks like having an ending itself can lose more than it has gained.
    return [form for form in forms if _bare(form) == bare] if bare.endswith(_endings()) else forms


def _bare(word: str) -> str:
    if word.endswith(endings := _endings()):
        for ending in endings:
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
                return word[: -len(ending)]
    return word


@cache
def _endings() -> tuple[str, ...]:
    """The longest first. Pages mix languages, so those of all languages hold."""
    folders = in_every_language("matching").values()
    endings = {ending for data in folders for ending in data["modifier_endings"]}
    return tuple(sorted(endings, key=lambda ending: (-len(ending), ending)))
