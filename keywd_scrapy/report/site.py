"""The HTML report as a whole."""

from pathlib import Path

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW
from keywd_scrapy.extractors.registry import Extractors


def write_report(corpus: Corpus, extractors: Extractors, language: str = "auto") -> Path:
    """Write the report into the corpus's folder, which the caller has claimed.

    Returns the overview's path.
    """
    path = corpus.library.path.with_name(OVERVIEW)
    path.write_text(f"<!doctype html><p>{len(corpus)} documents", encoding="utf-8")
    return path
