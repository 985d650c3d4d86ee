"""The names in one text: a spaCy model's entities, trimmed by their parts of speech."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import wrap
from typing import TYPE_CHECKING

from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.names.merging import Identity, Name, joined_spellings, renamed
from keywd_scrapy.lang.names.models import load_model

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

TAGGING_VERSION = 2
"""Raised whenever new code finds other names in the same text with the same model."""
MAX_TAGGED_LENGTH = 200_000
"""Names are looked for in this many characters of a text."""
MAX_NAME_LENGTH = 80

_PIECE_LENGTH = 5_000  # spaCy's memory grows with the length of what it is given
_TYPES = {
    "PER": "person",
    "PERSON": "person",
    "ORG": "organisation",
    "LOC": "place",
    "GPE": "place",
    "FAC": "place",
}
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
_GERMAN_INSTITUTION = re.compile(
    r"(?:[\w-]{2,}(?:gericht|gerichtshof|finanzhof|rechnungshof|ministerium|kommission|organisation"
    r"|kammer|verband|anwaltschaft|institut|partei|funk|nachrichtendienst)"
    r"|Bundes(?:tag|rat|wehr|bank|polizei|\w+(?:amt|agentur))|Nationalrat)(?:e?s)?"
)
_GERMAN_PARTY = re.compile(r"(?:Die )?(Grüne|Linke)n?")
_GERMAN_ROLE = re.compile(
    r"(?:Dr|Prof|Mr|Mrs)\.|Herrn?|Frau|\w+-\w{4,}|\w*(?:chef|leiter|sprecher|minister|kanzler"
    r"|präsident|trainer|direktor|meister|kandidat|vorsitzende[rn]?|star)(?:in)?",
    re.IGNORECASE,
)
_GERMAN_AREA = re.compile(r"Stadt|Gemeinde|(?:Bundesl|L)and(?:es)?|\w+stadt")
_GERMAN_PLACE_ENDING = re.compile(r"(?:(?<=land|burg|stan)|(?<=reich)|(?<=ien))s$|(?<=lande)n$")
_GERMAN_NOUN_GENITIVE = re.compile(r"(?<=[tgdfkh])es$|(?<![su])s$")
_GERMAN_ADJECTIVE_ENDING = re.compile(r"(?<=\w{3})en?$")


def find_names(title: str, text: str, model: str) -> list[Name]:
    """The names in a title and its text, the most frequent first. Raises `UsageError`.

    A surname counts for the full name if the text has only one that ends in it.
    """
    sure: Counter[Identity] = Counter()
    doubtful: Counter[str] = Counter()
    for piece in load_model(model).pipe(_pieces(title, text), batch_size=64):
        for entity in piece.ents:
            if entity.label_ in _TYPES and (span := _trimmed(entity)):
                if identity := _identity(span, _TYPES[entity.label_]):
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
    while len(span) > 1 and _is_preamble(span, _TYPES[entity.label_]):
        span = span[1:]
    while len(span) > 1 and span[-1].pos_ in _NO_EDGE and not span[-1].text[0].isupper():
        span = span[:-1]
    return span


def _is_preamble(span: "Span", kind: str) -> bool:
    first = span[0]
    if first.pos_ in _NO_EDGE and not first.text[0].isupper():
        return True
    if span.doc.lang_ != "de" or first.pos_ in _PROPER or span[-1].pos_ not in _PROPER:
        return False
    if kind == "person":
        return len(span) > 3 or bool(_GERMAN_ROLE.fullmatch(first.text))
    return kind == "place" and bool(_GERMAN_AREA.fullmatch(first.text))


def _identity(span: "Span", kind: str) -> Identity | None:
    """A name and its type. None for what looks like a common noun, or like code."""
    name = " ".join(span.text.split())
    if not 1 < len(name) <= MAX_NAME_LENGTH or _NO_NAME.search(name) or name.islower():
        return None
    is_german = span.doc.lang_ == "de"
    if is_german and (party := _GERMAN_PARTY.fullmatch(name)):
        return party[1], "organisation"
    if is_german and _GERMAN_INSTITUTION.fullmatch(name):
        return _GERMAN_NOUN_GENITIVE.sub("", name), "organisation"
    if not any(token.pos_ in _PROPER for token in span):
        shape = " ".join(token.pos_ for token in span)
        is_phrase = name[0].isupper() and re.fullmatch(_COMMON_WORD_NAMES[kind], shape)
        if not (is_phrase or _ACRONYM.fullmatch(name)):
            return None
    return _german_citation_form(span, kind) if is_german else name, kind


def _german_citation_form(span: "Span", kind: str) -> str:
    """ "Deutscher Bundestag" for "Deutschen Bundestages", and "Russland" for "Russlands"."""
    words = [token.text for token in span]
    at = next((n for n, token in enumerate(span) if token.pos_ != "ADJ"), 0)
    if at and kind != "person" and span[at].pos_ == "NOUN":
        words[:at] = [_GERMAN_ADJECTIVE_ENDING.sub(_ending(span[at]), word) for word in words[:at]]
        if "Number=Sing" in span[at].morph and _ending(span[at]) != "e":
            words[at] = best_form({words[at]: 1}, "de")
    if kind == "place":
        words[-1] = _GERMAN_PLACE_ENDING.sub("", words[-1])
    spelled = "".join(word + token.whitespace_ for word, token in zip(words, span, strict=True))
    return " ".join(spelled.split())


def _ending(noun: "Token") -> str:
    """That of an adjective before this noun, in the nominative and with no article."""
    if "Number=Plur" in noun.morph:
        return "e"
    return "er" if "Gender=Masc" in noun.morph else "es" if "Gender=Neut" in noun.morph else "e"
