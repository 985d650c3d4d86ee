"""The names in one text: a spaCy model's entities, trimmed by their parts of speech."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from textwrap import wrap
from typing import TYPE_CHECKING

from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.lexicon import share
from keywd_scrapy.lang.names.merging import Identity, Name, joined_spellings, renamed
from keywd_scrapy.lang.names.models import ENTITY_TYPES, load_model

if TYPE_CHECKING:
    from spacy.tokens import Span

TAGGING_VERSION = 3
"""Raised whenever new code finds other names in the same text with the same model."""
MAX_TAGGED_LENGTH = 200_000
"""Names are looked for in this many characters of a text."""
MAX_NAME_LENGTH = 80

_PIECE_LENGTH = 5_000  # spaCy's memory grows with the length of what it is given
_PROPER = ("PROPN", "X", "")  # a model without a tagger gives no part of speech
_NO_EDGE = ("DET", "ADP", "CCONJ", "PUNCT", "SPACE", "VERB", "AUX", "ADV", "PRON")
_NO_NAME = re.compile(r"[\n\t=<>{}|\\_\"„“”«»()\[\]]|^[\W\d]*$|^\W|/.*/")
_COMMON_WORD_NAMES = {
    "person": "",
    "organisation": r"(?:(?:ADJ|DET|NOUN) )+NOUN|(?:ADJ )*NOUN (?:NUM|ADP .*)",
    "place": r"(?:(?:ADJ|NOUN) )+(?:NOUN|NUM)",
}
"""The parts of speech of a name that has no proper noun, such as "Deutsche Bank"."""
_ACRONYM = re.compile(r"[A-ZÄÖÜ][a-z]?[A-Z]\w*")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s$|(?<=s)['’]$")


def find_names(title: str, text: str, model: str) -> list[Name]:
    """The names in a title and its text, the most frequent first. Raises `UsageError`.

    A surname counts for the full name if the text has only one that ends in it.
    """
    sure: Counter[Identity] = Counter()
    doubtful: Counter[str] = Counter()
    for piece in load_model(model).pipe(_pieces(title, text), batch_size=64):
        for entity in piece.ents:
            if entity.label_ in ENTITY_TYPES and (span := _trimmed(entity)):
                if identity := _identity(span, ENTITY_TYPES[entity.label_]):
                    sure[identity] += 1
                else:
                    doubtful[span.text] += 1
    # The tagger takes a rare name for a common noun now and then; its other uses put that right.
    known = {name.split()[-1]: kind for name, kind in sure if kind == "person" or " " not in name}
    sure.update({(word, known[word]): count for word, count in doubtful.items() if word in known})
    return renamed((Name(*identity, n) for identity, n in sure.items()), joined_spellings(sure))


def _pieces(title: str, text: str) -> Iterator[str]:
    """The paragraphs, so that no name runs from one into the next."""
    lines = text[:MAX_TAGGED_LENGTH].splitlines()
    is_repeated = bool(lines) and lines[0].startswith(title.rstrip(" …"))
    for line in lines if is_repeated else [title, *lines]:
        yield from [line] if len(line) <= _PIECE_LENGTH else wrap(line, _PIECE_LENGTH)


def _trimmed(entity: "Span") -> "Span":
    """An entity without the articles, titles and verbs that the model has taken in."""
    span = entity
    while len(span) > 1 and _is_preamble(span, ENTITY_TYPES[entity.label_]):
        span = span[1:]
    while len(span) > 1 and span[-1].pos_ in _NO_EDGE and _is_no_part(span[-1].text):
        span = span[:-1]
    return span


def _is_preamble(span: "Span", kind: str) -> bool:
    first, pattern = span[0], _patterns(span.doc.lang_).get(kind)
    if first.pos_ in _NO_EDGE and _is_no_part(first.text):
        return True
    if not pattern or first.pos_ in _PROPER or span[-1].pos_ not in _PROPER:
        return False
    return (kind == "person" and len(span) > 3) or bool(pattern.fullmatch(first.text))


def _is_no_part(word: str) -> bool:
    """Whether a word's spelling speaks against a name. Without capitals, a script can't tell."""
    return word[0].islower() or not word[0].isalpha()


def _identity(span: "Span", kind: str) -> Identity | None:
    """A name and its type. None for what looks like a common noun, or like code."""
    name, patterns = " ".join(span.text.split()), _patterns(span.doc.lang_)
    if not 1 < len(name) <= MAX_NAME_LENGTH or _NO_NAME.search(name) or name.islower():
        return None
    if "organisations" in patterns and (match := patterns["organisations"].fullmatch(name)):
        return next(filter(None, match.groups())), "organisation"
    has_case = name.lower() != name
    if has_case and not any(token.pos_ in _PROPER for token in span):
        shape = " ".join(token.pos_ for token in span)
        is_phrase = name[0].isupper() and re.fullmatch(_COMMON_WORD_NAMES[kind], shape)
        if not (is_phrase or _ACRONYM.fullmatch(name)):
            return None
    return _citation_form(span, kind), kind


def _citation_form(span: "Span", kind: str) -> str:
    """A name without the ending of a case, as in "Deutschen Bundestages" and "Merkel's"."""
    lang, words = span.doc.lang_, [token.text for token in span]
    patterns, endings = _patterns(lang), language_data(lang, "names").get("nominative")
    at = next((n for n, token in enumerate(span) if token.pos_ != "ADJ"), 0)
    if endings and at and kind != "person" and span[at].pos_ == "NOUN":
        features = str(span[at].morph)
        ending = next(ending for feature, ending in endings.items() if feature in features)
        words[:at] = [patterns["adjective_ending"].sub(ending, word) for word in words[:at]]
        if "Number=Sing" in features and ending != endings[""]:
            words[at] = best_form({words[at]: 1}, lang)
    if kind == "place" and "place_ending" in patterns:
        words[-1] = patterns["place_ending"].sub("", words[-1])
    if len(span) > 1 and span[-1].tag_ == "POS" and not _is_usual_possessive(words[-2], lang):
        words[-1] = ""
    spelled = "".join(word + token.whitespace_ for word, token in zip(words, span, strict=True))
    name = " ".join(spelled.split())
    return _POSSESSIVE.sub("", name) if kind == "person" else name


def _is_usual_possessive(word: str, lang: str) -> bool:
    """Whether general language has a word with 's about as often as without: McDonald's."""
    return share(f"{word}'s", lang) > share(word, lang) / 2


@cache
def _patterns(lang: str) -> dict[str, re.Pattern[str]]:
    entries = language_data(lang, "names").items()
    return {name: re.compile(value) for name, value in entries if isinstance(value, str)}
