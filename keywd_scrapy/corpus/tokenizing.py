"""Main texts to tokens, terms and sketches, many at a time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from keywd_scrapy.corpus.duplicates import SKETCH_VERSION, sketch
from keywd_scrapy.corpus.duplicates.rules import Text
from keywd_scrapy.corpus.duplicates.words import words_between
from keywd_scrapy.corpus.index import Counted
from keywd_scrapy.corpus.store.texts import TokenizedText, TokenizedTexts, pack_analysis
from keywd_scrapy.keyphrases.analysis import analyser_fingerprint, analyses_of, batches_of
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.lang import tokens
from keywd_scrapy.lang.detection import detect
from keywd_scrapy.read.page import Page, digest_of

BATCH_CHARACTERS = 1_000_000
"""So much text is tokenized at a time."""


def tokenize(pages: Sequence[Page], dedupe: str) -> list[TokenizedTexts]:
    """The pages' titles and texts, a language at a time, with sketches for a duplicate rule."""
    texts = [_tokens(page) for page in pages]
    return [
        _tokenized([pages[at] for at in places], [texts[at] for at in places], batch, dedupe)
        for places, batch in batches_of(texts)
    ]


def in_batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    """The pages in order, in lists of about `BATCH_CHARACTERS`. A page counts as at least 1,000."""
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        if (size := size + max(len(page.text), 1000)) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def tokenizer_version(dedupe: str) -> str:
    """Changes with everything but the text that `tokenize` depends on."""
    return digest_of(analyser_fingerprint(), dedupe, str(SKETCH_VERSION))


def _tokens(page: Page) -> tokens.Tokens:
    lang = page.stated_lang or detect(f"{page.heading}\n{page.text}")
    return tokens.tokenize(page.title, page.text, lang)


def _tokenized(
    pages: list[Page], texts: list[tokens.Tokens], batch: Batch, dedupe: str
) -> TokenizedTexts:
    analyses = list(analyses_of(batch, _headed(pages, texts)))
    bodies = np.column_stack([batch.body_starts, batch.starts[1:]]).ravel()
    words = words_between(batch.forms, batch.form, bodies)[::2]
    own = [
        TokenizedText(
            page.text_digest,
            sketch(dedupe, Text(text.title, page.text, its_words, analysis.counts)),
            pack_analysis(analysis),
        )
        for page, text, its_words, analysis in zip(pages, texts, words, analyses, strict=True)
    ]
    return TokenizedTexts.of(batch, own, Counted.of([text.digest for text in own], analyses))


def _headed(pages: list[Page], texts: list[tokens.Tokens]) -> Batch | None:
    """The texts of one language under their `Page.heading`, unless those are their titles."""
    if all(page.heading == page.title for page in pages):
        return None
    titles = (tokens.segment(page.heading, texts[0].lang) for page in pages)
    return next(batches_of([t._replace(title=h) for t, h in zip(texts, titles, strict=True)]))[1]
