"""The order of documents."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def title_order(title: str, url: str) -> tuple[str, str, str]:
    """A sort key after DIN 5007-1: Ä with A, ß as ss, case and punctuation aside, then by URL."""
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", title.casefold()))
    return " ".join(_WORD.findall(letters)), title, url
