"""Which of a term's or a phrase's spellings to show."""

from collections.abc import Mapping

_ENDINGS = ("", "s", "n", "e", "x", "es", "en")


def best_form(counts: Mapping[str, int]) -> str:
    """The most frequent spelling, or the same without an ending if the text has that too.

    Ties go to the shorter spelling, then to the one in lower case.
    """
    if len(counts) == 1:
        return next(iter(counts))
    usual = max(counts, key=lambda form: (counts[form], -len(form), form))
    bases = (form for form in counts if _is_base_of(form, usual))
    return min(bases, key=lambda form: (len(form), form))


def _is_base_of(base: str, inflected: str) -> bool:
    words, others = base.split(" "), inflected.split(" ")
    return len(words) == len(others) and all(
        other.startswith(word) and other[len(word) :] in _ENDINGS
        for word, other in zip(words, others, strict=True)
    )
