"""The words by which other pages may refer to a page, and whether a sentence uses them so."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from keywd_scrapy.lang.language import language
from keywd_scrapy.questions.advice.subjects import (
    SMALL_SITE,
    Scope,
    Subject,
    Subjects,
    TitleWord,
    is_technical,
    rarity,
    spelled,
)

MAX_NAME_WORDS = 6
MIN_TITLE_SHARE = 0.7
"""A part of a title stands for it if it has so much of the weight of the title's words."""
_USES_OF_GENERAL_WORD = 9
"""Where more uses are asked for, on sites of some 400 pages, only a technical word will do."""

JOINS = re.compile(r"[ '’]?")
"""What may stand between the words of a name."""
_QUOTED = re.compile(r"[„“»«\"‚‘›‹「] ?$")
_MENU_PATH = re.compile(r"(?:[→▸>]|\b[A-ZÄÖÜ]\w+ –) ?$")
_OPEN_BRACKET = re.compile(r"[(（][^)）]*$")
_DASH = re.compile(r" – |—")
_LABEL = re.compile(r"\w [A-ZÄÖÜ][a-zäöüß]{3,} $")
_AS_VERB = re.compile(r"(?:^|\b(?:[Zz]um|[Bb]eim|und|oder) )$")
_NAME_GOES_ON = re.compile(r"-| (?!Sie\b|I\b|Ihr)[A-ZÄÖÜ]")
_ENDING = re.compile(r"(?:e[mnrs]?|[nsx])$")

Keys = tuple[int, ...]


class Sentence(NamedTuple):
    """A mention, and the rest of its sentence."""

    before: str
    match: str
    after: str

    @property
    def is_set_off(self) -> bool:
        """Whether the mention stands in quotation marks, or ends a path through menus."""
        if _QUOTED.search(self.before):
            return not self.after.lstrip(" …")[:1].isalnum()
        goes_on = self.after.startswith((" –", " →", " ▸", " >"))
        return bool(_MENU_PATH.search(self.before)) and not goes_on

    @property
    def is_aside(self) -> bool:
        """Whether the mention stands in brackets or between dashes, and so is not the point."""
        if _OPEN_BRACKET.search(self.before):
            return True
        has_dashes = len(_DASH.findall(self.before)) % 2 and _DASH.search(self.after)
        return bool(has_dashes) and not self.is_set_off


class TitleName(NamedTuple):
    """Words in a row from a page's title."""

    subject: Subject
    words: tuple[TitleWord, ...]

    @property
    def keys(self) -> Keys:
        """Its words' keys."""
        return tuple(word.key for word in self.words)

    def spellings(self, key_numbers: Mapping[str, int]) -> set[Keys]:
        """A title begins with a capital, which can give an adjective another key than it has."""
        lowered = language(self.subject.scope[1]).token_key(self.words[0].form.lower())
        keys = self.keys
        return {keys, (key_numbers.get(lowered, keys[0]), *keys[1:])} if keys[1:] else {keys}

    @property
    def is_whole(self) -> bool:
        """Whether it has every term of the title."""
        return all(term in self.words for term in self.subject.terms)

    @property
    def is_heart(self) -> bool:
        """Whether the title adds one term at most, and no clause ("X is missing") or task."""
        words = self.subject.words
        rest = words[words.index(self.words[-1]) + 1 :]
        may_be_verb = self.subject.scope[1] == "de" or (len(rest) > 1 and rest[0].is_stop)
        has_verb = bool(rest) and may_be_verb and rest[-1].form.islower()
        return sum(term not in self.words for term in self.subject.terms) < 2 and not has_verb

    def is_cited_in(self, sentence: Sentence) -> bool:
        """Whether a sentence sets off the whole title, letter for letter."""
        if len(self.words) == 1 and _NAME_GOES_ON.match(sentence.after):
            return False
        return self.is_whole and sentence.match == spelled(self.words) and sentence.is_set_off

    def is_meant_in(self, sentence: Sentence, least_uses: float, is_widespread: bool) -> bool:
        """Whether a sentence uses the words as the name of a thing, and not just as words.

        An ordinary noun counts only if its page uses it `least_uses` times; a phrase needs half.
        A single word that `is_widespread` on the site needs a label, such as "Dialog".
        """
        (before, match, after), term, lang = sentence, spelled(self.words), self.subject.scope[1]
        is_word, is_labelled = len(self.words) == 1, lang == "de" and bool(_LABEL.search(before))
        if _NAME_GOES_ON.match(after) and (is_word or lang != "de"):
            return False
        if not all(map(_is_inflection, match.casefold().split(), term.casefold().split())):
            return False
        if is_word and is_labelled:
            return self._is_meant_by_word(sentence, 0)
        if is_word:
            return not is_widespread and self._is_meant_by_word(sentence, least_uses)
        if lang == "de" and self.words[-1].form.islower():
            # "Daten sortieren" is a name after "Befehl", and after "die" an everyday phrase.
            return self.is_whole and match == term and is_labelled
        is_dwelt_on = all(2 * word.tf >= least_uses for word in self.words if not word.is_stop)
        return (is_labelled or is_dwelt_on) and rarity(self.words, lang) >= 2 + (not self.is_whole)

    def _is_meant_by_word(self, sentence: Sentence, least_uses: float) -> bool:
        """A single word must be rare, be spelled as in the title, and be most of that title."""
        word, lang = self.words[0], self.subject.scope[1]
        if len(self.subject.terms) > 3 or rarity(self.words, lang) < 2:
            return False
        if not word.form[1:].islower() or (word.form.islower() and not word.form.isalpha()):
            # "DHCP" and "apt-cache" are names. With an ending, "t-Tests" is an ordinary noun.
            is_inflected = sentence.match != word.form and sentence.match.startswith(word.form)
            if not is_inflected:
                return sentence.match == word.form
        may_be_verb = lang == "de" and word.form.endswith(("en", "ern", "eln"))
        if (may_be_verb and _AS_VERB.search(sentence.before)) or _QUOTED.search(word.gap):
            return False
        is_spelled_so = sentence.match[0] == word.form[0] or (lang != "de" and self.is_whole)
        may_be_general = least_uses > _USES_OF_GENERAL_WORD and not is_technical(word, lang)
        return is_spelled_so and word.tf >= least_uses and not may_be_general


def unambiguous_names(subjects: Subjects) -> list[TitleName]:
    """The names that stand for a page's subject, and that no other title of its site holds."""
    titles: Counter[tuple[Scope, Keys]] = Counter()
    names: list[TitleName] = []
    for subject in subjects.titled:
        runs = [TitleName(subject, words) for words in _runs(subject.words)]
        titles.update({(subject.scope, run.keys) for run in runs})
        lead = subject.lead
        if subjects.is_front[subject.page] or not subjects.is_borne_out(subject):
            continue
        least = MIN_TITLE_SHARE * sum(word.weight for word in subject.terms)
        runs = [r for r in runs if lead in r.words and sum(w.weight for w in r.words) > least]
        if subjects.sizes[subject.scope] > SMALL_SITE:
            is_question = subjects.titles[subject.page].endswith(("?", "？"))
            runs = [run for run in runs if run.is_heart and not is_question]
        names += runs
    return [name for name in names if titles[name.subject.scope, name.keys] == 1]


def _runs(words: tuple[TitleWord, ...]) -> Iterator[tuple[TitleWord, ...]]:
    """The words in a row that begin and end with a term, and hold no punctuation."""
    for start, first in enumerate(words):
        for stop in range(start, 0 if first.is_stop else min(start + MAX_NAME_WORDS, len(words))):
            if stop > start and not JOINS.fullmatch(words[stop].gap):
                break
            if not words[stop].is_stop:
                yield words[start : stop + 1]


def _is_inflection(word: str, other: str) -> bool:
    """A participle has the key of its verb, yet is no name."""
    return _ENDING.sub("", word) == _ENDING.sub("", other) or word.startswith(other)
