"""Which of a term's or a phrase's spellings to show."""

from collections.abc import Mapping

from keywd_scrapy.lang.language import language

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
    most, _, best = max([(count, -len(form), form) for form, count in counts.items()])
    usual = best
    for form, count in counts.items():
        is_plainer = (len(form), form) < (len(best), best)
        if is_plainer and count * _RARE >= most and _is_base_of(form, usual):
            best = form
    return language(lang).read(best)[1] if lang and best.isalpha() else best


def _is_base_of(base: str, inflected: str) -> bool:
    if not inflected.isascii() and _has_umlaut_plural(base, inflected):
        return True
    if " " not in inflected:
        return inflected.startswith(base) and inflected[len(base) :] in _ENDINGS
    words, others = base.split(" "), inflected.split(" ")
    endings = [_ADJECTIVE_ENDINGS] * (len(words) - 1) + [_ENDINGS]
    return len(words) == len(others) and all(
        other.startswith(word) and other[len(word) :] in allowed
        for word, other, allowed in zip(words, others, endings, strict=True)
    )


def _has_umlaut_plural(base: str, plural: str) -> bool:
    """Garten and Gärten, Haus and Häusern."""
    stem, ending = plural[: len(base)], plural[len(base) :]
    if stem <= base or ending not in _PLURALS:  # umlauts sort after their vowels
        return False
    return stem.translate(_WITHOUT_UMLAUTS) == base.translate(_WITHOUT_UMLAUTS)
