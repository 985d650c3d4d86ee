"""Keywords of texts that are in no corpus."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, overload

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.errors import UsageError
from keywd_scrapy.extractors.phrases import Phrases, best
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.keyphrases.analysis import analyse_all, candidates_of
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.read.page import heading_of

PHRASES = "keywd_scrapy.extractors.phrases.Phrases"
BATCH_CHARACTERS = 500_000

_LEAST_CHARACTERS = 1000  # that a text counts for, so that a batch of empty ones ends too


class Text(NamedTuple):
    """A clean title and text, a paragraph a line. A language of None is detected."""

    title: str
    text: str
    lang: str | None = None


@overload
def keywords(  # type: ignore[overload-overlap]
    text: str,
    title: str = "",
    count: int = 10,
    lang: str | None = None,
    corpus: Statistics | None = None,
) -> list[Keyword]: ...
@overload
def keywords(
    text: Iterable[str | None],
    title: str | Iterable[str | None] = "",
    count: int = 10,
    lang: str | None = None,
    corpus: Statistics | None = None,
) -> list[list[Keyword]]: ...
def keywords(
    text: str | Iterable[str | None],
    title: str | Iterable[str | None] = "",
    count: int = 10,
    lang: str | None = None,
    corpus: Statistics | None = None,
) -> list[Keyword] | list[list[Keyword]]:
    """A text's keyphrases, best first. A score is the chance that an editor would print it.

    Given a list, a pandas column or any other iterable of texts, it returns a list for each, in
    order, and `title` may be as many titles. A missing value (None, NaN) is an empty text. `lang`
    is an ISO 639-1 code, and is detected for each text unless given. With a `corpus`, what is
    common in it is lowered. Raises `KeywdError` for anything that is no text.
    """
    if isinstance(text, str):
        return keywords([text], title, count, lang, corpus)[0]
    if count < 1:
        raise UsageError(f"count must be at least 1, not {count}")
    code = lang and lang.replace("_", "-").partition("-")[0].lower()
    if code and not (code.isalpha() and len(code) <= 3):
        raise UsageError(f"lang is a language's code, such as de, not {lang!r}")
    texts = texts_of(text, title, code)
    return [found for _, found in keywords_of(texts, _phrases(count), corpus)]


def keywords_of(
    texts: Iterable[Text], extractors: Extractors, corpus: Statistics | None = None
) -> Iterator[tuple[str, list[Keyword]]]:
    """Each text's language and its keywords by the first extractor, a batch at a time.

    Without a corpus, each text is a corpus of its own.
    """
    for batch in batches(texts):
        tokens = [tokenize(heading_of(text, title), text, lang) for title, text, lang in batch]
        found = _extracted(batch, tokens, extractors, corpus)
        yield from zip([text.lang for text in tokens], found, strict=True)


def _extracted(
    texts: list[Text], tokens: list[Tokens], extractors: Extractors, corpus: Statistics | None
) -> Iterator[list[Keyword]]:
    name = extractors.names[0]
    if type(extractors[name]) is Phrases:  # it needs no counts
        for own, shortlist in zip(tokens, candidates_of(tokens), strict=True):
            found = best(shortlist, own.lang, _or_alone(corpus, own.lang), extractors.asked)
            yield extractors.under_aliases(found, own.lang)
        return
    for (title, text, _), analysis in zip(texts, analyse_all(tokens), strict=True):
        document = Document(url="", title=title, text=text, analysis=analysis)
        yield extractors.keywords(document, _or_alone(corpus, analysis.lang))[name]


def _or_alone(corpus: Statistics | None, lang: str) -> Statistics:
    return Statistics(1, {}, lang) if corpus is None else corpus


def texts_of(texts: object, titles: object, lang: str | None = None) -> Iterator[Text]:
    """Clean texts from what a user has passed. Raises `UsageError` for anything that is no text."""
    return (Text(clean(title), _lines(text), lang) for title, text in _titled(texts, titles))


def batches(texts: Iterable[Text]) -> Iterator[list[Text]]:
    """Lists of some `BATCH_CHARACTERS`. The last may be empty."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += max(len(text.text), _LEAST_CHARACTERS)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _titled(texts: object, titles: object) -> Iterator[tuple[str, str]]:
    is_table = isinstance(texts, Mapping) or hasattr(texts, "columns")
    if is_table or isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise UsageError(f"expected a text or a column of texts, not {type(texts).__name__}")
    if isinstance(titles, str) or not isinstance(titles, Iterable):
        return ((_string(titles), _string(text)) for text in texts)
    heads, bodies = list(map(_string, titles)), list(map(_string, texts))
    if len(heads) != len(bodies):
        raise UsageError(f"got {len(heads)} titles for {len(bodies)} texts")
    return zip(heads, bodies, strict=True)


def _string(value: object) -> str:
    """A cell of a table may be missing, or a number."""
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    if isinstance(value, int | float):
        return str(value)
    raise UsageError(f"expected a text, not {type(value).__name__}")


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(clean, text.splitlines())))


@lru_cache(maxsize=8)
def _phrases(count: int) -> Extractors:
    return Extractors([PHRASES], count)
