"""A text's terms and phrase candidates, found in one pass."""

from collections import Counter
from typing import NamedTuple

from keywd_scrapy.text.language import detect, language


class Analysis(NamedTuple):
    """What the index keeps of one text. The fields are built-in types, and small."""

    lang: str
    counts: dict[str, int]
    """How often each term stands in the text, by key. Stop words are not terms."""
    forms: str
    """The form to show for each key of `counts`, in the same order, a form a line."""
    candidates: str
    """The best phrase candidates, packed."""


def analyse(title: str, text: str, lang: str | None = None) -> Analysis:
    """Tokenize a clean text. Its language is detected unless given."""
    lang = lang or detect(text)
    tokens = [token for token in language(lang).tokens(text) if not token.stop]
    forms = {token.key: text[token.start : token.end] for token in tokens}
    return Analysis(lang, dict(Counter(t.key for t in tokens)), "\n".join(forms.values()), "")


def analyser_fingerprint() -> str:
    """Changes whenever `analyse` would give other results: new code, weights or stop lists."""
    return "1"
