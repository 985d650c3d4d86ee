"""Which of a term's or a phrase's spellings to show."""

from collections.abc import Mapping

from keywd_scrapy.text.language import language

_ENDINGS = ("", "s", "n", "e", "x", "es", "en", "'s", "’s")
_ADJECTIVE_ENDINGS = ("", "s", "n", "m", "x")
_PLURALS = ("", "n", "e", "en", "er", "ern")
_WITHOUT_UMLAUTS = str.maketrans("äöüÄÖÜ", "aouAOU")
_RARE = 5


def best_form(counts: Mapping[str, int], lang: str = "") -> str:
    """The most frequent spelling, or the same without an ending unless that is far rarer.

    Ties go to the shorter spelling, then to the one in lower case. Given its language, a single
    word also loses the ending of a genitive or dative.
    """
    usual = max(counts, key=lambda form: (counts[form], -len(form), form))
    least = counts[usual] / _RARE
    bases = [form for form, n in counts.items() if n >= least and _is_base_of(form, usual)]
    best = min(bases, key=lambda form: (len(form), form), default=usual)
    return language(lang).read(best)[1] if lang and best.isalpha() else best


def _is_base_of(base: str, inflected: str) -> bool:
    if len(base) > len(inflected):
        return False
    if base == inflected or (not inflected.isascii() and _has_umlaut_plural(base, inflected)):
        return True
    words, others = base.split(" "), inflected.split(" ")
    endings = [_ADJECTIVE_ENDINGS] * (len(words) - 1) + [_ENDINGS]
    return len(words) == len(others) and all(
        other.startswith(word) and other[len(word) :] in allowed
        for word, other, allowed in zip(words, others, endings, strict=True)
    )


def _has_umlaut_plural(base: str, plural: str) -> bool:
    """Garten and Gärten, Haus and Häusern."""
    stem, ending = plural[: len(base)], plural[len(base) :]
    same = stem.translate(_WITHOUT_UMLAUTS) == base.translate(_WITHOUT_UMLAUTS)
    return same and stem > base and ending in _PLURALS  # umlauts sort after their vowels
