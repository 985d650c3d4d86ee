"""From a word in lower case to its lemmas and back, for those who study verbs and function words.

Keys lean towards nouns, as keywords do. Here "frage" is a form of "fragen", and not of "Frage".
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from keywd_scrapy.lang.folders import word_list
from keywd_scrapy.lang.lexicon import lexicon


def inflected_from(word: str, lang: str) -> tuple[str, ...]:
    """The lemmas of a word in lower case, the likeliest first. Empty if it is unknown.

    The dictionary has one for each form. A language's `readings` overrule it.
    """
    if listed := readings(lang).get(word):
        return listed
    get = lexicon(lang).get
    lemma = get(word) or (get(word.replace("ss", "ß")) if "ss" in word else "")
    if not lemma:
        return ()
    # The lemma may be a form itself: vereinigten, vereinigt, vereinigen.
    found = [lemma, get(lemma) or lemma]
    if lang in _VERBS and (verb := _VERBS[lang].of_form(word)):
        found.insert(0 if lemma == word != get(f"{word}e") else 2, verb)
    return tuple(dict.fromkeys(found))


def forms_of(lemma: str, lang: str) -> set[str]:
    """The words in lower case that `inflected_from` leads to a lemma, and their own forms."""
    forms = lexicon(lang).forms
    near = forms(lemma) | readings(lang).keys()
    if lang in _VERBS:
        near.update(_VERBS[lang].guessed_forms(lemma))
    own = {word for word in near if lemma in inflected_from(word, lang)}
    declined = [word for word in own - {lemma} if lexicon(lang).get(f"{word}e") == word]
    own.update(form for word in declined for form in forms(word) if form.startswith(word))
    return own | {form.replace("ß", "ss") for form in own}


@cache
def readings(lang: str) -> dict[str, tuple[str, ...]]:
    """The forms whose lemmas a language's folder lists, since its dictionary has another."""
    entries = (entry.split(":") for entry in word_list(lang, "language", "readings"))
    return {form: tuple(lemmas.split(",")) for form, lemmas in entries}


def _german_verb(word: str) -> str:
    """The verb of a form that the dictionary takes for an adjective, by its neighbours, or ""."""
    get = lexicon("de").get
    if word.endswith("en") and word in (get(f"{word[:-2]}t"), get(f"{word[:-2]}et")):
        return word  # reichen
    if word.endswith("t") and get(f"{word[:-1]}st") == f"{word[:-1]}en" == get(f"{word}est"):
        return f"{word[:-1]}en"  # verübt
    stem = word.removesuffix("en")
    verb = get(f"{stem}st") or get(f"{stem}est")
    is_strong = verb.endswith("en") and stem[-1:] != "e" and not verb.startswith(stem[:-1])
    if is_strong and verb in (get(f"{stem}t"), get(f"{stem}et")):
        return verb  # stand, verloren
    particle, ge, rest = word.partition("ge")
    verb = get(ge + rest) if particle and rest else ""
    is_verb = verb.endswith("n") and verb != ge + rest and get(particle + verb) == particle + verb
    return particle + verb if is_verb else ""  # umgebracht


def _guessed_german_forms(verb: str) -> Iterator[str]:
    """More than all the words for which `_german_verb` gives this one."""
    yield from (verb, f"{verb[:-2]}t")
    for form in lexicon("de").forms(verb):
        for stem in (form[:-1], form[:-2], form[:-3]):
            yield from (stem, f"{stem}en")
    for cut in range(2, len(verb) - 3):
        if lexicon("de").get(verb[cut:]) == verb[cut:]:
            yield from (verb[:cut] + form for form in lexicon("de").forms(verb[cut:]))


class _Verbs(NamedTuple):
    of_form: Callable[[str], str]
    guessed_forms: Callable[[str], Iterator[str]]


_VERBS = {"de": _Verbs(_german_verb, _guessed_german_forms)}
